"""What every kernel machine needs: a Gram matrix, the solver, and a function to return."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlib.hyperplane import LinearModel
from svmlib.inputs import Floats, Ints, Table, as_queries, as_table
from svmlib.kernel_solver import entries
from svmlib.kernel_solver.dual import Candidate, Dual
from svmlib.kernel_solver.gram import Cached, Gram
from svmlib.kernel_solver.search import solve
from svmlib.kernel_solver.stack import Stacked
from svmlib.kernel_solver.validity import require_valid
from svmlib.kernels import Kernel, LinearKernel, gram_matrix
from svmlib.tables import middle, moved, rows_of
from svmlib.threads import one_thread

THREADED_POINTS, THREADED_FEATURES = 2000, 200  # from here on, the time goes into large products
TERMS_AT_ONCE = 2**20  # so that the memory of a prediction does not grow with its table


@dataclass(frozen=True, eq=False)
class Expansion:
    """A linear model of terms(x), for points x with p features."""

    terms: Callable[[Table], Table]
    model: LinearModel
    p: int

    def __call__(self, X: ArrayLike) -> Floats:
        queries = as_queries(X, self.p, sparse=True)
        points = queries if queries.ndim == 2 else queries.reshape(-1, self.p)
        scores, step = np.empty(points.shape[0]), max(256, TERMS_AT_ONCE // len(self.model.w))
        for start in range(0, len(scores), step):
            part = slice(start, start + step)
            scores[part] = self.terms(points[part]) @ self.model.w + self.model.b
        return scores.reshape(queries.shape[:-1])[()]


class Machine(NamedTuple):
    """f(x) = Σ βⱼ k(xⱼ, x) + b, with a βⱼ for each row of the table, and the gap of that fit."""

    f: Expansion
    beta: Floats
    gap: float


class KernelTable:
    """One table of points with a kernel. All the fits to its rows share the kernel's values.

    ``used`` is the rows that any fit will give a positive weight. With no kernel, the table is the
    Gram matrix itself, and a point is its row of kernel values.

    A linear machine with Σβ = 0 is the same wherever the origin is. If the origin is ``movable``,
    it is put among the points, so that their inner products lose fewer digits.
    """

    def __init__(self, X: Table, kernel: Kernel | None, used: Ints, movable: bool = False) -> None:
        self.X, self.kernel, self.used = X, kernel, used
        self.threaded = len(used) >= THREADED_POINTS and X.shape[1] >= THREADED_FEATURES
        self._origin, self._points = np.zeros(X.shape[1]), X
        if movable and type(kernel) is LinearKernel:
            self._origin = middle(rows_of(X, used))
            self._points = moved(X, self._origin)
        if kernel is None:
            self._gram = entries.of_matrix(X).among(used)
        else:
            self._gram = entries.of_kernel(kernel, rows_of(self._points, used))
        with np.errstate(all="ignore"):
            require_valid(kernel, self._gram)

    def gram(self, rows: Ints) -> Gram:
        """The Gram matrix of these rows, in this order."""
        return self._gram.among(np.searchsorted(self.used, rows))

    def grams(self, rows: Ints) -> Stacked:
        """The Gram matrix of each row of a table of row numbers."""
        return Stacked(self._gram, np.searchsorted(self.used, rows))

    @contextmanager
    def solving(self) -> Iterator[None]:
        """The threads that suit this table. An overflow is silent, and shows as a large gap."""
        with one_thread(unless=self.threaded), np.errstate(all="ignore"):
            yield

    def solve(self, dual: Dual[Cached], tol: float, start: Floats | None = None) -> Candidate:
        """The solver's best candidate."""
        with self.solving():
            return solve(dual, tol, start)

    def function(self, rows: Ints, beta: Floats, b: float) -> Expansion:
        """Σ βⱼ k(xⱼ, x) + b, over these rows."""
        kept = beta.nonzero()[0]
        kept = kept if len(kept) else np.arange(1)  # a constant still needs one term
        rows, beta, p = rows[kept], beta[kept], self.X.shape[1]
        if self.kernel is None:
            return Expansion(partial(np.take, indices=rows, axis=1), LinearModel(beta, b), p)
        if type(self.kernel) is LinearKernel:
            w = beta @ self._points[rows]
            return Expansion(as_table, LinearModel(w, b - float(w @ self._origin)), p)
        return Expansion(partial(gram_matrix, self.kernel, B=self.X[rows]), LinearModel(beta, b), p)

    def machine(self, beta: Floats, b: float, gap: float) -> Machine:
        """The result, from a βⱼ for each row that is used."""
        every = np.zeros(self.X.shape[0])
        every[self.used] = beta
        return Machine(self.function(self.used, beta, b), every, float(gap))

    def advice(self, cost: Floats) -> str:
        """Why a fit with these prices of slack may have missed its tolerance."""
        size = float(cost.max()) * float(self._gram.diagonal.max())
        return (
            "Double precision runs out when C times the largest k(x, x) is extreme, and here it is "
            f"{size:.1e}. Standardise the columns of X, or try a less extreme C or gamma."
        )


def power_of_two_near(size: float) -> float:
    """A unit for a problem of this size. Dividing by a power of 2 changes no digit."""
    return math.ldexp(0.5, math.frexp(size)[1])
