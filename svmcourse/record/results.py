"""Each student's standing: the record, the gradebook, the roster and the deadline together."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from svmcourse.errors import CourseError
from svmcourse.lms import Roster, read_roster
from svmcourse.record.gradebook import Entry, Ledger
from svmcourse.record.late import lateness
from svmcourse.record.store import Record, Settings, Store

_UNMATCHED = "This hand-in matches nobody on the roster."


class Status(StrEnum):
    GRADED = "graded"
    REPAIRED = "repaired"
    NEEDS_ATTENTION = "needs-attention"
    MISSING = "missing"


@dataclass(frozen=True)
class Result:
    student: str
    name: str
    status: Status
    max_score: float
    final: bool = False
    auto_score: float | None = None  # None if nothing was marked: that is not a zero
    manual_score: float = 0
    late_penalty: float = 0
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # those that no person has accepted
    waiting: list[str] = field(default_factory=list)  # cells to be marked by hand
    file: str = ""

    @property
    def score(self) -> float | None:
        if self.auto_score is None:
            return None
        return self.auto_score + self.manual_score - self.late_penalty

    @property
    def note(self) -> str:
        waits = [f"Waits for a marker: {', '.join(self.waiting)}."] if self.waiting else []
        return " ".join([*self.problems, *self.notes, *waits])


def stored_roster(store: Store, settings: Settings) -> Roster | None:
    return read_roster(store.records_folder / settings.roster) if settings.roster else None


def results(store: Store, ledger: Ledger) -> list[Result]:
    """A result for every hand-in and everyone on the roster. Lateness goes into the gradebook."""
    settings = store.settings()
    enrolled = _enrolled(store, settings)
    found = {r.student: _result(r, settings, enrolled, ledger) for r in store.records()}
    ledger.commit()
    # While a file has no owner, it may be the work of anyone who seems to be missing.
    certain = settings.zero_missing and not any(_UNMATCHED in r.problems for r in found.values())
    for student, name in (enrolled or {}).items():
        missing = Result(
            student,
            name,
            Status.MISSING,
            sum(ledger.points.values()),
            final=certain,
            auto_score=0 if certain else None,
            notes=["Nothing was handed in."],
        )
        found.setdefault(student, missing)
    return [found[student] for student in sorted(found)]


def accept(students: Sequence[str], store: Store) -> None:
    """Note that a person has looked at these hand-ins' present problems."""
    known, settings = store.students(), store.settings()
    for student in students:
        record = store.record(student) if student in known else None
        if record is None:
            raise CourseError(f"--accept {student}: there is no such hand-in. See grades.csv.")
        problems = _problems(record, settings, _enrolled(store, settings))
        store.save(replace(record, accepted=problems))


def _enrolled(store: Store, settings: Settings) -> dict[str, str] | None:
    roster = stored_roster(store, settings)
    return {student.id: student.name for student in roster.students} if roster else None


def _problems(record: Record, settings: Settings, enrolled: dict[str, str] | None) -> list[str]:
    unmatched = _UNMATCHED if enrolled is not None and record.student not in enrolled else ""
    others = filter(None, (lateness(record, settings).problem, unmatched))
    return [*record.problems, *record.marks.problems, *others]


def _out_of_range(entries: dict[str, Entry]) -> list[str]:
    return [
        f"The manual mark for {cell} is {entry.manual:g}, outside 0 to {entry.points:g}."
        for cell, entry in entries.items()
        if entry.manual is not None and not 0 <= entry.manual <= entry.points
    ]


def _result(
    record: Record, settings: Settings, enrolled: dict[str, str] | None, ledger: Ledger
) -> Result:
    entries, late = ledger.entries(record.student), lateness(record, settings)
    known = _problems(record, settings, enrolled)
    problems = [problem for problem in known if problem not in record.accepted]
    notes = [f"Accepted: {problem}" for problem in known if problem in record.accepted]
    notes += [*record.marks.repairs, *record.marks.events, *([late.note] if late.note else [])]
    problems += _out_of_range(entries)
    if record.replaces:
        notes.append("A file from the instructor was graded in place of the one handed in.")

    was_run = bool(record.marks.marks)
    # Accepting a file that could not be run gives zero wherever no mark was entered.
    waiting = [c for c, e in entries.items() if e.waits and (was_run or e.manual is not None)]
    marked = was_run or not problems or any(entry.by_hand for entry in entries.values())
    total, most = sum(entry.score for entry in entries.values()), sum(ledger.points.values())
    auto = sum(entry.auto or 0 for entry in entries.values() if not entry.by_hand)
    penalty = max(0, min(total, late.share * most))
    ledger.set_lateness(record.student, late.submitted, late.extension, penalty)
    status = Status.REPAIRED if record.marks.repairs or known else Status.GRADED
    return Result(
        record.student,
        record.name,
        Status.NEEDS_ATTENTION if problems else status,
        most,
        final=not problems and not waiting,
        auto_score=auto if marked else None,
        manual_score=total - auto,
        late_penalty=penalty,
        notes=notes,
        problems=problems,
        waiting=waiting,
        file=record.file,
    )
