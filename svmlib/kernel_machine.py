"""The soft margin in the feature space of a kernel (chapter 10)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from svmlib.errors import ConvergenceError, missed
from svmlib.hyperplane import LinearModel
from svmlib.inputs import (
    Bools,
    Floats,
    Ints,
    Table,
    as_penalty,
    as_positive,
    as_table,
    as_training_set,
    as_weights,
    rows_of_positive_weight,
)
from svmlib.kernel_solver import batches
from svmlib.kernel_solver.dual import Candidate, Dual
from svmlib.kernel_solver.gram import Gram
from svmlib.kernel_table import Expansion, KernelTable
from svmlib.kernels import Kernel, LinearKernel, PolynomialKernel
from svmlib.problems import soft_margin
from svmlib.tolerances import GAP, NO_SLACK, NOISE_FACTOR, ON_EDGE

NARROWEST_INTERVAL = 1e-9  # of optimal offsets; a narrower one counts as a single b

_Expansion = Expansion  # the name by which estimators that were pickled earlier know it


@dataclass(frozen=True, eq=False)
class KernelSolution:
    """An optimal f(x) = Σ αᵢ yᵢ k(xᵢ, x) + b, with the multipliers that prove it optimal.

    Attributes:
        kernel: the kernel k.
        alpha: the multiplier of each row.
        b: the offset; the midpoint of ``b_interval``.
        slack: ξ = max(0, 1 − y·f(x)) for each row.
        support: the indices of the rows of positive weight with y·f(x) ≤ 1, within a tolerance.
        norm: ‖w‖ in the feature space.
        objective: ½‖w‖² + C Σ weight·ξ.
        gap: (primal − dual) / primal, which bounds the relative error of ``objective``.
        b_interval: the least and the greatest offset that are optimal with this w.
    """

    kernel: Kernel
    alpha: Floats = field(repr=False)
    b: float
    slack: Floats = field(repr=False)
    support: Ints = field(repr=False)
    norm: float
    objective: float
    gap: float
    b_interval: tuple[float, float] = field(repr=False)
    _f: Expansion = field(repr=False)

    def score(self, X: ArrayLike) -> Floats:
        """f(x), for one point or for each row of a table."""
        return self._f(X)

    def predict(self, X: ArrayLike) -> Ints:
        """The sign classifier: +1 where f(x) ≥ 0, and −1 elsewhere."""
        return 2 * (self.score(X) >= 0).astype(np.intp) - 1


Start = Floats | None  # a β to begin from, if there is one
Attempts = list[KernelSolution | Floats]  # for each problem, its machine or else a start


def kernel_svm(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    kernel: Kernel,
    sample_weight: ArrayLike | None = None,
    *,
    tol: float = GAP,
) -> KernelSolution:
    """Minimise ½‖w‖² + C Σ weight·ξ in the feature space of ``kernel`` (section 10.2).

    It solves the dual: maximise Σα − ½ ΣΣ αᵢ αⱼ yᵢ yⱼ k(xᵢ, xⱼ) subject to Σαy = 0 and
    0 ≤ α ≤ C·weight. The plain version to read is :func:`svmlib.qp.kernel_svm`.

    Args:
        X: the points, one in each row; dense or sparse.
        y: the labels, −1 or +1.
        C: the price of one unit of slack.
        kernel: a function ``kernel(A, B)`` that returns the matrix of k(a, b) for the rows of two
            tables. One of your own is first tested on the training points, in time of order n³.
        sample_weight: a weight for each row. A weight of 0 leaves the row out.
        tol: the largest relative duality gap to accept.

    Returns:
        A :class:`KernelSolution`.

    Raises:
        ValueError: the kernel is malformed, asymmetric or not positive semidefinite.
        ConvergenceError: double precision cannot bring the gap down to ``tol``. The message
            names a ``tol`` that it can reach.

    Example:
        >>> import svmlib
        >>> kernel = svmlib.PolynomialKernel(degree=2, coef0=1)
        >>> svmlib.kernel_svm([0, 1, 2], [-1, 1, -1], 100, kernel).predict([0, 1, 2])
        array([-1,  1, -1])
    """
    points, signs = as_training_set(X, y, sparse=True)
    C, weights, tol = as_penalty(C), as_weights(sample_weight, len(signs)), as_positive(tol, "tol")
    if kernel is None or type(kernel) is LinearKernel:
        return _through_features(points, signs, C, weights, tol, LinearKernel(), as_table)
    trainer = KernelTrainer(points, kernel, np.flatnonzero(weights))
    return trainer.fit(np.arange(len(signs)), signs, weights, C, tol)


class KernelTrainer(KernelTable):
    """Fits soft margins to some rows of one table."""

    def fit(
        self, rows: Ints, y: Floats, weights: Floats, C: float, tol: float, start: Start = None
    ) -> KernelSolution:
        """The machine for these rows of the table, which have these labels and weights."""
        dual = self.dual(rows, y, C * weights)
        try:
            return self.solution(self.solve(dual, tol, start), rows, y, C * weights, tol)
        except ConvergenceError as error:
            # A Gram matrix squares the spread of scales, so written-out features can go further.
            kernel = self.kernel
            if type(kernel) is not PolynomialKernel:
                raise
            try:
                return _through_features(self.X[rows], y, C, weights, tol, kernel, kernel.features)
            except (ValueError, ConvergenceError):
                raise error from None

    def fit_stack(self, rows: Ints, y: Floats, weights: Floats, C: float, tol: float) -> Attempts:
        """Try many small fits at once. The arguments are tables, with a problem in each row.

        A shorter problem is filled up with weights of 0.
        """
        with self.solving():
            dual = Dual.of_classifier(self.grams(rows), y, C * weights)
            beta = batches.starts(dual, weights[:, None] > 0, np.zeros((len(y), 1)))
            return self.attempts(dual.judge(beta), rows, y, weights, beta, tol)

    def attempts(
        self, best: Candidate, rows: Ints, y: Floats, weights: Floats, starts: Floats, tol: float
    ) -> Attempts:
        """For each problem of a stack, its machine if the candidate will do, or else its start."""
        sizes, found = np.count_nonzero(weights, axis=1).tolist(), best.will_do(tol)
        facts = zip(*_facts(best, y, tol), strict=True)
        return [
            self._solution(rows[k, :n], *own) if found[k] else starts[k, :n]
            for k, (n, own) in enumerate(zip(sizes, facts, strict=True))
        ]

    def certified(self, alpha: Floats, y: Floats, C: float, weights: Floats) -> KernelSolution:
        """The machine for the whole table, from another solver's α for the rows that are used."""
        rows = np.arange(len(y))
        best = self.dual(rows, y, C * weights).judge(y[self.used] * alpha)
        return self.solution(best, rows, y, C * weights, None)

    def constant(self, rows: Ints, y: Floats, weights: Floats, gap: float) -> KernelSolution:
        """The machine with w = 0, which predicts the class of larger weight."""
        b, zeros = 1.0 if weights @ y >= 0 else -1.0, np.zeros(len(y))
        f, slack, nobody = self.function(rows, zeros, b), 1 - y * b, np.flatnonzero(zeros)
        objective = float(weights @ slack)
        return KernelSolution(
            self._named(), zeros, b, slack, nobody, 0.0, objective, float(gap), (b, b), f
        )

    def solution(
        self, best: Candidate, rows: Ints, y: Floats, cost: Floats, tol: float | None
    ) -> KernelSolution:
        """The machine for a candidate on the rows of positive cost, if its gap is small enough."""
        if not best.gap <= (tol or GAP):
            raise missed(float(best.gap), tol, self.advice(cost))
        kept = cost > 0
        if kept.all():
            return self._solution(rows, *_facts(best, y, tol or GAP))
        fit = self._solution(rows[kept], *_facts(best, y[kept], tol or GAP))
        alpha, slack = np.zeros(len(y)), np.empty(len(y))
        alpha[kept], slack[kept] = fit.alpha, fit.slack
        slack[~kept] = _slack(1 - y[~kept] * fit.score(self.X[rows[~kept]]))
        return replace(fit, alpha=alpha, slack=slack, support=np.flatnonzero(kept)[fit.support])

    def _solution(
        self, rows: Ints, beta: Floats, slack: Floats, support: Bools, numbers: Floats
    ) -> KernelSolution:
        """From the ``_facts`` of one problem, of which any beyond its rows are left out."""
        n, (b, reach, norm, objective, gap) = len(rows), numbers.tolist()
        f = self.function(rows, beta[:n], b)
        b = f.model.b  # f may have another origin
        vectors = np.abs(beta[:n]), b, slack[:n], support[:n].nonzero()[0]
        return KernelSolution(
            self._named(), *vectors, norm, objective, gap, (b - reach, b + reach), f
        )

    def dual(self, rows: Ints, y: Floats, cost: Floats) -> Dual[Gram]:
        """The dual of the soft margin, on those of the rows that have a positive cost."""
        kept = rows_of_positive_weight(y, cost)
        return Dual.of_classifier(self.gram(rows[kept]), y[kept], cost[kept])

    def _named(self) -> Kernel:
        return _precomputed if self.kernel is None else self.kernel


def _facts(best: Candidate, y: Floats, tol: float) -> tuple[Floats, Floats, Bools, Floats]:
    """For a candidate, or a stack of them: β, the slacks, which rows are support vectors, and
    (b, half the width of its interval, ‖w‖, the objective, the gap)."""
    shortfall = 1 - y * (best.scores + best.b)
    noise = NOISE_FACTOR * best.noise.max(axis=-1)
    support = shortfall >= -ON_EDGE - noise[..., None]
    if tol > GAP:  # short of the optimum, a point outside the band can have a multiplier
        support |= best.beta != 0
    width = best.offsets[..., 0, 1] - best.offsets[..., 0, 0]
    reach = np.where(width > NARROWEST_INTERVAL + noise, width / 2, 0.0)
    norm = np.sqrt(np.maximum((best.beta * best.scores).sum(axis=-1), 0.0))
    numbers = np.stack([best.b[..., 0], reach, norm, best.objective, best.gap], axis=-1)
    return best.beta, _slack(shortfall), support, numbers


def _slack(shortfall: Floats) -> Floats:
    return np.where(shortfall > NO_SLACK, shortfall, 0.0)


def _precomputed(A: Floats, B: Floats) -> Floats:
    raise ValueError("This machine was given its Gram matrix, so it has no kernel to call.")


def _through_features(
    X: Table,
    y: Floats,
    C: float,
    weights: Floats,
    tol: float,
    kernel: Kernel,
    features: Callable[[Table], Table],
) -> KernelSolution:
    fit = soft_margin(features(X), y, C, weights, tol=tol)
    f = Expansion(features, LinearModel(fit.w, fit.b), X.shape[1])
    facts = fit.alpha, fit.b, fit.slack, fit.support, fit.norm, fit.objective, fit.gap
    return KernelSolution(kernel, *facts, fit.b_interval, f)
