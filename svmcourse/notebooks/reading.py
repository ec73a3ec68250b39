"""Read a handed-in file, trusting nothing about it."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from svmcourse.folders import LARGEST_FILE, MB
from svmcourse.running.outputs import safe_images

MOST_CELLS = 2000
MOST_SOURCE = 2 * MB
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip or an Office document",
    b"<": "a web page",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
}


class UnreadableError(Exception):
    """The message completes the sentence "The file ..."."""


@dataclass(frozen=True, eq=False)
class SavedCell:
    is_code: bool
    source: str
    id: str = ""
    grade_id: str = ""
    as_released: bool = False  # unchanged since it was handed out, be that an earlier version
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class SavedNotebook:
    cells: list[SavedCell]
    assignment: str  # what its metadata says, if anything


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    """Notebooks store text as one string or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode().replace("\r\n", "\n")


def _checksum(raw: dict[str, Any]) -> str:
    """nbgrader's checksum of a cell, made here since Gradescope's grader has no nbgrader."""
    names = ("grade", "solution", "locked", "grade_id", "points")
    grade, solution, locked, name, points = (_at(raw, "metadata", "nbgrader", n) for n in names)
    flags = map(bool, (grade, solution, (grade or locked) and not solution))
    worth = (
        [points * 1.0] if grade and isinstance(points, int | float) and abs(points) < 1e9 else []
    )
    parts = [_text(raw.get("source")), raw.get("cell_type"), *flags, name, *worth]
    text = "".join(map(str, parts)).encode(errors="replace")
    return hashlib.md5(text, usedforsecurity=False).hexdigest()


def _cell(raw: dict[str, Any]) -> SavedCell:
    attached = raw["attachments"] if isinstance(raw.get("attachments"), dict) else {}
    return SavedCell(
        is_code=raw.get("cell_type") == "code",
        source=_text(raw.get("source")),
        id=_text(raw.get("id")),
        grade_id=_text(_at(raw, "metadata", "nbgrader", "grade_id")),
        as_released=_checksum(raw) == _at(raw, "metadata", "nbgrader", "checksum"),
        attachments={
            _text(name): safe_images({kind: _text(data) for kind, data in bundle.items()})
            for name, bundle in attached.items()
            if isinstance(bundle, dict)
        },
    )


def _not_json(content: bytes) -> str:
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start:
        return "is empty"
    if start.startswith(b"{"):
        return "is a notebook that is cut off or damaged (its JSON cannot be read)"
    kind = next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), None)
    return f"is {kind}, not a notebook" if kind else "is not a notebook"


def may_be_notebook(path: Path) -> bool:
    """Whether a file begins as JSON does."""
    with path.open("rb") as stream:
        return stream.read(1000).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")


def read_notebook(path: Path) -> SavedNotebook:
    if path.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"is larger than the limit of {LARGEST_FILE // MB} MB")
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
    except ValueError:
        raise UnreadableError(_not_json(content)) from None
    except RecursionError:
        raise UnreadableError("is nested too deeply to be a notebook") from None
    raw = _at(notebook, "cells")
    if not isinstance(raw, list) or not all(isinstance(cell, dict) for cell in raw):
        raise UnreadableError("is JSON, but not a notebook of format 4")
    if len(raw) > MOST_CELLS:
        raise UnreadableError(f"has more than the limit of {MOST_CELLS} cells")
    cells = [_cell(cell) for cell in raw]
    if sum(len(cell.source) for cell in cells if cell.is_code) > MOST_SOURCE:
        raise UnreadableError(f"has more than the limit of {MOST_SOURCE // MB} MB of code")
    return SavedNotebook(cells, _text(_at(notebook, "metadata", "svmcourse", "assignment")))
