"""Read the records of format 1. Any of them may be damaged or missing."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

from svmcourse.judging.marks import Marks
from svmcourse.lms.submissions import Kind, Sender
from svmcourse.record.facts import PolicySet
from svmcourse.views.layout import Layout


@dataclass(frozen=True)
class OldRecord:
    """records/<assignment>/students/<student>.json"""

    format: Literal[1]
    student: str
    name: str
    source: str  # the student's id in the download
    kind: Kind
    file: str  # the file that counts, as the download names it
    stored: str  # and as it is named in submitted/
    digest: str
    submitted: datetime | None
    attachment: int | None
    late_flag: bool
    replaces: str  # the digest of the LMS's file, or "none", if the instructor corrected it
    problems: list[str]
    accepted: list[str]
    run: str  # a digest of all that the marks depend on; empty if they must be made again
    marks: Marks
    marked_file: str  # the digest of the file that has these marks
    marked: dict[str, str]  # a digest of the answer behind each mark

    @property
    def sender(self) -> Sender:
        return Sender(self.kind, self.source, self.name)


@dataclass(frozen=True)
class OldSettings:
    """records/<assignment>/settings.json"""

    format: Literal[1]
    deadline: str | None
    late_penalty: float
    grace_minutes: float
    zero_missing: bool
    column: str | None
    book_url: str | None
    cpu_seconds: int | float  # the key of a run tells 20 from 20.0
    memory_mb: int
    roster: str | None  # the name of the copy beside this file
    extensions: dict[str, str]
    first_cells: list[str]
    strays: list[list[str]] = field(default_factory=list)  # name and reason

    @property
    def policy(self) -> PolicySet:
        return PolicySet(**{k: v for k, v in asdict(self).items() if hasattr(PolicySet, k)})


Stored = TypeVar("Stored")


def _read(path: Path, adapter: TypeAdapter[Stored]) -> Stored | None:
    """None unless it is a whole file of format 1."""
    try:
        data: Any = json.loads(path.read_bytes())
        return adapter.validate_python(data)
    except (FileNotFoundError, ValueError):
        return None


def _settings(folder: Path) -> OldSettings | None:
    return _read(folder / "settings.json", TypeAdapter(OldSettings))


def old_assignments(root: Path) -> list[str]:
    """Those that have any record of format 1."""
    return sorted(
        folder.name
        for folder in root.glob("records/*/")
        if (folder / "students").is_dir() or _settings(folder) is not None
    )


def graded_assignments(root: Path) -> list[str]:
    """In a folder of format 1, also those whose records have all been lost."""
    names = (folder.name for folder in root.glob("source/*/"))
    return sorted(
        {*old_assignments(root), *(n for n in names if Layout(root, n).folders("submitted"))}
    )


class OldAssignment:
    def __init__(self, root: Path, name: str) -> None:
        self.name, self.layout = name, Layout(root, name)
        self.folder = root / "records" / name
        self.settings = _settings(self.folder)
        self.policy = self.settings.policy if self.settings else PolicySet()
        adapter = TypeAdapter(OldRecord)
        found = (_read(path, adapter) for path in sorted(self.folder.glob("students/[!.]*.json")))
        self.records = list(filter(None, found))

    def notebook_as_run(self, student: str) -> dict[str, Any] | None:
        """The page in autograded/, without the rubric that was added for the marker."""
        path = self.layout.folder("autograded", student) / f"{self.name}.ipynb"
        try:
            notebook = json.loads(path.read_bytes())
            cells = [cell for cell in notebook["cells"] if not cell["id"].startswith("rubric-")]
            return dict(notebook, cells=[_as_written(cell) for cell in cells])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None


def _as_written(cell: dict[str, Any]) -> dict[str, Any]:
    """Jupyter saves text as a list of lines, if a marker has opened the notebook there."""
    return cell | {"source": "".join(cell["source"])}
