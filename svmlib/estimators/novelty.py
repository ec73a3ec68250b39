"""The one-class SVM as a scikit-learn outlier detector."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin
from sklearn.utils.validation import validate_data

from svmlib.estimators.base import CALLER, SingleMachine, as_rows
from svmlib.inputs import Floats, Ints, as_positive, as_share, as_weights
from svmlib.kernel_table import KernelTable
from svmlib.kernels import Kernel
from svmlib.nu import one_class
from svmlib.tolerances import GAP

ON_BOUNDARY = 1e-9  # of ρ: a smaller f(x) is a rounding error, and must not make an outlier


class OneClassSVM(OutlierMixin, SingleMachine):
    """A region f(x) ≥ 0 that holds all but a share ν of the points, certified (section 14.4).

    It minimises ½ ΣΣ αᵢ αⱼ k(xᵢ, xⱼ) subject to 0 ≤ α ≤ weight and Σα = ν Σ weight, which is
    scikit-learn's scaling. Then f(x) = Σ αⱼ k(xⱼ, x) − ρ. X may be dense or sparse.

    Args:
        nu: ν, above 0 and at most 1. At most this share of the training points are outliers, and
            at least this share are support vectors.
        kernel: as for :class:`SVM`, but "rbf" unless given.
        gamma: as for :class:`SVM`.
        degree: as for :class:`SVM`.
        coef0: as for :class:`SVM`.
        tol: the largest relative duality gap to accept.

    Attributes:
        support_: the rows of X with α > 0.
        support_vectors_: those rows; empty for "precomputed".
        n_support_: their number, in an array of one entry.
        dual_coef_: their α, in one row.
        offset_: ρ, in an array of one entry. Where several are optimal, it is their midpoint.
        intercept_: −ρ, in an array of one entry.
        gap_: the relative duality gap.

    Example:
        >>> from svmlib.estimators import OneClassSVM
        >>> model = OneClassSVM(nu=0.5, gamma=1).fit([[0], [1]])
        >>> model.dual_coef_.round(6), model.offset_.round(4)
        (array([[0.5, 0.5]]), array([0.6839]))
        >>> model.predict([[0], [0.5], [2]])
        array([ 1,  1, -1])
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | Kernel = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = GAP,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows of X; y is ignored. A row of weight 0 is as good as absent."""
        return self._fit_or_stay(X, y, sample_weight)

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for each row of X: negative for an outlier, and exactly 0 on the boundary."""
        return self.score_samples(X) - self.offset_

    def score_samples(self, X: ArrayLike) -> Floats:
        """Σ αⱼ k(xⱼ, x) for each row of X, which is f(x) + ρ."""
        points = self._queries(X)
        f = self._f(points)
        return np.where(np.abs(f) <= ON_BOUNDARY * np.abs(self.offset_), 0.0, f) + self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """For each row of X, +1 in the region or on its boundary, and −1 for an outlier."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def _fit(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None) -> None:
        nu, tol = as_share(self.nu), as_positive(self.tol, "tol")
        points = as_rows(validate_data(self, X, **self._accepted()))
        weights = as_weights(sample_weight, points.shape[0])
        used = np.flatnonzero(weights)
        table = KernelTable(points, self._kernel(points, weights), used)
        self._keep(one_class(table, nu, weights[used], tol), points)
        self.offset_ = 0.0 - self.intercept_
        if not len(self.support_):
            warnings.warn(
                f"With nu={nu:g} and this kernel, the points surround the origin of the feature "
                'space. So w = 0, and no point is an outlier. Use kernel="rbf" to prevent that.',
                stacklevel=CALLER,
            )
