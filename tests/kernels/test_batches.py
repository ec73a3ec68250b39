"""Many small problems are started together, and each gets the answer that it would get alone."""

import numpy as np
import pytest
from sklearn.preprocessing import scale

from svmlib import GaussianKernel, PolynomialKernel, datasets, kernel_svm, show_progress
from svmlib.estimators import SVM, NuSVM
from svmlib.kernel_solver import batches, entries
from svmlib.kernel_solver.dual import Dual
from svmlib.kernel_solver.stack import Stacked
from svmlib.kernel_table import KernelTable
from tests.kernels.oracle import assert_certified


def test_each_small_problem_is_in_one_batch_of_bounded_size():
    sizes = np.random.default_rng(0).integers(2, 1400, 400).tolist()
    found = list(batches.in_batches(sizes))
    places = [k for batch in found for k in batch]
    left = [size for k, size in enumerate(sizes) if k not in places]
    assert len(places) == len(set(places))
    assert sum(size <= batches.LARGEST for size in left) < batches.FEWEST
    for batch in found:
        assert len(batch) >= batches.FEWEST
        assert len(batch) * max(sizes[k] for k in batch) ** 2 <= batches.ENTRIES


@pytest.mark.parametrize(
    "model",
    [
        *(SVM(kernel="rbf", C=C, gamma=0.001) for C in (0.001, 1, 100)),  # none free, up to all
        SVM(kernel="rbf", C=1e4, gamma=1e-6),  # K is nearly singular
        NuSVM(nu=0.3, gamma=0.001),
    ],
    ids=repr,
)
def test_on_real_data_few_pairs_need_a_search_of_their_own(model, monkeypatch):
    searches, solve = [], KernelTable.solve
    monkeypatch.setattr(KernelTable, "solve", lambda *given: searches.append(1) or solve(*given))
    X, digit = datasets.digits()
    assert model.fit(X[:400], digit[:400]).gap_ <= 1e-8
    assert len(searches) < batches.FEWEST / 2  # of 45


def test_a_stack_is_judged_as_its_problems_are_one_by_one():
    rng = np.random.default_rng(0)
    gram = entries.of_kernel(GaussianKernel(0.5), rng.normal(size=(50, 3)))
    rows, y = rng.integers(0, 50, (6, 12)), np.resize([1.0, -1.0], (6, 12))
    cost, beta = rng.choice([0.5, 1, 2], y.shape), y * rng.uniform(0, 2, y.shape)
    stack = Dual.of_classifier(Stacked(gram, rows), y, cost).judge(beta)
    for k in range(6):
        alone = Dual.of_classifier(gram.among(rows[k]), y[k], cost[k]).judge(beta[k])
        for together, own in zip(stack, alone, strict=True):
            np.testing.assert_allclose(together[k], own, rtol=1e-10, atol=1e-13)


@pytest.mark.parametrize("kernel", [GaussianKernel(0.3), PolynomialKernel(2, 0.5, 1.0)], ids=repr)
@pytest.mark.parametrize("C", [1e-3, 1, 1e4])
def test_classes_of_any_size_with_repeated_points_and_weights(C, kernel):
    rng = np.random.default_rng(1)
    labels = np.repeat(range(6), [1, 2, 9, 20, 20, 31])
    X = scale(rng.normal(size=(len(labels), 2)) + labels[:, None] / 2).round()
    weights = rng.choice([0.5, 1, 3], len(labels))
    model = SVM(C=C, kernel=kernel).fit(X, labels, weights).model_
    for pair, fit in zip(model.pairs, model.models, strict=True):
        rows = np.isin(labels, pair)
        y = np.where(labels[rows] == pair[1], 1, -1)
        assert_certified(fit, X[rows], y, C, weights[rows])
        alone = kernel_svm(X[rows], y, C, kernel, weights[rows])
        assert fit.score(X) == pytest.approx(alone.score(X), abs=1e-6)


def test_a_fit_that_is_all_batches_shows_progress(capsys):
    with show_progress():
        SVM(kernel="rbf").fit(*datasets.blobs(90, 6))
    assert "15 of 15" in capsys.readouterr().out


def test_a_cache_too_small_for_all_the_classes_changes_no_answer(monkeypatch):
    X, labels = datasets.blobs(200, 6)
    expected = SVM(kernel="rbf").fit(X, labels).decision_function(X)
    monkeypatch.setattr("svmlib.kernel_solver.gram.CACHE", 128**2)
    scores = SVM(kernel="rbf").fit(X, labels).decision_function(X)
    assert scores == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("nu", [0.1, 0.25])  # the second is the largest for the classes 0 and 5
def test_the_nu_svm_on_classes_of_any_size(nu):
    labels = np.repeat(range(6), [4, 5, 9, 20, 20, 28])
    X = np.random.default_rng(1).normal(size=(len(labels), 4)) + labels[:, None] / 2
    model = NuSVM(nu=nu, gamma=0.5).fit(X, labels).model_
    for pair, fit in zip(model.pairs, model.models, strict=True):
        rows = np.isin(labels, pair)
        alone = NuSVM(nu=nu, gamma=0.5).fit(X[rows], labels[rows])
        assert fit.gap <= 1e-8
        assert fit.score(X) == pytest.approx(alone.decision_function(X), abs=1e-6)
