"""Where the entries of K come from: a kernel and its points, or a matrix that the user made."""

from collections.abc import Callable

import numpy as np

from svmlib.inputs import Floats, Ints, Table, is_sparse
from svmlib.kernel_solver.compiled import compiled, is_worth_compiling
from svmlib.kernel_solver.distances import GaussianExponents
from svmlib.kernel_solver.gram import Gram, Rows
from svmlib.kernel_solver.loops import LEAST_EXPONENT, exp_in_place
from svmlib.kernels import GaussianKernel, Kernel, LinearKernel, PolynomialKernel, gram_matrix
from svmlib.tables import dense_if_cheap, rows_of

# What an entry costs, as the length of a dense inner product that takes as long.
SPARSE_ENTRY = 1000
CHECKED_ENTRY = 100  # at least, if it comes through ``gram_matrix``


def of_kernel(kernel: Kernel | None, X: Table) -> Gram:
    """The Gram matrix of the rows of X."""
    if type(kernel) in (GaussianKernel, LinearKernel, PolynomialKernel):
        X = dense_if_cheap(X)
    n = X.shape[0]
    exp = _compiled_exp if is_worth_compiling(n) else _exp

    def any_kernel(columns: Ints) -> Rows:
        B = rows_of(X, columns)
        return lambda rows: gram_matrix(kernel, X[rows], B)

    def gaussian(gamma: float) -> Callable[[Ints], Rows]:
        def against(columns: Ints) -> Rows:
            exponents = GaussianExponents(rows_of(X, columns), gamma)
            return lambda rows: exp(exponents(X[rows]))

        return against

    features = SPARSE_ENTRY if is_sparse(X) else X.shape[1]
    if type(kernel) is GaussianKernel:
        return Gram(gaussian(kernel.gamma), np.ones(n), features)
    parts = [X[start : start + 64] for start in range(0, n, 64)]
    diagonal = np.concatenate([gram_matrix(kernel, A).diagonal() for A in parts])
    return Gram(any_kernel, diagonal, max(features, CHECKED_ENTRY))


def of_matrix(K: Floats) -> Gram:
    """A Gram matrix that is already written out."""
    return Gram(lambda columns: lambda rows: K[np.ix_(rows, columns)], K.diagonal(), CHECKED_ENTRY)


def _compiled_exp(exponents: Floats) -> Floats:
    values = np.ascontiguousarray(exponents)
    compiled(exp_in_place)(values.reshape(-1))
    return values


def _exp(exponents: Floats) -> Floats:
    if exponents.min() < LEAST_EXPONENT:
        np.maximum(exponents, LEAST_EXPONENT, out=exponents)
    return np.exp(exponents, out=exponents)
