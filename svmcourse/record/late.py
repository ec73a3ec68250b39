"""Deadlines, extensions and what lateness costs."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from svmcourse.lms import parse_deadline
from svmcourse.record.store import Record, Settings


@dataclass(frozen=True)
class Lateness:
    submitted: datetime | None = None
    extension: timedelta | None = None
    share: float = 0  # of the maximum score, to be taken off
    note: str = ""
    problem: str = ""


def lateness(record: Record, settings: Settings) -> Lateness:
    submitted = datetime.fromisoformat(record.submitted) if record.submitted else None
    flag = "The LMS calls it late." if record.late_flag else ""
    if settings.deadline is None:
        return Lateness(submitted if submitted and submitted.tzinfo else None, note=flag)
    deadline = due = parse_deadline(settings.deadline)
    if record.student in settings.extensions:
        due = datetime.fromisoformat(settings.extensions[record.student])
    # Within one zone Python subtracts clock readings, which is wrong across a change of clocks.
    due = due.astimezone(UTC)
    extension = due - deadline.astimezone(UTC) or None
    if submitted is None:
        problem = "There is no time stamp, so lateness is unknown." if settings.late_penalty else ""
        return Lateness(None, extension, note=flag, problem=problem)
    submitted = submitted.replace(tzinfo=submitted.tzinfo or deadline.tzinfo).astimezone(UTC)
    late = submitted - due
    if late <= timedelta(minutes=settings.grace_minutes):
        return Lateness(submitted, extension)
    share = min(1, math.ceil(late / timedelta(days=1)) * settings.late_penalty / 100)
    hours, minutes = divmod(math.ceil(late / timedelta(minutes=1)), 60)
    return Lateness(submitted, extension, share, f"Late by {hours} h {minutes} min.")
