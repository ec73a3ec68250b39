"""A start for each of many small problems, such as the pairs of many classes, found all at once.

On a small problem, Python's own work outweighs the arithmetic. So the problems are stacked, one in
each row of the arrays, and each line of NumPy takes a step in all of them. SMO nearly finds which
variables are free. A linear solve for those variables then gives the optimum, as a rule. The caller
certifies each start, and the search goes on from one that will not do.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from svmlib.inputs import Bools, Floats
from svmlib.kernel_solver.dual import Dual
from svmlib.kernel_solver.guesses import optima
from svmlib.kernel_solver.stack import Stack, Stacked
from svmlib.tolerances import TIE

FEWEST, LARGEST = 8, 1024  # problems in a batch, and variables in a problem
ENTRIES, VARIABLES = 2**24, 2**15  # at most, in one batch
LEFT = 0.2  # SMO stops when only this share of the problems violate by more than it aims at
MOST_FREE = 200  # each guess is solved from nothing, so with more, pivots are cheaper

PLAN = (0.05, False), (0.005, False), (0.005, True)
"""For the problems that are left: the violation that SMO goes on to, and whether the guesses that
follow are careful."""


def in_batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    """The places of the problems that gain from being stacked, in batches of similar size."""
    small = sorted((k for k, size in enumerate(sizes) if size <= LARGEST), key=sizes.__getitem__)
    while len(small) >= FEWEST:
        size = sizes[small[-1]]
        count = min(ENTRIES // size**2, VARIABLES // size)
        yield small[-count:]
        del small[-count:]


def starts(dual: Dual[Stacked], members: Bools, totals: Floats) -> Floats:
    """A β for each problem k, whose variables ``members[k, g]`` add up to ``totals[k, g]``."""
    stack, least_curvature = Stack.of(dual, members, totals), TIE * (dual.gram.diagonal.max() or 1)
    beta = stack.beta.copy()
    for violation, careful in PLAN:
        if len(stack.places) < FEWEST / 2:
            break
        _take_steps(dual.gram, stack, least_curvature, violation)
        beta[stack.places] = stack.beta
        stack = stack.only(stack.free().sum(axis=1) <= MOST_FREE)
        left = np.ones(len(beta), dtype=bool)
        sizes = np.log(8 + stack.free().sum(axis=1)) // 0.5  # a solve costs what its largest does
        for size in np.unique(sizes):
            for places, optimal in optima(
                dual.gram, stack.only(sizes == size), least_curvature, careful
            ):
                beta[places], left[places] = optimal, False
        stack = stack.only(left[stack.places])
    return beta


def _take_steps(gram: Stacked, stack: Stack, least_curvature: float, violation: float) -> None:
    """The steps of ``pairs.take_steps``, in place, until few problems violate by more."""
    chosen, _, low, high, members, _, beta, knots = stack
    halves, each = gram.diagonal[chosen] / 2, np.arange(len(chosen))
    cannot_rise, cannot_fall = _barred(beta < high), _barred(beta > low)
    groups, calm = _barred(members.swapaxes(0, 1)), 0
    allowed = violation * stack.score_sizes()
    for outside in islice(cycle(groups), beta.shape[1]):  # the groups take turns
        floors = knots + cannot_rise + outside
        i = floors.argmax(axis=1)
        row_i, slopes = gram.rows(chosen, i), floors[each, i, None] - knots + cannot_fall + outside
        curvatures = np.maximum(halves + halves[each, i, None] - row_i, least_curvature)
        j = (slopes * np.abs(slopes) / curvatures).argmax(axis=1)
        calm = calm + 1 if np.mean(slopes[each, j] > allowed) <= LEFT else 0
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
        knots -= s[:, None] * (row_i - gram.rows(chosen, j))


def _barred(allowed: Bools) -> Floats:
    """What to add to a number so that it is never the largest, unless it is allowed."""
    return np.where(allowed, 0.0, -np.inf)
