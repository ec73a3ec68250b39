"""Kernel ridge regression against scikit-learn, and the ball against CVXPY on its primal."""

import cvxpy as cp
import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import OneClassSVM

from svmlib import GaussianKernel, LinearKernel, PolynomialKernel, enclosing_ball, kernel_ridge

RNG = np.random.default_rng(0)
X, Z, Y = RNG.normal(size=(30, 3)), RNG.normal(size=(7, 3)), RNG.normal(size=30)


def not_a_kernel(A, B):
    return -A @ B.T


@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        (LinearKernel(), {"kernel": "linear"}),
        (PolynomialKernel(2, 0.5, 1), {"kernel": "poly", "degree": 2, "gamma": 0.5}),
        (GaussianKernel(0.3), {"kernel": "rbf", "gamma": 0.3}),
    ],
)
@pytest.mark.parametrize("C", [0.01, 100])
def test_ridge_is_scikit_learns_with_alpha_the_inverse_of_c(kernel, options, C):
    fit, other = kernel_ridge(X, Y, C, kernel), KernelRidge(alpha=1 / C, **options).fit(X, Y)
    assert fit.predict(Z) == pytest.approx(other.predict(Z))
    assert fit.beta == pytest.approx(C * (Y - fit.predict(X)))
    assert np.ndim(fit.predict(Z[0])) == 0


@pytest.mark.parametrize("kernel", [LinearKernel(), PolynomialKernel(2, 0.5, 1)])
@pytest.mark.parametrize("nu", [0.01, 0.1, 0.25, 0.99, 1])
def test_the_ball_solves_its_primal(kernel, nu):
    features = getattr(kernel, "features", np.asarray)
    centre, square = cp.Variable(features(X).shape[1]), cp.Variable(nonneg=True)
    slack = cp.pos(cp.sum(cp.square(features(X) - centre[None, :]), axis=1) - square)
    problem = cp.Problem(cp.Minimize(square + cp.sum(slack) / (nu * len(X))))
    problem.solve(solver=cp.CLARABEL, canon_backend=cp.SCIPY_CANON_BACKEND)

    ball = enclosing_ball(X, nu, kernel)
    excess = ball.distance(X) ** 2 - ball.radius**2
    objective = ball.radius**2 + np.maximum(excess, 0).sum() / (nu * len(X))
    assert objective == pytest.approx(problem.value, rel=1e-5)
    distances = np.linalg.norm(features(Z) - centre.value, axis=1)
    assert ball.distance(Z) == pytest.approx(distances, abs=1e-3)
    assert np.sum(excess > 1e-6) <= nu * len(X) <= np.sum(ball.alpha > 1e-6)


def test_with_a_gaussian_kernel_the_ball_is_the_one_class_machine():
    ball = enclosing_ball(X, 0.25, GaussianKernel(0.3))
    scores = OneClassSVM(nu=0.25, gamma=0.3, tol=1e-9).fit(X).decision_function(Z) / (0.25 * 30)
    assert ball.radius**2 - ball.distance(Z) ** 2 == pytest.approx(2 * scores, abs=1e-6)


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-8, 0), (1e8, 0), (1, 1e8)])
def test_the_ball_does_not_depend_on_units_or_origin(unit, shift):
    ball = enclosing_ball(shift + unit * np.array([0, 1, 1, 6]))
    assert ball.radius / unit == pytest.approx(3)
    assert ball.distance(shift + unit * 10) / unit == pytest.approx(7)


@pytest.mark.parametrize("points", [[[2, 3]], [[2, 3]] * 4])
def test_one_point_has_radius_zero(points):
    ball = enclosing_ball(points, 0.5)
    assert (ball.radius, ball.distance([5, 7])) == (0, 5)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: kernel_ridge(X, Y[1:], 1, LinearKernel()), "y has length 29"),
        (lambda: kernel_ridge(X, Y, 0, LinearKernel()), "C must be greater than 0"),
        (lambda: kernel_ridge(X, Y, 1e15, LinearKernel()), "too large for double precision"),
        (lambda: kernel_ridge(X, Y, 1, not_a_kernel), "not positive semidefinite"),
        (lambda: kernel_ridge(X, Y, 1, LinearKernel()).predict([1, 2]), "needs 3 coordinates"),
        (lambda: enclosing_ball(X, 1.5), "at most 1"),
        (lambda: enclosing_ball(X, 0), "above 0 and at most 1"),
        (lambda: enclosing_ball(X, 0.5, not_a_kernel), "not positive semidefinite"),
        (lambda: enclosing_ball(X, 0.5, "rbf"), "kernel must be a function"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
