"""Many classes from two-class fits: one-vs-rest and one-vs-one (chapter 7)."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmlib.errors import InfeasibleError, NotSeparableError
from svmlib.inputs import Bools, Floats, Ints, Table, as_table, as_weights, one_per_point

TIED_SCORES = 1e-11  # two classes' scores that are this near, relatively, are a tie


Fit = Callable[..., Any]
"""A two-class solver: ``fit(X, y)`` takes labels ±1 and returns something with ``score(X)``."""


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """A classifier with one fit for each class against all the others.

    ``models[k]`` has ``classes[k]`` as +1 and every other class as −1.
    """

    classes: NDArray[Any]
    models: list[Any]

    def scores(self, X: ArrayLike) -> Floats:
        """Each class's score: a row for each point, a column for each class."""
        return np.stack([model.score(X) for model in self.models], axis=-1)

    def ties(self, X: ArrayLike) -> Bools:
        """Whether two or more classes share the largest score."""
        return _is_largest(self.scores(X)).sum(axis=-1) > 1

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label with the largest score; in a tie, the first in sorted order."""
        return self.classes[first_largest(self.scores(X))]


@dataclass(frozen=True, eq=False)
class OneVsOne:
    """A classifier with one fit for each pair of classes.

    For ``pairs[m] = (i, j)``, where i < j, ``models[m]`` has ``classes[i]`` as −1 and
    ``classes[j]`` as +1.
    """

    classes: NDArray[Any]
    pairs: list[tuple[int, int]]
    models: list[Any]

    def pair_scores(self, X: ArrayLike) -> Floats:
        """Each fit's score: a row for each point, a column for each pair."""
        return np.stack([model.score(X) for model in self.models], axis=-1)

    def tally(self, X: ArrayLike) -> tuple[Ints, Floats]:
        """``votes(X)`` and ``scores(X)`` together."""
        pair_scores = self.pair_scores(X)
        shape = (*pair_scores.shape[:-1], len(self.classes))
        votes, scores = np.zeros(shape, dtype=np.intp), np.zeros(shape)
        for m, (i, j) in enumerate(self.pairs):
            f = pair_scores[..., m]
            votes[..., i] += f < 0
            votes[..., j] += f >= 0
            scores[..., i] -= f
            scores[..., j] += f
        return votes, scores

    def votes(self, X: ArrayLike) -> Ints:
        """How many pairs each class wins. A score of exactly 0 is a win for the pair's +1."""
        return self.tally(X)[0]

    def scores(self, X: ArrayLike) -> Floats:
        """Each class's summed score: f from the pairs where it is +1, −f where it is −1."""
        return self.tally(X)[1]

    def ties(self, X: ArrayLike) -> Bools:
        """Whether two or more classes share the most votes."""
        return _is_largest(self.votes(X)).sum(axis=-1) > 1

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label with most votes; then with the larger summed score; then the first sorted."""
        return self.classes[winners(*self.tally(X))]


def winners(votes: Ints, scores: Floats) -> Ints:
    """The column with most votes; among equals, the first with the largest score."""
    return first_largest(np.where(_is_largest(votes), scores, -np.inf))


def first_largest(scores: Floats) -> Ints:
    """The first column that ties for the largest score."""
    return _is_largest(scores).argmax(axis=-1)


def one_vs_rest(
    X: ArrayLike, y: ArrayLike, fit: Fit, sample_weight: ArrayLike | None = None
) -> OneVsRest:
    """Fit each class against all the others, as in ``one_vs_rest(X, y, hard_margin)``.

    Fix a solver's parameter with a lambda: ``lambda X, y: soft_margin(X, y, C=1)``.

    See section 7.1.

    Args:
        X: the points, one in each row.
        y: the labels, of any kind that sorts.
        fit: a two-class solver ``fit(X, y)``, whose result has a method ``score``.
        sample_weight: a weight for each row, which is handed on to ``fit``.

    Returns:
        A :class:`OneVsRest`.

    Example:
        >>> import svmlib
        >>> X, y = [[0, 0], [4, 0], [0, 4]], ["a", "b", "c"]
        >>> svmlib.one_vs_rest(X, y, svmlib.hard_margin).predict([[5, 1]]).tolist()
        ['b']
    """
    X, classes, index, weights = _prepare(X, y, sample_weight)
    models = [
        _fit(fit, X, index == k, weights, slice(None), f"{label!r} against the rest")
        for k, label in enumerate(classes.tolist())
    ]
    return OneVsRest(classes, models)


def one_vs_one(
    X: ArrayLike, y: ArrayLike, fit: Fit, sample_weight: ArrayLike | None = None
) -> OneVsOne:
    """Fit each pair of classes on its own points.

    See section 7.3.

    Args:
        X: the points, one in each row.
        y: the labels, of any kind that sorts.
        fit: a two-class solver ``fit(X, y)``, whose result has a method ``score``.
        sample_weight: a weight for each row, which is handed on to ``fit``.

    Returns:
        A :class:`OneVsOne`.

    Example:
        >>> import svmlib
        >>> X, y = [[0, 0], [4, 0], [0, 4]], ["a", "b", "c"]
        >>> svmlib.one_vs_one(X, y, svmlib.hard_margin).predict([[5, 1]]).tolist()
        ['b']
    """
    X, classes, index, weights = _prepare(X, y, sample_weight)
    pairs, names = list(combinations(range(len(classes)), 2)), classes.tolist()
    members, models = [np.flatnonzero(index == k) for k in range(len(classes))], []
    for i, j in pairs:
        rows = np.sort(np.append(members[i], members[j]))
        name = f"{names[i]!r} against {names[j]!r}"
        models.append(_fit(fit, X, index[rows] == j, weights, rows, name))
    return OneVsOne(classes, pairs, models)


def _is_largest(table: NDArray[Any]) -> Bools:
    """Equal to 11 digits is a tie. True ties are common: a fit with w = 0 scores −1 everywhere,
    and so does another fit on its edge. Rounding must not pick the winner."""
    top = table.max(axis=-1, keepdims=True)
    return table >= top - TIED_SCORES * np.maximum(1, np.abs(top))


def _prepare(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Table, NDArray[Any], Ints, Floats | None]:
    """The points, the sorted classes, each row's place among them, and the weights."""
    points = as_table(X)
    classes, index = as_classes(y, points.shape[0])
    weights = None if sample_weight is None else as_weights(sample_weight, points.shape[0])
    return points, classes, index, weights


def as_classes(y: ArrayLike, n: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes of n labels, and each label's place among them."""
    labels = one_per_point(y, n, "y")
    try:
        classes, index = np.unique(labels, return_inverse=True)
        missing = bool(np.any(classes != classes))  # NaN alone differs from itself
    except TypeError:
        missing = True
    if missing:
        raise ValueError("y has a missing label (NaN or None), or mixes text with numbers.")
    if len(classes) < 2:
        raise ValueError(f"Every label is {classes.tolist()[0]!r}, so there is only one class.")
    return classes, index


def _fit(
    fit: Fit, X: Table, positive: Bools, weights: Floats | None, rows: Ints | slice, name: str
) -> Any:
    """One two-class fit. If it has no solution, the error says which classes were at fault."""
    if not callable(fit):
        raise TypeError(
            "fit must be a function of (X, y), such as lambda X, y: soft_margin(X, y, C=1), "
            f"not a {type(fit).__name__}."
        )
    extra = {} if weights is None else {"sample_weight": weights[rows]}
    try:
        return fit(X[rows], np.where(positive, 1, -1), **extra)
    except (NotSeparableError, InfeasibleError) as error:
        error.args = (f"Fitting class {name}: {error}",)
        raise
