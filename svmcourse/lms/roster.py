"""Who is in the class, and which of them a hand-in belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.lms import blackboard, brightspace, canvas, moodle
from svmcourse.lms.submissions import Kind, Sender, name_forms, name_words, safe_ids, safe_name
from svmcourse.lms.table import ROUNDED_ID, Row, Table, read_table

# Headings as `heading` gives them, the most telling first.
_LOGINS = ("username", "login", "loginid", "sisloginid", "netid", "user", "userid")
_NUMBERS = ("studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sisuserid")
_EMAILS = ("email", "emailaddress", "mail", "studentemail")
_NAMES = ("name", "fullname", "studentname", "student", "students")
_FIRST, _LAST = ("firstname", "givenname", "forename"), ("lastname", "surname", "familyname")
_IDS = ("id", "identifier", *_LOGINS, *_NUMBERS, "sid", "matrikelnummer", "student")
STUDENT_HEADINGS = (*_IDS, *_EMAILS, *_NAMES)
# In these systems' sheets the student's id is the one that their downloads use.
_WITH_OWN_IDS = (Kind.CANVAS, Kind.MOODLE)


@dataclass(frozen=True)
class Student:
    id: str  # safe as a folder name
    name: str
    keys: tuple[str, ...] = ()  # every id, login and address in the student's row
    progress: moodle.Progress = field(default_factory=moodle.Progress)
    rows: tuple[Row, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Roster:
    kind: Kind | None  # None for a plain class list
    students: list[Student]
    table: Table = field(repr=False)  # of its body, only the rows that describe the columns
    test_students: tuple[str, ...] = ()  # the ids of Canvas's accounts for Student View

    def find(self, text: str) -> Student | None:
        """The one student with this id, login, e-mail address or name."""
        return _only(self._with_key(text) or self._with_name(text))

    def match(self, sender: Sender, namesake: bool = False) -> Student | None:
        """The student who sent a hand-in, if that is beyond doubt.

        `namesake` says that another sender has the same name.
        """
        if sender.kind == self.kind and self.kind in _WITH_OWN_IDS:
            student = _only(self._index.get(("id", sender.key), []))
            # For a team's hand-in Moodle puts the group's id where the participant's would be.
            trusted = self.kind == Kind.CANVAS or (student and _could_be(student, sender))
            return student if trusted else None
        found = self._with_key(sender.login or sender.key)
        if sender.kind not in (Kind.FOLDER, Kind.BLACKBOARD):
            # The LMS's own number may equal an unrelated number on another list.
            found = [s for s in found if self.kind not in _WITH_OWN_IDS and _could_be(s, sender)]
        if not found and sender.kind == Kind.FOLDER and not namesake:
            found = self._with_key(sender.name)
        if not found and not namesake:
            found = self._with_name(sender.name)
            if sender.kind == Kind.BLACKBOARD and self.table.columns("username"):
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
            entries = {("id", student.id)}
            entries |= {("key", safe.casefold()) for safe in map(safe_name, student.keys)}
            entries |= {("key", key.casefold()) for key in student.keys}
            entries |= {("loose", _loose(key.partition("@")[0])) for key in student.keys}
            entries |= {("name", form) for form in name_forms(student.name)}
            for entry in entries:
                index[entry].append(student)
        return dict(index)


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    """An LMS's gradebook or worksheet, or any table with a row for each student."""
    table = read_table(
        path,
        [{*STUDENT_HEADINGS, *_FIRST, *_LAST}],
        "A roster needs a column headed ID, Username, Student ID, Email or Name. "
        "Download an LMS's sheet with the language set to English.",
        encoding,
    )
    kind = _kind(table)
    above = [r for r in table.body if kind == Kind.CANVAS and canvas.describes_columns(table, r)]
    students: dict[str, Student] = {}
    for student in _students(table, [row for row in table.body if row not in above], kind):
        if earlier := students.get(student.id):
            if replace(earlier, rows=student.rows) != student or not student.keys:
                raise CourseError(
                    f"{table.where(student.rows[0])}: {student.id!r} is also on line "
                    f"{earlier.rows[0].line}. Give each student an id of their own, in a column "
                    "headed ID."
                )
            student = replace(student, rows=earlier.rows + student.rows)
        students[student.id] = student
    tests = [
        k for k, s in students.items() if kind == Kind.CANVAS and canvas.is_test_student(s.name)
    ]
    ids = safe_ids(students)
    enrolled = [replace(s, id=ids[key]) for key, s in students.items() if key not in tests]
    if not enrolled:
        raise CourseError(f"{path} lists no students below its header.")
    return Roster(kind, enrolled, replace(table, body=above), tuple(tests))


def _students(table: Table, rows: list[Row], kind: Kind | None) -> Iterator[Student]:
    keys = [i for i in table.columns(*_IDS, *_EMAILS) if any(row.get(i) for row in rows)]
    if kind == Kind.MOODLE:
        keys = table.columns("identifier") + keys
    names = [table.column(*_FIRST), table.column(*_LAST)]
    if None in names:
        names = [table.column(*_NAMES, *_LAST, *_FIRST)]
    for row in rows:
        name = " ".join(filter(None, map(row.get, names)))
        own = list(dict.fromkeys(_key(row.get(i)) for i in keys if row.get(i)))
        if own and ROUNDED_ID.fullmatch(own[0]):
            raise CourseError(
                f"{table.where(row)}: a spreadsheet has rounded this id to {own[0]}. "
                "Use the file as it was downloaded, or format the column as text."
            )
        if kind in _WITH_OWN_IDS and not _key(row.get(keys[0] if keys else None)).isdecimal():
            if not name or len(own) < 2:
                continue  # a total or a remark below the table
            raise CourseError(
                f"{table.where(row)}: {name} has the id {row.get(keys[0])!r}, which is not one of "
                f"{kind.title()}'s. Download the sheet again."
            )
        if own or name:
            progress = moodle.progress(table, row) if kind == Kind.MOODLE else moodle.Progress()
            usable = tuple(key for key in own if not ROUNDED_ID.fullmatch(key))
            yield Student(own[0] if own else name, name, usable, progress, (row,))


def _kind(table: Table) -> Kind | None:
    tests = {
        Kind.MOODLE: moodle.is_worksheet,
        Kind.CANVAS: canvas.is_gradebook,
        Kind.BLACKBOARD: blackboard.is_gradebook,
        Kind.BRIGHTSPACE: brightspace.is_gradebook,
    }
    return next((kind for kind, fits in tests.items() if fits(table)), None)


def _key(cell: str) -> str:
    """An id without Moodle's word, Brightspace's # or a spreadsheet's ="..." and decimals."""
    match = moodle.PARTICIPANT.fullmatch(cell) or re.fullmatch(r"(\d+)[.,]0+", cell)
    match = match or re.fullmatch(r'="(.+)"', cell) or re.fullmatch(r"[#'](.+)", cell)
    return match[1] if match else cell


def _loose(key: str) -> str:
    """A key as it may be after Excel has dropped its leading zeros."""
    return key.lstrip("0") if key.isdecimal() else key.casefold()


def _could_be(student: Student, sender: Sender) -> bool:
    """False if the roster and the file's name both name a person, and not the same one."""
    written = "".join(name_words(sender.name))
    words = [word for word in name_words(student.name) if not word.isdecimal()]
    if written == "participant":  # Moodle's blind marking
        return True
    if not words or student.name in student.keys[:1]:
        return sender.kind != Kind.MOODLE
    # Two words are enough: middle names come and go.
    return sum(word in written for word in words) >= min(2, len(words))


def _only(students: list[Student]) -> Student | None:
    return students[0] if len(students) == 1 else None
