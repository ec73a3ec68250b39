"""Carry jobs to kernels, on this machine or on a Dask cluster."""

import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from nbformat import NotebookNode

import svmcheck
import svmlib
from svmcourse.errors import CourseError
from svmcourse.running.execute import execute
from svmcourse.running.job import Job, RunError
from svmcourse.running.sandbox import Sandbox

T = TypeVar("T")


@cache
def code_digest() -> str:
    """Changes whenever the code that decides marks does."""
    digest, ours = hashlib.sha256(), Path(__file__).parents[1]
    folders = [Path(inspect.getfile(package)).parent for package in (svmlib, svmcheck)]
    for folder in (*folders, *(ours / stage for stage in ("notebooks", "running", "judging"))):
        for file in sorted(folder.rglob("*.py")):
            digest.update(b"\n".join(file.read_bytes().splitlines()))
    return digest.hexdigest()


def _execute_same(job: Job, expected: str) -> NotebookNode:
    if code_digest() != expected:
        raise RunError("a worker has a different version of svm-course")
    return execute(job)


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]

    def run(self, jobs: Iterable[tuple[T, Job]]) -> Iterator[tuple[T, NotebookNode | Exception]]:
        """Each job's notebook, or why there is none. Jobs are drawn only as workers need them."""
        doubtful = []
        for tag, job, result in self._run_together(jobs):
            if isinstance(result, Exception):
                doubtful.append((tag, job))
            else:
                yield tag, result
        # A time-out or a failure of ours may come from the crowd, so each gets the machine.
        for tag, job in doubtful:
            yield tag, _result(self._submit(replace(job, alone=True)))

    def _submit(self, job: Job) -> Future[NotebookNode]:
        return self.executor.submit(_execute_same, job, code_digest())

    def _run_together(
        self, jobs: Iterable[tuple[T, Job]]
    ) -> Iterator[tuple[T, Job, NotebookNode | Exception]]:
        running: dict[Future[NotebookNode], tuple[T, Job]] = {}

        def finish_some() -> Iterator[tuple[T, Job, NotebookNode | Exception]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield *running.pop(future), _result(future)

        for tag, job in jobs:
            running[self._submit(job)] = tag, job
            if len(running) >= 2 * self.count():
                yield from finish_some()
        while running:
            yield from finish_some()


def _result(future: Future[NotebookNode]) -> NotebookNode | Exception:
    try:
        return future.result()
    except Exception as error:  # whatever it is, one file must not stop the class
        return error


@dataclass(frozen=True)
class RunOptions:
    """Where and how notebooks are run. None of it bears on a mark."""

    jobs: int | None = None
    scheduler: str | None = None
    unconfined: bool = False

    def check_confinement(self) -> None:
        if self.unconfined or self.scheduler:
            return
        try:
            Sandbox(scratch_mb=1).close()
        except RunError as error:
            raise CourseError(
                f"Students' code cannot be confined on this machine: {error}.\n"
                "Grade on Linux with bubblewrap 0.7 or later (sudo apt install bubblewrap). Or "
                "pass --unconfined, and the code can read, change and send anything that you can."
            ) from error

    def workers(self) -> AbstractContextManager[Workers]:
        if self.scheduler:
            return cluster_workers(self.scheduler)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return local_workers(self.jobs or cores or 1)


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    # Threads are enough: they only watch kernels, which are processes of their own.
    executor = ThreadPoolExecutor(count)
    try:
        yield Workers(executor, lambda: count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster_workers(address: str, patience: float = 600) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise CourseError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=min(patience, 30), set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=patience)
        except TimeoutError:
            raise CourseError(f"No worker joined {address} in {patience:g} seconds.") from None
        yield Workers(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
