"""The command on machines and with files that are at its limits."""

import os
import resource

import pytest

from svmcourse import __version__
from tests.commands.shell import svmcourse
from tests.grading.toy import Term, brief, hand_in


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def test_version(tmp_path):
    assert svmcourse("svmcourse --version", tmp_path) == f"svm-course {__version__}\n"


@pytest.mark.parametrize(
    ("kilobytes", "code", "message"),
    [(2_500_000, 0, "Final marks: 1"), (1_400_000, 1, "ulimit -v")],
)
def test_a_limit_on_address_space(term, kilobytes, code, message):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * kilobytes,) * 2)

    hand_in(term.handins, {"a": term.right()})
    line = "svmcourse grade toy ../handins --out ../grading"
    assert message in svmcourse(line, term.course.root, code, preexec_fn=limit)


def test_a_console_that_lacks_a_names_letters(term):
    term.grade({"Łukasz": b""})
    options = {"env": {**os.environ, "PYTHONIOENCODING": "cp1252"}}
    assert r"\u0141ukasz: The file" in svmcourse(
        "svmcourse grade toy --out grading", term.root, **options
    )


def test_a_notebook_is_graded_up_to_the_stated_size(term):
    files = {f"mb{size}": term.right().metadata(picture="x" * size * 2**20) for size in (99, 100)}
    rows = term.grade(files)
    assert brief(rows["mb99"]) == ("10", "true", "graded")
    assert "over the limit of 100 MB" in rows["mb100"]["note"]
