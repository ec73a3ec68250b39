from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from svmcourse.errors import CourseError
from svmcourse.lms.extensions import read_extensions
from svmcourse.lms.times import parse_deadline, parse_time
from svmcourse.record.options import extensions_from
from svmcourse.record.policy import Policy

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2016-01-30-15-30-10", "2016-01-30T15:30:10"),
        ("2016-01-30 12:00:00 +0200", "2016-01-30T12:00:00+02:00"),
        ("2016-01-30T12:00:00-05:30", "2016-01-30T12:00:00-05:30"),
        ("2016-01-30 12:00 UTC+2", "2016-01-30T12:00:00+02:00"),
        ("2016-01-30 12:00:00.5 UTC", "2016-01-30T12:00:00.500000+00:00"),
        ("20160130T120000Z", "2016-01-30T12:00:00+00:00"),
        ("2016-01-02 12:00", "2016-01-02T12:00:00"),
        ("2016/01/02 12:00", "2016-01-02T12:00:00"),
        ("2016-01-30 24:00", "2016-01-31T00:00:00"),
        ("Sep 24, 2024 926 PM", "2024-09-24T21:26:00"),
        ("Sep 24, 2024 926 p.m.", "2024-09-24T21:26:00"),
        ("Sep 24, 2024 1226 AM", "2024-09-24T00:26:00"),
        ("24 September, 2024 2126", "2024-09-24T21:26:00"),
        ("Tuesday, 24 September 2024, 9:26\u202fPM", "2024-09-24T21:26:00"),
        ("Tuesday, September 24, 2024 9:26:10 PM EDT", "2024-09-24T21:26:10-04:00"),
        ("5 Oct 2026 at 5pm america/new_york", "2026-10-05T17:00:00-04:00"),
        ("2026-10-25 02:30 CET", "2026-10-25T02:30:00+01:00"),
        ("9/24/24 21:26", "2024-09-24T21:26:00"),
        ("24/09/2024 21.26", "2024-09-24T21:26:00"),
        ("01.02.2024 21:26", "2024-02-01T21:26:00"),
    ],
)
def test_spellings(text, expected):
    assert parse_time(text).isoformat() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024 10:00", "2024-02-01 or 2024-01-02"),
        ("01 02 2024 10:00", "ambiguous"),
        ("1-Feb-24 10:00 IST", "does not name one time zone"),
        ("2026-07-01 10:00 EST", "is on EDT"),
        ("2026-07-01 10:00 Europe/Berlim", "no time zone"),
        ("12:00:00 +0200", "lacks the day"),
        ("Oct 5 23:59", "lacks the day"),
        ("2026-10-05", "no time of day"),
        ("2026-13-05 10:00", "not a date"),
        ("2026-02-30 10:00", "not a date"),
        ("9999-12-31 24:00", "not a date"),
        ("", "not a date"),
        ("1" * 10_000, "not a date"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(text, cause):
    with pytest.raises(CourseError, match=cause):
        parse_time(text)


def test_a_zone_is_used_only_where_the_text_has_none():
    assert parse_time("2026-07-01 12:00", BERLIN) == datetime(2026, 7, 1, 10, tzinfo=UTC)
    assert parse_time("2026-07-01 12:00Z", BERLIN) == datetime(2026, 7, 1, 12, tzinfo=UTC)


def test_deadlines():
    assert parse_deadline("2026-07-01 12:00 Europe/Berlin").isoformat().endswith("+02:00")
    assert parse_deadline("2026-12-01T12:00[Europe/Berlin]").isoformat().endswith("+01:00")
    with pytest.raises(CourseError, match="needs a time zone"):
        parse_deadline("2026-07-01 12:00")
    for change in ("2026-03-29", "2026-10-25"):
        with pytest.raises(CourseError, match="clocks change"):
            parse_deadline(f"{change} 02:30 Europe/Berlin")


@pytest.fixture
def extensions(tmp_path):
    def read(text):
        (tmp_path / "e.csv").write_text(text, encoding="utf-8")
        # The clocks go back in the night after this deadline.
        due = datetime(2026, 10, 24, 18, tzinfo=BERLIN)
        found, _ = read_extensions(tmp_path / "e.csv", due, lambda title: title == "ours")
        return {each.student: each.deadline(due).isoformat(timespec="minutes") for each in found}

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("student,days\nann,1", "2026-10-25T18:00+01:00"),
        ("student,hours\nann,24", "2026-10-25T17:00+01:00"),
        ("Extensions\n\nID;Extra days;Reason\nann;1,5;ill\n;;\n", "2026-10-26T06:00+01:00"),
        ("student,days\nann,１\nbob,\n---,---\nTotal,1", "2026-10-25T18:00+01:00"),
        ("student,days,hours\nann,1,2", "2026-10-25T20:00+01:00"),
        ("student,extension\nann,1 week 2h", "2026-10-31T20:00+01:00"),
        ("student,hours,minutes\nann,1,20", "2026-10-24T19:20+02:00"),
        ("student,days\nann,１．５", "2026-10-26T06:00+01:00"),
        ("student,weeks\nann,1", "2026-10-31T18:00+01:00"),
        ("Student,Weeks,Days\nann,1,2", "2026-11-02T18:00+01:00"),
        ("student,assignment,days\nann,other,5\nann,ours,1\nbob,other,2", "2026-10-25T18:00+01:00"),
        ("student,assignment,days\nann,,1", "2026-10-25T18:00+01:00"),
        ("student,deadline\nann,2026-10-30", "2026-10-30T18:00+01:00"),
        ("Username,New deadline,Days\nann,2026-10-30 09:00 -0400,", "2026-10-30T09:00-04:00"),
    ],
)
def test_extensions(extensions, text, expected):
    assert extensions(text) == {"ann": expected}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,extension\nann,2", "line 2: Is '2' days or hours"),
        ("student,days\nann,1,5", "more cells than headings"),
        ("student,days\nann,-1", "not a number of extra days"),
        ("student,days\nann,1.000", "not a clear number"),
        ("student,days\n,2", "has no student"),
        ("student,days\nann,1\nann,2", "line 3: ann already has"),
        ("student,days,deadline\nann,1,2026-11-01", "not both"),
        ("student,deadline\nann,2025-11-01", "before the class's deadline"),
        ("student,deadline\nann,11/01/2026", "ambiguous"),
        ("student,reason\nann,ill", "lacks a column"),
    ],
)
def test_unclear_extensions(extensions, text, cause):
    with pytest.raises(CourseError, match=cause):
        extensions(text)


def extended(tmp_path, title):
    """The students who get an extension for 03-separation from a row with this Assignment."""
    path = tmp_path / "e.csv"
    path.write_text(f"Student,Assignment,Days\nann,{title},2\n")
    policy = Policy(deadline="2026-10-24 18:00 Europe/Berlin", column="Problem set C")
    fact, _ = extensions_from(path, policy, "03-separation", ["02-distance", "03-separation"])
    return [extension.student for extension in fact.extensions]


@pytest.mark.parametrize(
    "title", ["03-separation", "Separation", "HW 3: Separation", "Problem set C"]
)
def test_an_extension_for_this_assignment_counts(tmp_path, title):
    assert extended(tmp_path, title) == ["ann"]


@pytest.mark.parametrize("title", ["02-distance", "HW 2: Distance"])
def test_an_extension_for_another_assignment_does_not(tmp_path, title):
    assert extended(tmp_path, title) == []


@pytest.mark.parametrize("title", ["Midterm", "HW 2: Separation", "03-seperation"])
def test_an_extension_for_an_unknown_assignment_is_refused(tmp_path, title):
    with pytest.raises(CourseError, match=f"line 2: Which assignment is '{title}'"):
        extended(tmp_path, title)
