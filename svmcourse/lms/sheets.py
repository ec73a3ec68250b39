"""Enter final marks in the sheet that Canvas or Moodle gave out, and touch nothing else."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.lms.roster import Roster, points_row
from svmcourse.lms.table import Row, Table, as_text, heading, number

_TITLE_AND_ID = re.compile(r"(?P<title>.*?)\s*[(（](?P<id>\d+)[)）]")
_FILLER = {
    "hw",
    "homework",
    "assignment",
    "exercise",
    "exercises",
    "lab",
    "notebook",
    "week",
    "svm",
}


@dataclass(frozen=True)
class Mark:
    student: str  # the roster's id
    score: float | None  # None until it is final
    max_score: float
    comment: str = ""


def check_gradebook(roster: Roster, assignment: str, column: str | None = None) -> None:
    """Raise now what `fill_gradebook` would raise after the grading."""
    if roster.kind != "plain":
        target = _column(roster, assignment, column)
        for student in roster.students:
            _maximum(roster, student.rows[0], target)
    elif column is not None:
        raise CourseError(
            f"--column needs a Canvas gradebook, and {roster.table.path.name} is a plain roster."
        )


def fill_gradebook(
    roster: Roster,
    assignment: str,
    marks: Iterable[Mark] | Mapping[str, Mark],
    out_dir: Path,
    column: str | None = None,
) -> tuple[Path | None, list[str]]:
    """Write the sheet to upload; return its path (None for a plain roster) and notes on it."""
    check_gradebook(roster, assignment, column)
    if roster.kind == "plain":
        return None, []
    table, target = roster.table, _column(roster, assignment, column)
    comments = table.column("feedbackcomments") if roster.kind == "moodle" else None
    unlocked, decimal = table.column("gradecanbechanged"), _decimal_mark(table)
    rows = {student.id: student.rows for student in roster.students}
    changes: dict[int, dict[int, str]] = {}
    remarks, scales = defaultdict(list), set()
    for mark in marks.values() if isinstance(marks, Mapping) else marks:
        if mark.student not in rows:
            remarks["Not on the sheet, so not entered"].append(mark.student)
        for row in rows.get(mark.student, ()):
            old = row.get(target)
            if old.upper() in ("EX", "EXCUSED", "N/A") or heading(row.get(unlocked)) == "no":
                remarks["Excused, not assigned or locked, so left alone"].append(mark.student)
                continue
            if mark.score is None:
                kept = "the sheet's earlier mark stays" if old else "left blank"
                remarks[f"Not final, so {kept}"].append(mark.student)
                continue
            maximum = _maximum(roster, row, target)
            if not maximum:
                maximum = mark.max_score
                scales.add(f"The sheet gives no maximum, so marks are out of {maximum:g}.")
            elif maximum != mark.max_score:
                scales.add(f"Marks out of {mark.max_score:g} are scaled to {maximum:g}.")
            new = _scaled(mark.score, mark.max_score, maximum)
            new = new.replace(".", decimal)
            if old and number(old) != number(new):
                remarks["An earlier mark is replaced"].append(f"{mark.student} ({old} to {new})")
            changes[row.line] = {target: new}
            if comments is not None and mark.comment:
                # Moodle shows this column as HTML.
                comment = as_text(html.escape(mark.comment, quote=False).replace("\n", "<br>"))
                if not row.get(comments):
                    changes[row.line][comments] = comment
                elif row.cells[comments] != comment:
                    remarks["The sheet's own comment is kept"].append(mark.student)
    path = out_dir / f"{assignment}-{roster.kind}.csv"
    if path.resolve() == table.path.resolve():
        path = path.with_stem(path.stem + "-filled")
    out_dir.mkdir(parents=True, exist_ok=True)
    path.write_bytes(table.with_cells(changes))
    notes = [f"Marks entered in the column {table.header.get(target)!r}: {len(changes)}."]
    notes += sorted(scales) + [f"{remark}: {_some(who)}." for remark, who in remarks.items()]
    if table.header.line > 1:
        notes.append("Delete the rows above the header before you upload the sheet.")
    if table.encoding != "utf-8":
        notes.append(f"The sheet came as {table.encoding}. Save it as CSV UTF-8 to upload it.")
    return path, notes


def _column(roster: Roster, assignment: str, wanted: str | None) -> int:
    table = roster.table
    if roster.kind == "canvas":
        return _canvas_column(table, assignment, wanted)
    if table.columns("scale") and not table.columns("maximumgrade"):
        raise CourseError(
            f"{table.path.name} is for an assignment graded on a scale. In Moodle set its grade "
            "type to Point, and download the worksheet again."
        )
    found = table.columns(heading(wanted)) if wanted else table.columns("grade", "mark")
    if not found:
        raise CourseError(
            f"{table.path.name} has no column {wanted or 'Grade'!r}. Its columns are "
            f"{', '.join(map(repr, table.header.cells))}. Name one with --column."
        )
    return found[0]


def _canvas_column(table: Table, assignment: str, wanted: str | None) -> int:
    points = points_row(table)
    titles, ids = {}, {}
    for i in range(len(table.header.cells)):
        match = _TITLE_AND_ID.fullmatch(table.header.get(i))
        maximum = points.get(i) if points else ""
        if heading(maximum) != "readonly" and (match or number(maximum) is not None):
            titles[i], ids[i] = match.groups() if match else (table.header.get(i), "")
    if wanted is not None:
        key = heading(wanted)
        found = [i for i in titles if key and key in (ids[i], heading(table.header.get(i)))]
        found = found or [i for i in titles if key == heading(titles[i])]
    else:
        found = [i for i in titles if heading(titles[i]) == heading(assignment)]
        found = found or [i for i in titles if _names_assignment(titles[i], assignment)]
        if not found and len(titles) == 1:
            # The only column will do if its title, like "HW 1", names nothing else.
            found = [i for i in titles if all(map(_says_nothing, _words(titles[i])))]
    if len(found) == 1:
        return found[0]
    if not titles:
        raise CourseError(
            f"{table.path.name} has no assignment column. Publish the assignment in Canvas, "
            "and export the gradebook again."
        )
    raise CourseError(
        f"{'More than one' if found else 'No'} column of {table.path.name} is named for "
        f"{wanted or assignment!r}. Choose one with --column, by its title or its number: "
        f"{', '.join(repr(table.header.get(i)) for i in found or titles)}."
    )


def _names_assignment(title: str, assignment: str) -> bool:
    """Whether a title such as "HW 3: Separation" or "Separation" stands for 03-separation."""
    have, need = _words(title), _words(assignment)
    return have - need <= _FILLER and all(word.isdecimal() for word in need - have)


def _words(title: str) -> set[str]:
    return {word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", title.casefold())}


def _says_nothing(word: str) -> bool:
    return word.isdecimal() or word in _FILLER


def _maximum(roster: Roster, row: Row, target: int) -> float | None:
    table = roster.table
    source = row if roster.kind == "moodle" else points_row(table)
    column = table.column("maximumgrade", "maximummark") if roster.kind == "moodle" else target
    if source is None or (roster.kind == "canvas" and not source.get(column)):
        return None
    text = source.get(column)
    # Both systems write two decimals, so an earlier separator groups thousands.
    value = number(re.sub(r"[., ](?=\d{3}[.,]\d)", "", text))
    if value is None or value < 0 or re.fullmatch(r"\d+[.,]\d{3}", text):
        raise CourseError(f"{table.where(source)}: the maximum {text!r} is not a clear number.")
    return value


def _scaled(score: float, max_score: float, maximum: float) -> str:
    value = score * maximum / max_score if max_score else score
    return str(Decimal(f"{value:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _decimal_mark(table: Table) -> str:
    for row in table.body:
        for cell in row.cells:
            if match := re.fullmatch(r"\d+([.,])\d\d?", cell.strip()):
                return match[1]
    return "," if table.separator == ";" else "."


def _some(items: list[str]) -> str:
    rest = f" and {len(items) - 10} more" if len(items) > 10 else ""
    return ", ".join(items[:10]) + rest
