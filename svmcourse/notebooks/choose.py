"""Of the files of one hand-in, choose the notebook."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svmcourse.notebooks.master import Master
from svmcourse.notebooks.reading import UnreadableError, may_be_notebook, read_notebook
from svmcourse.notebooks.rebuild import is_own, rebuild


@dataclass(frozen=True)
class Candidate:
    name: str
    path: Path
    order: int = 0  # higher for a file that is known to be later


@dataclass(frozen=True)
class _Reading:
    file: Candidate
    work: str | None  # a digest of the student's own cells; None if it is not this assignment
    untouched: bool = False
    damaged: bool = False  # a notebook, by its name, that cannot be read at all


def _reading(file: Candidate, master: Master) -> _Reading:
    try:
        saved = read_notebook(file.path)
    except UnreadableError:
        return _Reading(file, None, damaged=_has_suffix(file))
    try:
        rebuilt = rebuild(saved, master)
    except UnreadableError:
        return _Reading(file, None)
    own = "\0".join(cell.source for cell in rebuilt.notebook.cells if is_own(cell))
    answers = {question.slot.name for question in master.questions}
    return _Reading(file, hashlib.sha256(own.encode()).hexdigest(), answers <= rebuilt.unanswered)


def _has_suffix(file: Candidate) -> bool:
    return file.name.lower().endswith(".ipynb")


def choose(files: Sequence[Candidate], master: Master) -> tuple[Candidate, list[Candidate]]:
    """The file to mark, and any different versions that could as well be meant.

    The latest counts even if it is broken: going back to an earlier one is for a person.
    """
    notebooks = [file for file in files if _has_suffix(file) or may_be_notebook(file.path)]
    if len(notebooks) < 2:
        return (notebooks or files)[-1], []
    readings = [_reading(file, master) for file in notebooks]
    ours = [reading for reading in readings if reading.work or reading.damaged]
    candidates = [reading for reading in ours if not reading.untouched] or ours or readings
    latest = max(reading.file.order for reading in candidates)
    newest = [reading for reading in candidates if reading.file.order == latest]
    best = max(reversed(newest), key=lambda reading: reading.work is not None)
    return best.file, [r.file for r in newest if r.work != best.work and not r.untouched]


def which_counts(marked: str, others: Sequence[str]) -> str:
    return f"Nothing tells which file counts: {marked} was marked, not {', '.join(others[:3])}."
