"""Deadlines, extensions and what lateness costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from svmcourse.lms.extensions import Extension
from svmcourse.lms.moodle import Progress
from svmcourse.record.policy import Policy


@dataclass(frozen=True)
class Lateness:
    due: datetime | None = None  # the student's own deadline
    extension: str = ""  # why that is later than the class's
    submitted: datetime | None = None  # in UTC, if it can be known
    share: float = 0  # of the maximum score, to be taken off
    note: str = ""


def in_utc(time: datetime | None, policy: Policy) -> datetime | None:
    """Within one zone Python subtracts clock readings, which is wrong across a change of clocks."""
    zone = time and (time.tzinfo or (policy.due and policy.due.tzinfo))
    return time.replace(tzinfo=zone).astimezone(UTC) if time and zone else None


def lateness(
    submitted: datetime | None,
    policy: Policy,
    extensions: Sequence[Extension] = (),
    progress: Progress | None = None,
) -> Lateness:
    """The latest of a student's deadlines holds, so an extension never costs them anything."""
    submitted, progress = in_utc(submitted, policy), progress or Progress()
    if policy.due is None:
        return Lateness(submitted=submitted)
    deadlines = [
        (policy.due, ""),
        *((each.deadline(policy.due), f"an extension {each}") for each in extensions),
        (progress.extension, "an extension in Moodle"),
        (progress.due, "their due date in Moodle"),
    ]
    known = [(time, why) for given, why in deadlines if (time := in_utc(given, policy))]
    due, extension = max(known, key=lambda pair: pair[0])
    if submitted is None or submitted - due <= timedelta(minutes=policy.grace_minutes):
        return Lateness(due, extension, submitted)
    late = submitted - due
    share = min(1, math.ceil(late / timedelta(days=1)) * policy.late_penalty / 100)
    hours, minutes = divmod(math.ceil(late / timedelta(minutes=1)), 60)
    return Lateness(due, extension, submitted, share, f"Late by {hours} h {minutes} min.")
