"""The duality gap: any feasible α gives a lower bound, which says how good a (w, b) is."""

from typing import NamedTuple

import numpy as np

from svmlib.inputs import Floats
from svmlib.tolerances import CANCELLED, GAP, SUM_ROUNDING, TIE


class Fit(NamedTuple):
    """A candidate solution and its multipliers."""

    w: Floats
    b: float
    alpha: Floats

    def margins(self, X: Floats, y: Floats) -> Floats:
        return y * (X @ self.w + self.b)


def balanced(alpha: Floats, y: Floats, cost: Floats | float) -> Floats:
    """A feasible α near this one: clip to [0, cost], then shrink the heavier class to Σαy = 0."""
    alpha = np.clip(alpha, 0.0, cost)
    positive, negative = alpha[y > 0].sum(), alpha[y < 0].sum()
    if abs(positive - negative) > SUM_ROUNDING * positive:
        heavier = y > 0 if positive > negative else y < 0
        alpha[heavier] *= min(positive, negative) / max(positive, negative)
    return alpha


def primal_value(w: Floats, margins: Floats, cost: Floats) -> float:
    """½‖w‖² + Σ cost·ξ."""
    return float(w @ w / 2 + cost @ np.maximum(0.0, 1.0 - margins))


def dual_value(X: Floats, y: Floats, alpha: Floats) -> float:
    """Σα − ½‖Σαyx‖². If α is feasible, no (w, b) has a smaller primal value."""
    w = (alpha * y) @ X
    return float(alpha.sum() - w @ w / 2)


def offset_interval(scores: Floats, y: Floats, cost: Floats) -> tuple[float, float]:
    """The least and the greatest b that minimise Σ cost·max(0, 1 − y(score + b)).

    The sum is convex and piecewise linear in b, with a knot where each point meets its edge. Just
    past a knot, the −1 points behind it push the sum up and the +1 points ahead pull it down.
    """
    knots = y - scores
    if cost.min() == cost.max():  # they balance once as many knots are behind as there are +1s
        k = np.count_nonzero(y > 0)
        parted = np.partition(knots, k)
        return float(parted[:k].max()), float(parted[k])
    return best_offsets(knots, np.minimum(y * cost, 0.0), np.maximum(y * cost, 0.0))


def best_offsets(
    knots: Floats, low: Floats, high: Floats, total: float = 0.0
) -> tuple[float, float]:
    """The least and the greatest b that minimise b·total + Σ max(low·r, high·r), for r = knot − b.

    If that holds for every b beyond the first or the last knot, the interval is cut off there.
    """
    least, most = offset_ends(knots, low, high, total).tolist()
    return least, most


def offset_ends(knots: Floats, low: Floats, high: Floats, total: float) -> Floats:
    """``best_offsets`` as an array. The arguments may be tables, with a problem in each row."""
    order, unit = np.argsort(knots), (high - low).max(axis=-1, keepdims=True)
    knots, low, high = (np.take_along_axis(a, order, -1) for a in (knots, low / unit, high / unit))
    push, pull = total / unit - low.cumsum(axis=-1), np.zeros_like(knots)
    pull[..., -2::-1] = high[..., :0:-1].cumsum(axis=-1)
    reached = np.stack([push >= pull - TIE * np.abs(pull), push > pull + TIE * np.abs(pull)], -2)
    reached[..., -1] = True
    return np.take_along_axis(knots, reached.argmax(axis=-1), -1)


def cancels(X: Floats, y: Floats, alpha: Floats) -> bool:
    """Whether Σαyx = 0, as nearly as rounding lets us tell."""
    size = np.maximum(X.max(axis=0), -X.min(axis=0))
    return bool(
        np.all(
            np.abs((alpha * y) @ X) <= alpha.sum() * (CANCELLED * size + SUM_ROUNDING * size.max())
        )
    )


def proves_least_slack(X: Floats, y: Floats, alpha: Floats, total_slack: float) -> bool:
    """Whether a balanced α in [0, 1] shows that no (w, b) has less slack than this.

    If Σαyx = 0 too, then every (w, b) has Σξ ≥ Σα(1 − y·f(x)) = Σα.
    """
    return cancels(X, y, alpha) and alpha.sum() >= total_slack * (1 - GAP / 2)
