"""The two machines with a parameter ν (chapter 14), as problems for the kernel solver.

Both duals minimise ‖w‖ over w = Σ βⱼ φ(xⱼ), where the |βⱼ| are at most the points' weights and add
up to ν times the total weight. For one class, w is the point of a reduced convex hull that is
nearest to the origin. For two classes, w joins the nearest points of two such hulls.
Either can be w = 0. No relative gap can certify that, so it has a test of its own.
"""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from svmlib.errors import InfeasibleError, missed
from svmlib.inputs import Floats, Ints
from svmlib.kernel_machine import Attempts, KernelSolution, KernelTrainer, Start
from svmlib.kernel_solver import batches
from svmlib.kernel_solver.blocks import Descent
from svmlib.kernel_solver.dual import Candidate, Dual
from svmlib.kernel_solver.gram import Gram
from svmlib.kernel_solver.stages import Method
from svmlib.kernel_solver.sums import Sums
from svmlib.kernel_table import KernelTable, Machine, power_of_two_near
from svmlib.tolerances import GAP, TIE

PROOF = 1000  # times its rounding error, for a primal value to be clearly below 0
LEAST_UNIT = 1e-12  # of the largest score that a feasible β could give


def one_class(table: KernelTable, nu: float, weights: Floats, tol: float) -> Machine:
    """Minimise ½‖w‖² + Σ weight·(ξ − νρ) subject to w·φ(x) ≥ ρ − ξ and ξ ≥ 0. The b of f is −ρ."""
    gram, n = table.gram(table.used), len(weights)
    dual = Dual(gram, np.zeros(n), np.zeros(n), weights, Sums.of_all(n, nu * weights.sum()))
    best, unit = _shortest_w(table, dual, None, tol)
    if best.gap <= tol:
        return table.machine(unit * best.beta, unit * best.b.item(), best.gap)
    if (gap := _gap_of_zero(best, gram)) > min(tol, GAP):
        raise missed(best.gap, tol, "Standardise the columns of X, or try another nu or gamma.")
    return table.machine(np.zeros(n), 0.0, gap)


def nu_svm(
    trainer: KernelTrainer,
    rows: Ints,
    y: Floats,
    weights: Floats,
    nu: float,
    tol: float,
    start: Start = None,
) -> KernelSolution:
    """Minimise ½‖w‖² + Σ weight·(ξ − νρ) subject to y·f(x) ≥ ρ − ξ and ξ ≥ 0.

    Divided by ρ, the answer is the soft margin for C = 1/ρ. It is returned and certified as that.
    """
    order = np.argsort(y, kind="stable")  # so that each class is a group
    gram = trainer.gram(rows[order])
    sums = Sums([0, int((y < 0).sum()), len(y)], _class_totals(y, weights, nu))
    box = Dual.of_classifier(gram, y[order], weights[order])
    dual = replace(box, goal=0 * y, sums=sums, as_soft_margin=True)
    start = None if start is None else start[order]
    best, unit = _shortest_w(trainer, dual, start, tol)
    rho, gap = float(best.b[0] - best.b[1]) / 2, math.inf
    if rho > 0:
        cost = weights / unit / rho
        with np.errstate(all="ignore"):
            soft = Dual.of_classifier(gram, y[order], cost[order]).judge(best.beta / rho)
        back, gap = np.argsort(order), soft.gap
        if gap <= tol:
            soft = soft._replace(beta=soft.beta[back], scores=soft.scores[back])
            return trainer.solution(soft, rows, y, cost, tol)
    if (gap_of_zero := _gap_of_zero(best, gram)) > min(tol, GAP):
        raise missed(gap, tol, "Standardise the columns of X, or try a larger nu.")
    return trainer.constant(rows, y, weights, gap_of_zero)


def nu_stack(
    trainer: KernelTrainer, rows: Ints, y: Floats, weights: Floats, nu: float, tol: float
) -> Attempts:
    """Try many small fits at once, as ``KernelTrainer.fit_stack`` does."""
    with trainer.solving():
        gram, members = trainer.grams(rows), np.stack([y * weights < 0, y * weights > 0], axis=1)
        dual = replace(Dual.of_classifier(gram, y, weights), goal=0 * y)
        beta = batches.starts(dual, members, _class_totals(y, weights, nu))
        # The free points of the two classes have scores that are 2ρ apart.
        room = np.minimum(beta - dual.low, dual.high - beta)
        free = members & (room > TIE * weights.sum(axis=1, keepdims=True))[:, None]
        levels = (free * gram.times(beta)[:, None]).sum(axis=2) / free.sum(axis=2)
        rho = np.diff(levels) / 2
        rho[~(rho > 0)] = np.nan  # so that the candidate will not do
        soft = Dual.of_classifier(gram, y, weights / rho).judge(beta / rho)
        return trainer.attempts(soft, rows, y, weights, beta, tol)


def _class_totals(y: Floats, weights: Floats, nu: float) -> Floats:
    """Σβ over the class −1, and over the class +1; for one problem, or for each of a stack."""
    smaller = np.minimum((weights * (y < 0)).sum(axis=-1), (weights * (y > 0)).sum(axis=-1))
    half = np.minimum(nu * weights.sum(axis=-1) / 2, smaller)
    return np.stack([-half, half], axis=-1)


def largest_nu(totals: Floats) -> float:
    """The largest ν that is feasible for every pair of classes. ``totals`` are their weights."""
    return float(2 * totals.min() / (totals.min() + totals.max()))


def require_feasible(nu: float, totals: Floats, classes: list[object]) -> None:
    """Refuse a ν that is too large for some pair of classes."""
    least, most, largest = totals.argmin(), totals.argmax(), largest_nu(totals)
    if nu > largest * (1 + TIE):
        digits = 3 - math.floor(math.log10(largest))
        shown = math.floor(largest * (1 + TIE / 2) * 10**digits) / 10**digits  # so that it will do
        raise InfeasibleError(
            f"nu={nu:g} is infeasible: the largest that would do is {shown:g}. Each of two classes "
            "must supply half of the multipliers' sum, so nu is at most 2·min(n₊, n₋)/n. Here "
            f"class {classes[least]!r} has {totals[least]:g} points, and {classes[most]!r} has "
            f"{totals[most]:g}."
        )


def _shortest_w(
    table: KernelTable, dual: Dual[Gram], start: Floats | None, tol: float
) -> tuple[Candidate, float]:
    """The best candidate, in a unit that is also returned.

    The solver wants scores of size about 1, but ρ is not known in advance. So its first steps are
    taken here, until they show the size of ρ. Dividing all the weights by one number divides β
    and f by it.
    """
    gram, sums, low, high = dual.gram, dual.sums, dual.low, dual.high
    beta = dual.first_beta() if start is None else dual.feasible(start)
    mass = float(np.abs(sums.totals).sum())
    least = LEAST_UNIT * mass * float(gram.diagonal.max()) or 1.0
    with table.solving():
        descent = Descent(gram, sums, low, high, beta, -gram.times(beta))
        unit = _unit_after_first_steps(descent, least)
        # Only the support vectors cause rounding errors, and they may be the shorter points.
        hidden = 2 * LEAST_UNIT * float(np.abs(descent.beta) @ gram.diagonal)
        if descent.violation <= unit <= hidden:
            return dual.judge(descent.beta)._replace(gap=math.inf), 1.0
    unit = power_of_two_near(unit)
    sums = Sums(sums.starts, sums.totals / unit)
    negligible = min(tol, GAP) * _largest_squared_norm(mass / unit, gram) / 2
    dual = replace(dual, low=low / unit, high=high / unit, sums=sums, negligible=negligible)
    return table.solve(dual, tol, descent.beta / unit), unit


def _unit_after_first_steps(descent: Descent, least: float) -> float:
    """Descend until the violation is no larger than the scores, and return their size."""
    for _ in chain([None], Method().moves(descent, least)):  # the start may do already
        unit = max(_size_of_scores(descent), least)
        if not descent.violation > unit:
            break
    return unit


def _size_of_scores(descent: Descent) -> float:
    """The larger of two estimates of ρ: the support vectors' mean score, and the present offset."""
    totals = descent.sums.totals
    return -min(descent.beta @ descent.knots, descent.offsets() @ totals) / np.abs(totals).sum()


def _gap_of_zero(best: Candidate, gram: Gram) -> float:
    """The gap between w = 0 and this β, relative to the largest that any feasible β could have.

    It is infinite if the candidate proves w = 0 wrong, by a primal value that is clearly below 0.
    """
    if best.objective < -PROOF * float(np.abs(best.beta) @ best.noise):
        return math.inf
    return abs(float(best.beta @ best.scores)) / _largest_squared_norm(
        np.abs(best.beta).sum(), gram
    )


def _largest_squared_norm(mass: float, gram: Gram) -> float:
    """A positive bound on ‖w‖², if the |βⱼ| add up to ``mass``."""
    return float(mass**2 * gram.diagonal.max()) or 1.0
