"""Regression, one class and ν: beside CVXPY on the primal, and beside scikit-learn."""

import pickle
import re

import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

import svmlib
from svmlib import datasets
from svmlib.estimators import SVM, SVR, NuSVM, OneClassSVM
from tests.kernels.oracle import features_of, minimum

X, Y = (part[12:] for part in datasets.overlapping(72, 3))
TARGET = 40 * np.sin(X[:, 0]) + 9 * X[:, 1] + 500
WEIGHTS = np.random.default_rng(0).choice([0, 0.5, 1, 3], len(Y))
KERNELS = {
    "linear": svmlib.LinearKernel(),
    "rbf": svmlib.GaussianKernel(0.3),
    "poly": svmlib.PolynomialKernel(3, 0.3, 1.0),
}
each_kernel = pytest.mark.parametrize("kernel", KERNELS)
each_machine = pytest.mark.parametrize("machine", [SVR, NuSVM, OneClassSVM])


def fitted(machine, points=X, weights=None, **settings):
    return machine(**settings).fit(points, TARGET if machine is SVR else Y, sample_weight=weights)


def scores(model, points):
    return getattr(model, "decision_function", model.predict)(points)


def primal(K):
    """½‖w‖² and the scores w·φ(x), for CVXPY."""
    features = features_of(K)
    w = cp.Variable(features.shape[1])
    return cp.sum_squares(w) / 2, features @ w


def half_squared_norm(model, K):
    beta, rows = model.dual_coef_[0], model.support_
    return beta @ K[np.ix_(rows, rows)] @ beta / 2


# The checks fit labels that are drawn at random, for which ν = 0.5 is too small.
@pytest.mark.filterwarnings("ignore:nu=0.5 is too small")
@each_machine
def test_scikit_learns_own_checks(machine):
    results = check_estimator(machine(), on_fail=None, on_skip=None)
    assert len(results) > 50
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    ("epsilon", "w", "b"), [(0.5, 0.5, 0.5), (1.5, 0, 1), (1, 0, 1), (0, 1, 0)]
)
@pytest.mark.parametrize("origin", [0, 1e5])
def test_the_right_values_for_regression(epsilon, w, b, origin):
    x = origin + np.array([[0], [1], [2]])
    model = SVR(C=10, epsilon=epsilon, kernel="linear").fit(x, [0, 1, 2])
    assert model.coef_.item() == pytest.approx(w, abs=1e-9)
    assert model.intercept_.item() == pytest.approx(b - w * origin, rel=1e-9, abs=1e-9)
    assert model.predict(x) == pytest.approx(b + w * np.arange(3), abs=1e-8)


def test_the_right_values_for_one_class():
    model = OneClassSVM(nu=0.5, gamma=1).fit([[0], [1]])
    assert model.dual_coef_[0] == pytest.approx([0.5, 0.5], abs=1e-12)
    assert model.offset_.item() == pytest.approx((1 + 1 / np.e) / 2, abs=1e-12)


@each_kernel
@pytest.mark.parametrize(("C", "epsilon"), [(0.1, 0), (10, 4), (1000, 0.1)])
def test_regression_reaches_the_optimum(kernel, C, epsilon):
    K = KERNELS[kernel](X, X)
    model = fitted(SVR, X, WEIGHTS, C=C, epsilon=epsilon, kernel=KERNELS[kernel])
    norm, f = primal(K)
    loss = WEIGHTS @ cp.pos(cp.abs(TARGET - f - cp.Variable()) - epsilon)
    own_loss = WEIGHTS @ np.maximum(np.abs(TARGET - model.predict(X)) - epsilon, 0)
    best = minimum(cp.Problem(cp.Minimize(norm + C * loss)))
    assert half_squared_norm(model, K) + C * own_loss == pytest.approx(best, rel=1e-7)
    assert np.all(np.abs(model.dual_coef_[0]) <= C * WEIGHTS[model.support_])
    assert 0 <= model.gap_ <= 1e-8


@each_kernel
@pytest.mark.parametrize("nu", [0.01, 0.3, 1])
def test_one_class_reaches_the_optimum_and_keeps_to_nu(kernel, nu):
    points, total = X + 4, WEIGHTS.sum()
    K = KERNELS[kernel](points, points)
    model = fitted(OneClassSVM, points, WEIGHTS, nu=nu, kernel=KERNELS[kernel])
    (norm, f), rho, own = primal(K), cp.Variable(), model.decision_function(points)
    best = minimum(cp.Problem(cp.Minimize(norm + WEIGHTS @ cp.pos(rho - f) - nu * total * rho)))
    loss = WEIGHTS @ np.maximum(-own, 0) - nu * total * model.offset_.item()
    assert half_squared_norm(model, K) + loss == pytest.approx(best, rel=1e-7)
    assert model.dual_coef_.sum() == pytest.approx(nu * total)
    assert WEIGHTS[model.predict(points) < 0].sum() <= nu * total <= WEIGHTS[model.support_].sum()
    assert 0 <= model.gap_ <= 1e-8


@each_kernel
@pytest.mark.parametrize("share", [0.7, 0.9, 1])
def test_nu_reaches_the_optimum_and_is_a_soft_margin(kernel, share):
    K, total = KERNELS[kernel](X, X), WEIGHTS.sum()
    nu = share * 2 * min(WEIGHTS[Y > 0].sum(), WEIGHTS[Y < 0].sum()) / total
    model = fitted(NuSVM, X, WEIGHTS, nu=nu, kernel=KERNELS[kernel])
    (norm, f), rho = primal(K), cp.Variable()
    slack = cp.pos(rho - cp.multiply(Y, f + cp.Variable()))
    best = minimum(cp.Problem(cp.Minimize(norm + WEIGHTS @ slack - nu * total * rho)))
    C, own = np.abs(model.dual_coef_).sum() / (nu * total), model.decision_function(X)
    loss = C * (WEIGHTS @ np.maximum(1 - Y * own, 0) - nu * total)
    assert (half_squared_norm(model, K) + loss) / C**2 == pytest.approx(best, rel=1e-6)
    assert own == pytest.approx(
        scores(fitted(SVM, X, WEIGHTS, C=C, kernel=KERNELS[kernel]), X), abs=1e-6
    )
    assert WEIGHTS[Y * own < 1 - 1e-7].sum() <= nu * total * (1 + 1e-12)
    assert 0 <= model.gap_ <= 1e-8


@each_kernel
@pytest.mark.parametrize(
    ("machine", "peer", "data", "settings"),
    [
        (SVR, svm.SVR, datasets.diabetes, {"C": 30, "epsilon": 20}),
        (NuSVM, svm.NuSVC, datasets.breast_cancer, {"nu": 0.21}),
        (OneClassSVM, svm.OneClassSVM, datasets.breast_cancer, {"nu": 0.1}),
    ],
)
def test_scikit_learn_gives_the_same_on_real_data(machine, peer, data, settings, kernel):
    points, y = data()
    points, settings = scale(points) + 1, settings | {"kernel": kernel}
    ours, theirs = machine(**settings).fit(points, y), peer(tol=1e-7, **settings).fit(points, y)
    expected = scores(theirs, points)
    size = 1e-4 * np.abs(expected).max()
    assert scores(ours, points) == pytest.approx(expected, abs=size)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=size)
    order = np.argsort(theirs.support_)
    assert ours.support_.tolist() == theirs.support_[order].tolist()
    largest = np.abs(theirs.dual_coef_).max()
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_[:, order], abs=0.01 * largest)
    if kernel == "linear":
        assert ours.coef_ == pytest.approx(theirs.coef_, abs=size)


def test_nu_takes_many_classes_with_any_labels():
    points, y = datasets.wine()
    points, names = scale(points), np.array(["x", "y", "z"])[y]
    ours, theirs = NuSVM().fit(points, names), svm.NuSVC(tol=1e-7).fit(points, names)
    assert ours.decision_function(points) == pytest.approx(
        theirs.decision_function(points), abs=1e-4
    )
    assert ours.predict(points).tolist() == theirs.predict(points).tolist()


@each_machine
def test_a_sparse_table_a_gram_matrix_and_a_pickle_give_the_same(machine):
    expected = scores(fitted(machine, X, WEIGHTS, gamma=0.3), X)
    K, table = KERNELS["rbf"](X, X), sparse.csr_array(X)
    for points, settings in (table, {"gamma": 0.3}), (K, {"kernel": "precomputed"}):
        model = pickle.loads(pickle.dumps(fitted(machine, points, WEIGHTS, **settings)))
        assert scores(model, points) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_regression_works_in_any_unit(unit):
    model = SVR(C=10 * unit, epsilon=unit).fit(X, unit * TARGET)
    assert model.predict(X) / unit == pytest.approx(scores(fitted(SVR, C=10, epsilon=1), X))


@pytest.mark.parametrize("counts", [(1, 2), (3, 5), (1, 2000), (4, 9, 2)])
def test_an_infeasible_nu_gives_the_largest_that_will_do(counts):
    y = np.repeat(range(len(counts)), counts)
    points, largest = np.arange(len(y))[:, None], 2 * min(counts) / (min(counts) + max(counts))
    with pytest.raises(svmlib.InfeasibleError, match="would do is") as error:
        NuSVM(nu=0.9).fit(points, y)
    named = float(re.search(r"would do is (\S+)\.", str(error.value))[1])
    assert 0.999 * largest < named <= largest
    assert NuSVM(nu=named, kernel="linear").fit(points, y).gap_ <= 1e-8
    assert NuSVM(kernel="linear").fit(points, y).nu_ == pytest.approx(min(0.5, largest))


@pytest.mark.parametrize("seed", range(5))
def test_hulls_that_only_rounding_keeps_apart_give_w_zero(seed):
    rng = np.random.default_rng(seed)
    with pytest.warns(UserWarning, match="too small"):
        model = NuSVM(nu=0.02).fit(rng.normal(size=(40, 1)), rng.permutation([-1, 1] * 20))
    assert model.gap_ <= 1e-8
    assert not model.dual_coef_.any()


def test_a_w_that_is_surely_not_zero_is_not_called_zero():
    points, y = np.array([[-9], [-8], [1], [1.0003], [2], [3]]), [-1, -1, -1, 1, 1, 1]
    model = NuSVM(nu=0.1, gamma=0.01)
    with pytest.raises(svmlib.ConvergenceError) as error:
        model.fit(points, y)
    assert model.set_params(tol=2 * error.value.gap).fit(points, y).predict(points).tolist() == y


def test_no_support_vector_is_only_a_rounding_error():
    x = np.linspace(0, 6, 40)[:, None]
    for C in 0.01, 0.03, 1:
        model = SVR(C=C, epsilon=0, gamma=10).fit(x[1:], np.sin(x[1:, 0]))
        assert np.abs(model.dual_coef_).min() > 1e-12


def test_a_fit_with_w_zero_says_why():
    with pytest.warns(UserWarning, match="nu=0.05 is too small") as caught:
        model = fitted(NuSVM, nu=0.05, kernel="linear")
    assert not model.coef_.any()
    assert set(model.predict(X)) == {np.sign(Y.sum())}
    with pytest.warns(UserWarning, match="surround the origin") as also:
        assert set(OneClassSVM(kernel="linear").fit(scale(X)).predict(X)) == {1}
    assert caught[0].filename == also[0].filename == __file__


@pytest.mark.parametrize(
    ("machine", "settings", "message"),
    [
        (SVR, {"epsilon": -1}, "half-width of the tube"),
        (SVR, {"C": 0}, "price of an error"),
        (SVR, {"kernel": "sigmoid"}, "kernel must be"),
        (SVR, {"kernel": lambda A, B: -A @ B.T}, "not positive semidefinite"),
        (NuSVM, {"nu": 0}, "above 0 and at most 1"),
        (OneClassSVM, {"nu": 5}, "For 5 per cent, write nu=0.05"),
        (OneClassSVM, {"nu": "small"}, "nu"),
    ],
)
def test_bad_parameters_are_named(machine, settings, message):
    with pytest.raises(ValueError, match=message):
        fitted(machine, **settings)


def test_a_fit_that_misses_its_tolerance_names_one_that_will_do():
    settings = {"C": 1e13, "kernel": "linear"}
    with pytest.raises(svmlib.ConvergenceError, match="pass tol=") as error:
        fitted(SVR, **settings)
    tol = float(re.search(r"tol=(\S+)\.", str(error.value))[1])
    assert fitted(SVR, tol=tol, **settings).gap_ <= tol
