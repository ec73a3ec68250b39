"""The active-set method alone: its factor, its tableau, and its answers from a cold start."""

import logging

import numpy as np
import pytest
from sklearn.preprocessing import scale

from svmlib import GaussianKernel, LinearKernel, datasets, kernel_svm
from svmlib.kernel_solver import entries
from svmlib.kernel_solver.basis import INDEPENDENT, Basis
from svmlib.kernel_solver.blocks import Descent
from svmlib.kernel_solver.dual import Dual
from svmlib.kernel_solver.pivots import passes
from svmlib.kernel_solver.sums import Sums
from svmlib.kernel_solver.tableau import Tableau
from tests.kernels.oracle import assert_certified, optimum

X, Y = datasets.overlapping(60, 3)
KERNEL = GaussianKernel(0.5)


def test_the_factor_stays_right_as_variables_come_and_go():
    rng, sums = np.random.default_rng(0), Sums([0, 25, 60], [0, 0])
    basis = Basis(entries.of_kernel(KERNEL, X), sums)
    M = KERNEL(X, X) + sums.members.T @ sums.members
    for _ in range(20):
        expected = set(basis.rows.tolist()) | set(new := rng.choice(60, 9).tolist())
        basis.add(np.array(new), 1e-12)  # some are in it already, or are given twice
        assert sorted(basis.rows) == sorted(expected)
        basis.keep(rng.random(len(basis.rows)) < 0.8)
        assert not np.tril(basis.R, -1).any()
        assert pytest.approx(M[np.ix_(basis.rows, basis.rows)], abs=1e-12) == basis.R.T @ basis.R


def test_in_p_dimensions_a_basis_has_p_plus_1_points():
    basis = Basis(entries.of_kernel(LinearKernel(), X), Sums.of_all(60))
    basis.add(np.arange(60), INDEPENDENT)
    assert len(basis.rows) == 4


def test_the_tableau_is_what_its_definition_says_after_every_pivot():
    rng, sums = np.random.default_rng(1), Sums([0, 25, 60], [0, 0])
    basis, candidates = Basis(entries.of_kernel(KERNEL, X), sums), np.arange(1, 60, 6)
    basis.add(np.arange(0, 60, 6), INDEPENDENT)
    rows, tableau = np.append(basis.rows, candidates), Tableau(basis, candidates, 30)
    E = sums.members[:, rows]
    A = np.block([[KERNEL(X[rows], X[rows]) + E.T @ E, E.T], [E, np.zeros((2, 2))]])
    F = np.repeat([True, False, True], [10, 10, 2])
    for k in rng.choice(np.flatnonzero(~np.isin(rows, [0, 30])), 30):  # one of each group stays
        tableau.pivot(k, tableau.column(k), entering=not F[k])
        F[k] = not F[k]
        T, inverse, across = np.empty_like(A), np.linalg.inv(A[F][:, F]), A[F][:, ~F]
        T[np.ix_(F, F)], T[np.ix_(F, ~F)] = -inverse, inverse @ across
        T[np.ix_(~F, F)] = across.T @ inverse
        T[np.ix_(~F, ~F)] = A[~F][:, ~F] - across.T @ inverse @ across
        assert np.array([tableau.column(j) for j in range(22)]) == pytest.approx(T, abs=1e-8)
        assert tableau.times(np.arange(22.0)) == pytest.approx(T @ np.arange(22), abs=1e-7)
        assert tableau.curvatures[~F] == pytest.approx(T.diagonal()[~F], abs=1e-8)


def by_pivots_alone(dual):
    beta = dual.first_beta()
    knots = dual.goal - dual.gram.times(beta)
    descent = Descent(dual.gram, dual.sums, dual.low, dual.high, beta, knots)
    with np.errstate(all="ignore"):  # as in KernelTable.solve
        assert any(descent.violation <= 1e-10 for _ in passes(descent, 1e-10))
    assert dual.sums.of(descent.beta) == pytest.approx(dual.sums.totals, abs=1e-9)
    return dual.judge(descent.beta)


@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize("C", [1e-3, 1, 1e3])  # with the first, each step replaces the only basic
@pytest.mark.parametrize("kernel", [KERNEL, GaussianKernel(0.003), LinearKernel()], ids=repr)
def test_pivots_alone_reach_the_optimum(kernel, C, repeated):
    points, cost = X.round() if repeated else X, C * np.linspace(0.5, 2, 60)
    best = by_pivots_alone(Dual.of_classifier(entries.of_kernel(kernel, points), 1.0 * Y, cost))
    assert best.gap <= 1e-9
    assert best.objective == pytest.approx(optimum(kernel(points, points), Y, cost), rel=1e-6)


@pytest.mark.parametrize("total", [1, 12.5, 20])  # the last is all that the first group can give
def test_pivots_alone_keep_the_sum_of_each_group(total):
    y = np.repeat([-1.0, 1.0], [20, 40])
    gram, sums = entries.of_kernel(KERNEL, X), Sums([0, 20, 60], [-total, total])
    assert by_pivots_alone(Dual(gram, 0 * y, np.minimum(y, 0), np.maximum(y, 0), sums)).gap <= 1e-9


def test_a_rare_class_with_a_small_c_needs_no_large_system(caplog):
    """Most points of the common class lie almost on the edge. Newton's method frees them all."""
    patients, progress = datasets.diabetes()
    points, y = scale(patients[:, [0, 3]]), np.where(progress > 280, 1, -1)
    with caplog.at_level(logging.INFO, "svmlib"):
        fit = kernel_svm(points, y, 0.1, GaussianKernel(1))
    assert_certified(fit, points, y, 0.1)
    assert np.mean(np.abs(fit.score(points) + 1) < 1e-2) > 0.5
    assert "pivots" in caplog.text
    assert "Newton" not in caplog.text
