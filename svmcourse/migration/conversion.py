"""Turn one assignment of format 1 into facts."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from nbformat import from_dict

from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.judging.autograde import answer_digests, digest_of
from svmcourse.lms.extensions import Extension
from svmcourse.lms.roster import Roster, read_roster
from svmcourse.lms.submissions import Kind
from svmcourse.migration.by_hand import Gradebook
from svmcourse.migration.format_1 import OldAssignment, OldRecord
from svmcourse.migration.handins import Holding, holdings
from svmcourse.migration.origin import RELEASED_CODE, origin_of
from svmcourse.notebooks.master import Role
from svmcourse.record import facts
from svmcourse.record.editions import offer_edition, run_key
from svmcourse.record.facts import Fact, Handin, Subject
from svmcourse.record.files import FileStore
from svmcourse.record.history import History
from svmcourse.record.policy import Policy


class Conversion:
    def __init__(
        self, old: OldAssignment, course: Course, gradebook: Gradebook, files: FileStore
    ) -> None:
        if (origin := origin_of(old, course)) is None:
            raise CourseError(
                f"The master of {old.name} can be read neither in {old.layout.root / 'source'} nor "
                f"in {course}. Nothing was changed. Put it back in either."
            )
        self._old, self._gradebook, self._files = old, gradebook, files
        self._origin, self._master = origin, origin.master
        edition = offer_edition(
            origin.master, origin.source, origin.seed, RELEASED_CODE, History(), files
        )
        first_cells = old.settings.first_cells if old.settings else edition.first_cells
        self._edition = replace(edition, first_cells=tuple(first_cells))
        self._roster: Roster | None = None
        self.remarks: list[str] = []

    def all_facts(self) -> Iterator[Fact]:
        yield self._edition
        yield from self._late_policy()
        yield from self._class_list()
        found = holdings(self._old, self._roster, self._files)
        yield from _downloads(found)
        # A wrong roster could leave one hand-in under two ids, of which one was then deleted.
        standing = {handin.id for h in found if not h.is_withdrawn for handin in h.handins}
        for holding in found:
            yield from (facts.Withdrawn(h.id) for h in holding.handins if h.id not in standing)
            if holding.counted and holding.record:
                yield from self._decisions(holding, holding.counted, holding.record)
                yield from self._by_hand(holding.counted, holding.record)
                yield from self._run(holding.record)
            elif holding.counted:
                yield from self._without_record(holding.student, holding.counted)
        self.remarks += self._remarks()

    def _late_policy(self) -> Iterator[Fact]:
        if (settings := self._old.settings) is None:
            cause = "The file that held the late policy, the extensions and all options was lost."
            yield facts.Lost("deadline", cause)
            return
        yield settings.policy
        if extensions := settings.extensions:
            yield facts.Extended(tuple(Extension(s, until=due) for s, due in extensions.items()))

    def _class_list(self) -> Iterator[Fact]:
        settings = self._old.settings
        if settings is None and any(self._old.folder.glob("roster-*")):
            yield facts.Lost("roster", "The file that named the roster in force was lost.")
        elif settings and settings.roster:
            try:
                self._roster = read_roster(self._old.folder / settings.roster)
            except CourseError as error:
                # Students read the cause on their page, and the error may name one of them.
                yield facts.Lost("roster", "The stored roster cannot be read.")
                self.remarks.append(str(error))
            else:
                yield facts.Rostered(self._roster)

    def _decisions(self, holding: Holding, handin: Handin, record: OldRecord) -> Iterator[Fact]:
        if holding.replaced and not holding.is_withdrawn:
            time = record.submitted if record.replaces else None
            yield facts.Assigned(handin.id, "", submitted=time)
        if record.accepted:
            # The hand-in now has its problems as one text.
            own = [" ".join(record.problems)] if set(record.problems) <= {*record.accepted} else []
            texts = dict.fromkeys(filter(None, (*record.accepted, *own)))
            yield facts.Accepted(Subject(handin.id, record.digest), tuple(texts))

    def _by_hand(self, handin: Handin, record: OldRecord) -> Iterator[Fact]:
        subject, answers = Subject(handin.id, record.marked_file), record.marked
        if not record.digest and not record.marked_file:
            # With no file, the hand-in itself is what the marker judged.
            answers = dict.fromkeys(answers, digest_of(handin.id))
        if self._gradebook.has(self._old.name, record.student):
            yield from self._gradebook.entered(self._master, record.student, subject, answers)
        elif record.marked:
            whole = record.digest or "none"
            yield from filter(
                None, [self._gradebook.rescued(self._old.name, record, subject, whole)]
            )

    def _without_record(self, student: str, handin: Handin) -> Iterator[Fact]:
        """The file is run again. A mark counts if its answer is the one that the marker saw."""
        notebook = self._old.notebook_as_run(student)
        answers: Mapping[str, str] = {}
        if notebook:
            file = min(handin.digests, default="")
            answers = answer_digests(from_dict(notebook), self._master, file)
        yield from self._gradebook.entered(self._master, student, Subject(handin.id), answers)

    def _run(self, record: OldRecord) -> Iterator[facts.Run]:
        """The result of the file that counts. If there is none, the next `grade` runs the file."""
        if not record.run or not record.digest or record.marked_file != record.digest:
            return
        key = run_key(record.digest, self._edition, Policy().changed(self._old.policy))
        run = facts.Run(key, record.digest, RELEASED_CODE, answers=record.marked)
        start, problem = f"The file {record.file.rpartition('/')[2]} ", record.marks.problems
        if not record.marks.marks:
            if problem and problem[0].startswith(start):
                yield replace(run, unreadable=problem[0].removeprefix(start).removesuffix("."))
        elif (notebook := self._old.notebook_as_run(record.student)) and self._is_current(
            record, notebook
        ):
            stored = self._files.offer(json.dumps(notebook).encode())
            yield replace(run, notebook=stored, marks=record.marks)

    def _is_current(self, record: OldRecord, notebook: dict[str, Any]) -> bool:
        """After a regrade that was stopped, some results are those of an earlier master."""
        if self._origin.proven:
            return record.student in self._origin.proven
        # No key fits if the seed or the limits are not known, so compare the tests themselves.
        ran = {cell["id"]: cell["source"] for cell in notebook["cells"]}
        points = {slot.name: slot.points for slot in self._master.slots if slot.points is not None}
        return {mark.cell: mark.points for mark in record.marks.marks} == points and all(
            ran.get(slot.cell.id) == slot.cell.source for slot in self._master.with_role(Role.TEST)
        )

    def _remarks(self) -> Iterator[str]:
        name, settings = self._old.name, self._old.settings
        if any(r.marked and not self._gradebook.has(name, r.student) for r in self._old.records):
            yield (
                f"gradebook.db {self._gradebook.fault}. In {name}, each total that had marks given "
                "by hand is taken from grades.csv as one mark for the whole assignment, and waits "
                "for you if it was not final. Comments are left only in the backup's feedback/. "
                "What was entered after the last run is lost."
            )
        if settings and settings.strays:
            yield (
                f"The last download of {name} had files that were not kept, such as "
                f"{settings.strays[0][0]}. Grade it again, in case they are someone's work."
            )


def _downloads(found: list[Holding]) -> Iterator[facts.Received]:
    """Format 1 kept no list of downloads, so these only put the hand-ins in order.

    Those from an LMS come last: nothing then suggests that a student was absent from a download.
    """
    replaced = [handin for holding in found for handin in holding.replaced]
    counted = [holding.counted for holding in found if holding.counted]
    groups = [
        (Kind.FOLDER, [handin for handin in part if not handin.is_from_lms])
        for part in (replaced, counted)
    ]
    for kind in sorted({handin.sender.kind for handin in (*replaced, *counted)} - {Kind.FOLDER}):
        groups.append((kind, [h for h in (*replaced, *counted) if h.sender.kind == kind]))
    for kind, handins in groups:
        if unique := {handin.id: handin for handin in handins}:
            yield facts.Received(digest_of(list(unique)), "format 1", kind, tuple(unique.values()))
