"""What the classifiers share: labels of any kind, and many classes from two-class fits."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svmlib.class_fits import Problem, Train, fit_all
from svmlib.estimators.base import KernelEstimator, as_rows
from svmlib.inputs import Floats, Ints, Table, as_weights
from svmlib.multiclass import OneVsOne, OneVsRest, first_largest, one_vs_one, one_vs_rest, winners


class Classifier(ClassifierMixin, KernelEstimator):
    """A classifier made of two-class machines."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows of X. A row of weight 0 is as good as absent.

        If the fit fails or is interrupted, the estimator stays as it was.
        """
        return self._fit_or_stay(X, y, sample_weight)

    @property
    def coef_(self) -> Floats:
        """For the linear kernel, w of each fit, one to a row. In a pair, the later class is +1."""
        self._require_linear()
        return np.array([self._weight_vector(model) for model in self.model_.models])

    @property
    def dual_coef_(self) -> Floats:
        """y·α, with a row for each fit and a column for each of ``support_``.

        Each fit's scores are ``dual_coef_ @ kernel(support_vectors_, X)`` plus its ``intercept_``.
        """
        check_is_fitted(self)
        if not hasattr(self, "_rows"):
            raise AttributeError("This estimator was saved without dual_coef_. Fit it again.")
        table = np.zeros((len(self.intercept_), len(self.support_)))
        for line, (fit, own, positive) in zip(table, self._fits(), strict=True):
            support = own[fit.support]
            signs = np.where(self._class_of_row[support] == positive, 1, -1)
            line[np.searchsorted(self.support_, self._rows[support])] = (
                signs * fit.alpha[fit.support]
            )
        return table

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes, f(x): positive means ``classes_[1]``. For more, a column for each class.

        The prediction is the first largest column. Under "ovo", a column is the class's votes plus
        a fraction that grows with its summed score.
        """
        points = self._queries(X)
        if len(self.classes_) == 2:
            # On the boundary the course says +1 and scikit-learn tests f > 0. This suits both.
            scores = self.model_.models[0].score(points)
            return np.where(scores == 0, np.finfo(float).tiny, scores)
        if isinstance(self.model_, OneVsRest):
            scores = self.model_.scores(points)
            return _lifted(scores, first_largest(scores))
        votes, scores = self.model_.tally(points)
        return _lifted(votes + scores / (3 * (np.abs(scores) + 1)), winners(votes, scores))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label for each row of X."""
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]

    def _weight_vector(self, fit: Any) -> Floats:
        return fit.w

    def _training_set(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Table, NDArray[Any], Floats]:
        points, labels = validate_data(self, X, y, **self._accepted())
        check_classification_targets(labels)
        return as_rows(points), labels, as_weights(sample_weight, len(labels))

    def _find_classes(self, labels: NDArray[Any], weights: Floats) -> None:
        self._rows = np.flatnonzero(weights)
        self.classes_, self._class_of_row = np.unique(labels[self._rows], return_inverse=True)

    def _fit_classes(self, points: Table, weights: Floats, train: Train, multiclass: str) -> None:
        rows, labels = self._rows, self.classes_[self._class_of_row]
        scheme = one_vs_rest if multiclass == "ovr" and len(self.classes_) > 2 else one_vs_one
        plan = scheme(rows, labels, _as_problem, weights[rows])  # with a problem for each model
        self.model_: OneVsOne | OneVsRest = replace(plan, models=fit_all(train, plan.models))
        fits = zip(plan.models, self.model_.models, strict=True)
        self.support_ = np.unique(np.concatenate([own.rows[fit.support] for own, fit in fits]))
        support = np.searchsorted(rows, self.support_)
        precomputed = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if precomputed else points[self.support_]
        self.n_support_ = np.bincount(self._class_of_row[support], minlength=len(self.classes_))
        self.intercept_ = np.array([model.b for model in self.model_.models])
        self.gap_ = max(model.gap for model in self.model_.models)

    def _fits(self) -> Iterator[tuple[Any, Ints, int]]:
        """Each two-class solution, the places of its rows in ``_rows``, and its class +1."""
        members = [np.flatnonzero(self._class_of_row == k) for k in range(len(self.classes_))]
        for k, fit in enumerate(self.model_.models):
            if isinstance(self.model_, OneVsOne):
                i, j = self.model_.pairs[k]
                yield fit, np.sort(np.concatenate([members[i], members[j]])), j
            else:
                yield fit, np.arange(len(self._rows)), k


def _as_problem(numbers: Floats, y: Ints, sample_weight: Floats) -> Problem:
    """Stands in for a two-class fit whose points are row numbers."""
    return Problem(numbers[:, 0].astype(np.intp), y.astype(float), sample_weight)


def _lifted(table: Floats, best: Ints) -> Floats:
    """Where rounding has left another column on top, lift the winner one last digit above it."""
    hidden = np.flatnonzero(table.argmax(axis=1) != best)
    table[hidden, best[hidden]] = np.nextafter(table[hidden].max(axis=1), np.inf)
    return table
