"""The student pack holds what a student needs, and nothing that they should not see."""

import subprocess
import sys
import tomllib
import zipfile

import pytest

from svmcourse import __version__
from svmcourse.errors import CourseError
from svmcourse.folders import files_in
from svmcourse.handout.pack import start, write_zip
from tests.check.assignment import COURSE, load, rewrite

NAME = "01-hyperplanes"
NOTEBOOK = f"exercises/{NAME}/{NAME}.ipynb"


def test_the_zip_is_reproducible_and_equals_a_fresh_start(small_course, tmp_path):
    write_zip(small_course, tmp_path / "a.zip")
    (small_course.root / NOTEBOOK).touch()
    write_zip(small_course, tmp_path / "b.zip")
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path)
    start(small_course, tmp_path / "started")
    assert files_in(tmp_path / "svm-course-student") == files_in(tmp_path / "started")


def test_the_pack_holds_no_solution_or_hidden_test(tmp_path):
    start(COURSE, tmp_path)
    files = files_in(tmp_path)
    assert {name.split("/")[0] for name in files if "/" in name} == {
        "exercises",
        "svmcheck",
        "svmlib",
    }
    text = b"\n".join(files.values()).decode()
    assert "BEGIN SOLUTION" not in text
    for name in COURSE.assignments:
        assert f"exercises/{name}/{name}.ipynb" in files
        for test in load(name).tests:
            assert test.hidden is None or f"hidden={test.hidden}" not in text


def test_a_master_among_the_exercises_is_refused(small_course, tmp_path):
    (small_course.root / NOTEBOOK).write_bytes(small_course.master(NAME).read_bytes())
    with pytest.raises(CourseError, match="holds a solution"):
        start(small_course, tmp_path / "work")
    assert not (tmp_path / "work").exists()


def test_starting_again_keeps_work_and_refreshes_the_rest(small_course, tmp_path):
    work, data = tmp_path / "work", f"exercises/{NAME}/data.csv"
    (small_course.root / data).write_text("old")
    start(small_course, work)
    assert start(small_course, work) == ([], [])
    mine = rewrite(work / NOTEBOOK, {"scores": "# mine"}).read_bytes()
    (work / "README.md").unlink()
    (small_course.root / data).write_text("new")
    rewrite(small_course.root / NOTEBOOK, {"title": "# Corrected"})
    assert start(small_course, work) == ([work / "README.md", work / data], [work / NOTEBOOK])
    assert (work / data).read_text() == "new"
    (work / ".handed-out.json").write_text("damaged")
    assert start(small_course, work) == ([], [work / NOTEBOOK])
    assert (work / NOTEBOOK).read_bytes() == mine


def test_a_place_that_cannot_hold_the_pack_is_refused(small_course):
    with pytest.raises(CourseError, match="course itself"):
        start(small_course, small_course.root)
    with pytest.raises(CourseError, match="Cannot write"):
        start(small_course, small_course.root / "nbgrader_config.py")


def test_the_pack_asks_for_the_same_versions_as_the_course(small_course, tmp_path):
    start(small_course, tmp_path)
    pack, course = (
        tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
        for root in (tmp_path, COURSE.root)
    )
    assert set(pack["dependencies"]) - set(course["dependencies"]) == {"ipykernel"}
    assert (pack["version"], pack["requires-python"]) == (__version__, course["requires-python"])


def test_the_pack_checks_a_notebook_without_the_instructors_packages(small_course, tmp_path):
    start(small_course, tmp_path)
    for package in ("nbgrader", "svmcourse", "sphinx"):
        for folder in (tmp_path, (tmp_path / NOTEBOOK).parent):
            (folder / f"{package}.py").write_text("raise ImportError('not in the pack')")
    rewrite(tmp_path / NOTEBOOK, load(NAME).models)
    command = [sys.executable, "-m", "svmcheck", NOTEBOOK]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(
        "Visible checks: 14 of 14 points.\n"
        "Still to come: 17 from hidden checks, 3 marked by hand.\n"
    )
