"""A grading folder knows its course, and its marks stand through an upgrade."""

import shutil

import pytest

from svmcourse import grade
from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.record import runs
from tests.grading.toy import NAME, contents, edit_master, hand_in, make_course, run
from tests.term.test_slips import finals


def stricter(master):
    master.set(double_visible="assert double(-2) == -4")


@pytest.fixture
def term(term):
    (term.course.root / "course-id.txt").write_text("mine")
    hand_in(term.handins, {"a": term.right().set(double="def double(x):\n    return 2 * abs(x)")})
    return term


def test_the_course_is_found_from_a_subfolder_and_then_from_anywhere(term):
    assert f"Course: {term.course.root}" in run(*term.command(), cwd=term.course.solutions / NAME)
    edit_master(term.course, stricter)
    assert f"Course: {term.course.root}" in run(*term.command(), cwd=term.root)
    assert finals(term.rows) == {"a": 9}


def test_another_course_is_refused_unless_it_is_named(term):
    term.grade()
    other, before = make_course(term.root / "other"), contents(term.out)
    edit_master(other, stricter)
    with pytest.raises(CourseError, match="inside another"):
        run(*term.command(), cwd=other.root)
    assert contents(term.out) == before
    run(*term.command("--course", other.root), cwd=term.root)
    assert finals(term.rows) == {"a": 9}
    term.do("undo")
    assert finals(term.rows) == finals(term.grade()) == {"a": 10}


def test_a_new_course_in_the_old_ones_place_is_not_taken_for_it(term):
    term.grade()
    moved = term.course.root.rename(term.root / "moved")
    (make_course(term.root / "course").root / "course-id.txt").write_text("another")
    with pytest.raises(CourseError, match="not there now"):
        run(*term.command(), cwd=term.root)
    run(*term.command(), cwd=moved)
    assert f"Course: {moved}" in run(*term.command(), cwd=term.root)


def test_a_copy_of_the_whole_term_uses_its_own_copy_of_the_course(term, tmp_path_factory):
    term.grade()
    copy = shutil.copytree(term.root, tmp_path_factory.mktemp("elsewhere") / "term")
    printed = run("grade", NAME, "handins", "--out", "grading", cwd=copy)
    assert f"Course: {copy / 'course'}" in printed
    assert "graded in this run: 0" in printed


def test_marks_stand_through_an_upgrade_until_a_regrade(term, monkeypatch):
    monkeypatch.setattr(Course, "installed", classmethod(lambda cls: term.course))
    assert "the installed course" in run(*term.command(), cwd=term.root)
    edit_master(term.course, stricter)
    for module in (grade, runs):
        monkeypatch.setattr(module, "code_digest", lambda: "the next release")

    printed = run(*term.command(), cwd=term.root)
    assert "another release of svm-course, and they stand" in printed
    assert "The installed master of toy differs" in printed
    hand_in(term.handins, {"b": term.right().set(double="double = lambda x: 2 * abs(x)")})
    assert "not all marked by the same checks: 1 of 2" in run(*term.command(), cwd=term.course.root)
    assert finals(term.rows) == {"a": 10, "b": 10}

    assert "--regrade" not in run(*term.command("--regrade"), cwd=term.root)
    assert finals(term.rows) == {"a": 9, "b": 9}
    assert "graded in this run: 0" in term.do("undo")
    assert finals(term.rows) == {"a": 10, "b": 10}


def test_a_new_rubric_reaches_the_formgrader_without_a_run(term):
    term.grade()
    edit_master(term.course, lambda master: master.set(why="BEGIN SOLUTION\nNEW\nEND SOLUTION"))
    term.grade()
    assert term.summary.ran == 0
    assert "NEW" in (term.out / "autograded" / "a" / NAME / "toy.ipynb").read_text()
