"""svmlib's SVR, NuSVM, OneClassSVM and probabilities beside scikit-learn's, on real data.

python benchmarks/machines.py                 every row
python benchmarks/machines.py svr-wage        only that row
python benchmarks/machines.py --write         every row, and put the table in docs/benchmarks.md
"""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import real_data as real
from kernels import CAP, NUMBA, NUMPY, SLOW, time_cell
from measure import Measurement, figure, markdown_table, measure, options, publish, tiny
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV

from svmlib import datasets, estimators

PEER = "scikit-learn"
SOLVERS = (PEER, NUMPY, NUMBA)
PACKAGES = ("numpy", "scipy", "numba", PEER, "ISLP", "mlxtend")

SVR, NU, ONE_CLASS, PLATT = "`SVR`", "`NuSVM`", "`OneClassSVM`", "`SVM(probability=True)`"
OURS = {
    SVR: estimators.SVR,
    NU: estimators.NuSVM,
    ONE_CLASS: estimators.OneClassSVM,
    PLATT: partial(estimators.SVM, kernel="rbf", probability=True),
}
THEIRS = {
    SVR: svm.SVR,
    NU: svm.NuSVC,
    ONE_CLASS: svm.OneClassSVM,
    PLATT: lambda **settings: CalibratedClassifierCV(svm.SVC(**settings), ensemble=False),
}


class Row(NamedTuple):
    machine: str
    name: str
    load: Callable[[], real.Data]
    settings: dict[str, Any]


ROWS = {
    "svr-diabetes": Row(SVR, "Diabetes", real.diabetes, {}),
    "svr-wage": Row(SVR, "Wage", real.wages, {"C": 10}),
    "svr-linear": Row(SVR, "Wage", real.wages, {"kernel": "linear"}),
    "svr-bikeshare": Row(SVR, "Bikeshare", real.riders, {}),
    "nu-digits": Row(NU, "Digits, odd against even", real.digits, {"nu": 0.1}),
    "nu-digits10": Row(NU, "Digits, ten classes", partial(real.digits, odd=False), {"nu": 0.1}),
    "nu-caravan": Row(NU, "Caravan", real.caravan, {"nu": 0.1}),
    "nu-bikeshare": Row(NU, "Bikeshare", real.bikeshare, {"nu": 0.3}),
    "nu-wage": Row(NU, "Wage", real.wage, {"nu": 0.3}),
    "nu-zero": Row(NU, "Default, where w = 0", real.default, {"nu": 0.02}),
    "one-caravan": Row(ONE_CLASS, "Caravan", real.caravan, {"nu": 0.1}),
    "one-default": Row(ONE_CLASS, "Default", real.default, {"nu": 0.05}),
    "one-mnist": Row(ONE_CLASS, "MNIST", real.mnist, {"nu": 0.1}),
    "platt-wage": Row(PLATT, "Wage", real.wage, {}),
    "platt-digits": Row(PLATT, "Digits, odd against even", real.digits, {"C": 5}),
}


def prepare(solver: str, row: Row, X: Any, y: Any) -> Callable[[], float | None]:
    """In the child process: load the solver, and return the fit to time, which gives its gap."""
    if solver == NUMPY:
        sys.modules["numba"] = None  # as if it were not installed
    make: Any = (THEIRS if solver == PEER else OURS)[row.machine]
    warnings.filterwarnings("ignore", "nu=.* is too small")
    make().fit(*datasets.moons(1000))
    return lambda: getattr(make(**row.settings).fit(X, y), "gap_", None)


def run_row(key: str, one_thread: bool) -> tuple[str, dict[str, Measurement]]:
    """The row's title, and each solver's run."""
    row = ROWS[key]
    print(key, file=sys.stderr)
    X, y = row.load()
    runs = {s: measure(partial(prepare, s, row, X, y), CAP, one_thread) for s in SOLVERS}
    settings = "".join(f"; {name} = {value}" for name, value in row.settings.items())
    return f"{row.machine}: {row.name}, {X.shape[0]:,} × {X.shape[1]:,}{settings}", runs


def main() -> None:
    args = options(__doc__, list(ROWS), PACKAGES)
    results = [run_row(key, args.one_thread) for key in args.rows]
    lines = []
    for title, runs in results:
        times = [run.note or time_cell(run, runs[PEER]) for run in runs.values()]
        lines.append([title, *times, runs[NUMPY].note or tiny(runs[NUMPY].value)])
    slow = [runs for _, runs in results if runs[PEER].seconds >= SLOW]
    if slow and not any(run.note for runs in slow for run in runs.values()):
        logs = [
            [np.log(runs[s].seconds / runs[PEER].seconds) for s in SOLVERS[1:]] for runs in slow
        ]
        means = [f"{figure(mean)}×" for mean in np.exp(np.mean(logs, axis=0))]
        title = f"Geometric mean of the {len(slow)} rows on which {PEER} needs {SLOW} s"
        lines.append([title, "", *means, ""])
    table = markdown_table(["Estimator and data", *SOLVERS, "svmlib's gap"], lines)
    publish("machines", [args.machine, table], args.write)


if __name__ == "__main__":
    main()
