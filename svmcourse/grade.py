"""`svmcourse grade`, from the download to the files to upload."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rich.progress import Progress

from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.judging.autograde import Autograder, Change
from svmcourse.lms import parse_deadline, read_download
from svmcourse.notebooks.prepare import prepare
from svmcourse.record.gradebook import Ledger
from svmcourse.record.intake import take_in
from svmcourse.record.options import describe, updated_settings
from svmcourse.record.results import Result, accept, results, stored_roster
from svmcourse.record.store import Store
from svmcourse.reporting.exports import export
from svmcourse.running.job import Confinement, Job, Limits, RunError
from svmcourse.running.sandbox import Sandbox
from svmcourse.running.workers import Workers, cluster_workers, local_workers

_WALL_PER_CPU = 6


@dataclass(frozen=True)
class Summary:
    folder: Path
    results: list[Result]
    ran: int
    changes: list[Change]
    strays: list[tuple[str, str]]
    remarks: list[str]
    files: list[Path]


def grade(
    course: Course,
    assignment: str,
    handins: Path,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    unconfined: bool = False,
    accepted: Sequence[str] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Summary:
    """`options` are the remembered ones of `Settings`; None leaves one as it was."""
    course.master(assignment)
    _check_folders(handins, out)
    if not unconfined and not scheduler:
        _check_confinement()
    master, model = prepare(course, assignment)
    store = Store(out, assignment)
    with tempfile.TemporaryDirectory() as scratch:
        download = read_download(handins, Path(scratch), assignment)
        with store.locked(), Ledger.open(out, assignment) as ledger:
            settings = updated_settings(store, master, download, **options)
            store.save_settings(settings)
            ledger.follow(master)
            ledger.set_deadline(parse_deadline(settings.deadline) if settings.deadline else None)
            _copy_source(course, store)
            remarks = take_in(download, stored_roster(store, settings), master, store, ledger)
            shutil.rmtree(scratch)

            private = (course.solutions, Course.installed().solutions, out, handins)
            job = Job(
                master.template,
                master.files,
                course.private_seed,
                Limits(
                    settings.cpu_seconds, _WALL_PER_CPU * settings.cpu_seconds, settings.memory_mb
                ),
                Confinement.NONE if unconfined else Confinement.BUBBLEWRAP,
                tuple(str(path.resolve()) for path in private),
            )
            grader = Autograder(master, model, job, store, ledger)
            if students := grader.outdated():
                advance = _counter(progress, assignment, len(students))
                with _workers(jobs, scheduler) as workers:
                    grader.grade(students, workers, advance)
            accept(accepted, store)
            standing = results(store, ledger)
            files, notes = export(standing, master, model, store, ledger)
    remarks += [*describe(settings), *notes]
    return Summary(out, standing, len(students), grader.changes, download.strays, remarks, files)


def _check_folders(handins: Path, out: Path) -> None:
    if out.resolve().is_relative_to(handins.resolve()):
        raise CourseError(f"--out {out} lies inside the hand-ins. Choose a folder beside them.")


def _check_confinement() -> None:
    try:
        Sandbox(scratch_mb=1).close()
    except RunError as error:
        raise CourseError(
            f"Students' code cannot be confined on this machine: {error}.\n"
            "Grade on Linux with bubblewrap 0.7 or later (sudo apt install bubblewrap). Or pass "
            "--unconfined, and the code can read, change and send anything that you can."
        ) from error


def _workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    if scheduler:
        return cluster_workers(scheduler)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return local_workers(jobs or cores or 1)


def _counter(progress: Progress | None, assignment: str, total: int) -> Callable[[], None]:
    progress = progress or Progress(disable=True)
    return partial(progress.advance, progress.add_task(assignment, total=total))


def _copy_source(course: Course, store: Store) -> None:
    """The formgrader lists the assignments that it finds in source/."""
    master = course.master(store.assignment)
    target = store.root / "source" / store.assignment
    shutil.copytree(master.parent, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
