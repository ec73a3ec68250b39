"""The marks and comments that people entered in a folder of format 1."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.lms.table import as_text
from svmcourse.migration.format_1 import OldRecord
from svmcourse.notebooks.master import Master
from svmcourse.record.facts import WHOLE, Fact, Marked, Subject
from svmcourse.record.store import DamageError, reading
from svmcourse.views import formgrader


@dataclass(frozen=True)
class _Total:
    """A row of grades.csv."""

    auto: float
    manual: float
    is_final: bool


class Gradebook:
    """gradebook.db, and grades.csv for the students whom that has lost."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rows: dict[tuple[str, str], list[formgrader.Entered]] = defaultdict(list)
        self.fault = "lacks some students"
        try:
            with reading(root / "gradebook.db") as database:
                for row in list(formgrader.entered(database)):
                    self._rows[row.assignment, row.student].append(row)
        except DamageError as damage:
            self.fault = str(damage)

    def has(self, assignment: str, student: str) -> bool:
        return (assignment, student) in self._rows

    def entered(
        self, master: Master, student: str, subject: Subject, answers: Mapping[str, str]
    ) -> Iterator[Fact]:
        """`subject` and `answers` are what the formgrader showed."""
        rows = self._rows.get((master.assignment, student), [])
        for question in master.questions:
            cells = [slot.name for slot in question.graded]
            answer = next((answers.get(cell, "") for cell in cells), "")
            marks = [row for row in rows if row.comment is None and row.cell in cells]
            comments = [row for row in rows if row.comment and row.cell == question.slot.name]
            # A mark that waits was given to an earlier answer, and so was the comment beside it.
            earlier = [row for row in marks if row.waits and row.score is not None]
            for row in (*marks, *comments):
                if row in earlier or (earlier and row.comment):
                    yield formgrader.as_fact(row, replace(subject, file=""), "", row.id)
                elif row.score is not None or row.extra or row.comment:
                    yield formgrader.as_fact(row, subject, answer, row.id)

    def rescued(
        self, assignment: str, record: OldRecord, subject: Subject, answer: str
    ) -> Marked | None:
        """The total in grades.csv, if a person had a part in it. It counts if it was final."""
        if not self._totals:
            raise CourseError(
                f"{self._root / 'gradebook.db'} {self.fault}, and grades.csv cannot be read, so "
                "the marks that were given by hand are unknown. Nothing was changed. Put back "
                "either file from your backup, or grade into a new folder."
            )
        if (total := self._totals.get((assignment, as_text(record.student)))) is None:
            return None
        scores = [mark.score for mark in record.marks.marks]
        is_automatic = not total.manual and abs(total.auto - sum(filter(None, scores))) < 0.01
        if is_automatic and not (total.is_final and None in scores):
            return None
        if total.is_final and record.marked_file == record.digest:
            return Marked(subject, WHOLE, answer, total.auto + total.manual)
        return Marked(replace(subject, file=""), WHOLE, "", total.auto + total.manual)

    @cached_property
    def _totals(self) -> dict[tuple[str, str], _Total | None]:
        with (
            suppress(FileNotFoundError, ValueError, KeyError, TypeError, csv.Error),
            (self._root / "grades.csv").open(encoding="utf-8-sig", newline="") as file,
        ):
            return {
                (row["assignment"], row["student"]): _total(row) for row in csv.DictReader(file)
            }
        return {}


def _total(row: dict[str, str]) -> _Total | None:
    if row["score"] == "" or row["status"] == "missing":
        return None
    return _Total(float(row["auto_score"]), float(row["manual_score"]), row["final"] == "true")
