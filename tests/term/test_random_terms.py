"""Random terms, through the command line, against a simple model."""

import hashlib
import os
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from svmcourse.errors import CourseError
from svmcourse.record.store import Record
from tests.grading.toy import NAME, Notebook, Term, contents, run
from tests.term.model import HELD, Model
from tests.term.quick import Killed, failing
from tests.term.world import KINDS, START, STUDENTS, Paper, World

students = st.sampled_from(STUDENTS)
work = st.tuples(st.booleans(), st.sampled_from(["", "", "Because.", "Since."]))
# None, or how many writes succeed and whether a kill or a full disk follows.
failures = st.none() | st.none() | st.tuples(st.integers(0, 50), st.booleans())


class RandomTerm(RuleBasedStateMachine):
    def __init__(self, kind):
        super().__init__()
        self.term = Term(Path(tempfile.mkdtemp()))
        self.kind, self.world = kind, World(self.term, kind)
        self.papers = []  # all that students have handed in to the LMS
        self.events = []  # with the step that each became, if it can be undone
        self.received = set()
        self.count = self.hours = 0

    def teardown(self):
        shutil.rmtree(self.term.root)

    @property
    def model(self):
        return Model.after(self.kind, [event for _, event in self.events])

    def paper(self, student, work):
        self.count += 1
        return Paper(self.count, student, *work, self.hours)

    def row_id(self, student):
        shift = self.model.shift
        return self.world.key(student) if shift is None else self.world.roster_id(student, shift)

    def commands(self):
        """The steps that commands have made."""
        record = Record(self.term.out)
        if record.exists:
            record.load()
        return {e.step.number for e in record.history.recorded if e.step.cause != "formgrader"}

    def grade(self, *arguments):
        return ("grade", NAME, *arguments, "--out", self.term.out)

    def refresh(self):
        run(*self.grade(), cwd=self.term.root)

    def carry_out(self, command, event, failure=None):
        """A command that fails has happened either in full or not at all."""
        before, marks = self.commands(), self.model.final_marks()
        with failing(self.term.out, *(failure or (10**9, False))) as disk:
            try:
                run(*command, cwd=self.term.course.root)
            except (Killed, CourseError):
                if not disk.failed:
                    raise
        if new := self.commands() - before:
            self.events.append((new.pop(), event))
            self.received |= self.model.arrived.keys()
        elif not disk.failed:  # it held nothing new
            events = [*(event for _, event in self.events), event]
            assert Model.after(self.kind, events).final_marks() == marks
        if disk.failed:
            self.refresh()

    def give_download(self, papers, with_roster, failure=None):
        roster = ("--roster", self.world.roster(papers)) if with_roster else ()
        event = ("download", self.world.shown(papers), with_roster)
        self.carry_out(self.grade(self.world.download(papers), *roster), event, failure)

    @initialize(
        first=st.lists(st.tuples(students, work), min_size=1, max_size=3), roster=st.booleans()
    )
    def begin(self, first, roster):
        self.papers += [self.paper(*each) for each in first]
        self.give_download(self.papers, roster or self.kind == "moodle")
        self.events = [(None, event) for _, event in self.events]

    @rule(
        student=students,
        work=work,
        hours=st.sampled_from([0, 20, 50]),
        now=st.booleans(),
        roster=st.booleans(),
        failure=failures,
    )
    def hand_in(self, student, work, hours, now, roster, failure):
        self.hours += hours
        self.papers.append(self.paper(student, work))
        if now:
            self.give_download(self.papers, roster, failure)

    @precondition(
        lambda self: self.kind != "folder" and None not in {p.student for p in self.papers}
    )
    @rule(work=work)
    def a_file_with_no_owner(self, work):
        self.papers.append(self.paper(None, work))
        self.give_download(self.papers, self.kind == "moodle")

    @rule(data=st.data(), roster=st.booleans(), failure=failures)
    def a_download_of_any_age(self, data, roster, failure):
        self.give_download(
            self.papers[: data.draw(st.integers(1, len(self.papers)))], roster, failure
        )

    @rule(shift=st.sampled_from([0, 0, 1]), failure=failures)
    def a_roster(self, shift, failure):
        papers = self.world.shown(self.papers)
        command = self.grade("--roster", self.world.roster(papers, shift))
        self.carry_out(command, ("roster", papers, shift), failure)

    @precondition(lambda self: self.kind != "canvas")
    @rule(days=st.integers(-1, 3), penalty=st.sampled_from([10, 25, 0]), failure=failures)
    def a_late_policy(self, days, penalty, failure):
        deadline = f"{START + timedelta(days=days)} UTC"
        command = self.grade("--deadline", deadline, "--late-penalty", penalty)
        self.carry_out(command, ("set_policy", {"days": days, "late-penalty": penalty}), failure)

    @precondition(lambda self: self.model.shift is not None)
    @rule(zero=st.sampled_from([True, True, False]))
    def zero_missing(self, zero):
        command = self.grade("--zero-missing" if zero else "--no-zero-missing")
        self.carry_out(command, ("set_policy", {"zero-missing": zero}))

    @precondition(lambda self: "days" in self.model.policy)
    @rule(days=st.dictionaries(students, st.integers(1, 3), min_size=1), failure=failures)
    def extensions(self, days, failure):
        days = {student: n for student, n in days.items() if not self.model.is_unknown(student)}
        table = self.world.table(
            [("student", "days"), *((self.world.key(s), n) for s, n in days.items())]
        )
        self.carry_out(self.grade("--extensions", table), ("extend", days), failure)

    def markable(self):
        model = self.model
        return [s for s in STUDENTS if model.live(s) and not model.may_be_held(s)]

    @precondition(markable)
    @rule(data=st.data(), points=st.sampled_from([0.5, 1, 2]), failure=failures)
    def mark_in_the_formgrader(self, data, points, failure):
        student = data.draw(st.sampled_from(self.markable()))
        self.term.mark_by_hand(self.row_id(student), points)
        self.events.append((None, ("mark", self.model.counted(student)[0], points)))
        self.carry_out(self.grade(), ("set_policy", {}), failure)

    @rule(student=students, points=st.integers(0, 12), failure=failures)
    def work_on_paper(self, student, points, failure):
        if not self.model.live(student):
            command = ("enter", self.term.out, NAME, self.world.key(student), points)
            self.carry_out(command, ("mark_paper", student, points), failure)

    @rule(student=students, work=work, failure=failures)
    def a_file_by_mail(self, student, work, failure):
        paper = self.paper(None, work)
        command = ("assign", self.term.out, NAME, self.world.mail(paper), self.world.key(student))
        self.carry_out(command, ("mail", paper, student), failure)

    def stray(self):
        return next((p for p in self.papers if p.student is None and p in self.model.arrived), None)

    @precondition(stray)
    @rule(student=students, failure=failures)
    def assign_the_stray(self, student, failure):
        command = ("assign", self.term.out, NAME, "my homework.ipynb", self.world.key(student))
        self.carry_out(command, ("assign", self.stray(), student), failure)

    @rule(student=students, failure=failures)
    def withdraw(self, student, failure):
        if papers := self.model.live(student):
            command = ("withdraw", self.term.out, NAME, self.row_id(student))
            self.carry_out(command, ("withdraw", papers), failure)

    @precondition(lambda self: any(step for step, _ in self.events))
    @rule(data=st.data())
    def undo(self, data):
        step = data.draw(st.sampled_from([step for step, _ in self.events if step]))
        self.term.do("undo", step)
        self.events = [pair for pair in self.events if pair[0] != step]

    @rule()
    def another_assignments_download(self):
        other = Notebook.untouched(self.term.course).delete("double", "scores", "credit")
        other.metadata(svmcourse={"assignment": "another"})
        files = {f"{self.world.key(student)}.ipynb": bytes(other) for student in STUDENTS}
        before = contents(self.term.out)
        with pytest.raises(CourseError, match="not hand-ins of toy"):
            run(*self.grade(self.world.download([], files)), cwd=self.term.root)
        assert contents(self.term.out) == before

    @rule(
        name=st.sampled_from(["gradebook.db", "records/facts.db", "records/views.json"]),
        cut=st.booleans(),
    )
    def damage(self, name, cut):
        path = self.term.out / name
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]) if cut else path.unlink()
        self.refresh()

    @invariant()
    def the_marks_are_the_models(self):
        model, rows = self.model, self.term.rows
        for student, expected in model.final_marks().items():
            row = rows.pop(self.row_id(student), None)
            found = row and (float(row["score"]) if row["final"] == "true" else HELD)
            if not (found == HELD and model.may_be_held(student)):
                assert found == pytest.approx(expected), (student, row)
            assert found != HELD or row["note"]
        assert not rows

    @invariant()
    def no_byte_is_lost(self):
        kept = {hashlib.sha256(content).digest() for content in contents(self.term.out).values()}
        for paper in self.received:
            assert hashlib.sha256(self.world.content(paper)).digest() in kept, paper


@pytest.mark.parametrize("kind", KINDS)
def test_random_terms(kind):
    run_state_machine_as_test(
        seed(KINDS.index(kind))(lambda: RandomTerm(kind)),
        settings=settings(
            max_examples=int(os.environ.get("SVMCOURSE_TEST_TERMS", 8)),
            stateful_step_count=20,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # shrinking would take many minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
