"""Turn lists, arrays and data frames into float arrays, or say plainly what is wrong with them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmlib.lazy import scipy

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Table = Any
"""Points in rows: a float array, or one of SciPy's sparse arrays in CSR form."""


def is_sparse(values: object) -> bool:
    """Whether this is one of SciPy's sparse matrices, found without importing SciPy."""
    return hasattr(values, "tocsr")


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """A finite float array of any shape. It may share memory with ``values``."""
    if is_sparse(values):
        raise ValueError(
            f"{name} is a sparse matrix, and this function needs it dense: pass {name}.toarray(). "
            "soft_margin, kernel_svm and the estimator take sparse points."
        )
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers only, with none missing and as many in every row "
            f"({error})."
        ) from None
    finite = np.isfinite(array)
    if not finite.all():
        where = [int(i) for i in np.argwhere(~finite)[0]]
        raise _not_finite(name, where, array[tuple(where)])
    return array


def _not_finite(name: str, where: list[int], value: Any) -> ValueError:
    what = "NaN, a missing value" if np.isnan(value) else "infinite"
    return ValueError(f"{name}{where or ''} is {what}. Fill it in or leave it out.")


def as_number(value: Any, name: str) -> float:
    """One finite number."""
    array = as_numbers(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
    return float(array.item())


def as_positive(value: Any, name: str) -> float:
    """One finite number above 0."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be greater than 0, but it is {number:g}.")
    return number


def as_share(nu: Any) -> float:
    """The parameter ν."""
    share = as_number(nu, "nu")
    if not 0 < share <= 1:
        raise ValueError(
            f"nu is a share of the training points, so it is above 0 and at most 1, not {nu!r}."
            + (f" For {share:g} per cent, write nu={share / 100:g}." if 1 < share <= 100 else "")
        )
    return share


def as_probabilities(values: ArrayLike, name: str) -> Floats:
    """A float array of any shape, with entries from 0 to 1."""
    array = as_numbers(values, name)
    if (outside := array[(array < 0) | (array > 1)]).size:
        raise ValueError(f"{name} holds {outside[0]:g}, but a probability lies between 0 and 1.")
    return array


def as_radius(radius: Any) -> float:
    """The radius of a ball, which may be 0."""
    number = as_number(radius, "radius")
    if number < 0:
        raise ValueError(f"The radius bounds ‖w‖, so it cannot be negative, but it is {number:g}.")
    return number


def as_penalty(C: Any) -> float:
    """The penalty C, the price of one unit of slack."""
    if isinstance(C, float) and math.isinf(C) and C > 0:
        raise ValueError(
            "C must be finite. An infinite C forbids slack: that is hard_margin(X, y)."
        )
    return as_positive(C, "C, the price of slack,")


def as_points(X: ArrayLike) -> Floats:
    """An (n, p) array with one point in each row. A flat list is n points on a line."""
    points = as_numbers(X, "X")
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or points.size == 0:
        raise ValueError(
            "X must be a table with a row for each point and a column for each feature, "
            f"and at least one of each, but it has shape {points.shape}."
        )
    return points


def as_table(X: Any) -> Table:
    """Like ``as_points``, but a sparse matrix stays sparse. It may share memory with X."""
    if not is_sparse(X):
        return as_points(X)
    if X.ndim != 2 or 0 in X.shape:
        return as_points(X.toarray())
    if X.dtype.kind == "c":
        raise ValueError(f"X must hold real numbers only, but it holds {X.dtype} values.")
    points = scipy.sparse.csr_array(X, dtype=float)
    if not points.has_canonical_format:  # SciPy would put the caller's own arrays in order
        points = points.copy()
        points.sum_duplicates()
    if not (finite := np.isfinite(points.data)).all():
        first = finite.argmin()
        row = np.searchsorted(points.indptr, first, side="right") - 1
        raise _not_finite("X", [int(row), int(points.indices[first])], points.data[first])
    return points


def as_queries(X: Any, p: int, sparse: bool = False) -> Table:
    """Points for a model with p features: shape (n, p), or (p,) for a single point."""
    if sparse and is_sparse(X):
        points = as_table(X) if X.ndim == 2 and X.shape[0] else as_numbers(X.toarray(), "X")
    else:
        points = as_numbers(X, "X")
    if p == 1 and points.ndim < 2:
        return points[..., None]
    if points.ndim not in (1, 2) or points.shape[-1] != p:
        raise ValueError(
            f"Each point needs {p} coordinate{'s' * (p > 1)}, one for each entry of w, but X has "
            f"shape {points.shape}. Give one point, or a table with a point in each row."
        )
    return points


def one_per_point(values: ArrayLike, n: int, name: str) -> NDArray[Any]:
    """A flat array of n entries. A single column is flattened, so that it cannot broadcast."""
    array = np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    array = np.atleast_1d(array)
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat list, but it has shape {array.shape}.")
    if len(array) != n:
        raise ValueError(
            f"X has {n} point{'s' * (n != 1)} but {name} has length {len(array)}. "
            "The lengths must be equal: one entry for each row of X."
        )
    return array


def as_signs(y: ArrayLike, n: int) -> Floats:
    """n labels, each −1.0 or +1.0."""
    labels = one_per_point(y, n, "y")
    if labels.dtype.kind in "iuf" and np.all(np.abs(as_numbers(labels, "y")) == 1):
        return labels.astype(float)
    found = set(labels.tolist())
    if found <= {-1, 1} and labels.dtype.kind == "O":
        return labels.astype(float)
    if found <= {0, 1}:
        raise ValueError(
            "The labels must be -1 and +1, but y uses 0 and 1 (or False and True). "
            "Convert them with 2 * np.asarray(y) - 1."
        )
    shown = ", ".join(sorted(map(repr, found))[:5]) + (", ..." if len(found) > 5 else "")
    raise ValueError(
        f"The labels must be -1 and +1, but y holds {shown}. For two classes use "
        "np.where(y == your_positive_class, 1, -1); for more, one_vs_rest or one_vs_one."
    )


def as_training_set(X: ArrayLike, y: ArrayLike, sparse: bool = False) -> tuple[Table, Floats]:
    """Points and their labels ±1, with both classes present."""
    points = as_table(X) if sparse else as_points(X)
    signs = as_signs(y, points.shape[0])
    if signs.min() == signs.max():
        raise ValueError(
            f"Every label is {signs[0]:+.0f}, so there is only one class. "
            "A boundary needs points of both classes, -1 and +1."
        )
    return points, signs


def as_weights(values: ArrayLike | None, n: int, name: str = "sample_weight") -> Floats:
    """n weights, none negative; all 1 if none are given."""
    if values is None:
        return np.ones(n)
    weights = one_per_point(as_numbers(values, name), n, name)
    if weights.min() < 0:
        row = int(weights.argmin())
        raise ValueError(f"{name}[{row}] is {weights[row]:g}; a weight cannot be negative.")
    if not weights.any():
        raise ValueError(f"Every {name} is zero, so there are no points to learn from.")
    return weights


def rows_of_positive_weight(y: Floats, weights: Floats) -> Bools:
    """Which rows count. Both classes must be among them."""
    kept = weights > 0
    if (signs := y[kept]).min() == signs.max():
        raise ValueError(
            f"Every point labelled {-signs[0]:+.0f} has weight zero, leaving one class."
        )
    return kept
