"""Each hand-in once, however many downloads held it, with the decisions about it."""

from dataclasses import dataclass, replace
from datetime import datetime

from svmcourse.lms.roster import Roster
from svmcourse.lms.submissions import Kind
from svmcourse.record.facts import (
    Assigned,
    DownloadWithdrawn,
    Handin,
    Received,
    Stamped,
    Withdrawn,
)
from svmcourse.record.history import History, Recorded, Step


@dataclass(eq=False)
class Arrival:
    """A hand-in and its history. The numbers are those of facts, so they say what came first."""

    handin: Handin
    step: Step
    first: int
    given: int  # when the instructor last put it in place of another file in a folder
    repeated: int = 0  # when it last came from a folder that had not held it
    assigned: Recorded[Assigned] | None = None
    withdrawn: Step | None = None
    submitted: datetime | None = None
    stamp_source: str = "its download"

    @property
    def assigned_to(self) -> str:
        return self.assigned.fact.student if self.assigned else ""


def downloads(history: History, assignment: str) -> list[Recorded[Received]]:
    withdrawn = {each.fact.download for each in history.in_force(DownloadWithdrawn, assignment)}
    return [e for e in history.in_force(Received, assignment) if e.fact.id not in withdrawn]


def arrivals(history: History, assignment: str, roster: Roster | None) -> dict[str, Arrival]:
    """By the hand-in's id, in the order of arrival."""
    found = gather(downloads(history, assignment))
    _add_worksheet_stamps(found, history.in_force(Stamped, assignment), roster)
    decisions: list[Recorded[Assigned] | Recorded[Withdrawn]] = [
        *history.in_force(Assigned, assignment),
        *history.in_force(Withdrawn, assignment),
    ]
    for each in sorted(decisions, key=lambda each: each.number):
        if (arrival := found.get(each.fact.handin)) is None:
            continue
        arrival.withdrawn = each.step if isinstance(each.fact, Withdrawn) else None
        if isinstance(each.fact, Assigned):
            old = arrival.assigned.fact if arrival.assigned else each.fact
            owner, file = each.fact if each.fact.student else old, each.fact.file or old.file
            fact = replace(
                each.fact, student=owner.student, with_account=owner.with_account, file=file
            )
            arrival.assigned = Recorded(each.number, each.step, assignment, fact)
            if each.fact.submitted:
                arrival.submitted, arrival.stamp_source = each.fact.submitted, str(each.step)
    return found


def gather(received: list[Recorded[Received]]) -> dict[str, Arrival]:
    found: dict[str, Arrival] = {}
    last_in_place: dict[tuple[str, str], str] = {}
    held: set[tuple[str, str]] = set()
    for each in received:
        place = each.fact.place
        for handin in each.fact.handins:
            known = found.get(handin.id)
            arrival = known or Arrival(handin, each.step, each.number, each.number)
            # The latest download has the latest names, and knows whether it is still called late.
            arrival.handin = replace(handin, submitted=handin.submitted or arrival.submitted)
            arrival.submitted = arrival.handin.submitted
            if known and handin.sender.kind == Kind.FOLDER:
                if last_in_place.get((place, handin.sender.key), handin.id) != handin.id:
                    arrival.given = each.number
                elif (place, handin.id) not in held:
                    arrival.repeated = each.number
            before = found.get(last_in_place.get((place, handin.sender.key), ""))
            is_folder = handin.sender.kind == Kind.FOLDER and handin.submitted
            if before and is_folder and before.handin.digests == handin.digests:
                before.submitted = handin.submitted  # the instructor has corrected timestamp.txt
            last_in_place[place, handin.sender.key] = handin.id
            held.add((place, handin.id))
            found[handin.id] = arrival
    return found


def _add_worksheet_stamps(
    found: dict[str, Arrival], stamped: list[Recorded[Stamped]], roster: Roster | None
) -> None:
    """Moodle's times are in its worksheet. Each belongs to the first file that it came with."""
    is_worksheet = roster is not None and roster.kind == Kind.MOODLE
    names = {student.id: student.name for student in roster.students} if roster else {}
    taken = {(arrival.handin.sender.key, arrival.submitted) for arrival in found.values()}
    for each in stamped:
        for stamp in each.fact.stamps:
            arrival = found.get(stamp.handin)
            # The worksheet in force shows that this one had its rows mixed up.
            disowned = is_worksheet and names.get(stamp.participant, stamp.name) != stamp.name
            is_free = (stamp.participant, stamp.time) not in taken
            if arrival and not arrival.submitted and is_free and not disowned:
                arrival.submitted = stamp.time
                arrival.stamp_source = f"the worksheet of step {each.step.number}"
                taken.add((stamp.participant, stamp.time))
