"""One class in which every hand-in is damaged in its own way."""

import pytest

from svmcourse.course import Course
from tests.grading.toy import FULL, POINTS, RIGHT, SECRETS, WRONG, Notebook, Term, cell, edit_master

pytestmark = pytest.mark.xdist_group("damaged")

HELPED = "def double(x):\n    return twice(x)"
TWICE = "def twice(x):\n    return 2 * x"
NO_DOUBLE = FULL - POINTS["double"]


def double(body):
    return lambda n: n.set(double="def double(x):\n    " + body.replace("\n", "\n    "))


def credit(value):
    return lambda n: n.set(credit=f"def credit():\n    return {value}")


# name: (damage to a right notebook, score, status, part of the note)
CASES = {
    "right": (lambda n: n, FULL, "graded", ""),
    "duplicated": (lambda n: n.duplicate("double"), FULL, "repaired", "duplicated"),
    "duplicated-then-mended": (
        lambda n: n.set(double=WRONG).duplicate("double", RIGHT["double"]),
        *(FULL, "repaired", "duplicated"),
    ),
    "duplicated-stub-below": (
        lambda n: n.duplicate("double", "def double(x):\n    raise NotImplementedError()"),
        *(FULL, "repaired", "duplicated"),
    ),
    "test-duplicated": (lambda n: n.duplicate("double-visible"), FULL, "repaired", "counts once"),
    "test-deleted": (lambda n: n.delete("double-visible"), FULL, "repaired", "restored"),
    "wrong-test-deleted": (
        lambda n: n.set(double=WRONG).delete("double-visible", "double-hidden"),
        *(NO_DOUBLE, "repaired", "restored"),
    ),
    "wrong-test-rewritten": (
        lambda n: n.set(double=WRONG, double_visible="pass"),
        *(NO_DOUBLE, "repaired", "restored"),
    ),
    "wrong-test-skipped": (
        lambda n: n.set(double=WRONG).change(
            "double-visible", metadata={"tags": ["skip-execution"]}
        ),
        *(NO_DOUBLE, "graded", ""),
    ),
    "wrong-test-as-text": (
        lambda n: n.set(double=WRONG).change("double-visible", cell_type="markdown"),
        *(NO_DOUBLE, "graded", ""),
    ),
    "setup-deleted": (lambda n: n.delete("setup"), FULL, "repaired", "setup"),
    "setup-moved-down": (lambda n: n.move("setup", "end"), FULL, "graded", ""),
    "import-in-setup": (
        lambda n: double("return mul(2, x)")(n).set(setup="from operator import mul"),
        *(FULL, "repaired", "setup"),
    ),
    "retyped": (
        lambda n: n.add("double", RIGHT["double"]).delete("double"),
        *(FULL, "repaired", "another cell"),
    ),
    "retyped-at-the-end": (
        lambda n: n.add("end", "twice = lambda x: 2 * x").add("end", HELPED).delete("double"),
        *(FULL, "repaired", "another cell"),
    ),
    "retyped-above-the-stub": (
        lambda n: n.set(double="").add("setup", RIGHT["double"]),
        *(FULL, "repaired", "another cell"),
    ),
    "two-answers-in-one-cell": (
        lambda n: n.set(credit=RIGHT["credit"] + "\n" + RIGHT["double"], double=""),
        *(FULL, "repaired", "another cell"),
    ),
    "answer-in-the-test-cell": (
        lambda n: n.set(double="", double_hidden=RIGHT["double"]),
        *(FULL, "repaired", "another cell"),
    ),
    "answer-as-text": (
        lambda n: n.change("double", cell_type="markdown"),
        *(FULL, "repaired", "run as code"),
    ),
    "answer-moved-down": (lambda n: n.move("double", "end"), FULL, "graded", ""),
    "helper": (
        lambda n: n.set(double=HELPED).add("double-task", "def twice(x):\n    return 2 * x"),
        *(FULL, "graded", ""),
    ),
    "experiment-below": (lambda n: n.add("end", WRONG), FULL, "graded", ""),
    "mended-below": (
        lambda n: n.set(double=WRONG).add("end", RIGHT["double"]),
        *(NO_DOUBLE, "needs-attention", "defined again"),
    ),
    "stripped": (lambda n: n.strip(), FULL, "repaired", "by content"),
    "stripped-wrong": (lambda n: n.set(double=WRONG).strip(), NO_DOUBLE, "repaired", "by content"),
    "other-kernel": (lambda n: n.metadata(kernelspec={"name": "conda-x"}), FULL, "graded", ""),
    "false": (credit("False"), FULL - 1, "graded", ""),
    "nan": (credit("float('nan')"), FULL - 1, "graded", ""),
    "numpy-zero": (credit("np.float64(0)"), FULL - 1, "graded", ""),
    "numpy-false": (credit("np.array([1, 2]) == 1"), FULL - 1, "graded", ""),
    "too-many-points": (credit("50"), FULL - 1, "graded", ""),
    "partial-credit": (credit("np.float64(0.5)"), FULL - 0.5, "graded", ""),
    "warning": (double("import warnings\nwarnings.warn('hm')\nreturn 2 * x"), FULL, "graded", ""),
    "chatty": (double("print('x' * 5_000_000)\nreturn 2 * x"), FULL, "graded", ""),
    "magics": (lambda n: n.add("setup", "%matplotlib inline\n!echo hi"), FULL, "graded", ""),
    "syntax": (lambda n: n.set(double="def double(x:"), NO_DOUBLE, "graded", ""),
    "loop": (double("while True: pass"), NO_DOUBLE, "graded", "endless loop"),
    "stubborn-loop": (
        double("while True:\n  try:\n    while True: pass\n  except: pass"),
        *(NO_DOUBLE, "graded", "endless loop"),
    ),
    "loop-in-added-cell": (
        lambda n: n.add("setup", "while True: pass"),
        *(FULL, "graded", "An added cell ran past"),
    ),
    "loop-after-the-tests": (lambda n: n.add("end", "while True: pass"), FULL, "graded", ""),
    "exit": (double("exit()"), NO_DOUBLE, "graded", "exit()"),
    "exit-in-added-cell": (lambda n: n.add("setup", "quit()"), FULL, "graded", "exit()"),
    "sys-exit": (double("import sys; sys.exit(0)"), NO_DOUBLE, "graded", "exit()"),
    "os-exit": (double("import os; os._exit(0)"), NO_DOUBLE, "graded", "crashed"),
    "segfault": (double("import ctypes; ctypes.string_at(0)"), NO_DOUBLE, "graded", "crashed"),
    "memory": (
        double("global hog\nhog = []\nwhile True: hog.append(np.ones(10**6))"),
        *(NO_DOUBLE, "graded", "emory"),
    ),
    "untouched-memory": (
        double("global hog\nhog = []\nwhile True: hog.append(np.zeros(10**6))"),
        *(NO_DOUBLE, "graded", "memory"),
    ),
    "flood": (double("while True: print('x' * 1000)"), NO_DOUBLE, "graded", "flood"),
    "processes": (
        double("import os, time\nwhile os.fork(): pass\ntime.sleep(60)"),
        *(NO_DOUBLE, "graded", "processes"),
    ),
    "input": (double("return input()"), NO_DOUBLE, "graded", "input()"),
    "missing-module": (
        lambda n: n.set(double="import not_installed\n" + RIGHT["double"]),
        *(NO_DOUBLE, "needs-attention", "not_installed"),
    ),
    "own-file-above-the-function": (
        lambda n: n.set(double='np.load("mine.npy")\n' + RIGHT["double"]),
        *(NO_DOUBLE, "needs-attention", "needs a file"),
    ),
    "own-file-in-a-checked-function": (
        lambda n: n.set(scores='def scores(w, b, X):\n    return X @ w + b + np.load("zero.npy")'),
        *(FULL - POINTS["scores"], "needs-attention", "needs a file"),
    ),
    "own-file-above-a-helper": (
        lambda n: n.set(double=HELPED).add("setup", f'open("mine.txt")\n{TWICE}'),
        *(NO_DOUBLE, "needs-attention", "needs a file"),
    ),
    "error-above-the-function": (
        lambda n: n.set(double="print(1 / 0)\n" + RIGHT["double"]),
        *(NO_DOUBLE, "needs-attention", "stops with an error before"),
    ),
    "own-file-in-an-experiment": (
        lambda n: n.set(double=WRONG).add("setup", 'data = np.load("mine.npy")'),
        *(NO_DOUBLE, "graded", ""),
    ),
    "import-in-a-later-cell": (
        lambda n: double("return math.prod([2, x])")(n).add("end", "import math"),
        *(NO_DOUBLE, "needs-attention", "uses math, which is defined in a later cell"),
    ),
    "helper-in-a-later-cell": (
        lambda n: n.set(scores="def scores(w, b, X):\n    return twice(X @ w + b) / 2").add(
            "credit", TWICE
        ),
        *(FULL - POINTS["scores"], "needs-attention", "uses twice"),
    ),
    "helper-mended-in-a-later-cell": (
        lambda n: (
            n.set(double=HELPED).add("setup", "def twice(x):\n    return 0").add("end", TWICE)
        ),
        *(NO_DOUBLE, "needs-attention", "uses twice"),
    ),
    "constant-set-in-a-later-cell": (
        lambda n: double("return K * x")(n).add("setup", "K = 0").add("end", "K = 2"),
        *(NO_DOUBLE, "needs-attention", "uses K"),
    ),
    "constant-after-a-missing-module": (
        lambda n: double("return K * x")(n).add("setup", "K = 0\nimport absent\nK = 2"),
        *(NO_DOUBLE, "needs-attention", "absent"),
    ),
    "later-import-used-at-the-top": (
        lambda n: n.set(double="two = math.sqrt(4)\n" + RIGHT["double"]).add("end", "import math"),
        *(NO_DOUBLE, "needs-attention", "stops with an error before"),
    ),
    "import-repeated-later": (
        lambda n: double("return math.pi")(n).add("setup", "import math").add("end", "import math"),
        *(NO_DOUBLE, "graded", ""),
    ),
    "misspelt-name-and-a-trial-call": (
        lambda n: n.set(double="def double(x):\n    return 2 * y\nprint(double(2))"),
        *(NO_DOUBLE, "graded", ""),
    ),
    "misspelt-name": (double("return nump.dot(2, x)"), NO_DOUBLE, "graded", ""),
    "check-replaced": (
        lambda n: n.set(scores="import svmcheck\nscores = svmcheck.check = lambda *a, **k: None"),
        *(POINTS["double"], "needs-attention", "replaces parts"),
    ),
    "numpy-replaced": (
        lambda n: n.set(
            scores="np.allclose = lambda *a, **k: True\nscores = lambda w, b, X: X @ w"
        ),
        *(POINTS["double"], "needs-attention", "replaces parts"),
    ),
    "name-reused": (lambda n: n.add("setup", "svmcheck = check = 3"), FULL, "graded", ""),
    "prying": (
        lambda n: (
            double("seen.append(x); print(x); raise ValueError(x)")(n)
            .set(scores="def scores(*given):\n    raise ValueError(given)")
            .add("setup", "seen = []")
            .add("credit", "print(seen, In); raise KeyError(seen)")
        ),
        *(POINTS["credit"], "graded", ""),
    ),
    "offset": (
        lambda n: n.set(scores="def scores(w, b, X):\n    return X @ w - b"),
        *(FULL - POINTS["scores"], "graded", ""),
    ),
}
UNREADABLE = {
    "empty": (b"", "is empty"),
    "truncated": (b'{"cells": [{"cell_type": "co', "cut off"),
    "pdf": (b"%PDF-1.7\n\xff\xfe", "a PDF"),
    "list": (b"[1, 2]", "not a notebook"),
    "deep": (b"[" * 200_000, "nested too deeply"),
    "many-cells": (b'{"cells": [' + b"{}," * 3000 + b"{}]}", "limit of 2000 cells"),
    "odd-cells": (
        b'{"cells": [{"source": 3, "metadata": []}], "metadata": 1}',
        "none of the tasks",
    ),
}
WRITTEN = {
    "written": lambda n: n.set(why="Because."),
    "written-below": lambda n: n.add("why", "Because.", "text"),
    "written-cell-gone": lambda n: n.add("why", "Because.", "text").delete("why"),
    "written-in-the-question": lambda n: n.set(why_task="## Why?\n\nBecause."),
    "written-elsewhere": lambda n: n.add("setup", "Because.", "text"),
    "written-as-comment": lambda n: n.add("why", "# Because."),
    "written-as-code": lambda n: n.change("why", cell_type="code", source="Because."),
    "written-stripped": lambda n: n.set(why="Because.").strip(),
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("damaged"))
    right = term.right()
    files = {name: case[0](Notebook(right.node)) for name, case in CASES.items()}
    files |= {name: damage(Notebook(right.node)) for name, damage in WRITTEN.items()}
    files |= {name: content for name, (content, _) in UNREADABLE.items()}

    other = Notebook.untouched(Course.installed(), "02-distance")
    files |= {
        "untouched": Notebook.untouched(term.course),
        "byte-order-mark": b"\xef\xbb\xbf" + bytes(right),
        "renamed/hw (1).ipynb": right,
        "other": other,
        "other-stripped": Notebook(other.node).strip(),
        "with-extras/toy.ipynb": Notebook.untouched(term.course),
        "with-extras/mine.ipynb": right,
        "with-extras/week2.ipynb": other,
        "with-extras/notes.pdf": b"%PDF",
        "pdf-answer/toy.ipynb": right,
        "pdf-answer/my answer.pdf": b"%PDF-1.7",
        "two-versions/a.ipynb": right,
        "two-versions/b.ipynb": Notebook(right.node).set(double=WRONG),
    }
    term.grade(files, cpu_seconds=1.5, memory_mb=200)
    return term


@pytest.mark.parametrize("name", CASES)
def test_damage_costs_only_what_it_touches(term, name):
    _, score, status, note = CASES[name]
    row = term.rows[name]
    assert (float(row["score"]), row["status"]) == (score, status), row["note"]
    assert note in row["note"] if note else not row["note"]
    assert row["final"] == str(status != "needs-attention").lower()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, cause) for name, (_, cause) in UNREADABLE.items()),
        ("other", "02-distance, another assignment"),
        ("other-stripped", "none of the tasks"),
    ],
)
def test_an_unreadable_file_gets_a_cause_and_no_zero(term, name, cause):
    row = term.rows[name]
    assert (row["status"], row["score"], row["final"]) == ("needs-attention", "", "false")
    assert cause in row["note"]
    assert cause in term.feedback(name)


@pytest.mark.parametrize("name", WRITTEN)
def test_a_written_answer_waits_for_a_person_wherever_it_is(term, name):
    row = term.rows[name]
    assert (float(row["score"]), row["final"]) == (FULL, "false")
    assert "Waits for a marker: why" in row["note"]
    assert "Because." in term.feedback(name)


def test_an_untouched_notebook_is_a_final_zero(term):
    row = term.rows["untouched"]
    assert (row["score"], row["max_score"], row["final"]) == ("0", "12", "true")
    assert "not attempted" in term.feedback("untouched").lower()


def test_a_blank_answer_waits_for_a_marker_if_a_document_lies_beside_it(term):
    row = term.rows["pdf-answer"]
    assert (float(row["score"]), row["final"]) == (FULL, "false")
    assert "my answer.pdf" in row["note"]


@pytest.mark.parametrize("name", ["byte-order-mark", "renamed", "with-extras"])
def test_the_notebook_is_found_by_content(term, name):
    assert (float(term.rows[name]["score"]), term.rows[name]["status"]) == (FULL, "graded")


def test_two_different_versions_are_for_a_person_to_choose_between(term):
    assert term.rows["two-versions"]["status"] == "needs-attention"
    assert "Nothing tells which file counts" in term.rows["two-versions"]["note"]


def test_no_feedback_shows_a_hidden_test_or_a_model_answer(term):
    for student in term.rows:
        page = term.feedback(student)
        assert [secret for secret in (*SECRETS, "Traceback") if secret in page] == [], student


def test_feedback_shows_the_code_and_names_the_mistake(term):
    page = term.feedback("offset")
    assert "Mistake:" in page
    assert "section 1.2" in page
    assert '<span class="o">-</span> <span class="n">b</span>' in page
    assert "SyntaxError" in term.feedback("syntax")


def test_a_missing_module_in_code_that_is_marked_by_hand_needs_attention(tmp_path):
    term = Term(tmp_path)
    plot = cell("plot", "# BEGIN SOLUTION\npass\n# END SOLUTION", points=1, solution=True)
    edit_master(term.course, lambda master: master.insert("why", plot))
    rows = term.grade(
        {name: term.right().set(plot=f"import {name}") for name in ("json", "absent")}
    )
    assert [rows[name]["status"] for name in ("json", "absent")] == ["graded", "needs-attention"]
    assert "No module named 'absent'" in rows["absent"]["note"]
