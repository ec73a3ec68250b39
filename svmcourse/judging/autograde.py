"""Bring the marks of all stored hand-ins up to date, running only those that need it."""

import copy
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from nbformat import NotebookNode, v4

from svmcourse.errors import CourseError
from svmcourse.judging.cases import draw_ahead
from svmcourse.judging.marks import Marks, mark
from svmcourse.notebooks.master import Master, Role
from svmcourse.notebooks.reading import SavedNotebook, UnreadableError, read_notebook
from svmcourse.notebooks.rebuild import Rebuilt, is_own, rebuild
from svmcourse.record.gradebook import Ledger
from svmcourse.record.store import Record, Store, write_whole
from svmcourse.running.job import Job
from svmcourse.running.workers import Workers, code_digest


@dataclass(frozen=True)
class Change:
    student: str
    before: float | None
    after: float | None


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:32]


def _total(marks: Marks) -> float | None:
    return sum(mark.score or 0 for mark in marks.marks) if marks.marks else None


def prove(master: Master, model: SavedNotebook, job: Job, workers: Workers) -> None:
    """Stop unless the model answers earn full marks here, so that our fault is nobody's zero."""
    rebuilt = rebuild(model, master)
    [(_, executed)] = workers.run([(None, replace(job, notebook=rebuilt.notebook))])
    if isinstance(executed, Exception):
        raise CourseError(f"Notebooks cannot be run, so nothing was graded: {executed}.")
    marks = mark(executed, rebuilt, master)
    for failed in [m for m in marks.marks if m.score is not None and m.score < m.points][:1]:
        raise CourseError(
            f"The model answers lose points in {failed.cell}, so nothing was graded. Mend "
            f"solutions/{master.assignment}, or raise the limits.\n{failed.message}"
        )


class Autograder:
    def __init__(
        self, master: Master, model: SavedNotebook, job: Job, store: Store, ledger: Ledger
    ) -> None:
        self._master, self._model, self._job = master, model, job
        self._store, self._ledger = store, ledger
        self._added = {slot.name for slot in master.slots} - set(store.settings().first_cells)
        conditions = (json.dumps(master.template, sort_keys=True), job.files, job.seed, job.limits)
        self._conditions = _digest(code_digest(), *conditions)
        self.changes: list[Change] = []

    def _run_key(self, record: Record) -> str:
        return _digest(self._conditions, record.digest, record.file)

    def outdated(self) -> list[str]:
        """The students whose file, or anything else that their marks depend on, has changed."""
        return [
            record.student
            for record in self._store.records()
            if record.run != self._run_key(record)
            or not self._store.autograded(record.student).is_file()
            or self._ledger.entries(record.student).keys() != self._ledger.points.keys()
        ]

    def grade(self, students: list[str], workers: Workers, advance: Callable[[], None]) -> None:
        job = replace(self._job, cases=draw_ahead(self._master, self._job.seed))
        prove(self._master, self._model, job, workers)

        def jobs() -> Iterator[tuple[tuple[Record, Rebuilt], Job]]:
            for record in filter(None, map(self._store.record, students)):
                try:
                    rebuilt = self._rebuild(record)
                except UnreadableError as error:
                    self._save_unrun(record, f"The file {record.file.rpartition('/')[2]} {error}.")
                    advance()
                except Exception as error:  # a fault of ours must not stop the class
                    self._save_failure(record, self._master.template, error)
                    advance()
                else:
                    yield (record, rebuilt), replace(job, notebook=rebuilt.notebook)

        for (record, rebuilt), executed in workers.run(jobs()):
            if isinstance(executed, Exception):
                self._save_failure(record, rebuilt.notebook, executed)
            else:
                self._save(record, executed, mark(executed, rebuilt, self._master))
            advance()

    def _rebuild(self, record: Record) -> Rebuilt:
        if not self._store.submitted(record).is_file():
            raise UnreadableError("was not found in the hand-in")
        return rebuild(read_notebook(self._store.submitted(record)), self._master, self._added)

    def _save_failure(self, record: Record, notebook: NotebookNode, error: Exception) -> None:
        cause = f"The grader could not run this notebook: {str(error) or repr(error)}."
        self._save(record, notebook, Marks(problems=[cause]), lasting=False)

    def _save_unrun(self, record: Record, cause: str) -> None:
        if not record.file:
            cause = "The hand-in holds no file that can be used."
        self._save(record, self._master.template, Marks(problems=[cause]))

    def _save(
        self, record: Record, notebook: NotebookNode, marks: Marks, lasting: bool = True
    ) -> None:
        marked = self._work_behind_marks(notebook, record)
        changed = [cell for cell, work in marked.items() if record.marked.get(cell, work) != work]
        if record.marked_file == record.digest:
            changed = []  # only the master is new
        if record.marked and _total(marks) != _total(record.marks):
            self.changes.append(Change(record.student, _total(record.marks), _total(marks)))
        page = json.dumps(self._for_formgrader(notebook))
        write_whole(self._store.autograded(record.student), page)
        self._ledger.record(record.student, record.name, marks.marks, changed)
        # The record goes last: a run that is killed before it grades this hand-in again.
        run = self._run_key(record) if lasting else ""
        self._store.save(
            replace(record, run=run, marks=marks, marked_file=record.digest, marked=marked)
        )

    def _work_behind_marks(self, notebook: NotebookNode, record: Record) -> dict[str, str]:
        """For each graded cell, a digest of what a person who marks it would be judging."""
        own = {cell.id: cell for cell in notebook.cells if is_own(cell)}
        added = [cell for name, cell in own.items() if name.startswith("added-")]
        work: dict[str, str] = {}
        for question in self._master.questions:
            answer = [own[question.slot.cell.id]] if question.slot.cell.id in own else []
            kind = question.slot.cell.cell_type
            cells = answer + [cell for cell in added if cell.cell_type == kind]
            texts = [(cell.source, cell.get("attachments")) for cell in cells]
            work |= {slot.name: _digest(texts or record.digest) for slot in question.graded}
        return work

    def _for_formgrader(self, notebook: NotebookNode) -> NotebookNode:
        """The notebook with a rubric under each written answer, and no live HTML of a student's."""
        written = {slot.cell.id: slot.index for slot in self._master.with_role(Role.WRITTEN)}
        shown = copy.copy(notebook)
        shown.cells = []
        for cell in map(copy.copy, notebook.cells):
            if cell.cell_type == "markdown" and is_own(cell):
                # The formgrader renders tags. A space disarms them and does no harm in a formula.
                cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", cell.source)
            shown.cells.append(cell)
            if cell.id in written:
                rubric = re.sub(
                    r".*(BEGIN|END) SOLUTION.*", "", self._model.cells[written[cell.id]].source
                )
                scheme = f"<!-- BEGIN MARK SCHEME -->\n\n{rubric}\n\n<!-- END MARK SCHEME -->"
                shown.cells.append(v4.new_markdown_cell(scheme, id=f"rubric-{written[cell.id]}"))
        return shown
