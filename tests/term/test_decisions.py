"""assign, withdraw, enter, explain, history, and undo."""

import re

import pytest

from svmcourse.errors import CourseError
from tests.grading.toy import NAME, WRONG, brief, contents, hand_in
from tests.term.test_slips import DEADLINE, LATE, ON_TIME, finals, give
from tests.term.world import Paper, World


def test_a_download_is_withdrawn_but_for_what_another_holds(term):
    world, other = World(term, "canvas"), Paper(3, 1)
    give(world, ON_TIME, other)
    wrong = world.download([LATE, other, Paper(4, 2)])
    term.grade(handins=wrong)
    with pytest.raises(CourseError, match="More than one download"):
        term.do("withdraw", "download.zip")
    term.do("withdraw", wrong)
    expected = {"1001": 7, "1002": 10, "1003": None, "1004": None}
    assert finals(term.rows) == finals(term.grade(handins=wrong)) == expected
    term.do("undo")
    assert finals(term.rows) == expected | {"1001": 10, "1003": 10}


def test_an_earlier_attempt_can_be_chosen_or_a_later_one_withdrawn(term):
    world = World(term, "blackboard")
    give(world, ON_TIME, LATE, **DEADLINE)
    ids = dict(map(reversed, re.findall(r"(\w{8}) (counts|replaced)", term.do("explain", "ann"))))
    for command in (("assign", ids["replaced"], "ann"), ("withdraw", ids["counts"])):
        assert "500: 4 -> 7" in term.do(*command)
        assert give(world, ON_TIME, LATE)["500"] == 7
        term.do("undo", re.findall(rf"Step (\d+) \({command[0]}", term.do("history"))[0])
    term.do("assign", ids["replaced"], "ann")
    assert give(world, ON_TIME, LATE, Paper(3, 0, hours=50))["500"] == 1


def test_one_of_two_notebooks_in_a_hand_in_can_be_chosen(term):
    term.grade(
        {
            "a/one.ipynb": term.right(),
            "a/two.ipynb": term.right().set(double=WRONG),
            "b": term.right(),
        }
    )
    assert finals(term.rows) == {"a": None, "b": 10}
    term.do("assign", "one.ipynb", "a")
    assert finals(term.rows) == finals(term.grade()) == {"a": 10, "b": 10}


def test_a_mark_for_work_on_paper_waits_if_a_file_comes_after_all(term):
    world = World(term, "moodle")
    give(world, ON_TIME, **DEADLINE)
    term.do("enter", "Bo Berg", 9.5, "--comment", "On <paper>.")
    assert brief(term.rows["1002"]) == ("9.5", "true", "graded")
    assert "On &lt;paper&gt;." in term.feedback("1002")
    assert "Participant 1002,Bo Berg,9.50" in (term.out / "upload" / "toy-moodle.csv").read_text()
    assert give(world, ON_TIME, Paper(2, 1, hours=5))["1002"] is None
    term.do("enter", "1002", 11)
    assert finals(term.rows)["1002"] == 8


def test_a_mark_settles_a_file_that_cannot_be_run(term):
    term.grade({"a.pdf": b"%PDF", "b": term.right().set(why="So.")})
    term.do("enter", "a", 6)
    term.do("enter", "b", 2, "--cell", "why", "--comment", "Good.")
    assert finals(term.rows) == finals(term.grade()) == {"a": 6, "b": 12}
    with term.gradebook() as book:
        assert book.find_grade("why", NAME, NAME, "b").manual_score == 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("enter", "1001", 13), "from 0 to 12"),
        (("enter", "1001", "nan"), "from 0 to 12"),
        (("enter", "1001", 1, "--cell", "whi"), "Choose from: double-visible"),
        (("enter", "1002", 1, "--cell", "why"), "has no hand-in"),
        (("enter", "Ann Alto", 1), "Do you mean 'Ann Aalto'"),
        (("assign", "absent.ipynb", "1002"), "no file 'absent.ipynb'"),
        (("assign", "1001", "1001", "--handed-in", "soon"), "not a date"),
        (("withdraw", "1002"), "no hand-in, file or download"),
        (("explain", "nobody"), "not one student"),
        (("explain", "1001", "another"), "It has: toy"),
        (("undo", 9), "no step 9"),
        (("erase", "nobody", "--yes"), "no student 'nobody'"),
    ],
)
def test_a_command_that_cannot_work_says_why_and_changes_nothing(term, command, message):
    give(World(term, "canvas"), LATE)
    before = contents(term.out)
    with pytest.raises(CourseError, match=message):
        term.do(*command)
    assert contents(term.out) == before


def test_explain_names_the_file_the_policy_and_the_marker(term, monkeypatch):
    monkeypatch.setenv("LOGNAME", "marker-1")
    world, paper = World(term, "blackboard"), Paper(2, 0, prose="So.", hours=30)
    give(world, ON_TIME, paper, extensions=world.table([("id", "days"), (500, 1)]), **DEADLINE)
    term.mark_by_hand("500", 1.5, comment="Nearly.")
    text = term.do("explain", "Ann Aalto")
    for part in (
        r"500 \(Ann Aalto\), toy: 8.5 of 12, final",
        "counts: toy_ann_attempt_2026-03-03-18-02-00_toy.ipynb",
        "replaced: toy_ann_attempt_2026-03-02-07-01-00_toy.ipynb",
        "Their deadline is 2026-03-03 12:00 UTC: an extension of 1 day",
        "Late by 6 h 2 min. That costs 25%",
        r"1.5 by hand, in step 2 \(formgrader, 20\d\d-[\d :-]+, marker-1\)",
        r"10 automatic \+ 1.5 by hand - 3 for lateness = 8.5",
    ):
        assert re.search(part, text), text


def test_each_command_can_be_undone_and_the_undo_too(term):
    term.grade({"a": term.right().set(why="So."), "b": b""})
    tables = [term.rows]
    for command in (
        lambda: term.grade(accept=["b"]),
        lambda: term.do("enter", "a", 1, "--cell", "why"),
        lambda: term.grade(
            roster=term.file("roster.csv", "id,login\n1,a\n2,b\n3,c"), zero_missing=True
        ),
        lambda: term.do("assign", term.file("mail.ipynb", term.right()), "c"),
        lambda: term.do("withdraw", "a"),
    ):
        command()
        assert term.rows not in tables
        tables.append(term.rows)
    for rows in reversed([{}, *tables[:-1]]):
        printed = term.do("undo")
        assert term.rows == rows
    assert not list((term.out / "upload").iterdir())
    with pytest.raises(CourseError, match="No command is left"):
        term.do("undo")
    term.do("undo", re.search(r"This was step (\d+)", printed)[1])
    assert term.rows == tables[0]


def test_a_cells_mark_is_not_hidden_by_an_earlier_mark_for_the_whole(term):
    term.grade({"a": term.right().set(why="So.")})
    term.do("enter", "a", 2)
    assert "`svmcourse undo` step 2" in term.do("enter", "a", 2, "--cell", "why")
    assert finals(term.rows) == {"a": None}
    term.do("undo", 2)
    assert finals(term.rows) == {"a": 12}


def test_a_new_mark_ends_the_warning_about_a_resubmission(term):
    term.grade({"a": term.right().set(why="So.")})
    term.mark_by_hand("a", 1, comment="More.")
    term.grade({"a": term.right().set(why="So, since.")})
    assert "Resubmitted" not in term.do("enter", "a", 2, "--cell", "why")
    assert (term.rows["a"]["score"], term.rows["a"]["note"]) == ("12", "")


def test_a_mark_by_command_keeps_the_extra_credit(term):
    term.grade({"a": term.right().set(why="So.")})
    term.mark_by_hand("a", 1, extra=3)
    term.do("enter", "a", 2, "--cell", "why")
    assert finals(term.rows) == {"a": 15}


def test_one_file_of_several_is_not_withdrawn_with_all_the_others(term):
    term.grade(
        {"a/old.ipynb": term.right().set(double=WRONG), "a/new.ipynb": term.right(), "b": b""}
    )
    with pytest.raises(CourseError, match="assign that one"):
        term.do("withdraw", "old.ipynb")


def test_a_corrections_time_is_in_doubt_once_its_original_is_withdrawn(term):
    world = World(term, "blackboard")
    give(world, ON_TIME, LATE, **DEADLINE)
    late = term.summary.standings[0].subject.handin
    term.do("assign", world.mail(Paper(3, None)), "ann")
    assert finals(term.rows)["500"] == 4
    term.do("withdraw", late)
    assert finals(term.rows)["500"] is None


def test_a_mark_entered_by_name_outlasts_a_change_of_name(term):
    world = World(term, "canvas")
    give(world, LATE, zero_missing=True)
    term.do("enter", "Bo Berg", 9)
    renamed = term.file("new.csv", world.roster().read_text().replace("Berg", "Lind"))
    assert finals(term.grade(roster=renamed)) == {"1001": 10, "1002": 9, "1003": 0, "1004": 0}


def test_an_account_follows_its_hand_in_only_if_it_is_on_no_roster(term):
    world = World(term, "canvas")
    files = {"anon_aB3_10_a.ipynb": term.right(), "ann_1001_11_bo.ipynb": term.right()}
    term.grade(files, roster=world.roster())
    term.do("assign", "anon_aB3", "1003")
    term.do("assign", "1001", "1002")
    wrong = term.right().set(double=WRONG)
    again = {"anon_aB3_20_a.ipynb": wrong, "ann_1001_21_mine.ipynb": wrong}
    without_ann = term.file("new.csv", world.roster().read_text().replace("Ann Aalto,1001,A,", ""))
    marks = finals(term.grade(handins=hand_in(term.root / "again", again), roster=without_ann))
    assert marks == {"1001": None, "1002": 10, "1003": 7, "1004": None}
