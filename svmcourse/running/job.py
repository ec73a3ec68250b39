"""What goes into a run and what comes out. All of it is plain data, so it can travel."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # nbformat is slow to import, and the fork server does not need it
    from nbformat import NotebookNode


@dataclass(frozen=True)
class Limits:
    """What one cell may use."""

    cpu_seconds: float = 20
    # A backstop for code that waits without computing. CPU time is the limit that decides marks.
    wall_seconds: float = 120
    memory_mb: int = 1024
    output_mb: int = 50
    processes: int = 16
    scratch_mb: int = 64


class Confinement(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    OTHER_USER = "other-user"  # for root inside a container that is itself the sandbox
    NONE = "none"


@dataclass(frozen=True)
class Job:
    notebook: NotebookNode
    files: dict[str, bytes] = field(default_factory=dict)  # laid beside the notebook
    seed: str = ""
    limits: Limits = Limits()
    confinement: Confinement = Confinement.BUBBLEWRAP
    private: tuple[str, ...] = ()  # paths to hide even if they lie among Python's libraries
    alone: bool = False  # nothing else is being graded, so the backstop is the cell's own fault
    cases: bytes = b""  # those of the checks, if they were drawn ahead


class Outcome(StrEnum):
    """How a cell ended. It is kept in the cell's metadata, where only the runner writes."""

    OK = "ok"
    ERROR = "error"
    TAMPERED = "tampered"
    CPU = "cpu"
    MEMORY = "memory"
    OUTPUT = "output"
    PROCESSES = "processes"
    EXIT = "exit"
    CRASH = "crash"
    WAITING = "waiting"
    STARVED = "starved"


STOPS = {
    Outcome.CPU: "ran past the time limit, as an endless loop does",
    Outcome.MEMORY: "used more memory than the limit",
    Outcome.OUTPUT: "printed a flood of output",
    Outcome.PROCESSES: "started too many processes",
    Outcome.EXIT: "called exit() and so shut Python down",
    Outcome.CRASH: "ended or crashed the Python process",
    Outcome.WAITING: "waited past the time limit without computing",
    Outcome.STARVED: "ran out of time on a machine too busy to tell why",
}


def outcome(cell: NotebookNode) -> Outcome | None:
    """How the cell ended, or None if it was not run."""
    value = cell.metadata.get("svmcourse", {}).get("outcome")
    return Outcome(value) if value else None


class RunError(Exception):
    """The notebook could not be run to its end, so it has no marks."""
