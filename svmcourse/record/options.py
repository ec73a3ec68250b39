"""Check the options of a run, and merge them with those remembered from earlier runs."""

import hashlib
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmcourse.errors import CourseError
from svmcourse.lms import (
    Download,
    Roster,
    check_gradebook,
    parse_deadline,
    read_extensions,
    read_roster,
)
from svmcourse.notebooks.master import Master
from svmcourse.record.results import stored_roster
from svmcourse.record.store import Settings, Store, write_whole


def updated_settings(
    store: Store,
    master: Master,
    download: Download,
    roster: Path | None = None,
    extensions: Path | None = None,
    **given: Any,
) -> Settings:
    for name, value in given.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise CourseError(f"--{name.replace('_', '-')} must be a number, not {value}.")
    settings = replace(store.settings(), **{k: v for k, v in given.items() if v is not None})
    if settings.book_url and not settings.book_url.startswith(("http://", "https://", "file://")):
        raise CourseError(f"--book-url must begin with https://, and it is {settings.book_url}.")
    settings.first_cells = settings.first_cells or [slot.name for slot in master.slots]
    if roster is not None:
        check_gradebook(read_roster(roster), store.assignment, settings.column)
        # Named by content, so that a run that stops at a later check leaves the old one in force.
        content = roster.read_bytes()
        settings.roster = f"roster-{hashlib.sha256(content).hexdigest()[:8]}{roster.suffix}"
        write_whole(store.records_folder / settings.roster, content)
    enrolled = stored_roster(store, settings)
    if enrolled is not None:
        check_gradebook(enrolled, store.assignment, settings.column)
    elif settings.zero_missing or settings.column:
        raise CourseError("--zero-missing and --column need a --roster.")
    if settings.deadline is not None:
        parse_deadline(settings.deadline)
    elif settings.late_penalty or settings.grace_minutes or extensions:
        raise CourseError("--late-penalty, --grace-minutes and --extensions need a --deadline.")
    if extensions is not None and settings.deadline is not None:
        table = read_extensions(extensions, parse_deadline(settings.deadline))
        known = {*store.students(), *(submission.student for submission in download.submissions)}
        settings.extensions = {
            _student(who, enrolled, known, extensions): due.isoformat()
            for who, due in table.items()
        }
    if settings.late_penalty and not any(record.submitted for record in store.records()):
        _require_time_stamps(download, enrolled)
    settings.strays = [list(stray) for stray in download.strays]
    return settings


def _student(who: str, roster: Roster | None, known: set[str], file: Path) -> str:
    if roster is None and who not in known:
        raise CourseError(
            f"{file} gives an extension to {who!r}, who has no hand-in. "
            "Use the ids in grades.csv, or give a --roster."
        )
    if roster is None:
        return who
    if student := roster.find(who):
        return student.id
    raise CourseError(
        f"{file} gives an extension to {who!r}, who is not one student on the roster."
    )


def _require_time_stamps(download: Download, roster: Roster | None) -> None:
    stamped = any(file.submitted for s in download.submissions for file in s.files) or (
        roster is not None and any(student.submitted for student in roster.students)
    )
    if not stamped:
        advice = {
            "canvas": "Canvas says only LATE, and can apply its own late policy.",
            "moodle": "Give Moodle's grading worksheet as the --roster: it has them.",
        }.get(download.kind, "Put a timestamp.txt into each student's folder.")
        raise CourseError(
            f"A late penalty needs time stamps, and these hand-ins have none. {advice} "
            "--late-penalty 0 turns the penalty off."
        )


def describe(settings: Settings) -> list[str]:
    """The remembered options that bear on marks, so that none acts unseen."""
    lines = ["A missing hand-in counts as zero."] if settings.zero_missing else []
    if settings.deadline is not None:
        lines.append(
            f"Deadline {settings.deadline}; {settings.late_penalty:g}% off for each day begun; "
            f"{settings.grace_minutes:g} minutes' grace; {len(settings.extensions)} extensions."
        )
    return lines
