"""Brightspace: the names in its download, its gradebook, and its feedback zip."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from babel import dates

from svmcourse.errors import CourseError
from svmcourse.lms.archive import Entry
from svmcourse.lms.claims import Claim, Listing
from svmcourse.lms.columns import Column
from svmcourse.lms.table import ROUNDED_ID, Row, Table
from svmcourse.lms.times import parse_time

_MONTH = r"[^\W\d_]+\.?"
NAME = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) ?- ?(?:(?P<login>[^\s,]*[\d.@][^\s,]*) - )?(?P<name>.+?) ?- ?"
    rf"(?P<time>(?:{_MONTH} \d\d?|\d\d?\.? (?:de )?{_MONTH}(?: de)?),? \d{{4}},? "
    r"\d\d?(?:[_:.]| ?h ?)?\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
)
# "Homework 3 Points Grade <Numeric MaxPoints:10 Weight:5>"
_COLUMN = re.compile(
    r"(?P<title>.+?) Points Grade(?: ?<(?:[^>]*?MaxPoints:(?P<points>[\d.,]+))?[^>]*>)?", re.I
)
_LANGUAGES = ("en", "cy", "da", "de", "es", "fi", "fr", "it", "nb", "nl", "pl", "pt", "sv", "tr")
_END = "End-of-Line Indicator"


def claim(listing: Listing) -> list[Claim]:
    found = [(entry, match) for parts, entry in listing if (match := NAME.match(parts[0]))]
    names = defaultdict(set)
    for _, match in found:
        names[match["id"]].add(match["name"])
    # The first number is the user's. Should two people share it, never merge them.
    return [_claim(entry, match, shared=len(names[match["id"]]) > 1) for entry, match in found]


def _claim(entry: Entry, match: re.Match[str], shared: bool) -> Claim:
    student = f"{match['id']}-{match['folder']}" if shared else match["id"]
    claim = Claim(entry, student, match["name"], login=match["login"] or "")
    stamp = re.sub(r"(?<=\d)(?:\.| ?h ?)(?=\d\d)", ":", match["time"].replace(" de ", " "))
    english = re.sub(_MONTH, lambda word: _months().get(_plain(word[0]), word[0]), stamp, count=1)
    try:
        time = parse_time(english)
    except CourseError as error:
        return replace(claim, bad_stamp=str(error))
    return replace(claim, submitted=time, order=(time,))


def _plain(month: str) -> str:
    return month.casefold().rstrip(".")


@cache
def _months() -> dict[str, str]:
    """The English name for each name or abbreviation that stands for only one month."""
    numbers = defaultdict(set)
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in dates.get_month_names(width, locale=language).items():
                numbers[_plain(name)].add(number)
    english = dates.get_month_names(locale="en")
    return {name: english[min(found)] for name, found in numbers.items() if len(found) == 1}


def is_gradebook(table: Table) -> bool:
    has_students = table.columns("orgdefinedid", "username")
    return bool(has_students and (table.columns("endoflineindicator") or columns(table)))


def columns(table: Table) -> list[Column]:
    found = ((i, _COLUMN.fullmatch(table.header.get(i))) for i in range(len(table.header.cells)))
    return [Column(i, match["title"], maximum=match["points"] or "") for i, match in found if match]


def sheet(table: Table, column: Column, marks: list[tuple[str, Row, str]]) -> list[list[str]]:
    """The rows to import, from (id, row, mark)."""
    ids = {name: table.column(name.lower()) for name in ("OrgDefinedId", "Username")}
    ids = {name: index for name, index in ids.items() if index is not None}
    rows = [[*ids, f"{column.title} Points Grade", _END]]
    for _, row, mark in marks:
        cells = map(row.get, ids.values())
        rows.append([*("" if ROUNDED_ID.fullmatch(cell) else cell for cell in cells), mark, "#"])
    return rows


def feedback_name(part: str) -> str | None:
    if match := NAME.match(part):
        return f"{part}/feedback.html" if match[0] == part else f"{match[0]} - feedback.html"
    return None
