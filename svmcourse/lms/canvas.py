"""Canvas: the names in its download, its gradebook, and what its two uploads need."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass

from svmcourse.lms.claims import Claim, Listing
from svmcourse.lms.columns import Column
from svmcourse.lms.table import Row, Table, as_text, decimal_point, heading, number

NAME = re.compile(r"(?:(?:LATE_)?anon_[A-Za-z0-9]+|[^\s.-]*?_\d+)_(?:\d+_.+|(?:text|link)\.html$)")
_TITLE_AND_ID = re.compile(r"(?P<title>.*?)\s*[(（](?P<id>\d+)[)）]")


@dataclass(frozen=True)
class CanvasName:
    """One way to read a Canvas file name."""

    name: str
    user: str
    attachment: int  # 0 for a text entry or a link
    late: bool
    prefix: str


def read_name(file_name: str) -> list[CanvasName]:
    """Every reading: `group_2_1234_98765_hw.ipynb` has two, as a name may end in a number."""
    if not NAME.match(file_name):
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


def claim(listing: Listing) -> list[Claim]:
    found = [(entry, read_name(parts[0])) for parts, entry in listing]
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
            attachment=reading.attachment,
        )
        for entry, reading in chosen
    ]


def is_gradebook(table: Table) -> bool:
    has_assignment = any(re.search(r"\(\d+\)\s*$", cell) for cell in table.header.cells)
    has_students = table.columns("id") and table.columns("student", "lastname")
    return bool(has_students and (has_assignment or points_row(table)))


def points_row(table: Table) -> Row | None:
    """The row that gives each column's maximum."""
    return next(filter(_is_points_row, table.body), None)


def _is_points_row(row: Row) -> bool:
    return any(heading(cell) == "pointspossible" for cell in row.cells[:8])


def describes_columns(table: Table, row: Row) -> bool:
    return _is_points_row(row) or not any(map(row.get, table.columns("id", "student", "lastname")))


def is_test_student(name: str) -> bool:
    """Canvas enrols this account when a teacher opens Student View."""
    return heading(name) in ("studenttest", "teststudent")


def columns(table: Table) -> list[Column]:
    points, found = points_row(table), []
    for index in range(len(table.header.cells)):
        match = _TITLE_AND_ID.fullmatch(table.header.get(index))
        maximum = points.get(index) if points else ""
        if heading(maximum) != "readonly" and (match or number(maximum) is not None):
            title, canvas_id = match.groups() if match else (table.header.get(index), "")
            found.append(Column(index, title, canvas_id, maximum))
    return found


def sheet(table: Table, column: Column, marks: list[tuple[str, Row, str]]) -> list[list[str]]:
    """The rows to import, from (id, row, mark).

    Canvas posts every cell that differs from its own, even an empty one. So the sheet has no
    other assignment's column and no row without a mark. It finds the student columns by position.
    """
    names, section = table.columns("student", "lastname", "firstname"), table.column("section")
    title = f"{column.title} ({column.id})" if column.id else table.header.cells[column.index]
    rows = [["Student", "ID", "Section", title.strip()]]
    if column.maximum:
        # With a decimal point, as the marks have.
        rows.append(["    Points Possible", "", "", decimal_point(column.maximum)])
    for student, row, mark in marks:
        name = ", ".join(map(row.get, names))
        rows.append([as_text(name), student, as_text(row.get(section)), mark])
    return rows


def feedback_name(part: str, student: str) -> str | None:
    """The name by which Canvas puts a file under the student's own file `part`, with no suffix."""
    readings = read_name(part)
    # Where the reading is in doubt, the longest keeps both ids whichever is right.
    reading = next((r for r in readings if r.user == student), readings[-1] if readings else None)
    if reading is None or not reading.attachment:
        return None
    # Canvas takes the first two numbers for the ids, so a number in the name has to go.
    words = reading.prefix.split("_")
    if reading.user == student:
        words[:-2] = [f"n{word}" if word.isdecimal() else word for word in words[:-2]]
    return "_".join([*words, "feedback"])
