"""Sequential minimal optimisation: climb the dual two multipliers at a time (chapter 9).

Everything turns on the knots: for each point, the offset y − Σⱼ αⱼ yⱼ k(xⱼ, x) that would put it
exactly on its edge of the band. A knot is also the slope of the dual along that point's y·α.
"""

import numpy as np
from numpy.typing import ArrayLike

from svmlib.history import History, Iterate, as_count
from svmlib.inputs import (
    Floats,
    as_numbers,
    as_penalty,
    as_positive,
    as_training_set,
    one_per_point,
)
from svmlib.kernel_solver import entries
from svmlib.kernel_solver.validity import require_valid
from svmlib.kernels import Kernel, gram_matrix

AT_WALL = 1e-14  # a step that leaves only this share of its room has reached the wall
OUTSIDE_BOX = 1e-9  # of C: a given α may overstep its box by this much
MOST_POINTS = 20_000  # the plain method writes out all of K, which is then 3.2 GB


def smo(
    X: ArrayLike,
    y: ArrayLike,
    C: float,
    kernel: Kernel | None = None,
    *,
    tol: float = 1e-6,
    max_steps: int = 10_000,
    every: int = 1,
) -> list[Iterate]:
    """Maximise the dual from α = 0, always stepping on the most violating pair.

    It stops when the violation is at most ``tol``, or after ``max_steps``; the last iterate's gap
    says how near it came. The result holds the start, every ``every``-th iterate and the last.

    See section 9.2.

    Args:
        X: the points, one in each row.
        y: the labels, −1 or +1.
        C: the price of one unit of slack.
        kernel: a function ``kernel(A, B)``; by default, the inner product.
        tol: the violation at which to stop.
        max_steps: the most steps to take.
        every: how many steps lie between two records.

    Returns:
        A list of :class:`Iterate`.

    Example:
        >>> import svmlib
        >>> X, y = [0, 1, 3, 4], [-1, -1, 1, 1]
        >>> svmlib.smo(X, y, C=10)[-1].alpha.round(4)
        array([0. , 0.5, 0.5, 0. ])
    """
    X, y = as_training_set(X, y)
    C, tol = as_penalty(C), as_positive(tol, "tol")
    max_steps, every = as_count(max_steps, "max_steps"), as_count(every, "every")
    if len(y) > MOST_POINTS:
        raise MemoryError(
            f"smo writes out the whole kernel matrix, which for {len(y):,} points needs "
            f"{8 * len(y) ** 2 / 1e9:,.1f} GB. It takes at most {MOST_POINTS:,} points. Use "
            "kernel_svm or soft_margin, which need no such matrix."
        )
    if kernel is not None:
        require_valid(kernel, entries.of_kernel(kernel, X))
    history = History(X, y, C)
    K = gram_matrix(kernel, X if kernel is not None else X - X.mean(axis=0))
    alpha, knots = np.zeros(len(y)), y.copy()
    for step in range(max_steps + 1):
        i, j, violation = choose_pair(alpha, knots, y, C)
        finished = violation <= tol or step == max_steps
        if finished or step % every == 0:
            history.record_multipliers(step, alpha, None if kernel is None else y - knots)
        if finished:
            break
        s = move_pair(alpha, i, j, violation, K, y, C)
        knots -= s * (K[i] - K[j])
    return history.iterates


def choose_pair(alpha: Floats, knots: Floats, y: Floats, C: float) -> tuple[int, int, float]:
    """The highest knot whose y·α may rise, the lowest whose y·α may fall, and their difference."""
    floors = np.where(np.where(y > 0, alpha < C, alpha > 0), knots, -np.inf)
    ceilings = np.where(np.where(y > 0, alpha > 0, alpha < C), knots, np.inf)
    i, j = int(floors.argmax()), int(ceilings.argmin())
    return i, j, float(floors[i] - ceilings[j])


def move_pair(alpha: Floats, i: int, j: int, slope: float, K: Floats, y: Floats, C: float) -> float:
    """Raise y·α at i and lower it at j, in place, by the best amount s. The slope is positive."""
    wall_i, wall_j = (C if y[i] > 0 else 0.0), (0.0 if y[j] > 0 else C)
    room_i, room_j = abs(wall_i - alpha[i]), abs(wall_j - alpha[j])
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    s = min(slope / curvature if curvature > 0 else np.inf, room_i, room_j)
    # A multiplier that reaches its wall is put exactly on it, or rounding would leave it free.
    alpha[i] = wall_i if s >= room_i * (1 - AT_WALL) else alpha[i] + y[i] * s
    alpha[j] = wall_j if s >= room_j * (1 - AT_WALL) else alpha[j] - y[j] * s
    return s


def most_violating_pair(
    alpha: ArrayLike, K: ArrayLike, y: ArrayLike, C: float
) -> tuple[int, int, float]:
    """(i, j, violation): the pair that SMO takes next, given the Gram matrix K.

    A feasible α is optimal exactly when the violation is at most 0. Exact ties go to the first
    row. A step often leaves its two knots tied but for rounding, so correct programs can differ.

    See section 9.2.

    Args:
        alpha: a multiplier for each row.
        K: the Gram matrix of the points.
        y: the labels, −1 or +1.
        C: the price of one unit of slack.

    Returns:
        The row whose y·α should rise, the row whose y·α should fall, and the violation.

    Example:
        >>> import svmlib
        >>> K, y = [[1, 3], [3, 9]], [-1, 1]  # the points 1 and 3
        >>> svmlib.most_violating_pair([0, 0], K, y, C=10)
        (1, 0, 2.0)
    """
    alpha, K, y, C = _checked(alpha, K, y, C)
    return choose_pair(alpha, y - K @ (alpha * y), y, C)


def smo_step(alpha: ArrayLike, i: int, j: int, K: ArrayLike, y: ArrayLike, C: float) -> Floats:
    """The best α that differs from this one only at rows i and j, and has the same Σαy.

    See section 9.2.

    Args:
        alpha: a multiplier for each row.
        i: one row of the pair.
        j: the other row.
        K: the Gram matrix of the points.
        y: the labels, −1 or +1.
        C: the price of one unit of slack.

    Returns:
        The new α. The one that was given is not changed.

    Example:
        >>> import svmlib
        >>> K, y = [[1, 3], [3, 9]], [-1, 1]  # the points 1 and 3
        >>> svmlib.smo_step([0, 0], 1, 0, K, y, C=10)
        array([0.5, 0.5])
    """
    alpha, K, y, C = _checked(alpha, K, y, C)
    if i == j or not all(isinstance(k, int | np.integer) and 0 <= k < len(y) for k in (i, j)):
        raise ValueError(f"i and j must be different rows from 0 to {len(y) - 1}: got {i} and {j}.")
    slope = y[i] - y[j] - (K[i] - K[j]) @ (alpha * y)
    if slope != 0:
        i, j = (i, j) if slope > 0 else (j, i)
        move_pair(alpha, i, j, abs(slope), K, y, C)
    return alpha


def _checked(
    alpha: ArrayLike, K: ArrayLike, y: ArrayLike, C: float
) -> tuple[Floats, Floats, Floats, float]:
    """The arguments as arrays; α is a copy."""
    K, C = as_numbers(K, "K"), as_penalty(C)
    if K.ndim != 2 or len(K) != K.shape[1]:
        raise ValueError(f"K must be the square Gram matrix, such as X @ X.T, not shape {K.shape}.")
    K, y = as_training_set(K, y)
    alpha = one_per_point(as_numbers(alpha, "alpha"), len(y), "alpha")
    inside = np.clip(alpha, 0, C)
    if (outside := np.abs(alpha - inside) > OUTSIDE_BOX * C).any():
        row = int(outside.argmax())
        raise ValueError(f"alpha[{row}] is {alpha[row]:g}, outside the box from 0 to C = {C:g}.")
    return inside, K, y, C
