"""How the basic variables and a few candidates depend on each other.

The unknowns are the basic variables, then the candidates, then the b of each group. Write A for the
matrix of the optimality conditions, [[M, Eᵀ], [E, 0]], with M and E as in ``basis``. With F for the
basic unknowns, which include each b, and N for the others, the tableau is the symmetric matrix

    T_FF = −A_FF⁻¹,    T_FN = A_FF⁻¹ A_FN,    T_NN = A_NN − A_NF A_FF⁻¹ A_FN.

Raise a candidate j by s, and move the basic unknowns so that their residuals stay 0. Then s times
column j is the fall in each basic unknown, and in the residual of each candidate.

A pivot moves one variable into F or out of it, and changes T by a matrix of rank 1. Those changes
are kept in a list, and are applied only to the columns that are asked for.
"""

import numpy as np

from svmlib.inputs import Floats, Ints
from svmlib.kernel_solver.basis import Basis
from svmlib.lazy import scipy


class Tableau:
    """T, with room for ``most`` pivots. The basis must have a variable of each group."""

    def __init__(self, basis: Basis, candidates: Ints, most: int) -> None:
        members, (B, S) = basis.sums.members, basis.split(candidates)
        self._R, f, k, g = basis.R, len(basis.rows), len(candidates), len(members)
        # Until the last lines, each b is treated as one more candidate.
        sums = scipy.linalg.lapack.dtrtrs(self._R, members[:, basis.rows].T, trans=1)[0]
        self._N = N = np.empty((k + g, f + k + g))  # the rows of T for those
        N[:, :f] = scipy.linalg.blas.dtrsm(
            1.0, self._R, np.vstack([B.T, sums.T]), side=1, trans_a=1
        )
        N[:k, f:-g], N[k:, -g:] = S, -sums.T @ sums
        N[k:, f:-g] = members[:, candidates] - sums.T @ B
        N[:k, -g:] = N[k:, f:-g].T
        self._diagonal = np.append(np.zeros(f), N[:, f:].diagonal())
        self._unpivoted = np.ones(f + k + g)
        self._changes, self._factors = np.empty((most + g, f + k + g)), np.empty(most + g)
        self._count = 0
        for b in range(f + k, f + k + g):
            self.pivot(b, self.column(b), entering=True)

    @property
    def curvatures(self) -> Floats:
        """The diagonal of T: for each candidate, the dual's curvature along its step."""
        return self._diagonal

    def column(self, k: int) -> Floats:
        """Column k of T."""
        changes, f = self._changes[: self._count], len(self._R)
        column = (changes[:, k] * self._factors[: self._count]) @ changes
        if self._unpivoted[k]:
            first = self._N[k - f] if k >= f else self._first_column(k)
            column += first * self._unpivoted
        return column

    def times(self, vector: Floats) -> Floats:
        """T @ vector."""
        changes, f = self._changes[: self._count], len(self._R)
        own = vector * self._unpivoted
        first = np.append(own[f:] @ self._N[:, :f] - self._solve(own[:f]), self._N @ own)
        return first * self._unpivoted + (changes @ vector * self._factors[: self._count]) @ changes

    def pivot(self, k: int, column: Floats, entering: bool) -> None:
        """Make k basic, or no longer basic. ``column`` is its present column."""
        # Row and column k are written anew, since a sum of changes would lose their digits.
        self._changes[: self._count, k] = self._unpivoted[k] = self._diagonal[k] = 0.0
        change, factor = self._changes[self._count], -1 / column[k]
        change[:] = column
        change[k] = -1.0 if entering else 1.0
        self._diagonal += factor * change * change
        self._factors[self._count] = factor
        self._count += 1

    def _first_column(self, k: int) -> Floats:
        """The column of a basic variable, as it was before any pivot."""
        unit = np.zeros(len(self._R))
        unit[k] = -1.0
        return np.concatenate([self._solve(unit), self._N[:, k]])

    def _solve(self, right: Floats) -> Floats:
        trsv = scipy.linalg.blas.dtrsv
        return trsv(self._R, trsv(self._R, right, trans=1), overwrite_x=True)
