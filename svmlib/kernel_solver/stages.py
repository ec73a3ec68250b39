"""SMO for as long as it is the cheaper method, and then pivots, on the variables that can move.

What is hard is to find each variable's place: at its lower bound, free, or at its upper bound. A
pivot changes one place, at a known cost. So SMO goes on while it changes places more cheaply. The
costs are estimated from counts and not from a clock, so that the same input gives the same answer.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.inputs import Ints
from svmlib.kernel_solver.basis import largest_basis
from svmlib.kernel_solver.blocks import READ_COST, Descent
from svmlib.kernel_solver.pivots import passes
from svmlib.progress import log
from svmlib.tolerances import EXACT_MARGIN

LAST = EXACT_MARGIN / 4
STAGES = (0.5, 0.05, 1e-3, 1e-6, LAST)
"""At these violations, SMO reviews which variables can still move."""

MANY = 2000  # with fewer variables, leaving some out saves nothing
REVIEW = 0.2  # the work between two reviews is at least this share of all the work before


def descend(whole: Descent) -> bool:
    """Go on until the violation is negligible, or rounding errors stop all gain.

    Returns False if it has to stop earlier, because too many variables are free for pivots.
    """
    method = Method()
    while whole.violation > LAST:
        target = next(stage for stage in STAGES if stage < whole.violation / 2 or stage == LAST)
        rows = np.flatnonzero(whole.urgency() >= -whole.violation / 2)
        shrink = whole.gram.n > max(MANY, 2 * len(rows))
        part = whole.among(rows) if shrink else whole
        reached = any(part.violation <= method.aim(part, target) for _ in method.moves(part, LAST))
        if shrink:
            beta, part = part.beta, whole  # so that the part's cache is given up first
            whole.move(rows, beta)
        if not reached:
            return bool(whole.free.sum() <= largest_basis())
    return True


class Method:
    """SMO, until a review finds it slow. The time between reviews grows, because SMO moves some
    variables to and fro, and only a longer view shows what has really changed."""

    def __init__(self) -> None:
        self.pivoting = False
        self._blocks, self._spent, self._reviewed, self._changes = 0, 0.0, 0.0, 0

    def moves(self, descent: Descent, least: float) -> Iterator[None]:
        """Pauses after each block or pass, and ends if no more can be gained.

        The caller must stop it at a violation of ``least``, if not before.
        """
        before, earlier = _places(descent), self._changes
        while not self.pivoting:
            self._spent += descent.improve_a_block()
            self._blocks += 1
            self._changes = earlier + int((_places(descent) != before).sum())
            if self._blocks % 25 == 0:
                log.info(
                    "SMO on %d points, block %d: violation %.1e",
                    *(descent.gram.n, self._blocks, descent.violation),
                )
            yield
            if self._review(int(descent.free.sum()), descent.gram.n):
                before, earlier = _places(descent), 0
        yield from passes(descent, least)

    def aim(self, descent: Descent, target: float) -> float:
        """The violation at which to stop and choose the variables anew.

        Pivots would then need a new factor, so they go on to the end if the cache holds their rows.
        """
        return LAST if self.pivoting and 2 * descent.free.sum() <= descent.gram.capacity else target

    def _review(self, free: int, n: int) -> bool:
        """Choose the method, if it is time to. Returns whether it was."""
        cost, reads = self._spent - self._reviewed, READ_COST * free**2
        first_factor = 1000 + reads * (20 + free / 40)  # in microseconds
        pivot = 40 + reads / 4 + 2 * READ_COST * n  # Python, the tableau, and a row of K
        if cost < max(REVIEW * self._reviewed, first_factor / 3):
            return False
        self.pivoting = cost > self._changes * pivot
        self._reviewed, self._changes = self._spent, 0
        return True


def _places(descent: Descent) -> Ints:
    """0, 1 or 2 for each variable: at its lower bound, free, or at its upper bound."""
    return np.add(descent.beta > descent.low, descent.beta >= descent.high, dtype=np.intp)
