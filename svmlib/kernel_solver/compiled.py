"""The functions of ``loops``, compiled by Numba if it is installed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

WORTH_COMPILING = 1000  # points; a smaller problem is solved before Numba has loaded


def is_worth_compiling(n: int) -> bool:
    """Whether a problem with so many points should use Numba."""
    return n >= WORTH_COMPILING and find_spec("numba") is not None


@cache
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, in machine code."""
    import numba

    fast = numba.njit(function, error_model="numpy")
    with suppress(RuntimeError):  # with no folder to write to, each process compiles for itself
        fast.enable_caching()
    return fast
