"""nbgrader's own commands hand the feedback back through its exchange folder."""

import os
import subprocess
import sys

from tests.grading.toy import NAME, WRONG, hand_in

STAMP = "2026-10-05 12:00:00.123456 UTC"


def nbgrader(term, *arguments, cwd):
    options = [
        "--CourseDirectory.course_id=svm",
        f"--Exchange.root={term.root / 'exchange'}",
        f"--Exchange.cache={term.root / 'cache'}",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments, *options],
        cwd=cwd,
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(term.root / "jupyter")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


def collected(notebook, secret):
    return {f"{NAME}.ipynb": notebook, "timestamp.txt": STAMP, "submission_secret.txt": secret}


def test_a_student_fetches_the_page_that_release_feedback_puts_out(term):
    ann = collected(term.right(), "a1" * 32)
    hand_in(term.handins / "ann" / NAME, ann)
    hand_in(term.handins / "bob" / NAME, collected(term.right().set(double=WRONG), "b2" * 32))
    hand_in(term.handins / "cai" / NAME, {NAME: term.right()})  # came by e-mail, with no secret
    assert [row["score"] for row in term.grade().values()] == ["10", "7", "10"]
    (term.root / "exchange").mkdir()

    nbgrader(term, "release_feedback", NAME, cwd=term.out)
    released = (term.root / "exchange" / "svm" / "feedback").iterdir()
    pages = sorted(path.read_text("utf-8") for path in released)
    assert pages == sorted(map(term.feedback, ["ann", "bob", "cai"]))

    # `nbgrader submit` leaves this copy with the student.
    hand_in(term.root / "cache" / "svm" / f"ann+{NAME}+{STAMP}", ann)
    (term.root / "home").mkdir()
    nbgrader(term, "fetch_feedback", NAME, cwd=term.root / "home")
    (fetched,) = (term.root / "home").rglob("*.html")
    assert fetched.read_text("utf-8") == term.feedback("ann")
