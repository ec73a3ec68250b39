"""One student's mark in one assignment, whether it is final, and why."""

from dataclasses import dataclass, field
from enum import StrEnum

from svmcourse.record.facts import Commented, Marked, Subject
from svmcourse.record.late import Lateness
from svmcourse.record.manual import CellScore, Found
from svmcourse.record.problems import Problem
from svmcourse.record.work import Work


class Status(StrEnum):
    GRADED = "graded"
    REPAIRED = "repaired"
    NEEDS_ATTENTION = "needs-attention"
    MISSING = "missing"


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    max_score: float
    subject: Subject
    work: Work | None
    late: Lateness
    cells: dict[str, CellScore]
    comments: dict[str, Found[Commented]]  # by question, or for the WHOLE
    whole: Found[Marked] | None  # one mark in place of all the cells'
    status: Status = Status.MISSING
    final: bool = False
    auto_score: float | None = None  # None if nothing was marked: that is not a zero
    manual_score: float = 0
    late_penalty: float = 0
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # those that no person has accepted
    waiting: list[str] = field(default_factory=list)  # cells to be marked by hand
    no_zero: str = ""  # why a missing hand-in has not been given its zero

    @property
    def score(self) -> float | None:
        if self.auto_score is None:
            return None
        return self.auto_score + self.manual_score - self.late_penalty

    @property
    def whole_score(self) -> float | None:
        return self.whole.recorded.fact.score if self.whole and self.whole.is_current else None

    @property
    def file(self) -> str:
        return self.work.file.name if self.work and self.work.file else ""

    @property
    def current_comments(self) -> dict[str, str]:
        return {cell: c.recorded.fact.text for cell, c in self.comments.items() if c.is_current}

    @property
    def outdated(self) -> list[str]:
        """The cells whose mark or comment was given to an earlier answer."""
        cells = [name for name, cell in self.cells.items() if cell.is_outdated]
        cells += [name for name, found in self.comments.items() if name and not found.is_current]
        return list(dict.fromkeys(cells))

    @property
    def note(self) -> str:
        waits = [f"Waits for a marker: {', '.join(self.waiting)}."] if self.waiting else []
        texts = [*(problem.text for problem in self.problems), *self.notes, self.no_zero, *waits]
        return " ".join(filter(None, texts))
