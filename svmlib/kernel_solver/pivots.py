"""The active-set method, a few hundred candidates at a time.

The basic variables are free ones whose points are independent in the feature space. A pass takes
steps on them and on its candidates. One product with the rows that changed then brings all the
other variables up to date. A nearly singular K, which makes SMO slow, adds few steps here.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.inputs import Floats, Ints
from svmlib.kernel_solver.basis import DISTINCT, INDEPENDENT, Basis, largest_basis
from svmlib.kernel_solver.blocks import Descent
from svmlib.kernel_solver.pivot_steps import Steps
from svmlib.progress import log
from svmlib.threads import one_thread
from svmlib.tolerances import EPSILON, NOISE_FACTOR

CANDIDATES = 256
SPREAD = 8  # the random factors of ``_candidates`` are uniform numbers to this power
PATIENCE = 3  # passes in a row that gain nothing


def passes(descent: Descent, target: float) -> Iterator[None]:
    """Pauses after each pass towards this violation. Ends if rounding errors or memory stop it.

    Nothing else may move the descent meanwhile.
    """
    if np.count_nonzero(descent.free) > largest_basis():
        return
    basis, random = Basis(descent.gram, descent.sums), np.random.default_rng(0)
    with one_thread():
        basis.add(np.flatnonzero(descent.free), DISTINCT)
    idle, least, value, highest = 0, descent.violation, 0.0, 0.0
    for count in range(1, 100 + descent.gram.n // 10):
        with one_thread():
            gain, error = _take_a_pass(descent, basis, random, target / 2)
        log.info(
            "pivots on %d points, pass %d: %d basic, violation %.1e",
            *(descent.gram.n, count, len(basis.rows), descent.violation),
        )
        yield
        value += gain  # which rounding can make negative
        idle = 0 if value > highest + error or descent.violation < least / 2 else idle + 1
        least, highest = min(least, descent.violation), max(highest, value)
        if idle == PATIENCE or len(basis.rows) > largest_basis():
            return


def _take_a_pass(
    descent: Descent, basis: Basis, random: np.random.Generator, allowed: float
) -> tuple[float, float]:
    """Returns how much the dual gained, and a bound on the rounding error of that."""
    sums, urgency = descent.sums, descent.urgency()
    for group, members in zip(sums.groups, sums.members, strict=True):
        if not members[basis.rows].any():  # something must determine its b
            basis.add(group.start + urgency[group].argmax(0, keepdims=True), INDEPENDENT)
    size, candidates = len(basis.rows), _candidates(urgency - allowed, basis.rows, random)
    steps = Steps(descent, basis, candidates)
    steps.take(allowed)
    rows, beta = steps.rows, steps.beta()
    change, before = beta - descent.beta[rows], descent.knots[rows]
    descent.move(rows, beta)
    basis.keep(steps.basic[:size])
    basis.add(candidates[steps.basic[size : len(rows)]], INDEPENDENT)
    slopes = (before + descent.knots[rows]) / 2 - descent.offsets()[sums.group_of[rows]]
    noise = NOISE_FACTOR * EPSILON * (1 + basis.c * np.linalg.norm(descent.beta))
    return float(change @ slopes), float(noise * np.abs(change).sum())


def _candidates(excess: Floats, basic: Ints, random: np.random.Generator) -> Ints:
    """Violators, whose ``excess`` is positive, and then those that are nearest to being violators.

    The worst violators are often neighbours, and a step for one mends them all. So each excess is
    multiplied by a random factor, which spreads the choice.
    """
    excess[basic] = -np.inf
    violators = np.flatnonzero(excess > 0)
    excess[violators] *= random.random(len(violators)) ** SPREAD
    count = min(CANDIDATES, 32 + 3 * len(violators), len(excess) - len(basic))
    return np.sort(np.argpartition(-excess, count - 1)[:count])
