"""Failed writes, and files of the grading folder that are damaged, deleted or changed."""

import itertools
import shutil

import pytest
from rich.progress import Progress

from svmcourse.errors import CourseError
from tests.grading.toy import NAME, WRONG, contents
from tests.term.quick import Killed, failing
from tests.term.test_slips import finals

MARKS = {"a": 11.5, "b": 10}


@pytest.fixture
def term(term):
    term.grade({"a": term.right().set(why="So."), "b": term.right()})
    term.mark_by_hand("a", 1.5, comment="Nearly.")
    assert finals(term.grade()) == MARKS
    return term


def spoil(path, how):
    content = path.read_bytes()
    path.unlink()
    if how != "deleted":
        path.write_bytes(
            {"cut": content[: len(content) // 2], "empty": b"", "text": b"x" * 999}[how]
        )


@pytest.mark.parametrize("how", ["cut", "empty", "text", "deleted"])
@pytest.mark.parametrize("name", ["gradebook.db", "records/facts.db"])
def test_a_database_is_rebuilt_with_the_marks(term, name, how):
    spoil(term.out / name, how)
    assert finals(term.grade()) == MARKS
    assert any(name in line and "rebuilt" in line for line in term.summary.remarks)
    assert term.summary.ran == 0
    with term.gradebook() as book:
        assert book.find_submission(NAME, "a").score == 11.5
        assert book.find_comment("why", NAME, NAME, "a").manual_comment == "Nearly."


@pytest.mark.parametrize("lost", ["records/facts*.db", "records"])
def test_a_record_that_cannot_be_rebuilt_is_refused(term, lost):
    for path in term.out.glob(lost):
        shutil.rmtree(path) if path.is_dir() else spoil(path, "cut")
    before = contents(term.out)
    with pytest.raises(CourseError, match="from your backup"):
        term.grade()
    assert contents(term.out) == before


def test_every_view_can_be_deleted(term):
    before = contents(term.out)
    for path in term.out.iterdir():
        if path.name != "records":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    term.grade()
    after = contents(term.out)
    assert [p.name for p in before if after[p] != before[p] and p.suffix != ".db"] == []


def test_the_records_files_are_mended_by_the_same_command(term):
    for path in (term.out / "records" / "files").glob("*/*"):
        spoil(path, "cut")
    assert finals(term.grade()) == MARKS
    assert finals(term.grade(regrade=True)) == MARKS
    assert "So." in term.feedback("a")


def test_a_gradebook_from_a_backup_brings_no_old_mark_back(term):
    term.mark_by_hand("a", 0.5)
    backup = (term.out / "gradebook.db").read_bytes()
    term.grade()
    term.mark_by_hand("a", 2)
    term.grade()
    (term.out / "gradebook.db").write_bytes(backup)
    assert finals(term.grade())["a"] == 12


def test_a_mark_that_is_entered_during_a_run_is_kept(term):
    class Marker(Progress):
        def advance(self, task):
            term.mark_by_hand("a", 2)

    rows = term.grade({"b": term.right().set(double=WRONG)}, progress=Marker(disable=True))
    assert finals(rows) == {"a": 12, "b": 7}


def test_a_file_that_someone_changed_in_submitted_is_kept_and_changes_no_mark(term):
    edited = bytes(term.right().set(double=WRONG))
    (term.out / "submitted" / "b" / NAME / "toy.ipynb").write_bytes(edited)
    assert finals(term.grade()) == MARKS
    assert list(contents(term.out / "strays").values()) == [edited]
    term.do("assign", "submitted/b/toy/toy.ipynb", "b")
    assert finals(term.rows)["b"] == 7


def test_a_deleted_folder_is_a_withdrawal_that_lasts_and_can_be_undone(term):
    shutil.rmtree(term.out / "submitted" / "a")
    assert finals(term.grade()) == finals(term.grade()) == {"b": 10}
    term.do("undo", 3)
    assert finals(term.rows) == finals(term.grade()) == MARKS
    term.do("withdraw", "a")
    term.do("assign", "a.ipynb", "a")
    shutil.rmtree(term.out / "submitted" / "a")
    assert finals(term.grade()) == {"b": 10}


@pytest.mark.parametrize("kill", [False, True])
def test_a_failure_at_any_write_of_a_resubmission_loses_nothing(term, kill):
    first, second = (term.handins / "b.ipynb").read_bytes(), bytes(term.right().set(double=WRONG))
    term.mark_by_hand("a", 2)
    saved = shutil.copytree(term.out, term.root / "saved")
    for writes in itertools.count():
        shutil.rmtree(term.out)
        shutil.copytree(saved, term.out)
        with failing(term.out, writes, kill) as disk:
            try:
                term.grade({"b": second})
            except (Killed, CourseError, OSError):
                assert disk.failed
        assert finals(term.grade()) == {"a": 12, "b": 7}, writes
        assert {first, second} <= set(contents(term.out).values())
        assert not term.summary.state.strays
        if not disk.failed:
            break
    assert writes > 20
