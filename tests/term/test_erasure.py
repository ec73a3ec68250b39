"""Erasing a student removes all of theirs, and nothing of anyone else's."""

import csv
import io
import itertools
import shutil
import zipfile

import nbformat
import pytest

from svmcourse.errors import CourseError
from tests.grading.toy import NAME, RIGHT, Notebook, contents, hand_in
from tests.term.quick import Killed, failing
from tests.term.test_slips import DEADLINE, ON_TIME, finals, give
from tests.term.world import Paper, World


def traces(folder, *texts):
    """The files, and the members of zips, that hold any of these texts or are named after one."""
    found = []
    for path, content in contents(folder).items():
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                content += b"".join(map(archive.read, archive.namelist()))
        content += str(path.relative_to(folder)).encode()
        found += [(str(path), text) for text in texts if text.encode() in content]
    return found


PERSONAL = ("Aalto", "aalto", "Private prose", "Private comment", "Private mail", "ann@example")


def a_term_with_ann(term, kind):
    """Returns the instructor's usual options."""
    world, bo = World(term, kind), Paper(3, 1, prose="So.", hours=-5)
    ann = Paper(2, 0, prose="Private prose.", hours=-5)
    usual = {"handins": world.download([ON_TIME, ann, bo]), "roster": world.roster([ann, bo])}
    give(world, ON_TIME, roster=False)
    term.do("undo")
    table = world.table([("student", "days"), ("Ann Aalto", 1)])
    term.grade(**usual, extensions=table, deadline=DEADLINE["deadline"], zero_missing=True)
    term.mark_by_hand(world.roster_id(0, 0), 2, comment="Private comment.")
    term.mark_by_hand(world.roster_id(1, 0), 1)
    mail = hand_in(term.root / "from Aalto", {"new": term.right().set(why="Private mail.")})
    term.do("assign", mail / "new.ipynb", "Ann Aalto")
    (term.out / "gradebook.db").write_bytes((term.out / "gradebook.db").read_bytes()[:-4096])
    term.grade(**usual)
    assert len({text for _, text in traces(term.out, *PERSONAL)}) >= 4
    return usual | {"extensions": table}


@pytest.mark.parametrize("kind", ["canvas", "moodle", "blackboard"])
def test_an_erased_student_leaves_no_trace_and_does_not_come_back(term, kind):
    usual = a_term_with_ann(term, kind)
    _, *others = term.rows.items()
    term.do("erase", "Ann Aalto", "--yes")
    assert traces(term.out, *PERSONAL) == []
    assert list(term.rows.items()) == list(term.grade(**usual).items()) == others
    assert traces(term.out, *PERSONAL) == []
    assert "a student erased" in term.do("history")


def test_an_erasure_that_is_killed_is_finished_by_the_next_command(term):
    a_term_with_ann(term, "canvas")
    _, *others = term.rows.items()
    saved = shutil.copytree(term.out, term.root / "saved")
    for writes in itertools.count(0, 3):
        shutil.rmtree(term.out)
        shutil.copytree(saved, term.out)
        with failing(term.out, writes, kill=True) as disk:
            try:
                term.do("erase", "1001", "--yes")
            except Killed:
                assert disk.failed
        if "a student erased" not in term.do("history"):
            term.do("erase", "1001", "--yes")
        assert (traces(term.out, *PERSONAL), list(term.rows.items())) == ([], others), writes
        if not disk.failed:
            break
    assert writes > 20


def test_erasing_asks_first_and_keeps_what_another_student_handed_in_too(term, monkeypatch):
    term.grade({"a": term.right(), "b": term.right()})
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    with pytest.raises(CourseError, match="Nothing was erased"):
        term.do("erase", "a")
    term.do("erase", "a", "--yes")
    assert finals(term.grade()) == {"b": 10}
    assert term.summary.ran == 0


@pytest.mark.parametrize("undo", [False, True])
def test_a_mailed_file_that_first_went_to_the_wrong_student(term, undo):
    give(World(term, "canvas"), Paper(1, 1, is_right=False))
    mail = term.file("from Aalto.ipynb", term.right().set(why="Private mail."))
    term.do("assign", mail, "1002")
    if undo:
        term.do("undo")
    term.do("assign", mail, "1001")
    assert [term.rows[student]["score"] for student in ("1001", "1002")] == ["10", "7"]
    term.do("erase", "1001", "--yes")
    assert traces(term.out, *PERSONAL) == []
    assert finals(term.rows)["1002"] == 7


def test_erasing_reaches_a_mailed_file_whose_step_was_undone(term):
    give(World(term, "canvas"), Paper(1, 1))
    term.do("assign", term.file("mail.ipynb", term.right().set(why="Private mail.")), "1001")
    term.do("undo")
    term.do("erase", "1001", "--yes")
    assert traces(term.out, *PERSONAL) == []


def test_a_file_that_counts_for_nobody_is_named_and_kept(term):
    give(World(term, "canvas"), Paper(1, 0))
    term.do("assign", term.file("whose.ipynb", term.right()), "1002")
    term.do("undo")
    assert "count for nobody are kept: whose.ipynb" in term.do("erase", "1001", "--yes")
    assert traces(term.out, "whose.ipynb")


class TwoAssignments:
    def __init__(self, term):
        self.term, self.count = term, 0
        master = nbformat.read(term.course.master(NAME), as_version=4)
        master.metadata.svmcourse.assignment = "two"
        term.file("course/solutions/two/two.ipynb", Notebook(master))

    def grade(self, assignment, names, roster=None):
        self.count += 1
        notebook = Notebook.untouched(self.term.course, assignment).set(**RIGHT)
        folder = hand_in(self.term.root / f"download-{self.count}", dict.fromkeys(names, notebook))
        options = ["--roster", self.term.file("roster.csv", roster)] if roster else []
        self.term.run("grade", assignment, folder, "--out", self.term.out, *options)

    def left_after_erasing(self, who):
        self.term.do("erase", who, "--yes")
        rows = csv.DictReader((self.term.out / "grades.csv").read_text().splitlines())
        return [f"{row['assignment']} {row['student']}" for row in rows]


def canvas(*people):
    return "Student,ID,Section,toy (9),two (10)\n" + "".join(f'"{n}",{i},A,,\n' for n, i in people)


@pytest.mark.parametrize(("who", "left"), [("1", ["toy 2", "two 2"]), ("2", ["toy 1"])])
def test_a_namesake_is_not_erased(term, who, left):
    both = TwoAssignments(term)
    twins = canvas(("Li, Wei", 1), ("Li, Wei", 2))
    both.grade("toy", ["liwei_1_71_a.ipynb", "liwei_2_72_a.ipynb"], twins)
    both.grade("two", ["liwei_2_82_a.ipynb"], canvas(("Li, Wei", 2)))
    with pytest.raises(CourseError, match="more than one person"):
        term.do("erase", "Wei Li", "--yes")
    assert both.left_after_erasing(who) == left


@pytest.mark.parametrize(
    "second", [None, canvas(("Berg, Bo", 3)), canvas(("Lind, Ann", 1), ("Berg, Bo", 3))]
)
def test_a_student_is_found_with_no_roster_after_leaving_or_under_a_new_name(term, second):
    both, roster = TwoAssignments(term), canvas(("Aalto, Ann", 1), ("Berg, Bo", 3))
    both.grade("toy", ["aaltoann_1_71_a.ipynb", "bergbo_3_73_a.ipynb"], roster)
    both.grade("two", ["aaltoann_1_81_a.ipynb", "bergbo_3_83_a.ipynb"], second)
    assert both.left_after_erasing("Ann Aalto") == ["toy 3", "two 3"]
    assert traces(term.out, *PERSONAL, "Lind") == []


def test_moodles_ids_differ_between_assignments(term):
    both, name = TwoAssignments(term), "{}_{}_assignsubmission_file/a.ipynb".format
    both.grade("toy", [name("Ann Aalto", 1), name("Bo Berg", 2)])
    both.grade("two", [name("Ann Aalto", 12), name("Bo Berg", 1)])
    with pytest.raises(CourseError, match="more than one person"):
        term.do("erase", "1", "--yes")
    assert both.left_after_erasing("12") == ["toy 2", "two 1"]


def test_a_roster_with_shifted_ids_leads_to_nobody_else(term):
    both = TwoAssignments(term)
    both.grade("toy", ["ann", "bo"], "id,login\n2,ann\n1,bo\n")
    both.grade("toy", ["ann", "bo"], "id,login\n1,ann\n2,bo\n")
    both.grade("two", ["ann", "bo"])
    assert both.left_after_erasing("1") == ["toy 2", "two bo"]
