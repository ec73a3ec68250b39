"""A set of variables whose points are independent in the feature space, with its Cholesky factor.

The matrix that is factorised is M = K + c·EᵀE, where E has a row of 0 and 1 for each group. No
step changes a group's sum, so the second term changes no step. It is like a constant feature for
each b: with it, p + 1 points can be independent in p dimensions.
"""

import numpy as np

from svmlib.inputs import Bools, Floats, Ints
from svmlib.kernel_solver.gram import Matrix, most_in_a_block
from svmlib.kernel_solver.sums import Sums
from svmlib.lazy import scipy

PANEL = 32  # columns that LAPACK's QR update works on at once

# Squared distances from the span of the basis, as shares of c.
DISTINCT = 1e-4  # a first basis with nearer points would soon lose most of them again
INDEPENDENT = 1e-14  # a smaller one is rounding error


def largest_basis() -> int:
    """Its factor, with the copies that an update makes, is then about as large as the cache."""
    return most_in_a_block() * 5 // 8


class Basis:
    """``R`` is upper triangular, and RᵀR is the part of M for ``rows``, in their order."""

    def __init__(self, gram: Matrix, sums: Sums) -> None:
        self.gram, self.sums = gram, sums
        self.c = float(gram.diagonal.max()) or 1.0
        self.rows, self.R = np.empty(0, dtype=np.intp), np.empty((0, 0), order="F")

    def split(self, others: Ints) -> tuple[Floats, Floats]:
        """(B, S): the coordinates of other points within the span of the basis, one to a column,
        and the Gram matrix of what is left of them outside that span."""
        if not len(others):
            return np.empty((len(self.rows), 0)), np.empty((0, 0))
        S = self._with_constant(self.gram.block(others), others, others)
        if not len(self.rows):
            return np.empty((0, len(others))), S
        across = self._with_constant(self.gram.entries(self.rows, others), self.rows, others)
        B = scipy.linalg.blas.dtrsm(1.0, self.R, across.T, side=1, overwrite_b=True).T
        S -= B.T @ B
        return B, S

    def add(self, others: Ints, least: float) -> None:
        """Take in, furthest first, each point whose squared distance from the span is more than
        ``least`` times c."""
        B, S = self.split(others)
        if (
            not S.diagonal().max(initial=0) > least * self.c
        ):  # LAPACK would take the first regardless
            return
        corner, order, rank, _ = scipy.linalg.lapack.dpstrf(S.T, least * self.c, overwrite_a=True)
        taken, size = order[:rank] - 1, len(self.rows)
        R = np.zeros((size + rank, size + rank), order="F")
        R[:size, :size], R[:size, size:] = self.R, B[:, taken]
        R[size:, size:] = np.triu(corner[:rank, :rank])
        self.rows, self.R = np.append(self.rows, others[taken]), R

    def keep(self, kept: Bools) -> None:
        """Drop the other variables. Their rows of R are rotated into the triangle that remains."""
        if kept.all():
            return
        columns = self.R.T[kept]
        R, extra = columns.compress(kept, axis=1).T, columns.compress(~kept, axis=1).T
        if len(R):
            R = scipy.linalg.lapack.dtpqrt(0, min(PANEL, len(R)), R, extra, overwrite_a=True)[0]
        self.rows, self.R = self.rows[kept], R

    def _with_constant(self, K: Floats, rows: Ints, columns: Ints) -> Floats:
        group = self.sums.group_of
        same = group[rows, None] == group[columns] if len(self.sums.groups) > 1 else True
        return np.add(K, self.c, out=K, where=same)
