"""The synthetic class goes in, is matched to its roster, and comes out again."""

import pytest

from svmcourse.errors import CourseError
from svmcourse.lms.download import read_download
from svmcourse.lms.feedback import Parcel, feedback_zip
from svmcourse.lms.roster import read_roster
from svmcourse.lms.sheets import SheetMark, fill_sheet
from svmcourse.sample.downloads import write_download
from tests.lms.files import unzipped


@pytest.mark.parametrize("kind", ["folder", "canvas", "moodle", "blackboard", "brightspace"])
def test_each_format(kind, tmp_path):
    files = [(1, b"one"), (3, b"old"), (11, b"eleven"), (3, b"new")]
    source, sheet = write_download(kind, "03-separation", files, tmp_path, students=12)
    download = read_download(source, tmp_path / "scratch", "03-separation")
    roster = read_roster(sheet)

    assert (download.kind, download.strays, download.skipped) == (kind, [], [])
    assert (roster.kind or "folder", len(roster.students)) == (kind, 12)
    newest = {
        roster.students.index(roster.match(s.sender)) + 1: s.files[-1].path.read_bytes()
        for s in download.submissions
    }
    assert newest == {1: b"one", 3: b"new", 11: b"eleven"}

    parcels = [
        Parcel(roster.match(s.sender).id, b"page", bytes, s.sender.key, [s.files[-1].name])
        for s in download.submissions
    ]
    data, unplaced = feedback_zip(download.kind, parcels)
    assert (len(unzipped(data)), unplaced) == (3, [])

    filled, _ = fill_sheet(roster, "03-separation", [SheetMark(p.student, 1, 8) for p in parcels])
    assert (filled or b"").count(b"12.50") == (0 if kind == "folder" else 3)


def test_unknown_format(tmp_path):
    with pytest.raises(CourseError, match="canvas, moodle"):
        write_download("sakai", "03-separation", [], tmp_path)


def test_the_encoding_reaches_both_tables_and_the_run_names_it(term):
    roster = term.file("roster.csv", "id,name\nlz,Łukasz Żak\n".encode("cp1250"))
    extensions = term.file("extensions.csv", "student,days\nŁukasz Żak,2\n".encode("cp1250"))
    rows = term.grade(
        {"lz": b"no notebook"},
        roster=roster,
        extensions=extensions,
        deadline="2026-10-05 23:59 UTC",
        encoding="windows-1250",
    )
    assert rows["lz"]["name"] == "Łukasz Żak"
    assert term.summary.state.extensions["lz"][0].days == 2
    assert sum("was read as windows-1250" in remark for remark in term.summary.remarks) == 2
