"""Runs in each kernel before the notebook. It is sent as text, so it needs no svmcourse there."""

import importlib
import os
import pickle
import pkgutil
import random
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

PACKAGES = ("svmlib", "svmcheck")
CORES = 2  # what a pool of processes is told, so that it stays within the limit on any machine
_SWAPPED = ("input", "get_ipython", "_")  # IPython sets these for each cell


def import_course_modules() -> None:
    for package in PACKAGES:
        path = importlib.import_module(package).__path__
        for module in pkgutil.walk_packages(path, f"{package}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)


def _definitions() -> Iterator[tuple[Any, str, Any]]:
    """(namespace, name, value) for the course's modules, classes, functions and methods."""
    kinds = (type, types.FunctionType, types.ModuleType, property)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in PACKAGES:
            yield sys.modules, name, module
            own = [v for v in vars(module).values() if getattr(v, "__module__", None) == name]
            for space in (vars(module), *(vars(v) for v in own if isinstance(v, type))):
                yield from ((space, k, v) for k, v in space.items() if isinstance(v, kinds))
    for name in ("builtins", "numpy", "numpy.linalg"):  # what the checks compare with
        space = vars(sys.modules[name])
        yield from ((space, k, v) for k, v in space.items() if callable(v) and k not in _SWAPPED)


def watch() -> Callable[[], bool]:
    """A test of whether svmlib, svmcheck and NumPy are still what they are now."""
    before = list(_definitions())
    codes = [(f, f.__code__) for _, _, f in before if isinstance(f, types.FunctionType)]

    def intact() -> bool:
        same_names = all(space.get(name) is value for space, name, value in before)
        return same_names and all(function.__code__ is code for function, code in codes)

    return intact


def load_cases(pickled: bytes) -> None:
    from svmcheck.tasks import find_task
    from svmcheck.tasks.fitting import already_solved
    from svmcheck.trials import already_drawn

    drawn, solved = pickle.loads(pickled) if pickled else ({}, {})
    already_solved.update(solved)
    for (name, part, secret), cases in drawn.items():
        already_drawn[find_task(name), part, secret] = cases


def prepare() -> None:
    import numpy as np

    import_course_modules()
    load_cases(Path("../cases").read_bytes())
    sys._svmcourse_intact = watch()  # type: ignore[attr-defined]
    os.cpu_count = lambda: CORES
    if hasattr(os, "process_cpu_count"):
        os.process_cpu_count = os.cpu_count
    # An answer that draws unseeded random numbers gets the same marks in every run.
    random.seed(0)
    np.random.seed(0)
