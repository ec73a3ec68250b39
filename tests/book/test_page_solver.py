"""The solver that the interactive figures share agrees with svmlib."""

import json

import numpy as np
import pytest
from playwright.sync_api import Error

import svmlib
from svmcourse.book.values import as_json
from svmlib import datasets
from tests.book.agreement import assert_same_fit
from tests.book.browser import ROOT

PENALTIES = [None, 0.001, 0.1, 1, 100, 10_000]
DEGENERATE = {
    "two points": ([[0], [1]], [-1, 1]),
    "w = 0": ([[0], [1], [2]], [-1, 1, -1]),
    "alternating": ([[0], [1], [2], [3]], [-1, 1, -1, 1]),
    "far from the origin": (1e5 + np.array([[0], [1], [3], [4]]), [-1, -1, 1, 1]),
    "one place, both labels": ([[1, 2], [1, 2], [1, 2]], [-1, 1, 1]),
    "repeated points": ([[0, 0], [0, 0], [1, 2], [1, 2]], [-1, -1, 1, 1]),
    "all on the edges": ([[0, 0], [0, 1], [0, 2], [2, 0], [2, 1], [2, 2]], [-1, -1, -1, 1, 1, 1]),
    "hulls that touch": ([[0, 0], [0.6, 0.2], [0.3, 0.1], [0, 1]], [-1, -1, 1, 1]),
    "hulls that nearly touch": ([[-4, 0], [4, 0], [0.3, 0.002], [0, 3]], [-1, -1, 1, 1]),
    "exclusive or": ([[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]),
    "iris": datasets.iris((1, 2), (2, 3)),
}


@pytest.fixture(scope="module")
def run(browser):
    """run("(a, b) => ...", a, b) calls a function in a page that has only the solver."""
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "book" / "_static" / "solver.js")

    def call(function, *arguments):
        script = f"text => JSON.stringify(({function})(...JSON.parse(text)))"
        return json.loads(page.evaluate(script, as_json(arguments)))

    return call


def assert_solves(run, X, y):
    script = "(X, y, penalties) => penalties.map((C) => Solver.linear(X, y, C ?? Infinity))"
    for C, answer in zip(PENALTIES, run(script, X, y, PENALTIES), strict=True):
        assert_same_fit(answer, X, y, C)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_problems(run, name):
    assert_solves(run, *DEGENERATE[name])


@pytest.mark.parametrize("seed", range(5))
def test_seeded_problems(run, seed):
    assert_solves(run, *datasets.separable(40, margin=10.0**-seed, seed=seed))
    X, y = datasets.overlapping(39, p=1 + seed % 3, seed=seed)
    assert_solves(run, X, y)
    assert_solves(run, X.round(), y)  # a grid is full of ties


def test_a_penalty_for_each_point(run):
    X, y = datasets.overlapping(30)
    weights = np.where(y > 0, 3, 1)
    for C in [0.002, 1]:
        assert_same_fit(run("Solver.linear", X, y, C * weights), X, y, C, weights)


@pytest.mark.parametrize(
    ("kernel", "source"),
    [
        (svmlib.GaussianKernel(0.1), "Math.exp(-0.1 * ((x[0] - z[0]) ** 2 + (x[1] - z[1]) ** 2))"),
        (svmlib.GaussianKernel(9), "Math.exp(-9 * ((x[0] - z[0]) ** 2 + (x[1] - z[1]) ** 2))"),
        (svmlib.PolynomialKernel(3, coef0=1), "(x[0] * z[0] + x[1] * z[1] + 1) ** 3"),
    ],
    ids=["wide", "narrow", "cubic"],
)
def test_kernels(run, kernel, source):
    X, y = datasets.moons(40, noise=0.3)
    new = np.random.default_rng(0).normal(size=(10, 2))
    script = f"""(X, y, C, points) => {{
        const fit = Solver.withKernel(X, y, C, (x, z) => {source});
        return [points.map(fit.score), fit.support];
    }}"""
    for C in [0.01, 1, 100]:
        scores, support = run(script, X, y, C, new)
        fit = svmlib.kernel_svm(X, y, C, kernel)
        assert scores == pytest.approx(fit.score(new), rel=1e-6, abs=1e-6)
        assert support == fit.support.tolist()


def test_smo_steps_are_svmlibs(run):
    X, y = datasets.overlapping(20)
    K, alpha, C = X @ X.T, np.zeros(20), 0.5
    for _ in range(15):
        i, j, violation = svmlib.most_violating_pair(alpha, K, y, C)
        pair = run("Solver.mostViolatingPair", alpha, K, y, C)
        assert pair["violation"] == pytest.approx(violation)
        # A step leaves its two points tied, so rounding may choose either of them next.
        knots = y - K @ (alpha * y)
        assert knots[[pair["i"], pair["j"]]] == pytest.approx(knots[[i, j]])
        after = svmlib.smo_step(alpha, i, j, K, y, C)
        for first, second in [(i, j), (j, i)]:
            assert run("Solver.smoStep", alpha, first, second, K, y, C) == pytest.approx(after)
        alpha = after
    dual = run("Solver.describe", alpha, K, y, C)["dual"]
    assert dual == pytest.approx(svmlib.dual_objective(alpha, X, y))


@pytest.mark.parametrize(
    ("y", "C", "cause"), [([1, 1], 1, "both"), ([0, 1], 1, "labels"), ([-1, 1], 0, "positive")]
)
def test_bad_input_is_named(run, y, C, cause):
    with pytest.raises(Error, match=cause):
        run("Solver.linear", [[0], [1]], y, C)
