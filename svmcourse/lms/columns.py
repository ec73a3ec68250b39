"""Find the column of a gradebook that belongs to an assignment."""

import re
from dataclasses import dataclass

from svmcourse.errors import CourseError
from svmcourse.lms.table import Table, heading

_GENERAL_WORDS = {
    *("hw", "homework", "assignment", "exercise", "exercises"),
    *("lab", "notebook", "week", "svm"),
}


@dataclass(frozen=True)
class Column:
    """A column for marks."""

    index: int
    title: str
    id: str = ""
    maximum: str = ""


def find_column(table: Table, columns: list[Column], assignment: str, wanted: str | None) -> Column:
    if wanted is not None:
        key = heading(wanted)
        found = [c for c in columns if key and key in (c.id, heading(table.header.get(c.index)))]
        found = found or [c for c in columns if key == heading(c.title)]
    else:
        found = [c for c in columns if heading(c.title) == heading(assignment)]
        found = found or [c for c in columns if names_assignment(c.title, assignment)]
        if not found and len(columns) == 1:
            # The only column will do if its title, like "HW 1", names nothing else.
            found = [c for c in columns if all(map(_is_general, _words(c.title)))]
    if len(found) == 1:
        return found[0]
    if not columns:
        raise CourseError(
            f"{table.name} has no assignment column. Publish the assignment in your LMS, "
            "and export the gradebook again."
        )
    raise CourseError(
        f"{'More than one' if found else 'No'} column of {table.name} is named for "
        f"{wanted or assignment!r}. Choose one with --column, by its title or its number: "
        f"{', '.join(repr(table.header.get(c.index)) for c in found or columns)}."
    )


def names_assignment(title: str, assignment: str) -> bool:
    """Whether a title such as "HW 3: Separation" or "Separation" stands for 03-separation."""
    have, need = _words(title), _words(assignment)
    return have - need <= _GENERAL_WORDS and all(word.isdecimal() for word in need - have)


def _words(title: str) -> set[str]:
    return {word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", title.casefold())}


def _is_general(word: str) -> bool:
    return word.isdecimal() or word in _GENERAL_WORDS
