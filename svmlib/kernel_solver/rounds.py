"""The proximal-point method: from any feasible β, through ever sharper rounds, to an exact one."""

from typing import NamedTuple

import numpy as np

from svmlib.inputs import Bools, Floats
from svmlib.kernel_solver.dual import Candidate, Dual, midpoints
from svmlib.kernel_solver.factor import REUSED
from svmlib.kernel_solver.gram import Matrix
from svmlib.kernel_solver.newton import Function, Round
from svmlib.kernel_solver.systems import Systems
from svmlib.progress import log
from svmlib.tolerances import EXACT_MARGIN, GAP

MAX_ROUNDS = 100
BOLD, CAREFUL = 10, 3
LEAP = 1e4  # a further factor for σ, once a round has left the same variables free
SHARPEST = 1e12  # of σ·k(x, x)·√n: beyond it, 1/σ is lost in the rounding errors of K
LOOSE, TIGHT = 0.2, 1e-6  # the leeway of a round that later ones will correct, and of a last one
QUICK = 0.03  # a round that leaves only this share of the violation is sharp enough
LEAST_VIOLATION = 1e-4  # a better start does not call for a sharper first round
SAME = 1e-6  # relatively: so small a change in u is not worth keeping a stale product for


class Start(NamedTuple):
    """A feasible β with its f, a σ as sharp as they deserve, and a guess at the free variables."""

    f: Function
    sigma: float
    free: Bools | None

    @classmethod
    def at(cls, dual: Dual[Matrix], beta: Floats, scores: Floats) -> "Start":
        """From β and Kβ alone."""
        typical = float(np.median(dual.high - dual.low))
        if not beta.any():
            size = float(dual.gram.diagonal.max()) or 1.0
            return cls(
                Function(beta, scores, 0 * dual.sums.totals), min(typical / 2, 30 / size), None
            )
        knots, free = dual.goal - scores, (dual.low < beta) & (beta < dual.high)
        floors = np.where(beta < dual.high, knots, -np.inf)
        ceilings = np.where(beta > dual.low, knots, np.inf)
        violation = max(floors[group].max() - ceilings[group].min() for group in dual.sums.groups)
        sigma = 3 * min(typical, np.abs(beta).max()) / max(violation, LEAST_VIOLATION)
        counts = dual.sums.of(free.astype(float))
        if counts.all():
            return cls(Function(beta, scores, dual.sums.of(knots * free) / counts), sigma, free)
        return cls(Function(beta, scores, midpoints(dual.best_offsets(knots))), sigma, None)


def finish(dual: Dual[Matrix], start: Start, tol: float) -> Candidate:
    """The first candidate that will do, or else the best found."""
    first = _rounds(dual, start, tol, growth=BOLD)
    if first.will_do(tol) or first.is_within(EXACT_MARGIN):
        return first
    for beta, scores in (first.beta, first.scores), (start.f.u, start.f.Ku):
        if dual.suggests_zero(first.objective, beta, scores):
            return dual.judge(beta)
    second = _rounds(dual, Start.at(dual, first.beta, first.scores), tol, growth=CAREFUL)
    return second if second.will_do(tol) or second.gap < first.gap else first


def _rounds(dual: Dual[Matrix], start: Start, tol: float, growth: int) -> Candidate:
    """Each round multiplies σ by ``growth``, as a rule."""
    f, sigma, free = start
    sharpest = SHARPEST / ((float(dual.gram.diagonal.max()) or 1.0) * len(f.u) ** 0.5)
    centre, goal, idle = f.u, dual.goal, 0
    systems, violation, noise = Systems(dual.gram), 0.0, 0.0
    best: Candidate | None = None
    for count in range(1, MAX_ROUNDS + 1):
        sigma = min(sigma, sharpest)
        hasty = growth == BOLD and sigma < sharpest / 1000
        try:
            problem = Round(systems, goal, dual.low, dual.high, dual.sums, centre, sigma, noise)
            f, beta, now_free, finished = problem.minimise(f, free, LOOSE if hasty else TIGHT)
        except np.linalg.LinAlgError:
            sharpest = sigma / 10
            continue
        now = dual.judge(f.u)
        log.info(
            "Newton's method on %d points, round %d: %d free, gap %.1e",
            *(len(beta), count, np.count_nonzero(now_free), now.gap),
        )
        if now.will_do(tol):
            return now
        if sigma == sharpest and dual.suggests_zero((best or now).objective, now.beta, now.scores):
            return now
        near_end = best is not None and (sigma == sharpest or best.gap <= GAP / 10)
        idle = idle + 1 if best and near_end and now.gap > best.gap / 2 else 0
        if best is None or now.gap < max(best.gap, min(tol, GAP / 100)):
            best = now
        if idle >= (3 if best.gap <= GAP else 8):
            break
        if not finished:  # the corners were too sharp for so poor a start
            sigma, growth, free = sigma / 10, CAREFUL, None
            continue
        # Updates let errors build up in Ku, and a fresh product with nearly the same u is to hand.
        if np.abs(now.beta - f.u).max() < SAME * np.abs(now.beta).max():
            f = Function(now.beta, now.scores, f.b)
        goal, noise = dual.aim(now.noise), float(now.noise.max())
        # A sharper round converges faster, but needs a new factor and magnifies rounding errors.
        if not (now.violation < QUICK * violation and now_free.sum() > REUSED):
            sigma *= growth * (LEAP if free is not None and np.array_equal(free, now_free) else 1)
        violation = now.violation
        centre, free = beta, now_free
    return best or dual.judge(f.u)
