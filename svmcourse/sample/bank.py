"""Read an assignment's bank of right and wrong answers, solutions/<assignment>.answers.py.

A line `# %% <answer cell id>: <verdict>` starts each answer. The verdict is `right`, the id of
the mistake that the checks must name, or `wrong`, `error` or `forbidden` where they name none.
"""

import re
from dataclasses import dataclass

from svmcourse.course import Course
from svmcourse.errors import CourseError


@dataclass(frozen=True)
class Answer:
    cell: str
    verdict: str
    source: str  # can stand in place of that cell

    @property
    def is_right(self) -> bool:
        return self.verdict == "right"


def read_bank(course: Course, assignment: str) -> dict[str, list[Answer]]:
    """The answers for each answer cell, in the file's order; empty if there is no bank."""
    file = course.solutions / f"{assignment}.answers.py"
    if not file.is_file():
        return {}
    bank: dict[str, list[Answer]] = {}
    for block in re.split(r"^# %%", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        heading, _, source = block.partition("\n")
        match = re.fullmatch(r"\s*([\w-]+):\s*([\w-]+)\s*", heading)
        if not match:
            raise CourseError(f"{file}: '# %%{heading}' should read '# %% <cell id>: <verdict>'.")
        bank.setdefault(match[1], []).append(Answer(match[1], match[2], source.strip()))
    return bank
