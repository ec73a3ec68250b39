"""A start for each of many small problems, such as the pairs of many classes, found all at once.

On a small problem, Python's own work outweighs the arithmetic. So the problems are stacked, one in
each row of the arrays, and each line of NumPy takes a step in all of them. SMO nearly finds which
variables are free. A linear solve for those variables then gives the optimum, as a rule. The caller
certifies each start, and the search goes on from one that will not do.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from svmlib.inputs import Bools, Floats, Ints
from svmlib.kernel_solver.dual import Dual
from svmlib.tolerances import TIE

FEWEST, LARGEST = 8, 512  # problems in a batch, and variables in a problem
ENTRIES = 2**21  # of K in one batch
VIOLATIONS = (0.05, 0.005)  # SMO goes on to each in turn, for the problems that are not yet solved
GUESSES = 5  # at the free variables, after each


def in_batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    """The places of the problems that gain from being stacked, in batches of similar size."""
    small = sorted((k for k, size in enumerate(sizes) if size <= LARGEST), key=sizes.__getitem__)
    while len(small) >= FEWEST:
        count = ENTRIES // sizes[small[-1]] ** 2
        yield small[-count:]
        del small[-count:]


class Stacked:
    """A Gram matrix for each problem of a stack.

    A problem with fewer variables is filled up with copies of one, whose two bounds are 0.
    """

    def __init__(self, K: Floats) -> None:
        self.K, self.diagonal = K, K.diagonal(axis1=1, axis2=2).copy()

    def times(self, vector: Floats) -> Floats:
        """Each problem's K @ vector."""
        return (vector[:, None] @ self.K)[:, 0]


def starts(dual: Dual[Stacked], members: Bools, totals: Floats) -> Floats:
    """A β for each problem k, whose variables ``members[k, g]`` add up to ``totals[k, g]``."""
    stack, unsolved = _Stack(dual, members, totals), np.arange(len(totals))
    for violation in VIOLATIONS:
        if len(unsolved) >= FEWEST / 2:
            stack.take_steps(unsolved, violation)
            unsolved = np.setdiff1d(unsolved, stack.solve_for_the_free(unsolved))
    return stack.beta


class _Stack:
    def __init__(self, dual: Dual[Stacked], members: Bools, totals: Floats) -> None:
        self.K, self.diagonal = dual.gram.K, dual.gram.diagonal
        self.low, self.high, self.members, self.totals = dual.low, dual.high, members, totals
        self.goal = dual.aim(dual.noise(np.minimum(dual.high - dual.low, 1.0)))
        wanted = totals[:, :, None]  # the first variables of each group supply it
        room = members * np.where(wanted > 0, dual.high[:, None], -dual.low[:, None])
        shares = np.clip(np.abs(wanted) - room.cumsum(axis=2) + room, 0.0, room)
        self.beta = (np.sign(wanted) * shares).sum(axis=1)
        self.knots = self.goal - dual.gram.times(self.beta)
        self.least_curvature = TIE * (float(self.diagonal.max()) or 1.0)

    def take_steps(self, chosen: Ints, violation: float) -> None:
        """The steps of ``pairs.take_steps``, until few of these problems violate by more."""
        beta, knots, low, high = (a[chosen] for a in (self.beta, self.knots, self.low, self.high))
        halves, each = self.diagonal[chosen] / 2, np.arange(len(chosen))
        cannot_rise, cannot_fall = _barred(beta < high), _barred(beta > low)
        groups, calm = _barred(self.members[chosen].swapaxes(0, 1)), 0
        allowed = violation * self._score_sizes(chosen)
        for outside in islice(cycle(groups), beta.shape[1]):  # the groups take turns
            floors = knots + cannot_rise + outside
            i = floors.argmax(axis=1)
            row_i, slopes = self.K[chosen, i], floors[each, i, None] - knots + cannot_fall + outside
            curvatures = np.maximum(halves + halves[each, i, None] - row_i, self.least_curvature)
            j = (slopes * np.abs(slopes) / curvatures).argmax(axis=1)
            calm = calm + 1 if np.mean(slopes[each, j] > allowed) <= 0.1 else 0
            if calm == len(groups):
                break
            room_i, room_j = high[each, i] - beta[each, i], beta[each, j] - low[each, j]
            s = np.maximum(slopes[each, j], 0) / (2 * curvatures[each, j])
            s = np.minimum(s, np.minimum(room_i, room_j))
            beta[each, i] = np.where(s == room_i, high[each, i], beta[each, i] + s)
            beta[each, j] = np.where(s == room_j, low[each, j], beta[each, j] - s)
            both = each, np.array([i, j])
            cannot_rise[both] = _barred(beta[both] < high[both])
            cannot_fall[both] = _barred(beta[both] > low[both])
            knots -= s[:, None] * (row_i - self.K[chosen, j])
        self.beta[chosen], self.knots[chosen] = beta, knots

    def solve_for_the_free(self, chosen: Ints) -> list[int]:
        """Guess which variables are free, solve for them, and correct the guess from the result.

        Returns the problems in which a guess proved right. The others are left as they were.
        """
        beta, knots, low, high = (a[chosen] for a in (self.beta, self.knots, self.low, self.high))
        free, solved = (low < beta) & (beta < high), []
        for _ in range(GUESSES):
            each = np.arange(len(chosen))[:, None]
            places = np.argsort(~free, axis=1, kind="stable")[:, : max(1, free.sum(axis=1).max())]
            rows, real = self.K[chosen[:, None], places], free[each, places]
            block = np.take_along_axis(rows, places[:, None, :], axis=2)
            members = self.members[chosen]
            E = np.take_along_axis(members, places[:, None, :], axis=2) & real[:, None]
            missing = self.totals[chosen] - (members * beta[:, None]).sum(axis=2)
            change, b = self._solve(block, E, knots[each, places], missing)
            wanted = beta[each, places] + change
            clipped = np.clip(wanted, low[each, places], high[each, places])
            residuals = knots - (change[:, None] @ rows)[:, 0] - (b[:, None] @ members)[:, 0]
            knots -= ((clipped - beta[each, places])[:, None] @ rows)[:, 0]
            joining = ~free & np.where(residuals > 0, beta < high, beta > low)
            has_b = E.sum(axis=2).min(axis=1) > 0  # only a free variable fixes the b of its group
            joining &= np.abs(residuals) > TIE * self._score_sizes(chosen)[:, None]
            joining[~has_b] = False
            beta[each, places], free[each, places] = clipped, real & (clipped == wanted)
            right = ~joining.any(axis=1) & (clipped == wanted).all(axis=1) & has_b
            self.beta[chosen[right]] = beta[right]
            solved += chosen[right].tolist()
            if right.all():
                break
            state = chosen, beta, knots, low, high, free | joining
            chosen, beta, knots, low, high, free = (a[~right] for a in state)
        return solved

    def _score_sizes(self, chosen: Ints) -> Floats:
        """The largest goal; or the support vectors' mean score, if that is larger."""
        beta, goal = self.beta[chosen], self.goal[chosen]
        squared_norms = (beta * (goal - self.knots[chosen])).sum(axis=1)
        masses = np.abs(beta).sum(axis=1)
        return np.fmax(np.abs(goal).max(axis=1), squared_norms / np.where(masses, masses, 1.0))

    def _solve(
        self, block: Floats, E: Bools, right: Floats, totals: Floats
    ) -> tuple[Floats, Floats]:
        """Each problem's (change, b), with block·change + Eᵀb = right and E change = totals.

        A variable that is in no row of E takes no part, and its change is 0.
        """
        count, groups, size = E.shape
        real, diagonal = E.sum(axis=1) > 0, np.arange(size + groups)
        system = np.zeros((count, size + groups, size + groups))
        system[:, :size, :size] = block * (real[:, :, None] & real[:, None, :])
        system[:, size:, :size], system[:, :size, size:] = E, E.swapaxes(1, 2)
        ridge = np.where(real, self.least_curvature, 1.0)
        system[:, diagonal, diagonal] += np.column_stack([ridge, ~E.any(axis=2)])
        sides = np.column_stack([right * real, totals])
        solution = np.linalg.solve(system, sides[:, :, None])[:, :, 0]
        return solution[:, :size], solution[:, size:]


def _barred(allowed: Bools) -> Floats:
    """What to add to a number so that it is never the largest, unless it is allowed."""
    return np.where(allowed, 0.0, -np.inf)
