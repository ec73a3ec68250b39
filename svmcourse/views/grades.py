"""grades.csv: a row for each student and assignment."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from svmcourse.folders import write_whole
from svmcourse.lms.table import as_text
from svmcourse.record.standing import Standing
from svmcourse.reporting.pages import number

_COLUMNS = (
    *("student", "assignment", "score", "max_score", "auto_score", "manual_score"),
    *("late_penalty", "final", "status", "note", "name", "file"),
)


def write(path: Path, assignments: Mapping[str, Mapping[str, Standing]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for assignment, rows in assignments.items():
        writer.writerows(_row(standing, assignment) for standing in rows.values())
    write_whole(path, text.getvalue())


def _row(standing: Standing, assignment: str) -> dict[str, str]:
    marked = standing.score is not None
    return {
        "student": as_text(standing.student),
        "assignment": assignment,
        "score": number(standing.score),
        "max_score": number(standing.max_score),
        "auto_score": number(standing.auto_score),
        "manual_score": number(standing.manual_score if marked else None),
        "late_penalty": number(standing.late_penalty if marked else None),
        "final": str(standing.final).lower(),
        "status": standing.status,
        "note": as_text(standing.note),
        "name": as_text(standing.name),
        "file": as_text(standing.file),
    }
