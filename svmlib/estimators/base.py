"""What the estimators share: their kernel's parameters, their input, and a fit that can fail."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from svmlib.inputs import Floats, Table, as_table, is_sparse
from svmlib.kernel_table import Machine
from svmlib.kernels import GaussianKernel, Kernel, LinearKernel, PolynomialKernel
from svmlib.tables import mean_squares_about

CALLER = 4  # the stack level of the user's call to fit, seen from _fit


class KernelEstimator(BaseEstimator):
    """An estimator with the parameters ``kernel``, ``gamma``, ``degree`` and ``coef0``."""

    kernel: str | Kernel
    gamma: float | str
    degree: int
    coef0: float

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"  # so a fold cuts columns as well
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _fit(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None) -> None:
        raise NotImplementedError

    def _fit_or_stay(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None) -> Self:
        """If the fit fails or is interrupted, the estimator stays as it was."""
        before = dict(vars(self))
        try:
            self._fit(X, y, sample_weight)
        except BaseException:
            self.__dict__ = before
            raise
        return self

    def _accepted(self) -> dict[str, Any]:
        return {"dtype": np.float64, "accept_sparse": self.kernel != "precomputed" and "csr"}

    def _queries(self, X: ArrayLike) -> Table:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._accepted())

    def _kernel(self, X: Table, weights: Floats) -> Kernel | None:
        """The kernel as a function; None if X is the Gram matrix."""
        if callable(self.kernel):
            return self.kernel
        if self.kernel == "linear":
            return LinearKernel()
        if self.kernel == "rbf":
            return GaussianKernel(self._gamma(X, weights))
        if self.kernel == "poly":
            return PolynomialKernel(self.degree, self._gamma(X, weights), self.coef0)
        if self.kernel != "precomputed":
            raise ValueError(
                'kernel must be "linear", "poly", "rbf", "precomputed" or a function of two tables '
                f"that returns their Gram matrix, not {self.kernel!r}."
            )
        if X.shape[0] != X.shape[1]:
            raise ValueError(
                'With kernel="precomputed", X must be the square matrix of k(x, z) for the '
                f"training points, such as X @ X.T, but it has shape {X.shape}."
            )
        return None

    def _gamma(self, X: Table, weights: Floats) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self.gamma == "auto":
            return 1 / X.shape[1]
        if self.gamma != "scale":
            raise ValueError(f'gamma must be a number, "scale" or "auto", not {self.gamma!r}.')
        # Weighted, so that a weight of 2 is the same as a repeated row, and 0 as a missing one.
        mean = np.average(X.mean(axis=1), weights=weights)
        variance = np.average(mean_squares_about(X, mean), weights=weights)
        return float(1 / (X.shape[1] * variance)) if variance > 0 else 1.0

    def _require_linear(self) -> None:
        check_is_fitted(self)
        if self.kernel != "linear":
            raise AttributeError('coef_ exists only for kernel="linear".')


class SingleMachine(KernelEstimator):
    """An estimator that fits one function f."""

    @property
    def coef_(self) -> Floats:
        """For the linear kernel, w, as a table with one row."""
        self._require_linear()
        return self._f.model.w[None]

    def _keep(self, machine: Machine, points: Table) -> None:
        self._f, self.gap_ = machine.f, machine.gap
        self.support_ = np.flatnonzero(machine.beta)
        precomputed = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if precomputed else points[self.support_]
        self.n_support_ = np.array([len(self.support_)])
        self.dual_coef_ = machine.beta[None, self.support_]
        self.intercept_ = np.array([machine.f.model.b])


def as_rows(points: Table) -> Table:
    """A table that scikit-learn has accepted, in the form that svmlib works on."""
    return as_table(points) if is_sparse(points) else points
