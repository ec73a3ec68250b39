"""Whose file is this? Each LMS says so in the file's name."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from svmcourse.errors import CourseError
from svmcourse.lms.archive import Entry
from svmcourse.lms.submissions import Kind
from svmcourse.lms.times import parse_time

CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_[A-Za-z0-9]+|[^\s.-]*?_\d+)_(?:\d+_.+|(?:text|link)\.html$)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<plugin>[a-z]+)")
BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>.*)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) ?- ?(?P<name>.+?) ?- ?"
    r"(?P<time>(?:[^\W\d]+\.? \d\d?|\d\d? [^\W\d]+\.?),? \d{4},? \d\d?[_:]?\d\d(?:\s?[AaPp][Mm])?)"
)
# Canvas comes last: its pattern is the loosest, and fits some of the others' names.
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "moodle": MOODLE,
    "blackboard": BLACKBOARD,
    "brightspace": BRIGHTSPACE,
    "canvas": CANVAS,
}

Parts = tuple[str, ...]
Listing = list[tuple[Parts, Entry]]  # each entry with its path below the download's top folder


@dataclass(frozen=True)
class Claim:
    """An entry and its owner. A receipt has no entry: it shows only that there was an attempt."""

    entry: Entry | None
    student: str
    name: str
    submitted: datetime | None = None
    order: tuple = ()
    late: bool = False


@dataclass(frozen=True)
class CanvasName:
    """One way to read a Canvas file name."""

    name: str
    user: str
    attachment: int  # 0 for a text entry or a link
    late: bool
    prefix: str


def recognise(listing: Listing) -> Kind:
    """The LMS whose names the files have, or "folder"."""
    tops = {parts[0] for parts, _ in listing}
    work = {parts[0] for parts, entry in listing if entry.may_be_work}
    for kind, pattern in _PATTERNS.items():
        fitting = {top for top in tops if pattern.match(top)}
        if kind == "canvas":
            # hw_2026_1_ann and hw_2026_1_bob look alike, but Canvas never repeats an attachment.
            readings = {reading.prefix for top in fitting for reading in canvas_readings(top)}
            if 2 * len(readings) <= len(fitting):
                continue
        if fitting and len(fitting) >= len(work - fitting):
            return kind
    return "folder"


def is_lms_name(name: str) -> bool:
    return any(pattern.match(name) for pattern in _PATTERNS.values())


def canvas_readings(file_name: str) -> list[CanvasName]:
    """Every reading: `group_2_1234_98765_hw.ipynb` has two, as a name may end in a number."""
    if not CANVAS.match(file_name):
        return []
    words = file_name.split("_")
    late = words[0] == "LATE"
    if words[late] == "anon" and not words[late + 1].isdecimal():
        starts = [late + 1]
    else:
        starts = [i for i in range(1, len(words) - 1) if words[i].isdecimal()]
    readings: list[CanvasName] = []
    for i in starts:
        is_entry = words[i + 1 :] in (["text.html"], ["link.html"])
        if not is_entry and not (words[i + 1].isdecimal() and words[i + 2 :]):
            continue
        if readings and not words[i - 1].isdecimal():
            break  # these numbers are in the student's own name for the file
        before = [word for word in words[:i] if word != "LATE"]
        user = f"anon_{words[i]}" if before == ["anon"] else words[i]
        attachment = 0 if is_entry else int(words[i + 1])
        prefix = "_".join(words[: i + 2])
        readings.append(CanvasName("_".join(before), user, attachment, "LATE" in words[:i], prefix))
        if "LATE" in words[:i] or before == ["anon"]:
            return readings[-1:]
    return readings


def claim_canvas(listing: Listing) -> list[Claim]:
    found = [(entry, canvas_readings(parts[0])) for parts, entry in listing]
    certain = [r[0].attachment for _, r in found if len(r) == 1 and r[0].attachment]

    def doubt(reading: CanvasName) -> float:
        # Files uploaded in the same week have attachment ids of the same size.
        size = math.log1p(reading.attachment)
        return abs(size - typical) if certain else -size

    typical = math.log1p(statistics.median(certain or [0]))
    chosen = [(entry, min(readings, key=doubt)) for entry, readings in found if readings]
    # A download holds only the last attempt, so a PDF never displaces the notebook beside it.
    newest: dict[str, int] = defaultdict(int)
    for entry, reading in chosen:
        if entry.may_be_work:
            newest[reading.user] = max(newest[reading.user], reading.attachment)
    return [
        Claim(
            entry,
            reading.user,
            reading.name,
            order=(reading.attachment if entry.may_be_work else newest[reading.user],),
            late=reading.late,
        )
        for entry, reading in chosen
    ]


def claim_moodle(listing: Listing) -> list[Claim]:
    found = ((entry, MOODLE.match(parts[0])) for parts, entry in listing)
    return [Claim(entry, match["id"], match["name"]) for entry, match in found if match]


def claim_blackboard(listing: Listing, assignment: str) -> list[Claim]:
    found = [(entry, match) for parts, entry in listing if (match := BLACKBOARD.match(parts[0]))]
    # Both the title and a user name may hold underscores; receipts show where one ends.
    titles, names = set(), {}
    for entry, match in found:
        line = re.match(r"[^:\n]+: (.*) \((.+)\)", entry.head()) if _is_receipt(match) else None
        if line and match["who"].endswith("_" + line[2]):
            titles.add(match["who"].removesuffix(line[2]))
            names[line[2]] = line[1]
    columns = zip(*(match["who"].split("_")[:-1] for _, match in found), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    fallbacks = [f"{assignment}_", "".join(f"{words[0]}_" for words in shared)]
    claims = []
    for entry, match in found:
        title = next(t for t in [*sorted(titles), *fallbacks] if match["who"].startswith(t))
        user = match["who"].removeprefix(title)
        file = None if _is_receipt(match) else entry
        claims.append(_timed(file, user, names.get(user, user), match["time"]))
    return claims


def claim_brightspace(listing: Listing) -> list[Claim]:
    found = [(entry, match) for parts, entry in listing if (match := BRIGHTSPACE.match(parts[0]))]
    names = defaultdict(set)
    for _, match in found:
        names[match["id"]].add(match["name"])
    claims = []
    for entry, match in found:
        # The first number is the user's. Should two people share it, never merge them.
        shared = len(names[match["id"]]) > 1
        student = f"{match['id']}-{match['folder']}" if shared else match["id"]
        claims.append(_timed(entry, student, match["name"], match["time"]))
    return claims


def _is_receipt(match: re.Match[str]) -> bool:
    return match["file"] == ".txt"


def _timed(entry: Entry | None, student: str, name: str, stamp: str) -> Claim:
    try:
        time = parse_time(stamp)
    except CourseError as error:
        raise CourseError(f"The attempts of {name} cannot be put in order. {error}") from error
    return Claim(entry, student, name, time, (time,))
