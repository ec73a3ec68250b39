"""The two functions that take most time, written as plain loops for Numba to compile."""

import math

import numpy as np

from svmlib.inputs import Floats

LEAST_EXPONENT = -100.0
"""A smaller one changes no digit of a score, and arithmetic near underflow is very slow."""

PARTS = 32  # a power of 2, so that x·PARTS is exact
POWERS = np.exp(np.arange(1 - PARTS * LEAST_EXPONENT) / -PARTS)
SERIES = tuple(1 / math.factorial(k) for k in range(7, 0, -1))


def exp_in_place(exponents: Floats) -> None:
    """exp(x) for x ≤ 0, as a power from a table times a short series for what is left of x.

    Without AVX-512, NumPy's own takes one number at a time. This loop can be vectorised.
    """
    for k in range(len(exponents)):
        x = exponents[k] if exponents[k] > LEAST_EXPONENT else LEAST_EXPONENT
        place = np.int32(0.5 - PARTS * min(x, 0.0))
        rest, series = x + place / PARTS, 0.0
        for coefficient in SERIES:
            series = (series + coefficient) * rest
        power = POWERS[np.uint32(place)]
        exponents[k] = power + power * series


def take_steps(
    K: Floats,
    knots: Floats,
    beta: Floats,
    low: Floats,
    high: Floats,
    least_curvature: float,
    target: float,
    most_steps: int,
) -> int:
    """The same steps as ``pairs.take_steps``."""
    n = len(beta)
    cannot_rise = np.where(beta < high, 0.0, -np.inf)
    cannot_fall = np.where(beta > low, 0.0, -np.inf)
    diagonal, gains = np.diag(K).copy(), np.empty(n)
    for steps in range(most_steps):
        i, top = 0, -np.inf
        for k in range(n):
            if knots[k] + cannot_rise[k] > top:
                i, top = k, knots[k]
        # Arithmetic and searching are in separate loops, so that the first can be vectorised.
        row_i, violators = K[i], 0
        for k in range(n):
            slope = cannot_fall[k] - knots[k] + top
            curvature = max(diagonal[k] + diagonal[i] - 2 * row_i[k], least_curvature)
            gains[k] = slope * abs(slope) / curvature
            violators += slope > target
        if not violators:
            return steps
        j, best = 0, -np.inf
        for k in range(n):
            if gains[k] > best:
                j, best = k, gains[k]
        curvature = max(diagonal[j] + diagonal[i] - 2 * row_i[j], least_curvature)
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        s = min((top - knots[j]) / curvature, room_i, room_j)
        beta[i] = high[i] if s == room_i else beta[i] + s
        beta[j] = low[j] if s == room_j else beta[j] - s
        cannot_rise[i] = 0.0 if beta[i] < high[i] else -np.inf
        cannot_fall[j] = 0.0 if beta[j] > low[j] else -np.inf
        cannot_fall[i] = cannot_rise[j] = 0.0
        row_j = K[j]
        for k in range(n):
            knots[k] -= (row_i[k] - row_j[k]) * s
    return most_steps
