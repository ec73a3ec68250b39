"""Of all that a student handed in, choose the file that counts."""

import hashlib
from dataclasses import dataclass

from svmcourse.lms import HandinFile
from svmcourse.notebooks.master import Master
from svmcourse.notebooks.reading import UnreadableError, read_notebook
from svmcourse.notebooks.rebuild import is_own, rebuild


@dataclass(frozen=True)
class _Reading:
    file: HandinFile
    work: str | None  # a digest of the student's own cells; None if it is not this assignment
    untouched: bool = False
    damaged: bool = False  # a notebook, by its name, that cannot be read at all


def _reading(file: HandinFile, master: Master) -> _Reading:
    try:
        handin = read_notebook(file.path)
    except UnreadableError:
        return _Reading(file, None, damaged=file.name.lower().endswith(".ipynb"))
    try:
        rebuilt = rebuild(handin, master)
    except UnreadableError:
        return _Reading(file, None)
    own = "\0".join(cell.source for cell in rebuilt.notebook.cells if is_own(cell))
    answers = {question.slot.name for question in master.questions}
    return _Reading(file, hashlib.sha256(own.encode()).hexdigest(), answers <= rebuilt.unanswered)


def choose(files: list[HandinFile], master: Master) -> tuple[HandinFile, list[str]]:
    """The file that counts, and the doubts about it. `files` run from oldest to newest.

    The latest attempt counts even if it is broken: going back to an earlier one is for a person.
    """
    attempt = [file for file in files if file.submitted == files[-1].submitted]
    if len(attempt) == 1:
        return attempt[0], []
    readings = [_reading(file, master) for file in attempt]
    candidates = [reading for reading in readings if reading.work or reading.damaged] or readings
    newest = [reading for reading in candidates if reading.file.order == candidates[-1].file.order]
    best = max(reversed(newest), key=lambda r: (r.work is not None, not r.untouched))
    rivals = [r.file.name for r in newest if r.work != best.work and not r.untouched]
    if not rivals:
        return best.file, []
    others = ", ".join(rivals[:3])
    return best.file, [
        f"Nothing tells which file counts: {best.file.name} was marked, not {others}."
    ]
