"""One assignment in nbgrader's gradebook. Only the main process writes here.

nbgrader's own finders total the whole class in every query, which takes quadratic time over a
course, so rows are read and written by their keys.
"""

import copy
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, NullPool, Table, create_engine, delete, insert, inspect, select, update

from svmcourse.errors import CourseError
from svmcourse.judging.marks import Mark
from svmcourse.notebooks.master import Master

_COURSE = "svm-course"
_STUDENTS, _SUBMISSIONS, _NOTEBOOKS, _GRADES, _COMMENTS = (
    model.__table__
    for model in (
        api.Student,
        api.SubmittedAssignment,
        api.SubmittedNotebook,
        api.Grade,
        api.Comment,
    )
)


@dataclass(frozen=True)
class Entry:
    """What the gradebook holds for one graded cell of one student."""

    points: float
    auto: float | None
    manual: float | None
    extra: float
    waits: bool  # for a person: there is no mark, or the mark was given to other work

    @property
    def by_hand(self) -> bool:
        return self.manual is not None and not self.waits

    @property
    def score(self) -> float:
        return ((self.manual if self.by_hand else self.auto) or 0) + self.extra


def _utc(time: datetime | None) -> datetime | None:
    return time.astimezone(UTC).replace(tzinfo=None) if time else None


def _stamp_if_new(address: URL) -> None:
    """nbgrader would run the program `alembic` for this, which is slow and must be on the PATH."""
    with create_engine(address, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            versions = ScriptDirectory(dbutil.ALEMBIC_DIR)
            MigrationContext.configure(connection).stamp(versions, "head")


class Ledger:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self._gradebook, self._db, self._name = gradebook, gradebook.db, assignment
        self._assignment = gradebook.update_or_create_assignment(assignment).id
        self._load_cells()

    @classmethod
    @contextmanager
    def open(cls, root: Path, assignment: str) -> Iterator["Ledger"]:
        address = URL.create("sqlite", database=str(root.resolve() / "gradebook.db"))
        _stamp_if_new(address)
        with api.Gradebook(address, _COURSE) as gradebook:
            yield cls(gradebook, assignment)

    def _load_cells(self) -> None:
        self._db.expire_all()
        notebook = self._gradebook.update_or_create_notebook(self._name, self._name)
        self._notebook = notebook.id
        graded = [*notebook.grade_cells, *notebook.task_cells]
        self._graded = {cell.id: cell.name for cell in graded}
        self._commented = {c.id: c.name for c in (*notebook.solution_cells, *notebook.task_cells)}
        self.points: dict[str, float] = {cell.name: cell.max_score for cell in graded}

    def follow(self, master: Master) -> None:
        """Make the gradebook's cells the master's. nbgrader alone refuses once it has hand-ins."""
        notebook = self._gradebook.find_notebook(self._name, self._name)
        flags = {slot.name: slot.cell.metadata.get("nbgrader", {}) for slot in master.slots}
        kinds = {
            api.GradeCell: (notebook.grade_cells, ["grade"]),
            api.SolutionCell: (notebook.solution_cells, ["solution"]),
            api.TaskCell: (notebook.task_cells, ["task"]),
            api.SourceCell: (notebook.source_cells, ["grade", "solution", "task", "locked"]),
        }
        for model, (cells, any_of) in kinds.items():
            wanted = {name for name, flag in flags.items() if any(map(flag.get, any_of))}
            for cell in [cell for cell in cells if cell.name not in wanted]:
                self._remove_cell(cell)
            for name in wanted - {cell.name for cell in cells}:
                blank = {"max_score": 0} if model in (api.GradeCell, api.TaskCell) else {}
                kind = {} if model is api.SolutionCell else {"cell_type": "code"}
                self._db.add(model(name=name, notebook_id=notebook.id, **blank, **kind))
        self._db.commit()
        names = {"notebook": self._name, "assignment": self._name}
        resources = {"nbgrader": {**names, "db_url": self._gradebook.engine.url}}
        SaveCells().preprocess(copy.deepcopy(master.template), resources)
        self._load_cells()

    def _remove_cell(self, cell: Any) -> None:
        for table, entered in ((_GRADES, "manual_score"), (_COMMENTS, "manual_comment")):
            rows = table.c.cell_id == cell.id
            if self._db.scalar(select(table.c.id).where(rows, table.c[entered].is_not(None))):
                raise CourseError(
                    f"The master no longer has the cell {cell.name}, which has marks or comments "
                    "entered by hand. Put it back (it may be worth 0 points), so that none is lost."
                )
            self._db.execute(delete(table).where(rows))
        self._db.delete(cell)

    def _row(self, table: Table, **key: str) -> str:
        """The id of the row with this key, made if there is none."""
        found = self._db.scalar(select(table.c.id).filter_by(**key))
        return str(found or self._db.execute(insert(table).values(**key)).inserted_primary_key[0])

    def _set(self, table: Table, row: str, **values: Any) -> None:
        self._db.execute(update(table).filter_by(id=row).values(**values))

    def _find(self, student: str) -> Any:
        """The ids of the student's submission and of its notebook, or None."""
        query = (
            select(_SUBMISSIONS.c.id.label("submission"), _NOTEBOOKS.c.id.label("notebook"))
            .join(_NOTEBOOKS, _NOTEBOOKS.c.assignment_id == _SUBMISSIONS.c.id)
            .where(_SUBMISSIONS.c.assignment_id == self._assignment)
            .where(_SUBMISSIONS.c.student_id == student, _NOTEBOOKS.c.notebook_id == self._notebook)
        )
        return self._db.execute(query).first()

    def _rows(self, table: Table, cells: dict[str, str], notebook: str) -> dict[str, Any]:
        query = select(table).where(table.c.cell_id.in_(cells), table.c.notebook_id == notebook)
        return {cells[row.cell_id]: row for row in self._db.execute(query)}

    def record(self, student: str, name: str, marks: list[Mark], changed: Collection[str]) -> None:
        """Enter the automatic marks. A manual mark stays, and waits if its work has `changed`."""
        # The formgrader writes names into its page unescaped.
        first, _, last = re.sub(r"[<>\"&]", " ", name).rpartition(" ")
        self._set(_STUDENTS, self._row(_STUDENTS, id=student), first_name=first, last_name=last)
        submission = self._row(_SUBMISSIONS, assignment_id=self._assignment, student_id=student)
        notebook = self._row(_NOTEBOOKS, assignment_id=submission, notebook_id=self._notebook)
        for table, cells in ((_GRADES, self._graded), (_COMMENTS, self._commented)):
            present = self._rows(table, cells, notebook)
            new = [cell for cell, cell_name in cells.items() if cell_name not in present]
            if new:
                self._db.execute(
                    insert(table), [{"cell_id": c, "notebook_id": notebook} for c in new]
                )
        scores = {mark.cell: mark.score for mark in marks}
        for cell, row in self._rows(_GRADES, self._graded, notebook).items():
            if row.manual_score is None:
                waits = scores.get(cell) is None
            else:
                waits = row.needs_manual_grade or cell in changed
            self._set(_GRADES, row.id, auto_score=scores.get(cell), needs_manual_grade=waits)
        self._db.commit()

    def entries(self, student: str) -> dict[str, Entry]:
        found = self._find(student)
        rows = self._rows(_GRADES, self._graded, found.notebook) if found else {}
        return {
            cell: Entry(
                self.points[cell],
                row.auto_score,
                row.manual_score,
                row.extra_credit or 0,
                row.needs_manual_grade if row.manual_score is not None else row.auto_score is None,
            )
            for cell, row in rows.items()
        }

    def comments(self, student: str) -> dict[str, str]:
        found = self._find(student)
        rows = self._rows(_COMMENTS, self._commented, found.notebook) if found else {}
        return {cell: row.manual_comment for cell, row in rows.items() if row.manual_comment}

    def move(self, old: str, new: str) -> None:
        if (found := self._find(old)) and not self._find(new):
            self._set(_SUBMISSIONS, found.submission, student_id=self._row(_STUDENTS, id=new))
            self._db.commit()

    def set_deadline(self, deadline: datetime | None) -> None:
        self._set(api.Assignment.__table__, self._assignment, duedate=_utc(deadline))

    def set_lateness(
        self, student: str, submitted: datetime | None, extension: timedelta | None, penalty: float
    ) -> None:
        if found := self._find(student):
            self._set(
                _SUBMISSIONS, found.submission, timestamp=_utc(submitted), extension=extension
            )
            self._set(_NOTEBOOKS, found.notebook, late_submission_penalty=penalty or None)

    def commit(self) -> None:
        self._db.commit()
