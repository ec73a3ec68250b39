"""The instructor's decisions: assign, withdraw, enter, undo and erase. Each is one step."""

import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.grading_folder import GradingFolder, Plan
from svmcourse.judging.autograde import digest_of
from svmcourse.lms.download import read_file
from svmcourse.lms.submissions import Kind, Sender
from svmcourse.lms.times import parse_time
from svmcourse.record import erasure, facts, intake
from svmcourse.record.facts import WHOLE, Assigned, Fact, Received, Subject
from svmcourse.record.history import FOLDER, Cause, Step
from svmcourse.record.lookup import find_download, find_file, find_student, known_student
from svmcourse.record.runs import files_to_run
from svmcourse.record.standing import whole_answer
from svmcourse.record.state import AssignmentState
from svmcourse.reporting.console import Summary
from svmcourse.reporting.steps import describe_step

_NOT_UNDONE_BY_DEFAULT = (Cause.UNDO, Cause.FORMGRADER, Cause.FOLDER, Cause.MIGRATION)


def _decide(
    folder: GradingFolder,
    cause: Cause,
    assignment: str,
    new: Sequence[Fact],
    about: str | None = None,
) -> Summary:
    plan = Plan(cause, assignment, [(assignment if about is None else about, fact) for fact in new])
    if plan.running and files_to_run(folder.preview(assignment, plan.facts)):
        try:
            plan.running.check_confinement()
        except CourseError:
            plan.running = None
            folder.remarks.append("A notebook has still to be run. Run `svmcourse grade` as usual.")
    folder.carry_out(plan)
    return folder.summary(assignment)


def _student_for(state: AssignmentState, text: str, folder: GradingFolder) -> str:
    """With no roster, anyone can be a student."""
    if state.roster is None and known_student(state, text) is None:
        folder.remarks.append(f"There is no roster, and {text} is new to the class.")
        return state.owners.named(text)
    return find_student(state, text)


def assign(root: Path, assignment: str, file: str, student: str, handed_in: str | None) -> Summary:
    """Give a file to a student, and make it the one that counts."""
    time = parse_time(handed_in) if handed_in else None
    with GradingFolder.open(root) as folder, tempfile.TemporaryDirectory() as scratch:
        state = folder.state(assignment)
        owner = _student_for(state, student, folder)
        new: list[Fact] = []
        if Path(file).is_file():
            received, choices = _from_disk(folder, state, Path(file), owner, Path(scratch))
            new += [received] if received else []
        else:
            choices = _from_record(state, file, owner)
        for choice in choices:
            arrival = state.arrivals.get(choice.handin)
            stays = arrival is not None and state.owners.of(arrival) == owner
            submitted = time if choice is choices[-1] else None
            new.append(replace(choice, student="" if stays else student, submitted=submitted))
        return _decide(folder, Cause.ASSIGN, assignment, new)


def _from_record(state: AssignmentState, text: str, owner: str) -> list[Assigned]:
    """The last is the one to count."""
    if work := state.work.get(known_student(state, text) or ""):
        counted = work.counting.arrival
        own = state.handins[state.owners.of(counted) or ""]
        others = [Assigned(a.handin.id, "", False) for a in own if not a.withdrawn and a != counted]
        return [*others, Assigned(counted.handin.id, "", counts=not work.counting.rivals)]
    if found := find_file(state, text, owner):
        arrival, file = found
        is_notebook = file is not None and file.name.lower().endswith(".ipynb")
        return [Assigned(arrival.handin.id, "", file=file.digest if file and is_notebook else "")]
    raise CourseError(
        f"There is no file {text!r}, on the disk or in {state.assignment}. Give a path, or a name "
        "or id as `svmcourse grade` and `svmcourse explain` print it."
    )


def _from_disk(
    folder: GradingFolder, state: AssignmentState, path: Path, owner: str, scratch: Path
) -> tuple[Received | None, list[Assigned]]:
    submission = read_file(path, Sender(Kind.FOLDER, owner, state.name_of(owner)), scratch)
    [handin] = intake.handins_of(submission, state.files)
    if not handin.files:
        raise CourseError(handin.problem)
    # It may be a copy of a file that has no owner, or of an earlier one of the student's.
    names = {file.base_name for file in handin.files}
    for arrival in reversed(state.arrivals.values()):
        whose = state.owners.of(arrival)
        same_name = any(name.endswith(f.base_name) for f in arrival.handin.files for name in names)
        is_free = whose is None or (state.roster and whose not in state.owners.enrolled)
        if handin.digests <= arrival.handin.digests and (whose == owner or (is_free and same_name)):
            return None, [
                Assigned(arrival.handin.id, "", file=min(handin.digests) * (len(names) == 1))
            ]
    key = digest_of(handin.id, folder.history.last_number)
    received = Received(key, intake.place_of(path, folder.root), Kind.FOLDER, (handin,))
    preview = folder.preview(state.assignment, [(state.assignment, received)])
    intake.refuse_other_assignment(received, preview, folder.history)
    return received, [Assigned(handin.id, "")]


def withdraw(root: Path, assignment: str, what: str) -> Summary:
    """Stop counting a student's hand-ins, one hand-in, or a download. The files stay."""
    with GradingFolder.open(root) as folder:
        state = folder.state(assignment)
        new: list[Fact]
        if own := state.handins.get(known_student(state, what) or ""):
            new = [facts.Withdrawn(arrival.handin.id) for arrival in own if not arrival.withdrawn]
        elif download := find_download(state, what, root):
            new = [facts.DownloadWithdrawn(download.fact.id)]
        elif found := find_file(state, what):
            new = [] if found[0].withdrawn else [facts.Withdrawn(found[0].handin.id)]
        else:
            raise CourseError(
                f"{assignment} has no hand-in, file or download called {what!r}. "
                "`svmcourse history` lists downloads, and `svmcourse explain` a student's files."
            )
        if not new:
            raise CourseError(f"{what} has been withdrawn already.")
        return _decide(folder, Cause.WITHDRAW, assignment, new)


def enter(
    root: Path, assignment: str, student: str, points: float, cell: str | None, comment: str | None
) -> Summary:
    """Enter a mark for the whole assignment, or for one cell."""
    with GradingFolder.open(root) as folder:
        state = folder.state(assignment)
        work = state.work.get(_student_for(state, student, folder))
        questions = {slot.name: (q, slot) for q in state.master.questions for slot in q.graded}
        subject = work.subject if work else Subject(student=student)
        if cell is None:
            name, answer, most = (
                WHOLE,
                whole_answer(work),
                sum(q.points for q in state.master.questions),
            )
        elif cell not in questions:
            raise CourseError(
                f"There is no graded cell {cell!r}. Choose from: {', '.join(questions)}."
            )
        elif work is None:
            raise CourseError(
                f"{student} has no hand-in. Leave out --cell, and give the whole mark."
            )
        else:
            question, slot = questions[cell]
            name, answer, most = question.slot.name, work.answer(question), slot.points or 0
        if not (math.isfinite(points) and 0 <= points <= most):
            raise CourseError(f"The mark must be from 0 to {most:g}, and it is {points:g}.")
        new: list[Fact] = [facts.Marked(subject, cell or WHOLE, answer, points)]
        new += [] if comment is None else [facts.Commented(subject, name, answer, comment)]
        return _decide(folder, Cause.ENTER, assignment, new)


def undo(root: Path, number: int | None) -> list[Summary]:
    """Take a step back, as if its command had never been run."""
    with GradingFolder.open(root) as folder:
        history = folder.history
        step = _step_to_undo(folder, number)
        lines = describe_step(step, history, root)
        folder.remarks += [f"Undone: {step}", *(f"    {line}" for line in lines)]
        steps = {step.number}
        for each in reversed(history.ever(facts.Undone)):
            steps |= {each.fact.step} if each.step.number in steps else set()
        names = sorted(
            {e.assignment for e in history.recorded if e.step.number in steps} - {FOLDER}
        )
        first, *others = names or history.assignments
        summaries = [_decide(folder, Cause.UNDO, first, [facts.Undone(step.number)], FOLDER)]
        return summaries + [folder.summary(name) for name in others if names]


def _step_to_undo(folder: GradingFolder, number: int | None) -> Step:
    history = folder.history
    steps = {each.step.number: each.step for each in history.recorded}
    if number is None:
        standing = (s for s in reversed(steps.values()) if s.number not in history.undone)
        found = next((step for step in standing if step.cause not in _NOT_UNDONE_BY_DEFAULT), None)
        if found is None:
            raise CourseError(
                "No command is left to undo. `svmcourse history` lists all the steps."
            )
        return found
    if number not in steps:
        raise CourseError(f"There is no step {number}. `svmcourse history` lists them.")
    if number in history.undone:
        raise CourseError(f"Step {number} has been undone already.")
    if steps[number].cause == Cause.MIGRATION:
        raise CourseError(f"The folder as it was in format 1 is in {folder.record.backups}.")
    return steps[number]


def erase(root: Path, student: str, confirm: Callable[[str], bool]) -> list[str]:
    """Delete all that the folder holds about a student. Returns what to tell the instructor."""
    with GradingFolder.open(root) as folder:
        folder.views.refresh()  # which finishes an erasure that was stopped
        names = sorted({each.assignment for each in folder.history.ever(facts.Edition)})
        folder.views.keep_unknown_files(names)
        states = [folder.views.state(name) for name in names]
        name, found = erasure.find_person(states, student)
        files = sum(len(handin.files) for traces in found.values() for handin in traces.handins)
        what = (
            f"{name}: {files} files, and the marks, comments and roster rows, in {', '.join(found)}"
        )
        if not confirm(
            f"Erase {what}? This also deletes the backups in {root}, and cannot be undone"
        ):
            raise CourseError("Nothing was erased.")
        tokens = [
            (key, facts.Erased(tuple(sorted(traces.tokens | traces.sender_tokens))))
            for key, traces in found.items()
        ]
        folder.record.add(Cause.ERASE, tokens, erasure.rewritten_facts(folder.history, found))
        folder.views.refresh()
        strays = sum(len(state.strays) for state in states)
        return [
            *folder.remarks,
            *folder.views.remarks,
            f"Erased {what}.",
            *(
                [f"Files with no owner were kept: {strays}. Assign any of theirs first."]
                * bool(strays)
            ),
            "Your downloads, your own backups and your LMS are outside this folder, and unchanged.",
        ]
