"""For each problem of a stack: guess which variables are free, solve for them, and correct the
guess from the result."""

from collections.abc import Iterator

import numpy as np

from svmlib.inputs import Bools, Floats, Ints
from svmlib.kernel_solver.stack import Stack, Stacked
from svmlib.tolerances import TIE

QUICK_GUESSES, CAREFUL_GUESSES = 5, 60


def optima(
    gram: Stacked, stack: Stack, ridge: float, careful: bool
) -> Iterator[tuple[Ints, Floats]]:
    """After each guess, the places and β of the problems in which it proved right.

    Correcting every mistake at once is quick, but can go round in circles. A ``careful`` step stops
    where a variable meets a bound, and frees more only if none did.
    """
    stack = stack._replace(beta=stack.beta.copy(), knots=stack.knots.copy())
    free, allowed = stack.free(), TIE * stack.score_sizes()[:, None]
    for _ in range(CAREFUL_GUESSES if careful else QUICK_GUESSES):
        if not len(free):
            return
        places, _, low, high, members, totals, beta, knots = stack
        each = np.arange(len(places))[:, None]
        free[each, _highest_floors(stack)] |= ~(members & free[:, None]).any(axis=2)  # to fix b

        # Each problem's free variables come first. Any others among these columns take no part.
        columns = np.argsort(~free, axis=1, kind="stable")[:, : free.sum(axis=1).max()]
        own, rows = (each, columns), gram.rows(places[:, None], columns)
        block = np.array(
            [part.take(taken, axis=1) for part, taken in zip(rows, columns, strict=True)]
        )
        E = np.take_along_axis(members, columns[:, None], axis=2) & free[own][:, None]
        missing = totals - (members * beta[:, None]).sum(axis=2)
        change, b = _solve(block, ridge, E, knots[own], missing)
        residuals = knots - (change[:, None] @ rows)[:, 0] - (b[:, None] @ members)[:, 0]
        joining = ~free & np.where(residuals > 0, beta < high, beta > low)
        joining &= np.abs(residuals) > allowed

        old, bound = beta[own], np.where(change > 0, high[own], low[own])
        only_rounding = np.abs(change) <= TIE * np.abs(beta).max(axis=1, keepdims=True)
        change[only_rounding & (old == bound)] = 0.0
        reach = np.where(change != 0, (bound - old) / change, np.inf)
        length = reach.min(axis=1, keepdims=True, initial=1.0) if careful else 1.0
        stopped = (reach <= length) & (reach < 1)
        beta[own] = np.where(stopped, bound, old + length * change)
        knots -= ((beta[own] - old)[:, None] @ rows)[:, 0]

        biased = ridge * np.abs(change) > 20 * allowed  # one more solve mends that
        wrong = np.hstack([joining, stopped, biased]).sum(axis=1) > 0
        yield places[~wrong], beta[~wrong]
        free[own] &= ~stopped
        free |= joining & (length == 1)
        stack, free, allowed = stack.only(wrong), free[wrong], allowed[wrong]


def _highest_floors(stack: Stack) -> Ints:
    """In each group, the variable with the highest knot of those that may rise, or else any."""
    floors = np.where(stack.beta < stack.high, stack.knots, np.finfo(float).min)
    return np.where(stack.members, floors[:, None], -np.inf).argmax(axis=2)


def _solve(
    block: Floats, ridge: float, E: Bools, right: Floats, totals: Floats
) -> tuple[Floats, Floats]:
    """Each problem's (change, b), with (block + ridge·I) change + Eᵀb = right, E change = totals.

    A variable that is in no row of E takes no part, and its change is 0.
    """
    count, groups, size = E.shape
    real, diagonal = E.sum(axis=1) > 0, np.arange(size)
    system = np.zeros((count, size + groups, size + groups))
    system[:, :size, :size] = block * (real[:, :, None] & real[:, None, :])
    system[:, size:, :size], system[:, :size, size:] = E, E.swapaxes(1, 2)
    system[:, diagonal, diagonal] += np.where(real, ridge, 1.0)
    sides = np.column_stack([right * real, totals])
    solution = np.linalg.solve(system, sides[:, :, None])[:, :, 0]
    return solution[:, :size], solution[:, size:]
