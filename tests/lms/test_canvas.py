"""From Canvas's downloads, through the grader, and back into a stand-in for Canvas."""

import nbformat
import pytest

from tests.grading.toy import SECRETS, WRONG
from tests.lms.canvas_double import Canvas
from tests.lms.files import unzipped, zipped

ANN, BOB, CAI, DEE, TEST = 101, 102, 103, 104, 199
NAMES = {
    ANN: "Lee, Ann",
    BOB: "Ray, Bob",
    CAI: "Żak, Cai",
    DEE: "O'Neil, Dee",
    TEST: "Student, Test",
}
QUIZ, TOY = 11, 12


def course(**options):
    """The toy assignment has 12 points, so Canvas's marks are twice the grader's."""
    return Canvas(dict(NAMES), {QUIZ: ("Quiz", 5), TOY: ("Toy", 24)}, **options)


@pytest.fixture
def canvas():
    return course()


def grade(term, canvas, export=True, **options):
    roster = term.file("export.csv", canvas.export()) if export else None
    return term.grade(handins=term.file("in.zip", canvas.download()), roster=roster, **options)


def upload(term, canvas):
    """Returns the files that Canvas ignores."""
    canvas.import_grades((term.out / "upload" / "toy-canvas.csv").read_bytes())
    return canvas.upload_feedback((term.out / "upload" / "toy-feedback.zip").read_bytes())


def latest(canvas, student):
    """The text of the last feedback, which must open as the notebook that its name promises."""
    name, content = canvas.comments[student][-1]
    assert name.endswith(".ipynb")
    notebook = nbformat.reads(content.decode(), as_version=4)
    nbformat.validate(notebook)
    return "\n".join(cell.source for cell in notebook.cells)


def addressees(canvas):
    """By account, the students whose feedback has ever reached it."""
    return {
        account: {
            student
            for _, content in comments
            for student, name in NAMES.items()
            if f"Feedback for {name}" in nbformat.reads(content.decode(), 4).cells[0].source
        }
        for account, comments in canvas.comments.items()
    }


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_two_uploads_leave_the_marks_that_were_entered_in_canvas(term, decimal_comma):
    canvas = course(decimal_comma=decimal_comma)
    canvas.scores[ANN, QUIZ] = 1
    canvas.submit(ANN, term.right().set(double=WRONG))
    canvas.submit(BOB, term.right().set(why="Because."))
    canvas.submit(TEST, term.right())
    assert list(grade(term, canvas)) == ["101", "102", "103", "104"]
    canvas.scores |= {(ANN, QUIZ): 4, (BOB, QUIZ): 5, (BOB, TOY): 3, (CAI, TOY): "EX"}
    assert upload(term, canvas) == []
    assert canvas.column(TOY) == {ANN: 14, BOB: 3, CAI: "EX"}
    assert "7 of 12 points" in latest(canvas, ANN)
    assert "10 of 12 points so far" in latest(canvas, BOB)
    assert [secret for secret in SECRETS if secret in latest(canvas, ANN)] == []

    term.mark_by_hand("102", 1.25, comment="Say more.")
    canvas.submit(ANN, term.right(), "toy-1.ipynb", late=True)
    canvas.scores[DEE, QUIZ] = 2
    grade(term, canvas, export=False)  # the old export is remembered, and does no harm
    assert upload(term, canvas) == []
    assert canvas.column(TOY) == {ANN: 20, BOB: 22.5, CAI: "EX"}
    assert "10 of 12 points" in latest(canvas, ANN)
    assert "Say more." in latest(canvas, BOB)

    term.do("enter", "102", 2, "--cell", "why", "--comment", "Good after all.")
    assert upload(term, canvas) == []
    assert canvas.column(TOY) == {ANN: 20, BOB: 24, CAI: "EX"}
    assert "Good after all." in latest(canvas, BOB)
    assert "Say more." not in latest(canvas, BOB)
    assert canvas.column(QUIZ) == {ANN: 4, BOB: 5, DEE: 2}
    assert canvas.assignments == course().assignments
    assert addressees(canvas) == {ANN: {ANN}, BOB: {BOB}}


def test_files_sent_by_email_join_the_class(term, canvas):
    canvas.submit(ANN, term.right())
    canvas.submit(BOB, term.right().set(double=WRONG))
    grade(term, canvas)
    term.do("assign", term.file("bob.ipynb", term.right().add("end", "# Bob")), "u102")
    printed = term.do("assign", term.file("cai.ipynb", term.right().add("end", "# Cai")), "u103")
    assert "Send them their page from feedback/: 103." in " ".join(printed.split())
    grade(term, canvas)
    assert upload(term, canvas) == ["103.html"]  # Canvas has no file of Cai's to put it under
    assert canvas.column(TOY) == {ANN: 20, BOB: 20, CAI: 20}
    assert "on bob.ipynb" in latest(canvas, BOB)
    assert addressees(canvas) == {ANN: {ANN}, BOB: {BOB}}


@pytest.mark.parametrize("bob_has_a_file", [False, True])
def test_feedback_on_a_reassigned_file_never_reaches_its_sender(term, canvas, bob_has_a_file):
    canvas.submit(ANN, term.right(), "for-bob.ipynb")
    if bob_has_a_file:
        canvas.submit(BOB, term.right().set(double=WRONG))
    grade(term, canvas)
    term.do("assign", "101", "102")
    assert upload(term, canvas) == ([] if bob_has_a_file else ["102.html"])
    assert canvas.column(TOY) == {BOB: 20}
    assert addressees(canvas) == ({BOB: {BOB}} if bob_has_a_file else {})

    canvas.submit(ANN, term.right().set(double=WRONG))
    grade(term, canvas)
    upload(term, canvas)
    assert canvas.column(TOY) == {ANN: 14, BOB: 20}
    assert addressees(canvas) == {ANN: {ANN}} | ({BOB: {BOB}} if bob_has_a_file else {})


def test_zeros_reach_canvas_but_not_the_excused_or_those_with_an_extension(term, canvas):
    canvas.submit(ANN, term.right().set(double=WRONG, scores="", credit=""))
    canvas.scores[CAI, TOY] = "EX"
    extensions = term.file("extensions.csv", "Student,Deadline\nu104,2999-01-01\n")
    grade(term, canvas, zero_missing=True, deadline="2020-10-05 23:59 UTC", extensions=extensions)
    assert upload(term, canvas) == []
    assert canvas.column(TOY) == {ANN: 0, BOB: 0, CAI: "EX"}


def test_a_student_who_handed_in_a_zip_gets_a_zip(term, canvas):
    canvas.submit(ANN, zipped({"work/toy.ipynb": bytes(term.right())}), "2026_10_work.zip")
    grade(term, canvas)
    assert upload(term, canvas) == []
    ((name, content),) = canvas.comments[ANN]
    assert name == "2026_10_work.zip"
    assert unzipped(content)["feedback.html"].decode() == term.feedback("101")


def test_in_the_double_a_whole_old_export_wipes_marks(canvas):
    canvas.scores[ANN, QUIZ] = 1
    old = canvas.export()
    canvas.scores |= {(ANN, QUIZ): 4, (BOB, QUIZ): 5, (BOB, TOY): 3}
    canvas.import_grades(old)
    assert canvas.scores == {(ANN, QUIZ): 1}


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (b"Student,ID,Toy (12)\n", "Invalid header"),
        (b"ID,Student,Section,Toy (12)\n", "Invalid header"),
        (b"Student,ID,Section,Toy 12\n", "Unknown assignment"),
        (b"Student,ID,Section,Toy (12)\nEve,7,,1\n", "Unknown student"),
    ],
)
def test_the_double_refuses_a_sheet_that_canvas_cannot_place(canvas, sheet, cause):
    with pytest.raises(ValueError, match=cause):
        canvas.import_grades(sheet)


def test_in_the_double_feedback_needs_the_latest_attachment_and_takes_its_name(canvas):
    canvas.submit(ANN, b"first")
    canvas.submit(ANN, b"second", "mine.ipynb")
    ignored = ["lee_101_880001_a.html", "lee_102_880002_a.html", "team_7_101_880002_a.html"]
    files = dict.fromkeys([*ignored, "lee_101_880002_a.html"], b"<html>")
    assert canvas.upload_feedback(zipped(files)) == ignored
    assert canvas.comments == {ANN: [("mine.ipynb", b"<html>")]}
