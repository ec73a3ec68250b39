"""The steps of the active-set method within one pass.

Like SMO, it mends one violator at a time. But all the basic variables move with the violator, so
that their residuals stay 0. A step ends in one of three ways:

- the violator's residual reaches 0, and it becomes basic;
- the violator reaches a bound, and stays there;
- a basic variable reaches a bound. It is held there, and the violator goes on without it.
"""

import numpy as np

from svmlib.inputs import Floats, Ints
from svmlib.kernel_solver.basis import INDEPENDENT, Basis
from svmlib.kernel_solver.blocks import Descent
from svmlib.kernel_solver.tableau import Tableau

STEPS = 400  # at most, in one pass
EXCHANGE = 4  # pivots, when one step replaces the only basic variable of a group
REDUCTION = 0.01  # a pass ends once its violation is this share of what it was


class Steps:
    """The unknowns are in the tableau's order: ``rows``, and then the b of each group.

    ``state`` holds the value of each basic unknown and the residual of each other one, so that one
    column of the tableau updates both. It must stay between ``least`` and ``most``.
    """

    def __init__(self, descent: Descent, basis: Basis, candidates: Ints) -> None:
        sums, g, size = descent.sums, len(descent.sums.groups), len(basis.rows)
        self.rows = rows = np.append(basis.rows, candidates)
        self.tableau = Tableau(basis, candidates, STEPS + EXCHANGE)
        self.count, self.n = 0, len(rows)
        self.group = sums.group_of[rows].tolist()
        self.basics = np.bincount(self.group[:size], minlength=g).tolist()  # in each group
        self.basic = np.ones(len(rows) + g, dtype=bool)
        self.basic[size:-g] = False
        self.value = np.append(descent.beta[rows], np.zeros(g))
        self.low = np.append(descent.low[rows], np.full(g, -np.inf))
        self.high = np.append(descent.high[rows], np.full(g, np.inf))
        residuals = descent.knots[rows] - descent.offsets()[self.group]
        self.residuals = np.append(residuals, sums.totals - sums.of(descent.beta))
        self.state = np.where(self.basic, self.value, self.residuals)
        self.least = np.where(self.basic, self.low, -np.inf)
        self.most = np.where(self.basic, self.high, np.inf)
        self.may_rise = 1.0 * (~self.basic & (self.value < self.high))
        self.may_fall = -1.0 * (~self.basic & (self.value > self.low))
        self.flat = INDEPENDENT * basis.c  # a smaller curvature is rounding error

    def beta(self) -> Floats:
        """The present values of ``rows``."""
        return np.clip(np.where(self.basic, self.state, self.value), self.low, self.high)[: self.n]

    def take(self, target: float) -> None:
        """Each time, mend the violator that would gain most if no bound stopped it."""
        if not self._settle():
            return
        target = max(target, REDUCTION * self._violations().max())
        while True:
            violations = self._violations()
            violations *= violations > target
            gains = violations * violations / (np.abs(self.tableau.curvatures) + 10 * self.flat)
            j = int(gains.argmax())
            if not gains[j] > 0 or not self._mend(j):
                return

    def _violations(self) -> Floats:
        return np.maximum(self.state * self.may_rise, self.state * self.may_fall)

    def _settle(self) -> bool:
        """Bring the residuals of the basic variables to 0. Returns whether the pass can go on."""
        fall, left = self.tableau.times(self.residuals * self.basic), 1.0
        while self.count < STEPS:
            self.count += 1
            i, s = self._first_to_a_bound(fall, None)
            if not s < left:
                self.state -= left * fall
                return True
            self.state -= s * fall
            left -= s
            if not self._leave(i, fall):
                break
            self.state[i] = left * self.residuals[i]
            fall[i] += self.residuals[i]
        return False

    def _mend(self, j: int) -> bool:
        """Move j until it no longer violates. Returns whether the pass can go on."""
        sign = 1.0 if self.state[j] > 0 else -1.0
        bound, fall = (self.high if sign > 0 else self.low).item(j), self.tableau.column(j) * sign
        while self.count < STEPS:
            self.count += 1
            i, to_other_bound = self._first_to_a_bound(fall, self.group[j])
            to_own_bound, curvature = abs(bound - self.value.item(j)), sign * fall.item(j)
            to_zero = sign * self.state.item(j) / curvature if curvature > self.flat else np.inf
            s = min(to_own_bound, to_zero, to_other_bound)
            self.state -= s * fall
            self.value[j] += sign * s
            if s == to_own_bound:
                self._rest(j, at_low=sign < 0)
                return True
            if s == to_zero:
                self._enter(j, sign * fall)
                return True
            if self.basics[self.group[i]] == 1:
                self._exchange(i, j, at_low=bool(fall[i] > 0))
                return True
            if not self._leave(i, fall):
                break
        return False

    def _first_to_a_bound(self, fall: Floats, moving_group: int | None) -> tuple[int, float]:
        """Which basic variable that is, and after how long a step."""
        lengths = (self.state - np.where(fall > 0, self.least, self.most)) / fall
        lengths[fall == 0] = np.inf
        while True:
            i = int(lengths.argmin())
            length = lengths.item(i)
            if not length < np.inf:
                return i, np.inf
            if self.basics[self.group[i]] > 1 or self.group[i] == moving_group:
                return i, max(length, 0.0)
            lengths[i] = np.inf  # its group's sum holds it still, but for rounding

    def _enter(self, j: int, column: Floats) -> None:
        self.tableau.pivot(j, column, entering=True)
        self.state[j], self.least[j], self.most[j] = self.value[j], self.low[j], self.high[j]
        self.basic[j], self.may_rise[j], self.may_fall[j] = True, 0.0, 0.0
        self.basics[self.group[j]] += 1

    def _leave(self, i: int, fall: Floats) -> bool:
        """Hold i at the bound that it has reached, and change ``fall`` in place to go on without
        it. Returns whether that is possible."""
        self._hold(i, at_low=bool(fall[i] > 0))
        column = self.tableau.column(i)
        if not column[i] < 0:
            return False
        share = fall.item(i) / column.item(i)
        fall -= share * column
        fall[i] = -share
        self.tableau.pivot(i, column, entering=False)
        return True

    def _exchange(self, i: int, j: int, at_low: bool) -> None:
        """Put j in the place of i, the only basic variable of their group. Then j determines b."""
        tableau, group, residual = self.tableau, self.group[i], self.state[j]
        self._hold(i, at_low)
        self.state[: self.n][np.equal(self.group, group)] -= residual
        for k in self.n + group, i:  # b is not basic while nothing determines it
            tableau.pivot(k, tableau.column(k), entering=False)
        self._enter(j, tableau.column(j))
        tableau.pivot(self.n + group, tableau.column(self.n + group), entering=True)
        self.count += EXCHANGE - 1

    def _hold(self, i: int, at_low: bool) -> None:
        """Variable i is no longer basic."""
        self._rest(i, at_low)
        self.state[i], self.least[i], self.most[i], self.basic[i] = 0.0, -np.inf, np.inf, False
        self.basics[self.group[i]] -= 1

    def _rest(self, k: int, at_low: bool) -> None:
        """Put k exactly on a bound, or rounding would leave it free."""
        self.value[k] = self.low[k] if at_low else self.high[k]
        self.may_rise[k], self.may_fall[k] = (1.0, 0.0) if at_low else (0.0, -1.0)
