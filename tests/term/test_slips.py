"""An instructor's slips with downloads, rosters and policies. None may give a wrong final mark."""

import itertools
import shlex
import shutil
import zipfile

import pytest

from svmcourse.course import Course
from svmcourse.errors import CourseError
from tests.grading.toy import NAME, WRONG, Notebook, brief, contents, hand_in, run
from tests.term.world import KINDS, START, Paper, World

DEADLINE = {"deadline": f"{START} UTC", "late_penalty": 25}
ON_TIME, LATE = Paper(1, 0, is_right=False, hours=-5), Paper(2, 0, hours=30)


def finals(rows):
    return {s: float(row["score"]) if row["final"] == "true" else None for s, row in rows.items()}


def give(world, *papers, roster=True, **options):
    options |= {"roster": world.roster(papers)} if roster else {}
    return finals(world.term.grade(handins=world.download(papers), **options))


def test_a_newer_download_an_older_one_and_then_a_roster(term):
    world = World(term, "blackboard")
    for paper in (LATE, ON_TIME):
        give(world, paper, roster=False)
    assert give(world, ON_TIME)["500"] == 10
    kept = {path.relative_to(term.out).parts[:2]: c for path, c in contents(term.out).items()}
    assert kept["superseded", "500"] == world.content(ON_TIME)
    assert not (term.out / "submitted" / "ann").exists()


@pytest.mark.parametrize("kind", KINDS)
def test_the_order_of_stamped_downloads_does_not_matter(term, kind):
    world, papers = World(term, kind), [ON_TIME, Paper(2, 1, hours=1), Paper(3, 0, hours=30)]
    policy, ends = {} if kind == "canvas" else DEADLINE, []
    for order in itertools.permutations((1, 2, 3)):
        shutil.rmtree(term.out, ignore_errors=True)
        for count in order:
            give(world, *papers[:count], **policy)
        ends.append(term.rows)
    assert all(rows == ends[0] for rows in ends)
    assert list(finals(ends[0]).values())[:2] == ([10, 10] if kind == "canvas" else [4, 7])


def test_an_extension_follows_its_student_and_the_deadline(term):
    world = World(term, "blackboard")
    table = world.table([("login", "days"), ("ann", 2)])
    assert give(world, LATE, roster=False, extensions=table, **DEADLINE) == {"ann": 10}
    assert give(world, LATE)["500"] == 10
    week_later = Paper(3, 0, hours=7 * 24 + 30)
    assert give(world, week_later, deadline="2026-03-09 12:00 UTC")["500"] == 10
    assert give(world, week_later, deadline="2026-03-08 12:00 UTC")["500"] == 7


def test_an_extension_to_a_date_never_shortens_the_time(term):
    world = World(term, "folder")
    table = world.table([("login", "deadline"), ("ann", "2026-03-02 13:00")])
    assert give(world, LATE, extensions=table, **DEADLINE)["500"] == 4
    assert give(world, LATE, deadline="2026-03-09 12:00 UTC")["500"] == 10


@pytest.mark.parametrize(("login", "mark"), [("ann", 10), ("", None)])
def test_an_extension_by_an_address_that_the_next_roster_lacks(term, login, mark):
    world = World(term, "blackboard")
    with_mail = world.table([("id", "username", "email"), (1, login, "a@example.org")])
    table = world.table([("email", "days"), ("a@example.org", 2)])
    term.grade(handins=world.download([LATE]), roster=with_mail, extensions=table, **DEADLINE)
    assert give(world, LATE)["500"] == mark
    assert ("an extension that matches nobody" in term.rows["500"]["note"]) == (mark is None)


def test_no_zero_is_given_while_an_extension_runs(term):
    world = World(term, "folder")
    table = world.table([("login", "deadline"), ("bo", "2999-01-01"), ("cy", "2026-03-03")])
    marks = give(world, ON_TIME, extensions=table, zero_missing=True, **DEADLINE)
    assert marks == {"500": 7, "501": None, "502": 0, "503": 0}
    assert "before their extension ends" in term.rows["501"]["note"]


@pytest.mark.parametrize("students", [["ann"], ["ann", "bo", "new"]])
def test_another_assignments_download_is_refused_and_changes_nothing(term, students):
    term.grade({"ann": term.right(), "bo": term.right()})
    other = Notebook.untouched(Course.installed(), "02-distance")
    wrong, before = hand_in(term.root / "wrong", dict.fromkeys(students, other)), contents(term.out)
    with pytest.raises(CourseError, match=r"not hand-ins of toy.*02-distance"):
        term.grade(handins=wrong, zero_missing=False)
    assert contents(term.out) == before
    assert brief(term.grade(handins=wrong, force=True)["ann"]) == ("", "false", "needs-attention")
    term.do("undo")
    assert finals(term.rows) == {"ann": 10, "bo": 10}


@pytest.mark.parametrize("kind", ["blackboard", "moodle"])
def test_a_roster_with_shifted_ids_leaves_no_trace(term, kind):
    world, papers = World(term, kind), [ON_TIME, Paper(2, 1, prose="So.", hours=30)]
    download, right = world.download(papers), world.roster(papers)
    text = right.read_text()
    ids = [world.roster_id(n, 0) for n in range(4)]
    for old, new in zip(ids, [*ids[1:], ids[0]], strict=True):
        text = text.replace(f"{old},", f"{new}@,")
    shifted = term.file("shifted.csv", text.replace("@", ""))

    def views(*rosters):
        shutil.rmtree(term.out, ignore_errors=True)
        for roster in rosters:
            term.grade(handins=download, roster=roster, deadline=DEADLINE["deadline"])
        files = {path.relative_to(term.out): c for path, c in contents(term.out).items()}
        return {p: c for p, c in files.items() if p.parts[0] not in ("records", "gradebook.db")}

    assert views(shifted, right) == views(right)


def test_moodle_last_weeks_zip_does_not_get_this_weeks_time(term):
    world = World(term, "moodle")
    assert give(world, LATE, **DEADLINE)["1001"] == 4
    for worksheet in (None, world.roster([LATE])):
        row = term.grade(handins=world.download([ON_TIME]), roster=worksheet)["1001"]
        assert brief(row) == ("4", "false", "needs-attention")
    assert give(world, ON_TIME)["1001"] == 4  # its own worksheet shows that it is the older


def test_moodle_a_resubmission_waits_for_a_new_worksheet(term):
    world = World(term, "moodle")
    assert give(world, ON_TIME, **DEADLINE)["1001"] == 7
    for worksheet in (None, world.roster([ON_TIME])):
        assert finals(term.grade(handins=world.download([LATE]), roster=worksheet))["1001"] is None
    assert give(world, LATE)["1001"] == 4


def test_moodle_a_worksheet_that_is_newer_than_the_download(term):
    world = World(term, "moodle")
    give(world, ON_TIME, zero_missing=True, **DEADLINE)
    later = [LATE, Paper(3, 1, hours=30)]
    rows = term.grade(handins=world.download([ON_TIME]), roster=world.roster(later))
    assert [brief(rows[s])[:2] for s in ("1001", "1002", "1003")] == [
        ("7", "false"),
        ("", "false"),
        ("0", "true"),
    ]
    assert give(world, *later) == {"1001": 4, "1002": 4, "1003": 0, "1004": 0}


def test_a_stray_file_holds_back_the_zeros_until_it_has_an_owner(term):
    world = World(term, "canvas")
    download = world.download([LATE], {"1002.ipynb": bytes(term.right()), "notes.txt": b"mine"})
    usual = {"handins": download, "roster": world.roster(), "zero_missing": True}
    rows = term.grade(**usual)
    assert finals(rows) == {"1001": 10, "1002": None, "1003": None, "1004": None}
    assert "while a file has no owner" in rows["1002"]["note"]
    term.do("assign", "1002.ipynb", "Bo Berg")
    assert (
        finals(term.rows)
        == finals(term.grade(**usual))
        == {"1001": 10, "1002": 10, "1003": 0, "1004": 0}
    )


def test_an_assigned_hand_in_stays_assigned_and_takes_its_mark_along(term):
    roster = term.file("roster.csv", "id\ns1\ns2\n")
    term.grade({"s1": term.right(), "hw": term.right().set(why="So.")}, roster=roster)
    term.mark_by_hand("hw", 1.5, comment="Good.")
    term.do("assign", "hw", "s2")
    copy = shutil.copytree(term.handins, term.root / "copy")
    for handins in (term.handins, copy):
        assert finals(term.grade(handins=handins, roster=roster)) == {"s1": 10, "s2": 11.5}
    assert "Good." in term.feedback("s2")
    for stage in ("submitted", "autograded", "feedback"):
        assert sorted(path.name for path in (term.out / stage).glob("*/")) == ["s1", "s2"]


def test_a_mailed_file_joins_the_one_feedback_zip(term):
    give(World(term, "canvas"), LATE)
    term.grade({"1002": term.right()})
    [archive] = (term.out / "upload").glob("*.zip")
    assert zipfile.ZipFile(archive).namelist() == ["annaalto_1001_7002_feedback.ipynb", "1002.html"]
    assert any("Send them their page from feedback/: 1002" in line for line in term.summary.remarks)


def test_a_correction_keeps_the_time_stamp_and_counts_until_the_next_attempt(term):
    world = World(term, "brightspace")
    broken = Paper(1, 0, is_right=False, hours=5)
    give(world, broken, **DEADLINE)
    assert finals(term.grade({"1001": term.right()}))["500"] == give(world, broken)["500"] == 7
    term.do("assign", term.file("second.ipynb", term.right().set(double=WRONG)), "1001")
    assert finals(term.rows)["500"] == 4
    assert give(world, broken, Paper(2, 0, is_right=False, hours=30))["500"] == 1
    assert finals(term.grade())["500"] == 1  # the folder with the correction, again


def test_a_folder_that_is_given_again_takes_no_correction_back(term):
    wrong = term.right().set(double=WRONG)
    term.grade({"a": wrong})
    term.grade(handins=hand_in(term.root / "mended", {"a": term.right()}))
    assert finals(term.grade()) == {"a": 10}
    # From a new place, the same file may be meant to count again, or be part of a newer download.
    assert finals(term.grade(handins=hand_in(term.root / "new", {"a": wrong}))) == {"a": None}


def test_a_file_that_is_put_back_in_the_same_folder_counts_again(term):
    versions = [term.right(), term.right().set(double=WRONG), term.right()]
    assert [finals(term.grade({"a": version}))["a"] for version in versions] == [10, 7, 10]


def test_a_time_stamp_that_cannot_be_read_is_not_replaced_by_an_earlier_one(term):
    term.grade(
        {"a/toy.ipynb": term.right().set(double=WRONG), "a/timestamp.txt": "2026-03-01 10:00"},
        **DEADLINE,
    )
    row = term.grade({"a/toy.ipynb": term.right(), "a/timestamp.txt": "soon"})["a"]
    assert brief(row) == ("10", "false", "needs-attention")
    term.do("assign", "a", "a", "--handed-in", "2026-03-02 13:00")
    assert finals(term.rows) == {"a": 7}


def test_an_untouched_copy_that_canvas_numbered_later_is_ignored(term):
    files = {"a_1_10_mine.ipynb": term.right(), "a_1_11_toy.ipynb": Notebook.untouched(term.course)}
    assert finals(term.grade(files)) == {"1": 10}


def test_a_resubmission_sets_aside_the_mark_the_extra_credit_and_the_comment(term):
    term.grade({"a": term.right().set(why="So.")})
    term.mark_by_hand("a", 1, comment="Say more.", extra=0.5)
    assert finals(term.grade()) == {"a": 11.5}
    term.file("handins/a.ipynb", term.right().set(why="So, since."))
    assert "Resubmitted after marking" in term.run(*term.command())
    assert brief(term.rows["a"])[:2] == ("10", "false")
    assert "Say more." not in term.feedback("a")
    term.mark_by_hand("a", 1)  # Resolve
    assert finals(term.grade()) == {"a": 11.5}
    assert "Say more." in term.feedback("a")


def test_extra_credit_and_a_comment_on_code_do_not_outlive_that_code(term):
    term.grade({"a": term.right().set(double=WRONG), "b": term.right().set(double=WRONG)})
    term.mark_by_hand("a", None, "double-visible", extra=1)
    term.mark_by_hand("b", None, "double-visible", comment="Not 0.")
    assert finals(term.grade()) == {"a": 8, "b": 7}
    assert finals(term.grade({"a": term.right(), "b": term.right()})) == {"a": None, "b": 10}
    assert "Not 0." not in term.feedback("b")


def test_a_new_document_beside_the_same_notebook_is_a_new_answer(term):
    term.grade({"a/toy.ipynb": term.right(), "a/why.jpg": b"first"})
    term.mark_by_hand("a", 2)
    assert finals(term.grade()) == {"a": 12}
    assert finals(term.grade({"a/why.jpg": b"second"})) == {"a": None}


def test_a_page_of_the_formgrader_cannot_mark_an_answer_that_it_does_not_show(term):
    def row():
        with term.gradebook() as book:
            return book.find_grade("why", NAME, NAME, "a").id

    term.grade({"a": term.right().set(why="So.")})
    first = row()
    term.grade({"a": term.right().set(why="So.", double=WRONG)})
    assert row() == first
    term.grade({"a": term.right().set(why="Not so.")})
    assert row() != first


def test_a_download_of_essays_does_not_replace_the_notebooks(term):
    world = World(term, "canvas")
    give(world, ON_TIME, Paper(2, 1))
    essays = {f"student_100{n}_900{n}_essay.pdf": b"%PDF" for n in (1, 2)}
    with pytest.raises(CourseError, match="None of them holds a notebook"):
        term.grade(handins=world.download([], essays))
    essays.popitem()
    assert finals(term.grade(handins=world.download([], essays)))["1001"] is None


def test_an_accept_in_a_repeated_command_does_not_cover_a_new_hand_in(term):
    assert finals(term.grade({"a": b""}, accept=["a"])) == {"a": 0}
    assert finals(term.grade({"a": bytes(term.right())[:-9]}, accept=["a"])) == {"a": None}
    assert finals(term.grade(accept=["a"])) == {"a": 0}


def test_moodle_a_worksheet_from_before_an_extension_does_not_take_it_back(term):
    world = World(term, "moodle")
    plain = world.roster([LATE])
    header, first, *rest = plain.read_text().splitlines()
    extension = '"Submitted - Extension granted until: Friday, 6 March 2026, 11:59 PM"'
    extended = term.file(
        "extended.csv", "\n".join([f"{header},Status", f"{first},{extension}", *rest])
    )
    marks = [
        finals(term.grade(handins=world.download([LATE]), roster=roster, **DEADLINE))["1001"]
        for roster in (plain, extended, plain, extended, world.table([("id",), (1001,)]))
    ]
    assert marks == [4, 10, None, 10, None]


def test_moodle_a_download_that_first_came_with_an_old_worksheet(term):
    world = World(term, "moodle")
    term.grade(handins=world.download([LATE]), roster=world.roster([ON_TIME]), **DEADLINE)
    assert give(world, LATE)["1001"] is None
    remedy = term.summary.standings[0].problems[0].remedy
    term.do("assign", *shlex.split(remedy.partition("ASSIGNMENT ")[2].partition("`")[0]))
    assert finals(term.rows)["1001"] == give(world, LATE)["1001"] == 4


def test_another_assignments_worksheet_gets_no_marks(term):
    world = World(term, "moodle")
    give(world, ON_TIME, Paper(2, 1))
    term.do("enter", "Cy Costa", 5)
    term.grade(roster=term.file("other.csv", world.roster().read_text().replace(" 100", " 200")))
    assert not list((term.out / "upload").glob("*.csv"))
    assert any("give the right --roster" in remark for remark in term.summary.remarks)


def test_a_command_from_inside_the_grading_folder_starts_no_second_one(term):
    term.grade({"a": term.right()})
    for handins in ([term.handins], []):
        with pytest.raises(CourseError, match="grading folder"):
            run("grade", NAME, *handins, "--out", "grading", cwd=term.out)
    assert not (term.out / "grading").exists()


def test_moodle_a_worksheet_is_not_older_because_a_student_removed_their_hand_in(term):
    world = World(term, "moodle")
    give(world, ON_TIME, Paper(2, 1), zero_missing=True, **DEADLINE)
    newer = world.roster([ON_TIME]).read_text().replace("Cy Costa,,12", "Cy Costa,EX,12")
    term.grade(roster=term.file("newer.csv", newer))
    assert "Cy Costa,EX" in (term.out / "upload" / "toy-moodle.csv").read_text()


def test_moodle_a_return_to_the_first_file_has_a_remedy_that_names_it(term):
    world = World(term, "moodle")
    give(world, ON_TIME, **DEADLINE)
    give(world, Paper(2, 0, hours=-4))
    term.grade(handins=world.download([ON_TIME]), roster=world.roster([LATE]))
    remedy = term.summary.standings[0].problems[0].remedy
    term.do("assign", *shlex.split(remedy.partition("ASSIGNMENT ")[2].partition("`")[0]))
    assert finals(term.rows)["1001"] == 1


def test_a_time_stamp_that_is_corrected_in_its_folder(term):
    term.file("handins/a/toy.ipynb", term.right())
    stamps = ("2026-03-03 18:00", "2026-03-02 11:00", "2026-03-02 13:00")
    marks = [finals(term.grade({"a/timestamp.txt": stamp}, **DEADLINE))["a"] for stamp in stamps]
    assert marks == [4, 10, 7]


def test_a_repeated_command_does_not_send_a_mark_for_a_student_excused_since(term):
    world = World(term, "canvas")
    old = world.roster()
    newer = term.file("newer.csv", old.read_text().replace("Bo Berg,1002,A,", "Bo Berg,1002,A,EX"))
    listed = []
    for roster in (old, newer, old, term.file("newest.csv", old.read_text())):
        term.grade(handins=world.download([LATE]), roster=roster, zero_missing=True)
        listed.append("1002" in (term.out / "upload" / "toy-canvas.csv").read_text())
    assert listed == [True, False, False, True]
