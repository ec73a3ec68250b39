"""Kernel ridge regression and the smallest enclosing ball (chapter 14).

Both are plain versions that write out the whole Gram matrix.
"""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from svmlib.hyperplane import LinearModel
from svmlib.inputs import (
    Floats,
    as_numbers,
    as_points,
    as_positive,
    as_queries,
    as_share,
    one_per_point,
)
from svmlib.kernel_solver import entries
from svmlib.kernel_solver.validity import require_valid
from svmlib.kernel_table import Expansion
from svmlib.kernels import Kernel, LinearKernel, gram_matrix
from svmlib.tolerances import EPSILON, TIE

LARGEST_ERROR = 1e-4  # that rounding may cause in a ridge prediction, as a share of the targets


@dataclass(frozen=True, eq=False)
class RidgeSolution:
    """The function f(x) = Σ βᵢ k(xᵢ, x).

    Attributes:
        kernel: the kernel k.
        points: the training points xᵢ, one in each row.
        beta: their coefficients. Each is C times its point's residual, y − f(x).
    """

    kernel: Kernel
    points: Floats = field(repr=False)
    beta: Floats = field(repr=False)

    def predict(self, X: ArrayLike) -> Floats:
        """f(x), for one point or for each row of a table."""
        terms = partial(gram_matrix, self.kernel, B=self.points)
        return Expansion(terms, LinearModel(self.beta, 0.0), self.points.shape[1])(X)


def kernel_ridge(X: ArrayLike, y: ArrayLike, C: float, kernel: Kernel) -> RidgeSolution:
    """Minimise ½‖w‖² + (C/2) Σ (y − f(x))², where f(x) = w·φ(x) (section 14.1).

    It solves (K + I/C) β = y. There is no offset, so subtract the mean of y first, and add it to
    the predictions. The ``alpha`` of scikit-learn's ``KernelRidge`` is 1/C.

    Args:
        X: the points, one in each row.
        y: a number for each point.
        C: the price of the squared residuals.
        kernel: a function ``kernel(A, B)`` that returns the matrix of k(a, b).

    Returns:
        A :class:`RidgeSolution`.

    Raises:
        ValueError: the kernel is not valid, or C is too large for double precision.

    Example:
        >>> import svmlib
        >>> fit = svmlib.kernel_ridge([1, 2], [3, 0], 1, svmlib.LinearKernel())
        >>> fit.beta.round(4), fit.predict([4]).round(4)
        (array([ 2.5, -1. ]), array([2.]))
    """
    points, C = as_points(X).copy(), as_positive(C, "C")
    targets = one_per_point(as_numbers(y, "y"), len(points), "y")
    K = _valid_gram(kernel, points)
    # β can be as large as C·y, and the rounding errors of K are multiplied by it.
    if (size := C * K.diagonal().max()) * EPSILON > LARGEST_ERROR:
        raise ValueError(
            f"C times the largest k(x, x) is {size:.1e}, which is too large for double precision. "
            "Standardise the columns of X, or use a smaller C."
        )
    return RidgeSolution(kernel, points, np.linalg.solve(K + np.eye(len(K)) / C, targets))


@dataclass(frozen=True, eq=False)
class Ball:
    """A ball in the feature space, with the centre c = Σ αᵢ φ(xᵢ).

    Attributes:
        kernel: the kernel k.
        points: the training points xᵢ, one in each row.
        alpha: their multipliers, which add up to 1. One that should be 0 is only near to it.
        radius: R. If several are optimal, this is the largest.
    """

    kernel: Kernel
    points: Floats = field(repr=False)
    alpha: Floats = field(repr=False)
    radius: float

    def distance(self, X: ArrayLike) -> Floats:
        """‖φ(x) − c‖, for one point or for each row of a table."""
        queries = as_queries(X, self.points.shape[1])
        origin = _origin(self.kernel, self.points)
        own, others = self.points - origin, np.atleast_2d(queries) - origin
        lengths = np.array([gram_matrix(self.kernel, x[None]).item() for x in others])
        products = gram_matrix(self.kernel, others, own) @ self.alpha
        squares = lengths - 2 * products + self.alpha @ gram_matrix(self.kernel, own) @ self.alpha
        return np.sqrt(np.maximum(squares, 0)).reshape(queries.shape[:-1])[()]


def enclosing_ball(X: ArrayLike, nu: float | None = None, kernel: Kernel | None = None) -> Ball:
    """Minimise R² + Σξ/(νn) subject to ‖φ(x) − c‖² ≤ R² + ξ and ξ ≥ 0 (section 14.4).

    It hands the dual to Clarabel, so it suits a few hundred points: maximise Σ αᵢKᵢᵢ − αᵀKα
    subject to Σα = 1 and 0 ≤ α ≤ 1/(νn).

    Args:
        X: the points, one in each row.
        nu: the largest share of the points that may lie outside. Without it, none may.
        kernel: a function ``kernel(A, B)`` that returns the matrix of k(a, b). Without it the
            ball is an ordinary one, and its centre is ``alpha @ points``.

    Returns:
        A :class:`Ball`.

    Example:
        >>> import svmlib
        >>> ball = svmlib.enclosing_ball([[1, 1], [9, 1], [1, 7], [3, 3]])
        >>> (ball.alpha @ ball.points).round(3), round(ball.radius, 3)
        (array([5., 4.]), 5.0)
    """
    from svmlib.qp import solve_qp  # Clarabel is slow to import

    points, kernel = as_points(X).copy(), LinearKernel() if kernel is None else kernel
    n = len(points)
    count = 1.0 if nu is None else max(as_share(nu) * n, 1.0)  # a cap above 1 limits nothing

    # Move the mean of the features to the origin, which changes no distance.
    K = _valid_gram(kernel, points - _origin(kernel, points))
    K = K - K.mean(axis=0)
    K = K - K.mean(axis=1, keepdims=True)
    K, scale = (K + K.T) / 2, K.diagonal().max()

    alpha = np.full(n, 1 / n)
    if scale > 0 and count < n:  # otherwise the points coincide, or no other α is feasible
        G = np.vstack([-np.eye(n), np.eye(n), np.ones(n), -np.ones(n)])
        h = np.r_[np.zeros(n), np.full(n, 1 / count), 1, -1]
        alpha = np.clip(solve_qp(2 * K / scale, -K.diagonal() / scale, G, h)[0], 0, 1 / count)

    # The objective falls as R shrinks, until νn points are on the ball's surface or outside it.
    squares = np.sort(K.diagonal() - 2 * K @ alpha + alpha @ K @ alpha)
    return Ball(kernel, points, alpha, math.sqrt(max(squares[-math.ceil(count * (1 - TIE))], 0)))


def _origin(kernel: Kernel, points: Floats) -> Floats | float:
    """Where to measure from. Dot products of points far from the origin would lose digits."""
    return points.mean(axis=0) if isinstance(kernel, LinearKernel) else 0.0


def _valid_gram(kernel: Kernel, points: Floats) -> Floats:
    K = gram_matrix(kernel, points)
    require_valid(kernel, entries.of_matrix(K))
    return K
