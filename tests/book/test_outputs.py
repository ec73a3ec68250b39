"""nbval, in strict mode, compares what each chapter computes with its stored outputs."""

import subprocess
import sys

import nbformat
import pytest

from svmcourse.book import stored
from svmcourse.book.chapters import chapter_files
from svmcourse.errors import CourseError
from tests.book.browser import ROOT

SMALL_CHAPTER = """\
---
kernelspec: {name: python3, display_name: Python 3}
---
```{code-cell}
import os, time
print("margin", os.environ["MARGIN"])
```
The width is {val}`2 * float(os.environ["MARGIN"]):.1f`.
```{code-cell}
:tags: [timing]
print(time.perf_counter())
```
"""


def nbval(chapter, folder):
    notebook = folder / f"{chapter.stem}.ipynb"
    nbformat.write(stored.notebook_for_nbval(chapter), notebook)
    pytest_alone = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    command = [*pytest_alone, "-p", "nbval", "--nbval", "--nbval-current-env", notebook]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("chapter", chapter_files(ROOT), ids=lambda file: file.stem)
def test_a_chapter_gives_its_stored_outputs(chapter, tmp_path):
    done = nbval(chapter, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.setenv("MARGIN", "0.25")
    chapter = tmp_path / "book" / "01-small.md"
    chapter.parent.mkdir()
    chapter.write_text(SMALL_CHAPTER, encoding="utf-8")
    return chapter


def test_a_changed_number_fails_in_output_and_prose_but_a_timing_passes(small, monkeypatch):
    stored.refresh(small)
    monkeypatch.setenv("MARGIN", "0.35")
    done = nbval(small, small.parent)
    assert done.returncode == 1
    assert "2 failed, 1 passed" in done.stdout
    assert "Cell outputs differ" in done.stdout


def test_missing_or_stale_outputs_fail(small):
    with pytest.raises(CourseError, match="no stored outputs"):
        stored.notebook_for_nbval(small)
    stored.refresh(small)
    small.write_text(SMALL_CHAPTER + "New words need no refresh.\n", encoding="utf-8")
    assert len(stored.notebook_for_nbval(small).cells) == 3
    for old, new in [("import os", "import sys, os"), (":.1f", ":.2f"), (":tags: [timing]\n", "")]:
        small.write_text(SMALL_CHAPTER.replace(old, new), encoding="utf-8")
        with pytest.raises(CourseError, match="stale"):
            stored.notebook_for_nbval(small)


def test_a_cell_cannot_exempt_itself(small):
    small.write_text(SMALL_CHAPTER.replace("time\n", "time  # NBVAL_SKIP\n"), encoding="utf-8")
    with pytest.raises(CourseError, match="NBVAL_"):
        stored.refresh(small)
