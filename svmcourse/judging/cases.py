"""Draw the checks' cases and solve them once, which each student's kernel would otherwise do.

This only saves time: a kernel draws whatever it does not find here, from the same seed.
"""

import ast
import contextlib
import pickle
from collections.abc import Iterator

from svmcheck.calling import quiet
from svmcheck.receipt import BrokenCheck
from svmcheck.tasks import find_task
from svmcheck.tasks.fitting import already_solved
from svmcheck.trials import draw_afresh, secret_of
from svmcourse.notebooks.master import Master, Role


def draw_ahead(master: Master, seed: str) -> bytes:
    """What `prelude.load_cases` reads."""
    drawn = {}
    already_solved.clear()
    for name, part, hidden in set(_checks(master)):
        secret = secret_of(hidden, seed)
        with quiet(), contextlib.suppress(BrokenCheck):  # that is for the kernel to report
            drawn[name, part, secret] = draw_afresh(find_task(name), part, secret)
    return pickle.dumps((drawn, already_solved))


def _checks(master: Master) -> Iterator[tuple[str, str | None, int | None]]:
    """Task, part and hidden number of each check that spells them out."""
    for slot in master.with_role(Role.TEST):
        with contextlib.suppress(SyntaxError, ValueError):  # IPython's magics, or a variable
            for node in ast.walk(ast.parse(slot.cell.source)):
                match node:
                    case ast.Call(ast.Attribute(attr="check"), [ast.Constant(str(name)), _], named):
                        given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in named}
                        yield name, given.get("part"), given.get("hidden")
                        yield name, None, given.get("hidden")  # a failed part tries these too
