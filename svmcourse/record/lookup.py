"""Find the student, hand-in or download that an instructor names in a command."""

import difflib
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.lms.submissions import name_forms, name_words
from svmcourse.record.arrivals import Arrival
from svmcourse.record.facts import File, Marked, Received
from svmcourse.record.history import Recorded
from svmcourse.record.intake import place_of
from svmcourse.record.state import AssignmentState

_SHORTEST_ID = 6


def known_student(state: AssignmentState, text: str) -> str | None:
    """By id, login, address or name."""
    for student in (text, state.owners.named(text)):
        if state.is_known(student) or student in state.by_student(Marked):
            return student
    return None


def find_student(state: AssignmentState, text: str) -> str:
    if student := known_student(state, text):
        return student
    known = {key: key for key in state.handins}
    for row in state.owners.enrolled.values():
        known |= {key: key for key in row.keys} | dict.fromkeys(name_forms(row.name), row.name)
    # A similar number is no guide, so only names and logins are suggested.
    words = [key for key in known if not key.isdecimal()]
    near = difflib.get_close_matches("".join(name_words(text)), words, n=1)
    advice = f"Do you mean {known[near[0]]!r}?" if near else "See grades.csv."
    raise CourseError(f"{text!r} is not one student of {state.assignment}. {advice}")


def find_file(
    state: AssignmentState, text: str, student: str | None = None
) -> tuple[Arrival, File | None] | None:
    """A hand-in by its id or by the name of one of its files. `student` settles a common name."""
    found: list[tuple[Arrival, File | None]] = [
        (arrival, None) for key, arrival in state.arrivals.items() if _is_id(text, key)
    ]
    found = found or [
        (arrival, file)
        for arrival in state.arrivals.values()
        for file in arrival.handin.files
        if f"/{file.name}".endswith(f"/{text}")
    ]
    owners = {arrival: state.owners.of(arrival) for arrival, _ in found}
    if student and len(found) > 1:
        found = [pair for pair in found if owners[pair[0]] in (student, None)] or found
    if len(found) > 1:
        choices = [f"{a.handin.short_id} ({owners[a] or 'no owner'}, {a.step})" for a, _ in found]
        raise _ambiguous("file", text, choices)
    return found[0] if found else None


def find_download(state: AssignmentState, text: str, root: Path) -> Recorded[Received] | None:
    """By its id, its path or its name."""
    downloads = list(reversed(state.downloads))
    found = [each for each in downloads if _is_id(text, each.fact.id)]
    found = found or [e for e in downloads if e.fact.place == place_of(Path(text), root)]
    found = found or [each for each in downloads if Path(each.fact.place).name == text]
    first_times = {each.fact.id: each for each in found}
    if len(first_times) > 1:
        choices = [f"{key[:8]} ({each.step})" for key, each in first_times.items()]
        raise _ambiguous("download", text, choices)
    return found[0] if found else None


def _is_id(text: str, key: str) -> bool:
    return len(text) >= _SHORTEST_ID and key.startswith(text)


def _ambiguous(what: str, text: str, choices: list[str]) -> CourseError:
    more = f"; and {len(choices) - 8} more" if len(choices) > 8 else ""
    return CourseError(
        f"More than one {what} is called {text}. Give its id: {'; '.join(choices[:8])}{more}."
    )
