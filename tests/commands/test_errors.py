"""A command that cannot work says why, and loses nothing."""

import sys

import pytest

from svmcourse.cli import main


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grade 99-nothing full --out o", "Choose one of: 01-hyperplanes"),
        ("grade 01-hyperplanes absent --out o", "absent"),
        ("grade 01-hyperplanes full --out full/o", "inside the hand-ins"),
        ("grade 01-hyperplanes full --out file", "is a file"),
        ("grade 01-hyperplanes full --out o --roster absent.csv", "absent.csv"),
        ("grade 01-hyperplanes --out o", "no grading folder. Are you in the right folder"),
        ("grade 01-hyperplanes full --out o --encoding klingon", "no --encoding"),
        ("grade 01-hyperplanes full --out o --course full", "is no course"),
        ("explain full ann", "is no grading folder"),
        ("undo absent", "is no grading folder"),
        ("init full", "not an empty folder"),
        ("sample 01-hyperplanes --out full", "not an empty folder"),
        ("release", "svmcourse init"),
        ("gradescope 01-hyperplanes --out file", ".zip"),
        ("book --pdf --serve", "Choose one"),
    ],
)
def test_the_cause_is_named(line, message, tmp_path, monkeypatch):
    (tmp_path / "full").mkdir()
    for name in ("file", "full/a.ipynb"):
        (tmp_path / name).write_text("mine")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["svmcourse", *line.split()])
    with pytest.raises(SystemExit, match=message):
        main()
    assert [path.name for path in (tmp_path / "full").iterdir()] == ["a.ipynb"]
    assert (tmp_path / "file").read_text() == "mine"
