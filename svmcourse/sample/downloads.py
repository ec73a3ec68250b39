"""A synthetic download and roster in each LMS's format, for trying the grader."""

import csv
import zipfile
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from svmcourse.errors import CourseError

_KINDS = ("folder", "canvas", "moodle", "blackboard", "brightspace")
_FIRST_HANDIN = datetime(2026, 10, 5, 9, 0)


def write_download(
    kind: str, assignment: str, files: list[tuple[int, bytes]], folder: Path, students: int = 0
) -> tuple[Path, Path]:
    """Write (student number, notebook) pairs as a zip, and a roster; return the two paths.

    A repeated number is a later attempt; Moodle and a plain folder keep only the last. The roster
    runs from 1 to the highest number, or to `students`, so a number left out is a missing hand-in.
    """
    if kind not in _KINDS:
        raise CourseError(f"There is no format {kind!r}. Choose one of: {', '.join(_KINDS)}.")
    members: dict[str, bytes] = {}
    attempts: Counter[int] = Counter()
    for position, (n, content) in enumerate(files):
        members |= _attempt(kind, assignment, n, attempts[n], position, content)
        attempts[n] += 1
    if kind == "brightspace":
        members["index.html"] = b"<html><body>Synthetic download</body></html>"
    folder.mkdir(parents=True, exist_ok=True)
    download, roster = folder / "download.zip", folder / "roster.csv"
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    numbers = range(1, max([students, *attempts]) + 1)
    with roster.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_roster(kind, assignment, numbers, attempts))
    return download, roster


def _login(n: int) -> str:
    return f"student-{n:03}"


def _time(n: int, attempt: int) -> datetime:
    return _FIRST_HANDIN + timedelta(days=attempt, minutes=n)


def _attempt(
    kind: str, assignment: str, n: int, attempt: int, position: int, content: bytes
) -> dict[str, bytes]:
    file, name, time = f"{assignment}.ipynb", f"Synthetic Student {n}", _time(n, attempt)
    if kind == "canvas":
        file = f"{assignment}-{attempt}.ipynb" if attempt else file
        return {f"student{n}synthetic_{1000 + n}_{500_000 + position}_{file}": content}
    if kind == "moodle":
        return {f"{name}_{1000 + n}_assignsubmission_file/{file}": content}
    if kind == "blackboard":
        stem = f"{assignment}_{_login(n)}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        receipt = f"Name: {name} ({_login(n)})\nAssignment: {assignment}\n"
        return {f"{stem}.txt": receipt.encode(), f"{stem}_{file}": content}
    if kind == "brightspace":
        stamp = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I%M}')} {time:%p}"
        return {f"{1000 + n}-77001 - {name} - {stamp}/{file}": content}
    return {f"{_login(n)}.ipynb": content}


def _roster(kind: str, assignment: str, numbers: range, attempts: Counter[int]) -> list[list[str]]:
    rows = [_row(kind, assignment, n, attempts[n]) for n in numbers]
    header = list(_row(kind, assignment, 0, 0))
    points = [["    Points Possible", "", "", "", "", "100.00"]] if kind == "canvas" else []
    return [header, *points, *(list(row.values()) for row in rows)]


def _row(kind: str, assignment: str, n: int, attempts: int) -> dict[str, str]:
    first, last, email = "Synthetic", f"Student {n}", f"{_login(n)}@example.org"
    if kind == "canvas":
        return {
            "Student": f"{last}, {first}",
            "ID": str(1000 + n),
            "SIS User ID": f"S{n:04}",
            "SIS Login ID": _login(n),
            "Section": "Section 1",
            f"{assignment} (5001)": "",
        }
    if kind == "moodle":
        stamp = f"{_time(n, attempts - 1):%A, %d %B %Y, %I:%M %p}"
        return {
            "Identifier": f"Participant {1000 + n}",
            "Full name": f"{first} {last}",
            "Email address": email,
            "Status": "Submitted for grading" if attempts else "No submission",
            "Grade": "",
            "Maximum Grade": "100.00",
            "Grade can be changed": "Yes",
            "Last modified (submission)": stamp if attempts else "-",
            "Last modified (grade)": "-",
            "Feedback comments": "",
        }
    person = {"Last Name": last, "First Name": first}
    if kind == "blackboard":
        column = f"{assignment} [Total Pts: 100 Score] |5001"
        return {**person, "Username": _login(n), "Student ID": f"S{n:04}", column: ""}
    if kind == "brightspace":
        ids = {"OrgDefinedId": f"#S{n:04}", "Username": f"#{_login(n)}"}
        return {
            **ids,
            **person,
            "Email": email,
            f"{assignment} Points Grade <Numeric MaxPoints:100>": "",
            "End-of-Line Indicator": "#",
        }
    return {"id": _login(n), "name": f"{first} {last}", "email": email}
