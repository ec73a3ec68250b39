"""The synthetic class goes in, is matched to its roster, and comes out again."""

import zipfile

import pytest

from svmcourse import lms
from svmcourse.errors import CourseError
from svmcourse.sample.downloads import write_download


@pytest.mark.parametrize("kind", ["folder", "canvas", "moodle", "blackboard", "brightspace"])
def test_each_format(kind, tmp_path):
    files = [(1, b"one"), (3, b"old"), (11, b"eleven"), (3, b"new")]
    source, sheet = write_download(kind, "03-separation", files, tmp_path, students=12)
    download = lms.read_download(source, tmp_path / "scratch", "03-separation")
    roster = lms.read_roster(sheet)

    assert (download.kind, download.strays, len(roster.students)) == (kind, [], 12)
    assert roster.kind == (kind if kind in ("canvas", "moodle") else "plain")
    newest = {
        roster.students.index(roster.match(s)) + 1: s.files[-1].path.read_bytes()
        for s in download.submissions
    }
    assert newest == {1: b"one", 3: b"new", 11: b"eleven"}

    pages = [(s.files[-1], roster.match(s).id, sheet) for s in download.submissions]
    assert lms.write_feedback_zip(kind, pages, tmp_path / "feedback.zip") == []
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert len(set(archive.namelist())) == 3


def test_unknown_format(tmp_path):
    with pytest.raises(CourseError, match="canvas, moodle"):
        write_download("sakai", "03-separation", [], tmp_path)
