"""SMO within one block, whose part of K is written out.

A step raises one variable and lowers another by the same amount, so that Σβ stays as it is. The
first has the highest knot, goal − Kβ, of those that may rise. The second is the partner with which
a step would gain most, if no bound stopped it.
"""

from collections.abc import Callable

import numpy as np

from svmlib.inputs import Floats
from svmlib.kernel_solver import loops
from svmlib.kernel_solver.compiled import compiled, is_worth_compiling

STEP_COST = 5.0
"""About how many microseconds a step takes in NumPy. Compiled steps are counted the same, since
more of them would mostly move variables to and fro."""


def stepper_for(
    n: int,
) -> Callable[[Floats, Floats, Floats, Floats, Floats, float, float, int], int]:
    """The compiled steps for a large problem, if Numba is installed; otherwise NumPy's."""
    return compiled(loops.take_steps) if is_worth_compiling(n) else take_steps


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
    """Change ``beta`` and ``knots`` in place until no pair violates by more than ``target``.

    Returns the number of steps. Single numbers are kept in lists, which Python reads faster.
    """
    floors, ceilings = np.where(beta < high, knots, -np.inf), np.where(beta > low, knots, np.inf)
    values, lows, highs = beta.tolist(), low.tolist(), high.tolist()
    halves = K.diagonal() / 2
    distances: dict[int, Floats] = {}  # in the feature space, over √2
    steps = 0
    while steps < most_steps:
        i = int(floors.argmax())
        top, row = floors.item(i), K[i]
        if i not in distances:
            distances[i] = np.sqrt(np.maximum(halves + halves[i] - row, least_curvature / 2))
        gains = top - ceilings
        gains /= distances[i]  # a step would gain a quarter of the square of this
        j = int(gains.argmax())
        slope = top - ceilings.item(j)
        if not slope > target and not top - ceilings.min() > target:
            break
        curvature = max(2 * (halves.item(j) + halves.item(i) - row.item(j)), least_curvature)
        room_i, room_j = highs[i] - values[i], values[j] - lows[j]
        s = min(slope / curvature, room_i, room_j)
        # A variable that reaches its bound is put exactly on it, or rounding would leave it free.
        values[i] = highs[i] if s == room_i else values[i] + s
        values[j] = lows[j] if s == room_j else values[j] - s
        ceilings[i], floors[j] = top, ceilings[j]
        if values[i] >= highs[i]:
            floors[i] = -np.inf
        if values[j] <= lows[j]:
            ceilings[j] = np.inf
        change = row - K[j]
        change *= s
        floors -= change
        ceilings -= change
        steps += 1
    beta[:] = values
    knots[:] = np.where(beta < high, floors, ceilings)
    return steps
