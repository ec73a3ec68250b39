"""`svmcourse explain` and `svmcourse history`. They add no fact of their own."""

from pathlib import Path

from svmcourse.grading_folder import GradingFolder
from svmcourse.record import binding
from svmcourse.record.lookup import find_student, known_student
from svmcourse.record.scoring import standing_of
from svmcourse.reporting.console import say
from svmcourse.reporting.explain import explain as explanation
from svmcourse.reporting.steps import history_lines


def _begin(folder: GradingFolder) -> None:
    folder.views.refresh()  # marks may have come from the formgrader
    course = f"Course: {binding.describe(folder.history.course)}"
    say([course, *folder.take_remarks()], folder.root)


def explain(root: Path, text: str, assignment: str | None) -> None:
    with GradingFolder.open(root) as folder:
        _begin(folder)
        names = [assignment] if assignment else folder.history.assignments
        states = [folder.state(name) for name in names or [""]]
        # If no assignment knows the student, the last one says so.
        for state in [state for state in states if known_student(state, text)] or states[-1:]:
            standing = standing_of(state, find_student(state, text))
            say(["", *explanation(standing, state)], root, state.assignment)


def history(root: Path) -> None:
    with GradingFolder.open(root) as folder:
        _begin(folder)
        say(["", *history_lines(folder.history, root)], root)
