"""The dual problem, and the certificate of a candidate for it.

Write f = Kβ + b for the scores, and r = goal − f for the residuals. The two problems are

    dual:     maximise goal·β − ½ βᵀKβ   subject to   Σβ = total  and  low ≤ β ≤ high,
    primal:   minimise ½ βᵀKβ + Σ max(low·r, high·r) + b·total.

At the optimum, β = high wherever r > 0 and β = low wherever r < 0. A variable strictly between its
bounds is called free, and has r = 0. The bounds are finite, and the scores are of size about 1.
With several groups of variables, each group has its own total and its own b.

The certificate also serves a stack of problems of one size. Each vector is then a table, with a
problem in each row, and each number is a vector.
"""

from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from svmlib.inputs import Floats
from svmlib.kernel_solver.gram import Product
from svmlib.kernel_solver.sums import Sums
from svmlib.solver.certificate import offset_ends
from svmlib.tolerances import EPSILON, EXACT_MARGIN, GAP, NOISE_FACTOR, SUM_ROUNDING, TIE

M = TypeVar("M", bound=Product, covariant=True)
N = TypeVar("N", bound=Product)
Number = Any  # or, for a stack, a vector of them


class Candidate(NamedTuple):
    """A feasible β, and what it is worth with the best b."""

    beta: Floats
    scores: Floats  # Kβ, which is f − b
    offsets: Floats  # for each group, the least and the greatest b that are best
    noise: Floats  # an estimate of the rounding error in each score
    objective: Number  # of the primal
    gap: Number
    violation: Number  # the largest residual of a sign that its β forbids

    @property
    def b(self) -> Floats:
        """The offset of each group."""
        return midpoints(self.offsets)

    def is_within(self, distance: float) -> Number:
        """Whether every residual is this near to where its β says that it should be."""
        return self.violation <= distance + NOISE_FACTOR * self.noise.max(axis=-1)

    def will_do(self, tol: float) -> Number:
        """Whether the gap is within ``tol``. Unless that is loose, the margins must be exact."""
        return (self.gap <= tol) & ((tol > GAP) | self.is_within(EXACT_MARGIN))


@dataclass(frozen=True, eq=False)
class Dual(Generic[M]):
    """The problem above. The last two fields are for a part of a larger problem."""

    gram: M
    goal: Floats
    low: Floats
    high: Floats
    sums: Sums
    negligible: float = 0.0  # if the optimum can be 0: a dual value that counts as 0
    as_soft_margin: bool = False  # whether the gap is relative to the primal without b·total
    constant: float = 0.0  # what the variables that were left out add to the objective
    variance: float = 0.0  # and their Σ β²·k(x, x), which adds to the rounding errors

    @staticmethod
    def of_classifier(gram: N, y: Floats, cost: Floats) -> "Dual[N]":
        """The soft margin, with β = y·α and 0 ≤ α ≤ cost."""
        low, high = np.minimum(y * cost, 0.0), np.maximum(y * cost, 0.0)
        return Dual(gram, y, low, high, Sums.of_all(y.shape[-1]))

    def first_beta(self) -> Floats:
        """A feasible β with few support vectors: a seeded random sample at their bounds."""
        beta = np.zeros(len(self.goal))
        for group, total in zip(self.sums.groups, self.sums.totals, strict=True):
            if total:
                rows = group.start + np.random.default_rng(0).permutation(group.stop - group.start)
                room = self.high[rows] if total > 0 else -self.low[rows]
                beta[rows] = np.sign(total) * np.clip(abs(total) - room.cumsum() + room, 0.0, room)
        return beta

    def feasible(self, beta: Floats) -> Floats:
        """A feasible β near this one."""
        beta = np.minimum(np.maximum(beta, self.low), self.high)
        for group, total in zip(self.sums.groups, self.sums.totals, strict=True):
            own, low, high = beta[..., group], self.low[..., group], self.high[..., group]
            missing = total - own.sum(axis=-1)
            off = np.abs(missing) > SUM_ROUNDING * np.abs(own).sum(axis=-1)
            for k in map(tuple, np.argwhere(off)):
                _share_out(missing[k], own[k], low[k], high[k])
        return beta

    def best_offsets(self, knots: Floats) -> Floats:
        """For each group, the ends of the interval of b that is best with these goal − Kβ."""
        pairs = zip(self.sums.groups, self.sums.totals, strict=True)
        ends = [
            offset_ends(knots[..., g], self.low[..., g], self.high[..., g], t) for g, t in pairs
        ]
        return np.stack(ends, axis=-2)

    def value(self, beta: Floats, scores: Floats) -> float:
        """The dual objective, given Kβ."""
        return float(beta @ (self.goal - scores / 2) + self.constant)

    def suggests_zero(self, objective: float, beta: Floats, scores: Floats) -> bool:
        """Whether this primal value is no better than 0, and this β shows that none is much better.

        If the optimum is 0, the relative gap never closes, and the search must end on this test.
        """
        return objective >= 0 and abs(self.value(beta, scores)) < self.negligible

    def noise(self, beta: Floats) -> Floats:
        """An estimate of the rounding error in each entry of Kβ."""
        diagonal = self.gram.diagonal
        variance = (beta**2 * diagonal).sum(axis=-1, keepdims=True) + self.variance
        return EPSILON * (1 + np.sqrt(np.abs(diagonal * variance)))

    def aim(self, noise: Floats) -> Floats:
        """Goals just outside the band, so that rounding gives no slack to a point on its edge."""
        distance = np.minimum(3 * noise.max(axis=-1, keepdims=True), GAP / 4)
        return self.goal + np.sign(self.low + self.high) * distance

    def judge(self, beta: Floats) -> Candidate:
        """The certificate, from a fresh product Kβ. Each residual is taken at whichever end of
        its rounding error is worse."""
        low, high, beta = self.low, self.high, self.feasible(beta)
        scores, noise = self.gram.times(beta), self.noise(beta)
        knots = self.goal - scores
        offsets = self.best_offsets(knots)
        b = midpoints(offsets)
        r = knots - self.sums.spread(b)
        loss = np.maximum(low * r, high * r).sum(axis=-1)
        squared_norm = np.maximum((beta * scores).sum(axis=-1), 0.0)
        objective = squared_norm / 2 + loss + b @ self.sums.totals + self.constant
        # primal − dual is the sum of max(low·r, high·r) − β·r, and no term of it is negative.
        terms = np.maximum((high - beta) * (r + noise), (low - beta) * (r - noise))
        size = objective - b @ self.sums.totals if self.as_soft_margin else objective
        gap = np.fmin(terms.sum(axis=-1) / np.abs(size), np.inf)  # and not NaN
        may_rise, may_fall = beta < high - TIE * np.abs(high), beta > low + TIE * np.abs(low)
        violation = np.maximum(may_rise * r, may_fall * -r).max(axis=-1)
        return Candidate(beta, scores, offsets, noise, objective, gap, violation)


def midpoints(intervals: Floats) -> Floats:
    """The middle of each row's two ends."""
    return (intervals[..., 0] + intervals[..., 1]) / 2 + 0.0


def _share_out(missing: float, beta: Floats, low: Floats, high: Floats) -> None:
    """Add this much to Σβ, in place. If the free variables can take it, only they move."""
    room = np.minimum(beta - low, high - beta)
    if room.sum() < abs(missing):
        room = high - beta if missing > 0 else beta - low
        shrinking = room * (beta * missing < 0)  # these add no support vector
        room = shrinking if shrinking.sum() >= abs(missing) * (1 - TIE) else room
    if room.any():
        np.clip(beta + missing * (room / room.sum()), low, high, out=beta)
