"""Descend, certify, and try again or fall back on Newton's method, until the gap closes.

SMO and pivots solve nearly every problem. Newton's method takes over if the free variables are too
many for one factor, or if rounding errors stop the pivots.
"""

import numpy as np

from svmlib.inputs import Floats, Ints
from svmlib.kernel_solver.blocks import Descent
from svmlib.kernel_solver.dual import Candidate, Dual
from svmlib.kernel_solver.gram import Cached, most_in_a_block
from svmlib.kernel_solver.rounds import Start, finish
from svmlib.kernel_solver.stages import LAST, descend
from svmlib.progress import log
from svmlib.tolerances import GAP, ON_EDGE

DESCENTS = 2  # the second corrects the rounding errors that built up in the first
CLOSE = 1e-3  # from this violation on, few variables become free that are not violators now
PATIENCE = 6  # attempts in a row that gain nothing, before the search ends


def solve(dual: Dual[Cached], tol: float = GAP, start: Floats | None = None) -> Candidate:
    """The first candidate that will do, or else the best found. The caller checks its gap.

    The candidates do not depend on ``tol``, so a second search can reach any gap that one reports.
    """
    if start is None:
        beta = dual.first_beta()
        knots = dual.goal - dual.gram.times(beta)
    elif (now := dual.judge(start)).will_do(tol):
        return now
    else:
        beta, knots = now.beta, dual.goal - now.scores
    best: Candidate | None = None
    descents, idle, highest, least_violation = 0, 0, -np.inf, np.inf
    while True:
        descent = Descent(dual.gram, dual.sums, dual.low, dual.high, beta.copy(), knots)
        if descents < DESCENTS and descend(descent):
            now, descents = dual.judge(descent.beta), descents + 1
        elif best is not None and best.gap <= tol and best.is_within(ON_EDGE):
            return best  # it is not exact, but only by rounding, which no method would mend
        elif dual.gram.capacity >= min(dual.gram.n, 2 * _newton_size(descent)):
            now = finish(dual, Start.at(dual, descent.beta, dual.goal - descent.knots), tol)
            return now if best is None or now.gap <= max(best.gap, tol) else best
        else:
            now = dual.judge(_by_newton_on_a_part(dual, descent))
        log.info("kernel machine on %d points: gap %.1e", dual.gram.n, now.gap)
        if now.will_do(tol) or dual.suggests_zero(now.objective, now.beta, now.scores):
            return now
        value = dual.value(now.beta, now.scores)
        gained = value > highest or now.violation < least_violation * 0.9
        highest, least_violation = max(highest, value), min(least_violation, now.violation)
        idle = 0 if gained else idle + 1
        best = now if best is None or now.gap < best.gap else best
        if idle >= PATIENCE:
            return best
        beta, knots = now.beta, dual.aim(now.noise + LAST / 2) - now.scores


def _newton_size(descent: Descent) -> int:
    """About how many variables would be free in the first Newton steps.

    Far from the optimum, the steps also free many that are only close to a violation. With a rare
    class and a small C, that is most of the other class.
    """
    return int(np.count_nonzero(descent.urgency() >= -max(descent.violation - CLOSE, 0) / 4))


def _by_newton_on_a_part(dual: Dual[Cached], descent: Descent) -> Floats:
    """β after an exact solve on as many of the most urgent variables as memory allows."""
    beta, scores = descent.beta, dual.goal - descent.knots
    rows: Ints = np.sort(np.argsort(-descent.urgency())[: most_in_a_block()])
    gram = dual.gram.among(rows)
    own_scores = gram.times(beta[rows])
    goal = descent.knots[rows] + own_scores
    part = Dual(
        gram,
        goal,
        dual.low[rows],
        dual.high[rows],
        dual.sums.among(rows, beta),
        dual.negligible,
        constant=dual.value(beta, scores) - float(beta[rows] @ (goal - own_scores / 2)),
        variance=np.delete(beta**2 * dual.gram.diagonal, rows).sum(),
    )
    found = finish(part, Start.at(part, beta[rows], own_scores), GAP)
    if found.gap <= GAP or part.value(found.beta, found.scores) >= dual.value(beta, scores):
        beta[rows] = found.beta
    return beta
