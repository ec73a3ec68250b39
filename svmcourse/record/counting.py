"""Of all that a student has handed in, which counts, and when it was handed in.

Two things put hand-ins in order. An LMS's attempts carry an id or a time. The instructor's
corrections and choices come in the order in which they were made. Where neither tells, a person
decides.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from svmcourse.lms.submissions import Kind
from svmcourse.record.arrivals import Arrival


@dataclass(frozen=True)
class Counting:
    arrival: Arrival
    stamped: Arrival  # whose time stamp counts: a correction keeps that of the file it replaces
    rivals: list[Arrival] = field(default_factory=list)  # these could as well be the latest

    @property
    def submitted(self) -> datetime | None:
        return self.stamped.submitted


@dataclass(frozen=True)
class Order:
    zone: tzinfo | None  # of time stamps that name none
    first_downloads: Mapping[Kind, int]  # the number of each LMS's first download

    def counting(self, handins: Sequence[Arrival]) -> Counting:
        """`handins` are one student's, and at least one of them is not withdrawn."""
        own = [arrival for arrival in handins if not arrival.withdrawn]
        found = self._by_decisions(own)
        # If the file that a correction replaced has been withdrawn since, its time is in doubt.
        made = (found.arrival.assigned or found.arrival).step.number
        then = self._by_decisions(
            [a for a in handins if not a.withdrawn or a.withdrawn.number > made]
        )
        if then.arrival is found.arrival and then.submitted != found.submitted:
            found = replace(found, stamped=found.arrival)
        since = max(_decided(found.arrival), found.arrival.first)
        repeats = [a for a in own if a.repeated > since and not self._is_outdated(a, own)]
        rivals = [a for a in own if a in found.rivals or a in repeats]
        return replace(found, rivals=[a for a in rivals if not _adds_nothing(a, found.arrival)])

    def latest_attempt(self, attempts: Sequence[Arrival]) -> Counting:
        newest = [arrival for arrival in attempts if not self._is_outdated(arrival, attempts)]
        best = max(newest, key=lambda a: (bool(a.submitted or a.handin.attachment), a.first))
        return Counting(best, best, newest)

    def _by_decisions(self, own: Sequence[Arrival]) -> Counting:
        attempts = [arrival for arrival in own if arrival.handin.is_from_lms]
        decided = [
            a for a in own if _decided(a) and (_is_chosen(a) or not self._is_outdated(a, own))
        ]
        if not decided:
            return self.latest_attempt(attempts)
        decision = max(decided, key=_decided)
        known = [arrival for arrival in own if arrival.first <= _decided(decision)]
        since = [a for a in attempts if a not in known and not self._is_outdated(a, known)]
        if since:
            found = self.latest_attempt(since)
            is_new = self._follows(found.arrival, decision, known)
            return found if is_new else replace(found, rivals=[*found.rivals, decision])
        rivals = [arrival for arrival in decided if _decided(arrival) == _decided(decision)]
        replaced = [arrival for arrival in known if arrival is not decision]
        handin = decision.handin
        if decision.submitted or handin.is_from_lms or handin.bad_stamp or not replaced:
            return Counting(decision, decision, rivals)
        # It keeps the time of what it replaces, if it is certain what that is.
        before = self._by_decisions(replaced)
        others = [rival for rival in before.rivals if rival is not before.arrival]
        is_certain = all(rival.submitted == before.submitted for rival in others)
        return Counting(decision, before.stamped if is_certain else decision, rivals)

    def _follows(self, attempt: Arrival, decision: Arrival, known: list[Arrival]) -> bool:
        """Whether the student has handed in again since the decision was made."""
        if earlier := [arrival for arrival in known if arrival.handin.is_from_lms]:
            return all(self._is_newer(attempt, arrival) for arrival in earlier)
        was_absent = self.first_downloads[attempt.handin.sender.kind] < _decided(decision)
        return was_absent or self._is_newer(attempt, decision)

    def _is_outdated(self, arrival: Arrival, others: Sequence[Arrival]) -> bool:
        return any(self._is_newer(other, arrival) for other in others)

    def _is_newer(self, first: Arrival, second: Arrival) -> bool:
        """True only if that is certain."""
        if first.handin.attachment and second.handin.attachment:
            return first.handin.attachment > second.handin.attachment
        if not first.submitted or not second.submitted:
            return False
        a, b = (
            t.replace(tzinfo=t.tzinfo or self.zone) for t in (first.submitted, second.submitted)
        )
        return (a.tzinfo is None) == (b.tzinfo is None) and a > b


def _is_chosen(arrival: Arrival) -> bool:
    return arrival.assigned is not None and arrival.assigned.fact.counts


def _decided(arrival: Arrival) -> int:
    """When the instructor last made this the file that counts; 0 if they never did."""
    chosen = arrival.assigned.number if arrival.assigned and _is_chosen(arrival) else 0
    return max(chosen, 0 if arrival.handin.is_from_lms else arrival.given)


def _adds_nothing(rival: Arrival, counted: Arrival) -> bool:
    is_whole = bool(rival.handin.files) and not rival.handin.problem
    return rival is counted or (is_whole and rival.handin.digests <= counted.handin.digests)
