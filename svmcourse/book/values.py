"""Numbers in the prose: the code that asks a chapter's kernel for one, and how it is written."""

import json
import re
from typing import Any

import numpy as np

# One field of a {valmath} role.
FIELD = re.compile(r"<<(.+?)>>", re.DOTALL)
_ROLE = re.compile(r"\{(val|valmath)\}`([^`]+)`")
_WITH_FORMAT = re.compile(r"(.+):([+,]*(?:\.\d+)?[defg%]|,)", re.DOTALL)
_THIS_MODULE = f"__import__({__name__!r}, fromlist=['_'])"


def show(value: Any, spec: str = "") -> str:
    """A number, or a vector in round brackets; by default to four significant figures."""
    if isinstance(value, str):
        return value
    array = np.asarray(value)
    if array.ndim:
        return "(" + ", ".join(show(item, spec) for item in array.tolist()) + ")"
    number = array.item()
    if not isinstance(number, float):
        return format(number, spec)
    if not spec and abs(number) >= 1000:
        return f"{number:.0f}"
    if not spec:
        # Rounding to 9 places first turns a solver's 1e-17 into the 0 that it stands for.
        return np.format_float_positional(round(number, 9) + 0.0, 4, fractional=False, trim="-")
    text = format(number, spec)
    is_zero = not re.search("[1-9]|inf|nan", text)
    return format(0.0, spec) if is_zero else text


def as_json(value: Any) -> str:
    return json.dumps(value, default=lambda array: array.tolist(), allow_nan=False)


def code_to_show(field: str) -> str:
    """Code whose value is the text for `expression` or `expression:format`."""
    field = " ".join(field.split())
    match = _WITH_FORMAT.fullmatch(field)
    expression, spec = match.groups() if match else (field, "")
    return f"{_THIS_MODULE}.show(({expression}), {spec!r})"


def code_for_json(expression: str) -> str:
    return f"{_THIS_MODULE}.as_json(({expression}))"


def fields_in(prose: str) -> list[str]:
    """Every field that the {val} and {valmath} roles of some Markdown ask for."""
    fields = []
    for role, text in _ROLE.findall(prose):
        fields += [text] if role == "val" else FIELD.findall(text)
    return [" ".join(field.split()) for field in fields]
