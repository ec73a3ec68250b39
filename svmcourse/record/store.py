"""The grading folder: an nbgrader course, plus one record for each hand-in."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import filelock

from svmcourse.errors import CourseError
from svmcourse.judging.marks import Mark, Marks
from svmcourse.running.job import Limits

FORMAT = 1
_CONFIG = '''\
"""Makes this grading folder an nbgrader course. Start `jupyter lab` here for the formgrader."""

from pathlib import Path

c = get_config()
c.CourseDirectory.course_id = "svm-course"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# Feedback is written by `svmcourse grade`. Should anyone press nbgrader's own button,
# its pages must not show hidden tests, their output or the rubric either.
c.ClearMarkScheme.enforce_metadata = False
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
'''


@dataclass
class Record:
    """What is known of one student's hand-in, apart from what people enter in the gradebook."""

    student: str
    name: str
    source: str  # the student's id in the download
    kind: str  # of download
    file: str = ""  # the file that counts, as the download names it
    stored: str = ""  # and as it is named in submitted/
    digest: str = ""
    submitted: str | None = None  # ISO 8601, with no offset if the download gives none
    attachment: int | None = None  # Canvas's id, which rises with each upload
    late_flag: bool = False
    replaces: str = ""  # the digest of an LMS's file, if the instructor gave this one in its place
    problems: list[str] = field(default_factory=list)  # found before the file was run
    accepted: list[str] = field(default_factory=list)  # problems that a person has looked at
    run: str = ""  # a digest of all that the marks depend on; empty if they must be made again
    marks: Marks = field(default_factory=Marks)
    marked_file: str = ""  # the digest of the file that has these marks
    marked: dict[str, str] = field(default_factory=dict)  # a digest of the work behind each mark


@dataclass
class Settings:
    """An assignment's options. They are remembered, so that a second run cannot forget one."""

    deadline: str | None = None
    late_penalty: float = 0
    grace_minutes: float = 0
    zero_missing: bool = False
    column: str | None = None
    book_url: str | None = None
    cpu_seconds: float = Limits.cpu_seconds
    memory_mb: int = Limits.memory_mb
    roster: str | None = None  # the name of our copy
    extensions: dict[str, str] = field(default_factory=dict)
    first_cells: list[str] = field(default_factory=list)  # the master's, when first graded
    strays: list[list[str]] = field(default_factory=list)  # name and reason


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file so that a run that is killed leaves the old one or the new, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    try:
        os.replace(partial, path)
    except PermissionError as error:
        raise CourseError(f"Cannot replace {path}. Is it open in another program?") from error


def _read(path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        version = data.pop("format")
    except (ValueError, KeyError) as error:
        raise CourseError(f"{path} is damaged. Delete it and grade again.") from error
    if version > FORMAT:
        raise CourseError(f"{path} was written by a newer svm-course. Upgrade this one.")
    return data


def _write(path: Path, data: Record | Settings) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **asdict(data)}, indent=1))


@dataclass(frozen=True)
class Store:
    """One assignment's part of a grading folder."""

    root: Path
    assignment: str

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self.root.exists() and not self.root.is_dir():
            raise CourseError(f"--out must name a folder, and {self.root} is a file.")
        self.records_folder.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(self.root / "records" / ".lock", timeout=0):
                if not (self.root / "nbgrader_config.py").exists():
                    write_whole(self.root / "nbgrader_config.py", _CONFIG)
                yield
        except filelock.Timeout:
            raise CourseError(f"Another run is grading into {self.root}. Wait for it.") from None

    @property
    def records_folder(self) -> Path:
        return self.root / "records" / self.assignment

    def folder(self, step: str, student: str) -> Path:
        return self.root / step / student / self.assignment

    def autograded(self, student: str) -> Path:
        return self.folder("autograded", student) / f"{self.assignment}.ipynb"

    def feedback(self, student: str) -> Path:
        return self.folder("feedback", student) / f"{self.assignment}.html"

    def submitted(self, record: Record) -> Path:
        return self.folder("submitted", record.student) / record.stored

    def _record_file(self, student: str) -> Path:
        return self.records_folder / "students" / f"{student}.json"

    def students(self) -> list[str]:
        """Those with a hand-in. Deleting its folder in submitted/ withdraws one."""
        recorded = sorted(path.stem for path in self.records_folder.glob("students/[!.]*.json"))
        return [student for student in recorded if self.folder("submitted", student).is_dir()]

    def record(self, student: str) -> Record | None:
        if not self._record_file(student).is_file():
            return None
        data = _read(self._record_file(student))
        data["marks"]["marks"] = [Mark(**mark) for mark in data["marks"]["marks"]]
        return Record(**{**data, "marks": Marks(**data["marks"])})

    def records(self) -> Iterator[Record]:
        return filter(None, map(self.record, self.students()))

    def save(self, record: Record) -> None:
        _write(self._record_file(record.student), record)

    def forget(self, student: str) -> None:
        for step in ("submitted", "autograded", "feedback"):
            shutil.rmtree(self.folder(step, student), ignore_errors=True)
        self._record_file(student).unlink(missing_ok=True)

    def settings(self) -> Settings:
        path = self.records_folder / "settings.json"
        return Settings(**_read(path)) if path.is_file() else Settings()

    def save_settings(self, settings: Settings) -> None:
        _write(self.records_folder / "settings.json", settings)

    def siblings(self) -> list["Store"]:
        """All the assignments that were graded into this folder."""
        found = sorted(self.root.glob("records/*/settings.json"))
        return [Store(self.root, path.parent.name) for path in found]
