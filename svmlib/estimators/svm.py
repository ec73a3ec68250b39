"""The support vector machine as a scikit-learn classifier, with C or with ν."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if

from svmlib.calibration import Sigmoid, platt_scaling
from svmlib.class_fits import Problem, Train, nu_margins, soft_margins
from svmlib.estimators.base import CALLER
from svmlib.estimators.classifiers import Classifier
from svmlib.estimators.probabilities import coupled, deal_folds, held_out_scores
from svmlib.inputs import Floats, Table, as_penalty, as_positive, as_share, as_weights
from svmlib.kernels import Kernel
from svmlib.multiclass import OneVsOne
from svmlib.nu import largest_nu, require_feasible
from svmlib.tolerances import GAP, TIE


def _has_probabilities(model: "SVM") -> bool:
    if not model.probability:
        raise AttributeError("A score is not a probability. For those, fit SVM(probability=True).")
    return True


class SVM(Classifier):
    """Minimise ½‖w‖² + C Σ weight·ξ, to a certified duality gap, for any labels (section 11.3).

    It calls :func:`svmlib.soft_margin` or the solver of :func:`svmlib.kernel_svm` once for each
    pair of classes, or for each class. X may be dense or sparse.

    Args:
        C: the price of one unit of slack.
        kernel: "linear", "poly" for (γ x·z + coef0)^degree, "rbf" for exp(−γ‖x − z‖²), or a
            function of two tables that returns their Gram matrix. With "precomputed", X holds
            kernel values: a row for each point, and a column for each training point.
        gamma: γ; or "scale" for 1 / (p × the variance of X's entries), or "auto" for 1/p.
        degree: the degree of "poly".
        coef0: the constant of "poly".
        class_weight: a dict from label to weight, or "balanced" to give all classes the same total.
        multiclass: "ovo" for one-vs-one, or "ovr" for one-vs-rest.
        tol: the largest relative duality gap to accept.
        probability: whether to prepare ``predict_proba``, which takes five more fits for each one.

    Attributes:
        classes_: the labels, sorted. Of two, the second is +1.
        model_: the ``OneVsOne`` or ``OneVsRest``; ``model_.models`` holds each two-class solution.
        intercept_: b of each fit.
        support_: the rows of X that are support vectors of any fit.
        support_vectors_: those rows; empty for "precomputed".
        n_support_: how many of them each class has.
        gap_: the largest duality gap of any fit.
        sigmoids_: with ``probability=True``, the :class:`~svmlib.calibration.Sigmoid` of each fit.

    Example:
        >>> from svmlib.estimators import SVM
        >>> model = SVM(C=10).fit([[0], [1], [3], [4]], ["low", "low", "high", "high"])
        >>> model.predict([[1.5], [2.5]]).tolist()
        ['low', 'high']
        >>> model.support_, model.dual_coef_.round(6)
        (array([1, 2]), array([[ 0.5, -0.5]]))
    """

    tol, probability = GAP, False  # for an estimator that was pickled before it had these

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | Kernel = "linear",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        multiclass: str = "ovo",
        tol: float = GAP,
        probability: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.multiclass = multiclass
        self.tol = tol
        self.probability = probability

    @available_if(_has_probabilities)
    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each of ``classes_``, by Platt scaling (section 13.3).

        ``predict`` goes by the scores, so near a boundary it can differ from the likeliest class.
        """
        points = self._queries(X)
        if not self.sigmoids_:
            raise ValueError("This estimator was fitted with probability=False. Fit it again.")
        fits = zip(self.sigmoids_, self.model_.models, strict=True)
        table = np.column_stack([sigmoid.probability(fit.score(points)) for sigmoid, fit in fits])
        if len(self.classes_) == 2:
            return np.column_stack([1 - table, table])
        if isinstance(self.model_, OneVsOne):
            return coupled(table, self.model_.pairs)
        table = np.maximum(table, TIE)
        return table / table.sum(axis=1, keepdims=True)

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> None:
        if self.multiclass not in ("ovo", "ovr"):
            raise ValueError(f'multiclass must be "ovo" or "ovr", not {self.multiclass!r}.')
        points, labels, weights = self._training_set(X, y, sample_weight)
        kernel = "linear" if self.kernel == "linear" else self._kernel(points, weights)
        costs = weights * self._class_weights(labels, weights)
        self._find_classes(labels, costs)
        C, tol = as_penalty(self.C), as_positive(self.tol, "tol")
        train = soft_margins(points, self._rows, kernel, C, tol)
        self._fit_classes(points, costs, train, self.multiclass)
        self.sigmoids_ = self._sigmoids(points, train, costs, weights) if self.probability else []

    def _sigmoids(
        self, points: Table, train: Train, costs: Floats, weights: Floats
    ) -> list[Sigmoid]:
        folds = deal_folds(points[self._rows], self._class_of_row)
        for k, label in enumerate(self.classes_.tolist()):
            if not folds[self._class_of_row == k].any():
                raise ValueError(
                    f"Class {label!r} has only one distinct point. Probabilities are learned from "
                    "held-out points, so each class needs two or more. Or use probability=False."
                )
        sigmoids = []
        for _, own, positive in self._fits():
            rows, y = self._rows[own], np.where(self._class_of_row[own] == positive, 1.0, -1.0)
            scores = held_out_scores(train, points, Problem(rows, y, costs[rows]), folds[own])
            # The class weights are left out, since they do not change how common a class is.
            sigmoids.append(platt_scaling(scores, y, weights[rows]))
        return sigmoids

    def _class_weights(self, labels: NDArray[Any], weights: Floats) -> Floats:
        """Each row's class weight."""
        classes, index = np.unique(labels, return_inverse=True)
        if self.class_weight == "balanced":
            totals = np.bincount(index, weights)
            share = totals.sum() / np.count_nonzero(totals)
            return np.divide(share, totals, out=np.zeros_like(totals), where=totals > 0)[index]
        by_class = compute_class_weight(self.class_weight, classes=classes, y=labels)
        return as_weights(by_class, len(classes), "class_weight")[index]


class NuSVM(Classifier):
    """The soft margin with a share ν in place of C, to a certified duality gap (section 14.3).

    It minimises ½‖w‖² + Σ weight·(ξ − νρ) subject to y·f(x) ≥ ρ − ξ and ξ ≥ 0. Like scikit-learn's
    ``NuSVC``, it then divides f by ρ. The result is the fit of :class:`SVM` for C = 1/ρ, with the
    same attributes. More than two classes are fitted one-vs-one.

    If ν is so small that the classes' reduced hulls overlap, then w = 0. The fit warns of that.

    Args:
        nu: ν, above 0 and at most 2·min(n₊, n₋)/n. At most this share of the training points have
            slack, and at least this share are support vectors. "auto" is 0.5, as in scikit-learn,
            or the largest feasible ν if that is smaller.
        kernel: as for :class:`SVM`, but "rbf" unless given.
        gamma: as for :class:`SVM`.
        degree: as for :class:`SVM`.
        coef0: as for :class:`SVM`.
        tol: the largest relative duality gap to accept.

    Attributes:
        nu_: the ν that was used.

    Raises:
        InfeasibleError: in ``fit``, if ν is too large. The message gives the largest that will do.

    Example:
        >>> from svmlib.estimators import NuSVM
        >>> model = NuSVM(nu=0.25, kernel="linear").fit([[0], [1], [3], [4]], [-1, -1, 1, 1])
        >>> model.coef_.round(6), model.intercept_.round(6)
        (array([[1.]]), array([-2.]))
    """

    def __init__(
        self,
        *,
        nu: float | str = "auto",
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

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> None:
        tol = as_positive(self.tol, "tol")
        points, labels, weights = self._training_set(X, y, sample_weight)
        self._find_classes(labels, weights)
        totals = np.bincount(self._class_of_row, weights[self._rows]).astype(float)
        self.nu_ = nu = min(0.5, largest_nu(totals)) if self.nu == "auto" else as_share(self.nu)
        require_feasible(nu, totals, self.classes_.tolist())
        train = nu_margins(points, self._rows, self._kernel(points, weights), nu, tol)
        self._fit_classes(points, weights, train, "ovo")
        if flat := sum(fit.norm == 0 for fit in self.model_.models):
            pairs = "the classes" if len(totals) == 2 else f"{flat} of the pairs of classes"
            warnings.warn(
                f"nu={nu:g} is too small for these points: it allows too few margin errors. The "
                f"reduced hulls of {pairs} overlap, or so nearly that rounding hides the "
                "difference. So w = 0, which gives all points the same score. Use a larger nu, "
                "or a more flexible kernel.",
                stacklevel=CALLER,
            )

    def _weight_vector(self, fit: Any) -> Floats:
        return fit._f.model.w
