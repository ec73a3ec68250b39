"""Blackboard: the names in its download, and the Grade Center's sheet."""

import re
from itertools import takewhile

from svmcourse.errors import CourseError
from svmcourse.lms.archive import Entry
from svmcourse.lms.claims import Claim, Listing
from svmcourse.lms.columns import Column
from svmcourse.lms.table import Row, Table
from svmcourse.lms.times import parse_time

NAME = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>.*)")
# "Homework 3 [Total Pts: 100 Score] |1344236"
_COLUMN = re.compile(r"(?P<title>.*?) ?(?:\[[^]:]*: (?P<points>[^]]*)\])? ?\|(?P<id>\d+)")


def claim(listing: Listing, assignment: str) -> list[Claim]:
    found = [(entry, match) for parts, entry in listing if (match := NAME.match(parts[0]))]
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


def _is_receipt(match: re.Match[str]) -> bool:
    return match["file"] == ".txt"


def _timed(entry: Entry | None, student: str, name: str, stamp: str) -> Claim:
    try:
        time = parse_time(stamp)
    except CourseError as error:
        raise CourseError(f"The attempts of {name} cannot be put in order. {error}") from error
    return Claim(entry, student, name, time, (time,))


def is_gradebook(table: Table) -> bool:
    return bool(table.columns("username") and columns(table))


def columns(table: Table) -> list[Column]:
    found = ((i, _COLUMN.fullmatch(table.header.get(i))) for i in range(len(table.header.cells)))
    return [
        Column(index, match["title"], match["id"], (match["points"] or "").partition(" ")[0])
        for index, match in found
        # A column that Blackboard computes says "up to 30", and takes no marks.
        if match and not (match["points"] or "").startswith("up to")
    ]


def sheet(table: Table, column: Column, marks: list[tuple[str, Row, str]]) -> list[list[str]]:
    """The rows to import, from (id, row, mark). The id at the end of the title finds the column."""
    username = table.column("username")
    header = ["Username", table.header.cells[column.index].strip()]
    return [header, *([row.get(username), mark] for _, row, mark in marks)]
