"""The two-class fits of one estimator, which share their table and its kernel values."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from svmlib.errors import ConvergenceError
from svmlib.inputs import Floats, Ints, Table
from svmlib.kernel_machine import Attempts, KernelSolution, KernelTrainer, Start, kernel_svm
from svmlib.kernel_solver.batches import in_batches
from svmlib.kernels import Kernel, LinearKernel
from svmlib.nu import nu_stack, nu_svm
from svmlib.problems import soft_margin
from svmlib.progress import log
from svmlib.tables import rows_of


class Problem(NamedTuple):
    """Some rows of the table, with their labels ±1 and their positive weights."""

    rows: Ints
    y: Floats
    weights: Floats


Train = Callable[[Sequence[Problem]], Iterator[Callable[[], Any]]]
"""Gives, for each problem, a function that returns its solution."""


def fit_all(train: Train, problems: Sequence[Problem]) -> list[Any]:
    """The solution of each problem.

    A fit that misses ``tol`` does not stop the others, so that the error can name a ``tol`` that
    does for them all.
    """
    solutions, misses = [], []
    for solve in train(problems):
        try:
            solutions.append(solve())
        except ConvergenceError as error:
            misses.append(error.with_traceback(None))  # which would keep the fit's memory
    if misses:
        raise max(misses, key=lambda error: error.gap)
    return solutions


def _one_by_one(fit: Callable[[Ints, Floats, Floats], Any]) -> Train:
    """From a function that solves one problem."""
    return lambda problems: (partial(fit, *problem) for problem in problems)


def soft_margins(X: Table, used: Ints, kernel: Any, C: float, tol: float) -> Train:
    """The soft margin on some rows of X. ``kernel`` is a kernel, "linear", or None if X is K."""
    if isinstance(kernel, str):
        return _one_by_one(lambda rows, y, w: soft_margin(rows_of(X, rows), y, C, w, tol=tol))
    if type(kernel) is LinearKernel:
        return _one_by_one(
            lambda rows, y, w: kernel_svm(rows_of(X, rows), y, C, kernel, w, tol=tol)
        )
    trainer = KernelTrainer(X, kernel, used)
    return _small_ones_together(
        partial(trainer.fit_stack, C=C, tol=tol), partial(trainer.fit, C=C, tol=tol)
    )


def nu_margins(X: Table, used: Ints, kernel: Kernel | None, nu: float, tol: float) -> Train:
    """The ν-SVM on some rows of X. ``kernel`` is None if X is K."""
    trainer = KernelTrainer(X, kernel, used, movable=True)
    return _small_ones_together(
        partial(nu_stack, trainer, nu=nu, tol=tol), partial(nu_svm, trainer, nu=nu, tol=tol)
    )


def _small_ones_together(
    attempt: Callable[[Ints, Floats, Floats], Attempts], fit: Callable[..., KernelSolution]
) -> Train:
    """``attempt`` takes a stack of problems. ``fit`` takes one, and a ``start`` if there is one."""

    def finish(problem: Problem, found: KernelSolution | Start) -> KernelSolution:
        return found if isinstance(found, KernelSolution) else fit(*problem, start=found)

    def train(problems: Sequence[Problem]) -> Iterator[Callable[[], Any]]:
        found: dict[int, KernelSolution | Floats] = {}
        for batch in in_batches([len(problem.rows) for problem in problems]):
            found.update(zip(batch, attempt(*_stacked([problems[k] for k in batch])), strict=True))
            log.info("small fits, together: %d of %d", len(found), len(problems))
        return (partial(finish, problem, found.get(k)) for k, problem in enumerate(problems))

    return train


def _stacked(problems: Sequence[Problem]) -> Problem:
    """A problem in each row. A shorter one is filled up with its last point, at a weight of 0."""
    sizes = np.array([[len(problem.rows)] for problem in problems])
    columns = np.arange(sizes.max())
    places = sizes.cumsum(axis=0) - sizes + np.minimum(columns, sizes - 1)
    rows, y, weights = (np.concatenate(field)[places] for field in zip(*problems, strict=True))
    return Problem(rows, y, weights * (columns < sizes))
