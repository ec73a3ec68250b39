"""Downloads, rosters, deadlines and uploads, through the whole road."""

import csv
import re
import zipfile
from datetime import datetime

import pytest

from svmcourse.errors import CourseError
from svmcourse.record.late import lateness
from svmcourse.record.policy import Policy
from svmcourse.sample.downloads import write_download
from tests.grading.toy import NAME, WRONG, brief, hand_in


def download(term, kind, folder="download"):
    """Student 1 mends a wrong answer, 2 waits for a marker, 3 sends a PDF, 4 sends nothing."""
    files = [
        (1, term.right().set(double=WRONG)),
        (1, term.right()),
        (2, term.right().set(why="So.")),
        (3, b"%PDF"),
    ]
    return write_download(kind, NAME, [(n, bytes(f)) for n, f in files], term.root / folder, 4)


def sheet(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("kind", ["canvas", "moodle", "blackboard", "brightspace", "folder"])
def test_everyone_ends_with_a_status_and_the_latest_attempt_counts(term, kind):
    handins, roster = download(term, kind)
    rows = term.grade(handins=handins, roster=roster)
    assert [brief(row) for row in rows.values()] == [
        ("10", "true", "graded"),
        ("10", "false", "graded"),
        ("", "false", "needs-attention"),
        ("", "false", "missing"),
    ]
    with zipfile.ZipFile(term.out / "upload" / "toy-feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    headlines = ["toy: 10 of 12 points", "toy: 10 of 12 points so far", "toy: not marked yet"]
    assert [re.search(r"toy: (not|10)[\w ]+", page)[0] for page in pages] == headlines
    if kind != "canvas":  # which gets notebooks
        assert pages == [term.feedback(student) for student in list(rows)[:3]]


@pytest.mark.parametrize(("kind", "column"), [("canvas", "toy (5001)"), ("moodle", "Grade")])
def test_only_final_marks_go_into_the_sheet(term, kind, column):
    def marks():
        rows = sheet(term.out / "upload" / f"toy-{kind}.csv")
        found = {(row.get("ID") or row.get("Identifier", ""))[-4:]: row[column] for row in rows}
        return [(mark := found.get(f"100{n}", "")) and round(float(mark)) for n in range(1, 5)]

    handins, roster = download(term, kind)
    term.grade(handins=handins, roster=roster)
    assert marks() == [83, "", "", ""]
    term.mark_by_hand("1002", 2)
    term.grade(handins=handins, zero_missing=True)  # the roster is remembered
    assert marks() == [83, 100, "", 0]


def test_nobody_gets_a_zero_for_missing_while_a_file_has_no_owner(term):
    roster = hand_in(term.root, {"roster.csv": "id\ns1\ns2\n"}) / "roster.csv"
    rows = term.grade({"s1": term.right(), "hw": term.right()}, roster=roster, zero_missing=True)
    assert brief(rows["hw"]) == ("10", "false", "needs-attention")
    assert brief(rows["s2"]) == ("", "false", "missing")
    assert brief(term.grade(accept=["hw"])["s2"]) == ("0", "true", "missing")


def test_a_corrected_file_outlasts_the_download_that_it_corrects(term):
    handins, roster = download(term, "canvas")
    term.grade(handins=handins, roster=roster)
    term.grade({"1003": term.right()})
    assert brief(term.grade(handins=handins)["1003"]) == ("10", "true", "graded")
    with zipfile.ZipFile(term.out / "upload" / "toy-feedback.zip") as archive:
        assert "10 of 12 points" in archive.read(archive.namelist()[2]).decode()


def test_a_roster_given_later_keeps_manual_marks(term):
    term.grade({"login1": term.right().set(why="So.")})
    term.mark_by_hand("login1", 2)
    roster = hand_in(term.root, {"roster.csv": "id,username\n77,login1\n"}) / "roster.csv"
    rows = term.grade(roster=roster)
    assert {student: brief(row) for student, row in rows.items()} == {
        "77": ("12", "true", "graded")
    }


@pytest.mark.parametrize("kind", ["canvas", "blackboard"])
def test_an_older_download_does_not_replace_a_newer_attempt(term, kind):
    term.grade(handins=download(term, kind)[0])
    first = [(1, bytes(term.right().set(double=WRONG)))]
    rows = term.grade(handins=write_download(kind, NAME, first, term.root / "old")[0])
    assert next(iter(rows.values()))["score"] == "10"


def test_penalties_extensions_and_time_stamps(term):
    stamps = {
        "on-time": "2016-01-30 12:00:00 +0200",
        "late": "2016-01-30 12:00:00 +0000",
        "later": "2016-01-31-15-30-10",
        "extended": "2016-01-31-15-30-10",
    }
    files = {f"{student}/timestamp.txt": stamp for student, stamp in stamps.items()}
    files |= {f"{student}/toy.ipynb": term.right() for student in [*stamps, "unstamped"]}
    rows = term.grade(files, deadline="2016-01-30 12:00 Europe/Berlin")
    assert {row["score"] for row in rows.values()} == {"10"}
    assert rows["late"]["note"] == "Late by 1 h 0 min."
    extensions = hand_in(term.root, {"more.csv": "student,days\nextended,2\n"}) / "more.csv"
    term.grade(late_penalty=25, extensions=extensions)
    rows = term.grade()  # all three options are remembered
    assert {s: (row["score"], row["late_penalty"], row["final"]) for s, row in rows.items()} == {
        "on-time": ("10", "0", "true"),
        "late": ("7", "3", "true"),
        "later": ("4", "6", "true"),
        "extended": ("10", "0", "true"),
        "unstamped": ("10", "0", "false"),
    }
    assert term.grade(late_penalty=100)["late"]["score"] == "0"


@pytest.mark.parametrize(
    ("submitted", "share"),
    [
        ("2026-10-24T12:05:00", 0),  # the grace
        ("2026-10-24T12:05:01", 0.1),
        ("2026-10-25T11:00:00", 0.1),  # 24 hours, for the clocks went back
        ("2026-10-25T11:00:01", 0.2),
        ("2027-10-25T11:00:00", 1),
    ],
)
def test_days_late_are_real_days(submitted, share):
    policy = Policy("2026-10-24 12:00 Europe/Berlin", late_penalty=10, grace_minutes=5)
    assert lateness(datetime.fromisoformat(submitted), policy).share == share


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"deadline": "2026-10-01 12:00"}, "zone"),
        ({"late_penalty": 10}, "need a --deadline"),
        ({"deadline": "2026-10-01 12:00 UTC", "late_penalty": 10}, "Canvas says only LATE"),
        ({"late_penalty": float("nan")}, "must be a number"),
        ({"zero_missing": True}, "need a --roster"),
        ({"book_url": "javascript:x"}, "https://"),
    ],
)
def test_options_that_cannot_work_stop_the_run_before_it_starts(term, options, message):
    with pytest.raises(CourseError, match=message):
        term.grade(handins=download(term, "canvas")[0], **options)
    assert not term.out.exists()


def test_an_extension_for_nobody_is_refused(term):
    extensions = hand_in(term.root, {"more.csv": "student,days\nb,2\n"}) / "more.csv"
    with pytest.raises(CourseError, match="extension to 'b'"):
        term.grade({"a": term.right()}, deadline="2026-10-01 12:00 UTC", extensions=extensions)


def test_names_stay_text_in_the_spreadsheet_and_the_pages(term):
    name = '=1+1, "<script>x</script>"'
    roster = term.root / "roster.csv"
    with roster.open("w", newline="") as file:
        csv.writer(file).writerows([["id", "name"], ["s1", name], ["s2", name]])
    rows = term.grade({"s1": term.right().set(why="<script>y</script>")}, roster=roster)
    assert rows["s1"]["name"] == f"'{name}"
    for page in (term.feedback("s1"), (term.out / "reports" / "toy.html").read_text("utf-8")):
        assert "<script" not in page
        assert "&lt;script&gt;x" in page
