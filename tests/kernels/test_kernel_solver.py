"""The parts of the kernel solver that only large problems reach, made to run on small ones."""

import logging
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import svmlib
from svmlib import GaussianKernel, datasets, kernel_svm
from svmlib.estimators import SVM, SVR, NuSVM, OneClassSVM
from svmlib.kernel_solver import blocks, entries, gram, loops, pairs, stages
from svmlib.kernel_solver.dual import Dual
from svmlib.kernel_solver.factor import Factor
from svmlib.kernel_solver.sums import Sums
from svmlib.kernel_solver.systems import Systems
from tests.kernels.oracle import assert_certified

KERNEL = GaussianKernel(0.5)
X, Y = datasets.overlapping(300, 4)
K = KERNEL(X, X)


@pytest.fixture
def small_cache(monkeypatch):
    monkeypatch.setattr(gram, "CACHE", 128**2)
    monkeypatch.setattr(stages, "MANY", 50)
    monkeypatch.setattr(blocks, "VIOLATORS", 12)
    monkeypatch.setattr(blocks, "KEPT", 16)


@pytest.mark.parametrize("share", [False, True])
def test_a_cache_that_keeps_losing_rows_gives_the_right_products(small_cache, share):
    rng, whole = np.random.default_rng(0), entries.of_kernel(KERNEL, X)
    chosen = rng.integers(0, 300, 200)
    for matrix, expected in (whole, K), (whole.among(chosen, share), K[np.ix_(chosen, chosen)]):
        assert matrix.capacity < matrix.n
        for size in rng.integers(1, 200, 30):
            rows = np.sort(rng.choice(matrix.n, size, replace=False))
            vector = np.bincount(rows, rng.normal(size=size), matrix.n)
            part = expected[np.ix_(rows, rows)]
            np.testing.assert_allclose(matrix.times(vector), expected @ vector, atol=1e-12)
            np.testing.assert_allclose(matrix.block(rows), part, atol=1e-14)
            product = matrix.product_among(rows)(vector[rows])
            np.testing.assert_allclose(product, part @ vector[rows], atol=1e-12)


# Few free multipliers; many; and more than one block can hold.
@pytest.mark.parametrize(("C", "gamma"), [(0.1, 0.1), (1000, 0.02), (10, 0.5), (1, 5), (1e6, 20)])
def test_a_small_cache_changes_no_answer(C, gamma, request):
    expected = kernel_svm(X, Y, C, GaussianKernel(gamma))
    request.getfixturevalue("small_cache")
    fit = kernel_svm(X, Y, C, GaussianKernel(gamma))
    assert_certified(fit, X, Y, C)
    assert fit.score(X) == pytest.approx(expected.score(X), abs=1e-7)


def test_memory_follows_the_cache_and_not_the_square_of_n(monkeypatch):
    monkeypatch.setattr(gram, "CACHE", 2**19)
    points, labels = datasets.moons(6000, noise=0.2)
    kernel_svm(points[::5], labels[::5], 1, KERNEL)  # load what the solver imports, Numba too
    tracemalloc.start()
    fit = kernel_svm(points, labels, 1, GaussianKernel(2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert svmlib.kkt_report(fit.alpha, points, labels, 1, fit.kernel, b=fit.b).gap <= 1e-8
    assert peak < 5 * 8 * gram.CACHE  # K is 69 times the cache


def test_the_loops_for_numba_take_the_same_steps_as_numpy():
    dual, ends = Dual.of_classifier(None, 1.0 * Y[::5], np.linspace(0.5, 3, 60)), []
    for take_steps in pairs.take_steps, loops.take_steps, pairs.stepper_for(10**6):
        knots, beta = dual.goal.copy(), np.zeros(60)
        steps = take_steps(K[::5, ::5].copy(), knots, beta, dual.low, dual.high, 1e-12, 0.01, 999)
        assert knots == pytest.approx(dual.goal - K[::5, ::5] @ beta)
        assert knots[beta < dual.high].max() - knots[beta > dual.low].min() <= 0.01
        ends.append((steps, beta.tolist()))
    assert ends[0] == ends[1] == ends[2]


def test_the_loop_for_exp_is_right_to_the_last_digit():
    x = np.append(-np.geomspace(1e-18, 100, 3000), [0.0, 1e-15, -101, -1e300, -np.inf])
    values = x.copy()
    loops.exp_in_place(values)
    np.testing.assert_allclose(values, np.exp(np.maximum(x, -100)), rtol=5e-16)


@pytest.mark.parametrize("starts", [[0, 300], [0, 100, 300], [0, 252, 300]])
@pytest.mark.parametrize("rows", [range(253), range(5, 254), range(260), range(9, 255)])
def test_every_way_to_solve_a_newton_system(rows, starts):
    matrix, rows, totals = entries.of_kernel(KERNEL, X), np.array(rows), np.diff(starts) / 100
    right, sigma, E = np.sin(rows), 1000.0, Sums(starts, totals).members[:, rows]
    by_products = Systems(matrix)._by_products(rows, sigma, right, E, totals, most=5000)[:2]
    by_factor = Factor(matrix, np.arange(253), sigma).solve(rows, right, E, totals)
    for (change, rise), accuracy in (by_factor, 1e-9), (by_products, 1e-2):
        assert E @ change == pytest.approx(totals)
        left = K[np.ix_(rows, rows)] @ change + change / sigma + rise @ E
        assert left == pytest.approx(right, abs=accuracy)


@pytest.mark.parametrize("gamma", [0.5, 5])
@pytest.mark.parametrize("machine", [SVR, NuSVM, OneClassSVM])
def test_a_small_cache_changes_no_answer_of_the_other_machines(machine, gamma, request):
    def scores():
        model = machine(gamma=gamma).fit(X, np.sin(X[:, 0]) if machine is SVR else Y)
        assert model.gap_ <= 1e-8
        return model.predict(X) if machine is SVR else model.decision_function(X)

    expected = scores()
    request.getfixturevalue("small_cache")
    assert scores() == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("gamma", [1e-3, 1, 1e4, 1e300])
def test_gaussian_values_are_accurate_among_near_points_far_from_the_rest(gamma):
    points = np.vstack([X, 1e5 + X[:9] / 100, X[:3]])
    expected = np.exp(-gamma * np.minimum(cdist(points, points, "sqeuclidean"), 1e3 / gamma))
    np.testing.assert_allclose(GaussianKernel(gamma)(points, points), expected, rtol=0, atol=3e-14)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_the_classes_share_their_kernel_values(multiclass):
    counts = []

    def counting(A, B):
        counts.append(len(A) * len(B))
        return KERNEL(A, B)

    SVM(kernel=counting, multiclass=multiclass).fit(*datasets.blobs(300, 5))
    assert sum(counts) <= 300 * (300 + 64)  # K once, and its diagonal in small squares


def test_progress_shows_and_an_interruption_leaves_the_estimator_as_it_was(capsys):
    class Interrupt(logging.Handler):
        def emit(self, record):
            raise KeyboardInterrupt

    model, handler = SVM(kernel="rbf"), Interrupt()
    with svmlib.show_progress():
        scores = model.fit(X, Y).decision_function(X)
        assert "gap" in capsys.readouterr().out
        logging.getLogger("svmlib").addHandler(handler)
        try:
            with pytest.raises(KeyboardInterrupt):
                model.fit(X[:, :2], Y > 0)
        finally:
            logging.getLogger("svmlib").removeHandler(handler)
    assert np.array_equal(model.decision_function(X), scores)
    assert model.classes_.tolist() == [-1, 1]
