"""SMO on a few hundred variables at a time.

A block holds the variables that violate the optimality conditions most, and the free ones that
have just moved. Its steps need only its own small part of K. One product with the rows that changed
then brings all the other variables up to date.
"""

from dataclasses import dataclass

import numpy as np

from svmlib.inputs import Bools, Floats, Ints
from svmlib.kernel_solver.gram import Cached
from svmlib.kernel_solver.pairs import STEP_COST, stepper_for
from svmlib.kernel_solver.sums import Sums
from svmlib.tolerances import TIE

VIOLATORS = 96  # taken from each side: of those that should rise, and of those that should fall
KEPT = 128  # free variables carried over from the last block, the least visited first
STEPS = 2  # at most, for each variable of a block
REDUCTION = 0.2  # a block is left once its violation is this share of what it was
READ_COST = 4e-4  # microseconds to read one entry of K


@dataclass(eq=False)
class Descent:
    """A feasible β on its way to the optimum.

    A variable's knot is goal − Kβ, the b that would give it a residual of 0. The knots of those
    that may rise are floors for b, and the knots of those that may fall are ceilings. Each group of
    variables has its own b, and a step stays within one group.
    """

    gram: Cached
    sums: Sums
    low: Floats
    high: Floats
    beta: Floats
    knots: Floats

    def __post_init__(self) -> None:
        self._take_steps = stepper_for(self.gram.source_size)
        self._least_curvature = TIE * (float(self.gram.diagonal.max()) or 1.0)
        self._kept = [np.empty(0, dtype=np.intp)] * len(self.sums.groups)
        self._visits = np.zeros(len(self.beta), dtype=np.intp)  # how many blocks each has been in
        self._wholes: dict[int, Floats] = {}
        self._survey()

    @property
    def violation(self) -> float:
        """The highest floor less the lowest ceiling. At the optimum it is at most 0."""
        return max(self._violations)

    @property
    def free(self) -> Bools:
        """Which variables are strictly between their bounds."""
        return self._floors == self._ceilings

    def offsets(self) -> Floats:
        """The present guess at the b of each group."""
        return np.array([self._offset(group) for group in self.sums.groups])

    def urgency(self) -> Floats:
        """For each variable, how far its knot is on the wrong side of the present guess at b.

        It is at least 0 for a free variable, and far below 0 for one that will stay at its bound.
        """
        b = self.sums.spread(self.offsets())
        return np.maximum(self._floors - b, b - self._ceilings)

    def among(self, rows: Ints) -> "Descent":
        """The same descent, with all other variables held still."""
        vectors = self.low, self.high, self.beta, self.knots
        gram = self.gram.among(rows, share=len(rows) <= self.gram.capacity)
        sums = self.sums.among(rows, self.beta)
        return Descent(gram, sums, *(vector[rows] for vector in vectors))

    def move(self, rows: Ints, values: Floats) -> None:
        """Give these variables new values."""
        change = np.zeros(len(self.beta))
        change[rows] = values - self.beta[rows]
        self.beta[rows] = values
        self.knots -= self.gram.times(change)
        self._survey()

    def improve_a_block(self) -> float:
        """Returns about how many microseconds it took, beside the survey of all the variables."""
        k = self._violations.index(self.violation)
        rows, K = self._choose(k)
        beta, low, high = self.beta[rows], self.low[rows], self.high[rows]
        steps = self._take_steps(
            K,
            self.knots[rows],
            beta,
            low,
            high,
            self._least_curvature,
            REDUCTION * self.violation,
            STEPS * len(rows),
        )
        moved = beta != self.beta[rows]
        free = rows[moved & (low < beta) & (beta < high)]
        self._kept[k] = free[np.argsort(self._visits[free], kind="stable")[:KEPT]]
        self._visits[rows] += 1
        self.move(rows, beta)
        entries = np.count_nonzero(moved) * len(self.beta) + 5 * len(rows) ** 2
        return 100 + steps * STEP_COST + entries * READ_COST

    def _survey(self) -> None:
        self._floors = np.where(self.beta < self.high, self.knots, -np.inf)
        self._ceilings = np.where(self.beta > self.low, self.knots, np.inf)
        self._violations = [
            float(self._floors[group].max() - self._ceilings[group].min())
            for group in self.sums.groups
        ]

    def _offset(self, group: slice) -> float:
        """The mean knot of the free variables, or else the middle of the floor and the ceiling."""
        floors, ceilings = self._floors[group], self._ceilings[group]
        knots = floors[floors == ceilings]
        if not len(knots):
            knots = np.array([floors.max(), ceilings.min()])
            knots = knots[np.isfinite(knots)]
        return knots.sum() / len(knots)

    def _choose(self, k: int) -> tuple[Ints, Floats]:
        """The next block of group k, and its part of K."""
        group = self.sums.groups[k]
        if group.stop - group.start <= 2 * (
            VIOLATORS + KEPT
        ):  # so few are one block, which is kept
            rows = np.arange(group.start, group.stop)
            if k not in self._wholes:
                self._wholes[k] = self.gram.block(rows)
            return rows, self._wholes[k]
        rising = np.argpartition(self._floors[group], -VIOLATORS)[-VIOLATORS:] + group.start
        falling = np.argpartition(self._ceilings[group], VIOLATORS)[:VIOLATORS] + group.start
        rows = np.unique(np.concatenate([rising, falling, self._kept[k]]))
        return rows, self.gram.block(rows)
