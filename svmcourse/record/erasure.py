"""What the record holds about one person, and what it would be without them."""

from dataclasses import dataclass, field, replace

from svmcourse.judging.autograde import digest_of
from svmcourse.lms.roster import Student
from svmcourse.record import facts
from svmcourse.record.arrivals import gather
from svmcourse.record.facts import Erased, Fact, Handin, Received, Rostered
from svmcourse.record.history import History
from svmcourse.record.person import Appearance, typed_names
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
    """Not the id alone, which a wrong roster may have given to someone else."""
    return digest_of("row", student.id, student.name or student.keys)


def _of_name(text: str) -> str:
    return digest_of("name", text.casefold())


def _of_sender(handin: Handin) -> str:
    return digest_of("sender", handin.sender.kind.value, handin.sender.key)


def traces_of(person: list[Appearance], state: AssignmentState) -> Traces:
    own = [each for each in person if each.assignment == state.assignment]
    traces = Traces({each.student for each in own if each.student})
    for each in own:
        logins = [key for key in each.keys if not key.isdecimal()]
        traces.tokens |= {_of_row(each.row), *map(_of_name, logins)} if each.row else set()
    # Undone and withdrawn downloads hold their files too.
    everything = gather(state.history.ever(Received, state.assignment)) | state.arrivals
    owners = {key: state.owners.of(arrival) for key, arrival in everything.items()}
    for decision in state.history.ever(facts.Assigned, state.assignment):
        if decision.fact.student and decision.fact.handin not in state.arrivals:
            owners[decision.fact.handin] = state.owners.named(decision.fact.student)
    for key, arrival in everything.items():
        if owners[key] in traces.ids:
            traces.handins.append(arrival.handin)
            traces.tokens.add(key)
            is_own_account = not arrival.assigned_to and not arrival.handin.is_stray
            traces.sender_tokens |= {_of_sender(arrival.handin)} if is_own_account else set()
    typed = [text for text in typed_names(state) if state.owners.named(text) in traces.ids]
    traces.tokens |= set(map(_of_name, [*typed, *traces.ids]))
    return traces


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
