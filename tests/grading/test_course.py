"""Every real assignment, from the student's copy through real kernels."""

import pytest

from svmcourse.course import Course
from svmcourse.grade import GradeOptions, grade
from svmcourse.notebooks.master import Role
from svmcourse.notebooks.prepare import prepare
from svmcourse.sample.bank import read_bank
from tests.grading.toy import Notebook, hand_in, read_grades

COURSE = Course.installed()


@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_right_half_right_and_untouched_notebooks(assignment, tmp_path):
    master, _ = prepare(COURSE, assignment)
    bank = read_bank(COURSE, assignment)
    right, half, untouched = (Notebook(master.released) for _ in range(3))
    points, mistakes = [], set()
    for number, question in enumerate(q for q in master.questions if q.slot.role == Role.ANSWER):
        answers = bank[question.slot.name]
        good = next(answer for answer in answers if answer.is_right)
        bad = next(a for a in answers if a.verdict not in ("right", "wrong", "error", "forbidden"))
        right[question.slot.name].source = good.source
        half[question.slot.name].source = (bad if number % 2 else good).source
        points.append(question.points)
        mistakes |= {bad.verdict} if number % 2 else set()
    files = {"right": right.strip(), "half": half, "untouched": untouched}
    summary = grade(assignment, tmp_path / "out", GradeOptions(hand_in(tmp_path / "in", files)))

    rows = read_grades(tmp_path / "out")
    assert [row["final"] for row in rows.values()] == ["true"] * 3, rows
    assert float(rows["right"]["score"]) == sum(points)
    assert sum(points[::2]) <= float(rows["half"]["score"]) < sum(points)
    assert rows["untouched"]["score"] == "0"
    marks = summary.state.work["half"].run.marks.marks
    assert mistakes <= {mark.mistake for mark in marks}
    page = (
        tmp_path / "out" / "feedback" / "untouched" / assignment / f"{assignment}.html"
    ).read_text("utf-8")
    assert "Rubric" not in page
    assert "hidden=" not in page
