"""Turn a notebook that has been run into marks. Points need proof that a test ran and passed."""

import builtins
import re
from dataclasses import dataclass, field, replace
from typing import Any

from nbformat import NotebookNode

from svmcheck import RECEIPT
from svmcourse.judging.doubts import doubts_about, error_of
from svmcourse.notebooks.master import Master, Role, Slot
from svmcourse.notebooks.rebuild import Rebuilt
from svmcourse.running.job import STOPS, Outcome, outcome

_CHECK_CALL = re.compile(r"^svmcheck\.check\(", re.M)
_WORTH_A_NOTE = ("StdinNotImplementedError", "SystemExit", "MemoryError")
_NUMPY_SCALAR = re.compile(r"(?:np\.\w+|array)\((.*)\)")


@dataclass(frozen=True)
class Mark:
    """One graded cell's result. Its message is fit for the student: it shows nothing hidden."""

    cell: str
    points: float
    score: float | None  # None if a person must give it
    kind: str  # one of svmcheck's kinds, or "stopped", or "manual"
    message: str = ""
    mistake: str | None = None
    title: str | None = None
    section: str | None = None
    behaviour: str | None = None


@dataclass(frozen=True)
class Marks:
    marks: list[Mark] = field(default_factory=list)  # empty if the notebook was not run
    repairs: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)  # loops, crashes and the like
    problems: list[str] = field(default_factory=list)  # each waits for a person


def mark(executed: NotebookNode, rebuilt: Rebuilt, master: Master) -> Marks:
    cells = {cell.id: cell for cell in executed.cells}
    result = Marks([], list(rebuilt.repairs), [], list(rebuilt.problems))
    for question in master.questions:
        answer = cells[question.slot.cell.id]
        marks = [
            _test_mark(slot, cells[slot.cell.id], answer)
            if slot.role == Role.TEST
            else _manual_mark(slot, rebuilt)
            for slot in question.graded
        ]
        result.marks.extend(marks)
        lost = [mark for mark in marks if mark.score is not None and mark.score < mark.points]
        if lost and question.slot.name in rebuilt.doubts:
            result.problems.append(rebuilt.doubts[question.slot.name])
        elif marks and any(mark.kind != "not-attempted" for mark in marks):
            result.problems.extend(doubts_about(question, executed, [m.message for m in lost]))
    names = {slot.cell.id: f"Cell {slot.name}" for slot in master.slots}
    for cell in executed.cells:
        _add_events(names.get(cell.id, "An added cell"), cell, result)
    return replace(result, problems=list(dict.fromkeys(result.problems)))


def _manual_mark(slot: Slot, rebuilt: Rebuilt) -> Mark:
    if slot.name in rebuilt.unanswered:
        return Mark(slot.name, slot.points or 0, 0, "not-attempted", "Not attempted.")
    return Mark(slot.name, slot.points or 0, None, "manual")


def _receipts(cell: NotebookNode) -> list[dict[str, Any]]:
    return [output.data[RECEIPT] for output in cell.outputs if RECEIPT in output.get("data", {})]


def _what_happened(cell: NotebookNode) -> str | None:
    """How a cell failed, without the exception's text, which could hold a hidden input."""
    if (ended := outcome(cell)) in STOPS:
        return STOPS[ended]
    if ended != Outcome.ERROR:
        return None
    name = error.ename if (error := error_of(cell)) else ""
    if name == "StdinNotImplementedError":
        return "called input(), and nobody types during grading"
    if name == "SystemExit":
        return "called exit()"
    return f"stopped with {name if hasattr(builtins, name) else 'an error'}"


def _score_from_last_value(cell: NotebookNode, points: float) -> float:
    """As in nbgrader, a test that ends in a number gives that many points."""
    values = [o.data["text/plain"] for o in cell.outputs if o.output_type == "execute_result"]
    if not values:
        return points
    try:
        number = float(_NUMPY_SCALAR.sub(r"\1", values[-1]))
    except ValueError:
        return 0 if re.search(r"\b(False_?|nan)\b", values[-1]) else points
    return number if 0 <= number <= points else 0


def _test_mark(slot: Slot, cell: NotebookNode, answer: NotebookNode) -> Mark:
    points, ended = slot.points or 0, outcome(cell)
    zero = Mark(slot.name, points, 0, "error")
    receipts = _receipts(cell) if "svmcheck" in slot.cell.source else []
    failed = receipts[-1] if receipts and receipts[-1].get("passed") is not True else None
    if ended in STOPS:
        return replace(zero, kind="stopped", message=f"Your code {STOPS[ended]}.")
    if failed is not None:
        told = [failed.get(key) for key in ("mistake", "title", "section", "behaviour")]
        shown = failed.get("hidden") is True or not slot.hidden
        message = str(failed.get("message")) if shown else "A hidden test fails."
        return Mark(slot.name, points, 0, str(failed.get("kind")), message, *told)
    if ended == Outcome.OK and len(receipts) >= len(_CHECK_CALL.findall(slot.cell.source)):
        if (score := _score_from_last_value(cell, points)) == points:
            return Mark(slot.name, points, score, "passed", "Passed.")
        return Mark(slot.name, points, score, "wrong", "The test does not pass in full.")
    if ended != Outcome.ERROR:
        return replace(zero, message="There is no proof that this test ran as it was written.")
    if answer is not cell and (cause := _what_happened(answer)):
        kind = "stopped" if outcome(answer) in STOPS else "error"
        return replace(zero, kind=kind, message=f"Your answer cell {cause}, so the test fails.")
    error = error_of(cell)
    if error is not None and error.ename == "NotImplementedError":
        return replace(zero, kind="not-attempted", message="Not attempted.")
    detail = f": {error.evalue}" if error and error.evalue and not slot.hidden else "."
    return replace(zero, message=f"The test {_what_happened(cell)}{detail}")


def _add_events(name: str, cell: NotebookNode, result: Marks) -> None:
    ended, error = outcome(cell), error_of(cell)
    if ended == Outcome.TAMPERED:
        result.problems.append("The notebook's code replaces parts of svmcheck, svmlib or NumPy.")
    elif ended == Outcome.STARVED:
        result.problems.append(f"{name} {STOPS[ended]}.")
    elif error is not None and error.ename == "BrokenCheck":
        result.problems.append(f"{name} is at fault itself, and gave no verdict.")
    elif ended in STOPS or (error is not None and error.ename in _WORTH_A_NOTE):
        result.events.append(f"{name} {_what_happened(cell)}.")
