"""Find all that the record holds about one person, and what it would be without them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from svmcourse.errors import CourseError
from svmcourse.judging.autograde import digest_of
from svmcourse.lms.roster import Roster, Student
from svmcourse.lms.submissions import name_words
from svmcourse.record import facts
from svmcourse.record.arrivals import Arrival, gather
from svmcourse.record.facts import Erased, Fact, Handin, Received, Rostered
from svmcourse.record.history import History
from svmcourse.record.lookup import known_student
from svmcourse.record.state import AssignmentState
from svmcourse.record.store import files_of


@dataclass
class Traces:
    """What stands for one person in one assignment."""

    ids: set[str] = field(default_factory=set)  # as in grades.csv
    handins: list[Handin] = field(default_factory=list)
    tokens: set[str] = field(default_factory=set)
    # These keep later hand-ins out. An earlier one from their account may be another student's.
    sender_tokens: set[str] = field(default_factory=set)

    @property
    def all_tokens(self) -> tuple[str, ...]:
        return tuple(sorted(self.tokens | self.sender_tokens))


def _of_row(student: Student) -> str:
    return digest_of("row", student.id, student.name)


def _of_name(text: str) -> str:
    return digest_of("name", text.casefold())


def _of_sender(handin: Handin) -> str:
    return digest_of("sender", handin.sender.kind.value, handin.sender.key)


def _rosters(state: AssignmentState) -> list[Roster]:
    return [each.fact.roster for each in state.history.ever(Rostered, state.assignment)]


def _logins(student: Student) -> set[str]:
    """A number can stand for different people in different lists. A login cannot."""
    return {key.casefold() for key in student.keys if not key.isdecimal()}


def find_person(states: list[AssignmentState], who: str) -> tuple[str, dict[str, Traces]]:
    """The person's name, and their traces in each assignment."""
    current = [state.roster for state in states if state.roster]
    rows = [row for roster in current if (row := roster.find(who))]
    rows = rows or [row for s in states for roster in _rosters(s) if (row := roster.find(who))]
    if len({tuple(sorted(name_words(row.name))) for row in rows}) > 1:
        names = ", ".join(sorted({row.name for row in rows}))
        raise CourseError(f"{who!r} stands for several people: {names}. Give an e-mail address.")
    found = {state.assignment: _traces(state, who, rows) for state in states}
    found = {name: traces for name, traces in found.items() if traces.tokens}
    if not found:
        raise CourseError(f"There is no student {who!r} in this folder. See grades.csv.")
    return (rows[0].name if rows else "") or who, found


def _row_in(roster: Roster, rows: list[Student]) -> Student | None:
    logins = {login for row in rows for login in _logins(row)}
    for student in roster.students:
        if _logins(student) & logins or any(_of_row(student) == _of_row(row) for row in rows):
            return student
    # By name alone, unless their logins show that these are two people.
    named = roster.find(rows[0].name) if rows and rows[0].name else None
    return named if named and not (logins and _logins(named)) else None


def _traces(state: AssignmentState, who: str, rows: list[Student]) -> Traces:
    traces, senders = Traces(), set()
    # Undone and withdrawn downloads hold their files too.
    everything = gather(state.history.ever(Received, state.assignment)) | state.arrivals
    for roster in _rosters(state):
        if row := _row_in(roster, rows):
            traces.tokens |= {_of_row(row), *map(_of_name, (*_logins(row), row.name))}
            senders |= {a.handin.sender for a in everything.values() if _sent(a, roster, row)}
            traces.ids |= {row.id} if roster is state.roster else set()
    owners = {key: state.owners.of(arrival) for key, arrival in everything.items()}
    for each in state.history.ever(facts.Assigned, state.assignment):
        if each.fact.student and each.fact.handin not in state.arrivals:
            owners[each.fact.handin] = state.owners.named(each.fact.student)
    # Someone who has left the class is no longer on the roster, and has an id of their own.
    others = {state.owners.of_sender(sender) for sender in senders}
    others |= {known_student(state, who) or who} & {
        *owners.values(),
        *state.by_student(facts.Marked),
    }
    traces.ids |= others - state.owners.enrolled.keys()
    for key, arrival in everything.items():
        if owners[key] in traces.ids:
            traces.handins.append(arrival.handin)
            traces.tokens.add(key)
            is_own_account = not arrival.assigned_to and not arrival.handin.is_stray
            traces.sender_tokens |= {_of_sender(arrival.handin)} if is_own_account else set()
    typed = [text for text in _typed_names(state) if state.owners.named(text) in traces.ids]
    traces.tokens |= set(map(_of_name, [*typed, *traces.ids]))
    traces.tokens -= {_of_name("")}
    return traces


def _sent(arrival: Arrival, roster: Roster, row: Student) -> bool:
    return not arrival.handin.is_stray and roster.match(arrival.handin.sender) is row


def _typed_names(state: AssignmentState) -> Iterator[str]:
    for each in state.history.recorded:
        match each.fact if each.assignment == state.assignment else None:
            case facts.Extended(extensions):
                yield from (extension.student for extension in extensions)
            case facts.Assigned(student=student):
                yield student
            case facts.Marked(subject) | facts.Commented(subject) | facts.Accepted(subject):
                yield subject.student


def erased_tokens(history: History, assignment: str) -> set[str]:
    return {token for each in history.in_force(Erased, assignment) for token in each.fact.tokens}


def without(fact: Fact, tokens: set[str]) -> Fact | None:
    """The fact without the person whom the tokens stand for; None if it is about them alone."""
    match fact:
        case Received():
            kept = tuple(h for h in fact.handins if tokens.isdisjoint((h.id, _of_sender(h))))
            return replace(fact, handins=kept) if kept else None
        case Rostered(roster):
            students = [student for student in roster.students if _of_row(student) not in tokens]
            return Rostered(replace(roster, students=students))
        case facts.Stamped(stamps):
            gone = (s for s in stamps if digest_of("row", s.participant, s.name) in tokens)
            ids = {stamp.handin for stamp in gone} | tokens
            return facts.Stamped(tuple(stamp for stamp in stamps if stamp.handin not in ids))
        case facts.Extended(extensions):
            return facts.Extended(tuple(e for e in extensions if _of_name(e.student) not in tokens))
        case facts.Assigned(handin, student):
            return fact if tokens.isdisjoint((handin, _of_name(student))) else None
        case facts.Withdrawn(handin):
            return None if handin in tokens else fact
        case facts.Marked(subject) | facts.Commented(subject) | facts.Accepted(subject):
            return fact if tokens.isdisjoint((subject.handin, _of_name(subject.student))) else None
    return fact


def rewritten_facts(history: History, found: dict[str, Traces]) -> dict[int, Fact | None]:
    """By number, each fact that the erasure changes or removes."""
    after = {
        each.number: without(each.fact, found[each.assignment].tokens)
        if each.assignment in found
        else each.fact
        for each in history.recorded
    }
    # Another student may have handed in the very same file.
    in_use = files_of([fact for fact in after.values() if isinstance(fact, Received)])
    after |= {each.number: None for each in history.ever(facts.Run) if each.fact.file not in in_use}
    return {e.number: after[e.number] for e in history.recorded if after[e.number] != e.fact}
