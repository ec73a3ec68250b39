"""Who is in the class, and which of them a hand-in belongs to."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from svmcourse.errors import CourseError
from svmcourse.lms.submissions import Submission, name_words, safe_ids, safe_name
from svmcourse.lms.table import Row, Table, heading, read_table
from svmcourse.lms.times import parse_time

RosterKind = Literal["canvas", "moodle", "plain"]

# Headings as `heading` gives them, the most telling first.
_LOGINS = ("username", "login", "loginid", "sisloginid", "netid", "user", "userid")
_NUMBERS = ("studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sisuserid")
_EMAILS = ("email", "emailaddress", "mail", "studentemail")
_NAMES = ("name", "fullname", "studentname", "student", "students")
_FIRST, _LAST = ("firstname", "givenname", "forename"), ("lastname", "surname", "familyname")
_IDS = ("id", "identifier", *_LOGINS, *_NUMBERS, "sid", "matrikelnummer", "student")
STUDENT_HEADINGS = (*_IDS, *_EMAILS, *_NAMES)
_PARTICIPANT = re.compile(r"participant ?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    id: str  # safe as a folder name
    name: str
    submitted: datetime | None = None  # Moodle's, naive: in the zone of whoever downloaded it
    email: str = ""
    keys: tuple[str, ...] = ()  # every id, login and address in the student's row
    rows: tuple[Row, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True)
class Roster:
    kind: RosterKind
    students: list[Student]
    table: Table = field(repr=False)

    def find(self, text: str) -> Student | None:
        """The one student with this id, login, e-mail address or name."""
        return _only(self._with_key(text) or self._with_name(text))

    def match(self, submission: Submission) -> Student | None:
        """The student whose hand-in this is, if that is beyond doubt."""
        if submission.kind == self.kind:
            student = _only(self._index.get(("id", submission.student), []))
            # For a team's hand-in Moodle puts the group's id where the participant's would be.
            trusted = self.kind == "canvas" or (student and _could_be(student, submission))
            return student if trusted else None
        found = self._with_key(submission.student)
        if submission.kind not in ("folder", "blackboard"):
            # The LMS's own number may equal an unrelated number on another list.
            found = [s for s in found if self.kind == "plain" and _could_be(s, submission)]
        if not found and submission.kind == "folder" and not submission.namesake:
            found = self._with_key(submission.name)
        if not found and not submission.namesake:
            found = self._with_name(submission.name)
            if submission.kind == "blackboard" and self.table.columns("username"):
                found = []  # a different user name is a different person
        return _only(found)

    def _with_key(self, text: str) -> list[Student]:
        key = text.strip().removeprefix("#")
        tiers = [("id", key), ("key", key.casefold()), ("loose", _loose(key))]
        return next((self._index[tier] for tier in tiers if tier in self._index), [])

    def _with_name(self, name: str) -> list[Student]:
        return self._index.get(("name", "".join(name_words(name))), [])

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Student]]:
        index = defaultdict(list)
        for student in self.students:
            words = name_words(student.name)
            entries = {("id", student.id)}
            entries |= {("key", safe.casefold()) for safe in map(safe_name, student.keys)}
            entries |= {("key", key.casefold()) for key in student.keys}
            entries |= {("loose", _loose(key.partition("@")[0])) for key in student.keys}
            # The family name may come first or last.
            entries |= {("name", "".join(words[i:] + words[:i])) for i in range(len(words))}
            for entry in entries:
                index[entry].append(student)
        return dict(index)


def read_roster(path: Path) -> Roster:
    """A Canvas gradebook, a Moodle grading worksheet, or any table with a row for each student."""
    table = read_table(
        path,
        {*STUDENT_HEADINGS, *_FIRST, *_LAST},
        "A roster needs a column headed ID, Username, Student ID, Email or Name. "
        "Download an LMS's sheet with the language set to English.",
    )
    kind = _kind(table)
    body = [row for row in table.body if kind != "canvas" or not _describes_columns(table, row)]
    keys = [i for i in table.columns(*_IDS, *_EMAILS) if any(row.get(i) for row in body)]
    if kind == "moodle":
        keys = table.columns("identifier") + keys
    names = [table.column(*_FIRST), table.column(*_LAST)]
    if None in names:
        names = [table.column(*_NAMES, *_LAST, *_FIRST)]
    email, stamp = table.column(*_EMAILS), table.column("lastmodifiedsubmission")
    students: dict[str, Student] = {}
    for row in body:
        name = " ".join(filter(None, map(row.get, names)))
        own = tuple(dict.fromkeys(_key(row.get(i)) for i in keys if row.get(i)))
        if kind != "plain" and not _key(row.get(keys[0] if keys else None)).isdecimal():
            if not name or len(own) < 2:
                continue  # a total or a remark below the table
            raise CourseError(
                f"{table.where(row)}: {name} has the id {row.get(keys[0])!r}, which is not one of "
                f"{kind.title()}'s. Download the sheet again."
            )
        if not own and not name:
            continue
        key = own[0] if own else name
        student = Student(key, name, _submitted(table, row, stamp), row.get(email), own, (row,))
        if re.fullmatch(r"\d[.,]\d+E\+\d+", key):
            raise CourseError(
                f"{table.where(row)}: a spreadsheet has rounded this id to {key}. "
                "Use the file as it was downloaded, or format the column as text."
            )
        if earlier := students.get(key):
            if earlier != student or not own:
                raise CourseError(
                    f"{table.where(row)}: {key!r} is also on line {earlier.rows[0].line}. "
                    "Give each student an id of their own, in a column headed ID."
                )
            student = replace(student, rows=(*earlier.rows, row))
        students[key] = student
    if not students:
        raise CourseError(f"{path} lists no students below its header.")
    ids = safe_ids(students)
    return Roster(kind, [replace(s, id=ids[key]) for key, s in students.items()], table)


def points_row(table: Table) -> Row | None:
    """The row of a Canvas gradebook that gives each column's maximum."""
    return next((row for row in table.body if _is_points_row(row)), None)


def _kind(table: Table) -> RosterKind:
    identifier = table.column("identifier")
    if any(_PARTICIPANT.fullmatch(row.get(identifier)) for row in table.body):
        return "moodle"
    has_assignment = any(re.search(r"\(\d+\)\s*$", cell) for cell in table.header.cells)
    has_students = table.columns("id") and table.columns("student", "lastname")
    return "canvas" if has_students and (has_assignment or points_row(table)) else "plain"


def _is_points_row(row: Row) -> bool:
    return any(heading(cell) == "pointspossible" for cell in row.cells[:8])


def _describes_columns(table: Table, row: Row) -> bool:
    return _is_points_row(row) or not any(map(row.get, table.columns("id", "student", "lastname")))


def _key(cell: str) -> str:
    """An id without Moodle's word, Brightspace's # or a spreadsheet's ="..." and decimals."""
    match = _PARTICIPANT.fullmatch(cell) or re.fullmatch(r"(\d+)[.,]0+", cell)
    match = match or re.fullmatch(r'="(.+)"', cell) or re.fullmatch(r"[#'](.+)", cell)
    return match[1] if match else cell


def _loose(key: str) -> str:
    """A key as it may be after Excel has dropped its leading zeros."""
    return key.lstrip("0") if key.isdecimal() else key.casefold()


def _submitted(table: Table, row: Row, column: int | None) -> datetime | None:
    text = row.get(column)
    if text in ("", "-", "'-"):
        return None
    try:
        return parse_time(text)
    except CourseError as error:
        raise CourseError(f"{table.where(row)}, Last modified (submission): {error}") from error


def _could_be(student: Student, submission: Submission) -> bool:
    """False if the roster and the file's name both name a person, and not the same one."""
    written = "".join(name_words(submission.name))
    words = [word for word in name_words(student.name) if not word.isdecimal()]
    if written == "participant":  # Moodle's blind marking
        return True
    if not words or student.name in student.keys[:1]:
        return submission.kind != "moodle"
    # Two words are enough: middle names come and go.
    return sum(word in written for word in words) >= min(2, len(words))


def _only(students: list[Student]) -> Student | None:
    return students[0] if len(students) == 1 else None
