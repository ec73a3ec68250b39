"""Which roster is in force, and whose each hand-in is."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from svmcourse.lms.roster import Roster
from svmcourse.lms.submissions import Kind, Sender, name_words, safe_name
from svmcourse.record.arrivals import Arrival
from svmcourse.record.facts import Rostered, Subject
from svmcourse.record.history import History, Recorded


def roster_in_force(history: History, assignment: str) -> Recorded[Rostered] | None:
    """The one given last, unless it is an earlier state of a Moodle worksheet that we have."""
    current = None
    for each in history.in_force(Rostered, assignment):
        if current is None or not _is_earlier_worksheet(each.fact.roster, current.fact.roster):
            current = each
    return current


def _is_earlier_worksheet(first: Roster, second: Roster) -> bool:
    if not first.kind == second.kind == Kind.MOODLE:
        return False
    names = {student.id: student.name for student in second.students}
    shared = {student.id for student in first.students if student.id in names}
    if not shared or any(names.get(s.id, s.name) != s.name for s in first.students):
        return False

    def last_change(roster: Roster) -> datetime:
        rows = [student.progress for student in roster.students if student.id in shared]
        times = [time for row in rows for time in (row.submitted, row.graded) if time]
        return max((time.replace(tzinfo=None) for time in times), default=datetime.min)

    return last_change(first) < last_change(second)


class Owners:
    """The one place that turns a sender, or what an instructor typed, into a student's id."""

    def __init__(self, roster: Roster | None, arrivals: Collection[Arrival]) -> None:
        self._roster = roster
        self.enrolled = {student.id: student for student in roster.students} if roster else {}
        self._folded = {student.casefold() for student in self.enrolled}
        self._arrivals = {arrival.handin.id: arrival for arrival in arrivals}
        self._by_key: dict[str, Sender] = {}
        self._namesakes: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._accounts: dict[tuple[Kind, str], str] = {}
        for arrival in sorted(arrivals, key=lambda a: a.assigned.number if a.assigned else 0):
            sender = arrival.handin.sender
            if not arrival.handin.is_stray:
                self._by_key[sender.key] = sender
                self._namesakes[sender.kind, *name_words(sender.name)].add(sender.key)
            if arrival.assigned_to and arrival.handin.is_from_lms and roster:
                self._accounts[sender.kind, sender.key] = arrival.assigned_to

    def of(self, arrival: Arrival) -> str | None:
        """None for a stray file, and for the work of Canvas's test student."""
        sender = arrival.handin.sender
        if arrival.assigned_to:
            return self.named(arrival.assigned_to)
        if arrival.handin.is_stray or self.is_test_student(sender):
            return None
        return self.of_sender(sender)

    def of_sender(self, sender: Sender) -> str:
        # An LMS's account that is on no roster stays with the student to whom it was assigned.
        who = self._accounts.get((sender.kind, sender.key))
        return self._match(sender) or (self.named(who) if who else self._unmatched(sender.key))

    def of_subject(self, subject: Subject) -> str | None:
        if not subject.handin:
            return self.named(subject.student)
        return self.of(self._arrivals[subject.handin]) if subject.handin in self._arrivals else None

    def named(self, text: str) -> str:
        """The id for a student's id, login, address or name, whether or not they are enrolled."""
        if self._roster and (student := self._roster.find(text)):
            return student.id
        sender = self._by_key.get(text)
        return (sender and self._match(sender)) or self._unmatched(safe_name(text))

    def is_test_student(self, sender: Sender) -> bool:
        tests = self._roster.test_students if self._roster else ()
        return sender.kind == Kind.CANVAS and sender.key in tests

    def _match(self, sender: Sender) -> str | None:
        namesake = len(self._namesakes[sender.kind, *name_words(sender.name)]) > 1
        student = self._roster.match(sender, namesake) if self._roster else None
        return student.id if student else None

    def _unmatched(self, key: str) -> str:
        return f"unmatched-{key}" if key.casefold() in self._folded else key
