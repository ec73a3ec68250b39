"""Recognise one person in all the rosters and downloads of a folder.

Marks never need this, since each assignment has its own roster. An erasure does, and it must not
take a namesake for them, nor someone who has their number in another list.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from svmcourse.errors import CourseError
from svmcourse.lms.roster import Roster, Student
from svmcourse.lms.submissions import Kind, Sender, name_forms
from svmcourse.record import facts
from svmcourse.record.state import AssignmentState


@dataclass(frozen=True, eq=False)
class Appearance:
    """A row of a roster, a sender, or a student whom only the instructor has named."""

    assignment: str
    name: str
    keys: frozenset[str]  # ids, logins and addresses, in lower case
    student: str | None  # the id in grades.csv; None for a row of an earlier roster
    # By list, their place in it. Nobody has two places in one list.
    places: dict[object, str] = field(default_factory=dict)
    row: Student | None = None

    @property
    def names(self) -> set[str]:
        return name_forms(self.name)

    def __str__(self) -> str:
        return f"{self.name or self.student} ({', '.join(sorted(self.keys))}; {self.assignment})"

    def is_another_than(self, other: "Appearance") -> bool:
        return any(other.places.get(key, place) != place for key, place in self.places.items())

    def is_certainly(self, other: "Appearance") -> bool:
        same_student = self.student and (self.assignment, self.student) == (
            other.assignment,
            other.student,
        )
        shared = self.keys & other.keys
        # A number can stand for different people in different lists. A login cannot.
        names_agree = not (self.names and other.names) or not self.names.isdisjoint(other.names)
        by_key = any(names_agree or not key.isdecimal() for key in shared)
        by_place = not self.places.keys().isdisjoint(other.places)
        return bool(same_student) or ((by_key or by_place) and not self.is_another_than(other))


def _place(kind: Kind | None, assignment: str, key: str) -> dict[object, str]:
    """An LMS's own id. Moodle's holds for one assignment only."""
    return {kind: key} if kind == Kind.CANVAS else {(kind, assignment): key}


def _of_row(row: Student, roster: Roster, state: AssignmentState) -> Appearance:
    keys = {key.casefold() for key in row.keys if key != row.name} or {row.id.casefold()}
    places: dict[object, str] = {id(roster): row.id}
    if roster.kind in (Kind.CANVAS, Kind.MOODLE):
        places |= _place(roster.kind, state.assignment, row.id)
    student = row.id if roster is state.roster else None
    return Appearance(state.assignment, row.name, frozenset(keys), student, places, row)


def _of_sender(sender: Sender, state: AssignmentState) -> Appearance:
    keys = frozenset(key.casefold() for key in (sender.key, sender.login) if key)
    is_account = sender.kind != Kind.FOLDER and not sender.key.startswith("anon_")
    places = _place(sender.kind, state.assignment, sender.key) if is_account else {}
    name = "" if sender.name in (sender.key, "Participant", "anon") else sender.name
    student = state.owners.of_sender(sender)
    if state.owners.has_assigned_account(sender):  # which may be a team's, and says nothing of them
        return Appearance(state.assignment, "", keys, student)
    return Appearance(state.assignment, name, keys, student, places)


def typed_names(state: AssignmentState) -> Iterator[str]:
    """All that the instructor has called students, in decisions and extensions."""
    for each in state.history.recorded:
        match each.fact if each.assignment == state.assignment else None:
            case facts.Extended(extensions):
                yield from (extension.student for extension in extensions)
            case facts.Assigned(student=student) if student:
                yield student
            case facts.Marked(subject) | facts.Commented(subject) | facts.Accepted(subject):
                yield from filter(None, [subject.student])


def _appearances(state: AssignmentState) -> Iterator[Appearance]:
    history, name = state.history, state.assignment
    for each in history.ever(facts.Rostered, name):
        yield from (_of_row(row, each.fact.roster, state) for row in each.fact.roster.students)
    handins = (
        handin for each in history.ever(facts.Received, name) for handin in each.fact.handins
    )
    senders = dict.fromkeys(handin.sender for handin in handins if not handin.is_stray)
    yield from (_of_sender(sender, state) for sender in senders)
    for text in dict.fromkeys(typed_names(state)):
        if (student := state.owners.named(text)) not in state.owners.enrolled:
            yield Appearance(name, "", frozenset([text.casefold(), student.casefold()]), student)


def find_person(states: list[AssignmentState], who: str) -> list[Appearance]:
    """Every appearance of the one person whom `who` names."""
    everyone = [appearance for state in states for appearance in _appearances(state)]
    named = [each for each in everyone if who.casefold() in each.keys or who == each.student]
    named = named or [each for each in everyone if not each.names.isdisjoint(name_forms(who))]
    # An earlier roster may have been a wrong one.
    on_rosters = {(each.assignment, each.student) for each in named if each.row and each.student}
    named = [each for each in named if each.student or not on_rosters] or named
    if not named:
        raise CourseError(f"There is no student {who!r} in this folder. See grades.csv.")
    found = _gather(named[0], everyone)
    for other in named:
        if other not in found:
            raise _several(who, named[0], other)
    current = [each for each in found if each.student]
    for first, other in ((a, b) for a in current for b in current if a.is_another_than(b)):
        raise _several(who, first, other)
    return found


def _gather(first: Appearance, everyone: list[Appearance]) -> list[Appearance]:
    found, leads = [first], [first]
    while leads:
        lead = leads.pop(0)
        alike = [each for each in everyone if not each.names.isdisjoint(lead.names)]
        has_namesake = any(_differ(a, b) for a in alike for b in alike)
        for other in everyone:
            is_same = lead.is_certainly(other) or (other in alike and not has_namesake)
            if is_same and other not in found:
                found.append(other)
                leads += [other] if other.student or _has_left(other, everyone) else []
    return found


def _differ(first: Appearance, second: Appearance) -> bool:
    """Whether two appearances with the same name may be two people."""
    logins = [{key for key in each.keys if not key.isdecimal()} for each in (first, second)]
    both_current = first.student and second.student
    by_login = first.row and second.row and all(logins) and logins[0].isdisjoint(logins[1])
    return first.is_another_than(second) or bool(both_current and by_login)


def _has_left(row: Appearance, everyone: list[Appearance]) -> bool:
    """Only then is an earlier roster trusted to lead on to their other ids."""
    current = (e for e in everyone if e.assignment == row.assignment and e.row and e.student)
    return not any(map(row.is_certainly, current))


def _several(who: str, first: Appearance, other: Appearance) -> CourseError:
    return CourseError(
        f"{who!r} may stand for more than one person: {first} and {other}. Nothing was erased. "
        "Name them by a login, an e-mail address or an id that only they have."
    )
