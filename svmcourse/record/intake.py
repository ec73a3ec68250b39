"""Turn a download into facts."""

import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.judging.autograde import digest_of
from svmcourse.lms.roster import Roster
from svmcourse.lms.submissions import Download, Kind, Sender, Submission
from svmcourse.notebooks.identify import check_assignment
from svmcourse.notebooks.reading import UnreadableError, may_be_notebook, read_notebook
from svmcourse.record.arrivals import arrivals
from svmcourse.record.facts import File, Handin, Received, Stamp, Stamped
from svmcourse.record.files import FileStore
from svmcourse.record.history import History
from svmcourse.record.owners import Owners
from svmcourse.record.state import AssignmentState


def place_of(path: Path, root: Path) -> str:
    """A path from the grading folder, which stays true if the two are moved together."""
    try:
        place = os.path.relpath(path.resolve(), root.resolve())
    except ValueError:  # another drive, on Windows
        place = str(path.resolve())
    return Path(place).as_posix().encode(errors="replace").decode()


def handin_id(sender: Sender, files: tuple[File, ...], time: datetime | None, number: int) -> str:
    """From what every download says alike: not names, which change, nor earlier attachments."""
    latest = max((file.order for file in files), default=0)
    digests = sorted({file.digest for file in files if file.order == latest})
    names = [] if sender.key else [file.base_name for file in files]
    stamp = (time.astimezone(UTC) if time.tzinfo else time).isoformat() if time else ""
    return digest_of(sender.kind.value, sender.key, number, stamp, digests, names)


def handins_of(submission: Submission, store: FileStore) -> Iterator[Handin]:
    """One for each attempt."""
    times = dict.fromkeys([*(file.submitted for file in submission.files), submission.submitted])
    for time in times:
        files = tuple(
            File(file.name, store.offer(file.path), file.order[0] if submission.attachment else 0)
            for file in submission.files
            if file.submitted == time
        )
        yield Handin(
            handin_id(submission.sender, files, time, submission.attachment),
            submission.sender,
            files,
            time,
            submission.attachment,
            submission.late_flag,
            submission.bad_stamp,
            submission.problem if time == submission.submitted else "",
        )


def received(
    download: Download, place: str, history: History, assignment: str, store: FileStore
) -> Received:
    handins = [
        handin
        for submission in (*download.submissions, *download.strays)
        for handin in handins_of(submission, store)
    ]
    incomplete: dict[tuple[Kind, str], list[Handin]] = {}
    for each in history.ever(Received, assignment):
        for old in each.fact.handins:
            if old.incomplete:
                incomplete.setdefault((old.sender.kind, old.sender.key), []).append(old)
    handins = [_completed(h, incomplete.get((h.sender.kind, h.sender.key), [])) for h in handins]
    return Received(digest_of(sorted(h.id for h in handins)), place, download.kind, tuple(handins))


def _completed(new: Handin, incomplete: list[Handin]) -> Handin:
    """A hand-in of which format 1 kept one file takes the id that it got in the migration."""
    for old in reversed(incomplete):
        same_files = old.digests <= new.digests if old.files else not new.files
        same_time = None in (old.submitted, new.submitted) or old.submitted == new.submitted
        same_upload = old.attachment in (0, max((file.order for file in new.files), default=0))
        if same_files and same_time and same_upload:
            return replace(new, id=old.id)
    return new


def stamps_of(download: Received, worksheet: Roster, history: History, assignment: str) -> Stamped:
    """What a Moodle worksheet says of the download that was given with it."""
    known = arrivals(history, assignment, worksheet)
    owners, stamps = Owners(worksheet, known.values()), []
    # Without any download of Moodle's, the instructor may have renamed its files into a folder.
    has_moodle = any(arrival.handin.sender.kind == Kind.MOODLE for arrival in known.values())
    if download.kind == (Kind.MOODLE if has_moodle else Kind.FOLDER):
        for handin in download.handins:
            owner = owners.of(known[handin.id]) if handin.id in known else None
            student = owners.enrolled.get(owner or "")
            if student and student.progress.submitted:
                stamps.append(
                    Stamp(handin.id, student.id, student.name, student.progress.submitted)
                )
    return Stamped(tuple(stamps))


def refuse_other_assignment(download: Received, state: AssignmentState, before: History) -> None:
    """Raise if most of a download's notebooks are of another assignment, or if it has none.

    A few such files that replace nothing are their students' mistakes, and only need attention.
    """
    earlier = arrivals(before, state.assignment, state.roster).keys()
    replacing = {
        arrival.handin.id
        for own in state.handins.values()
        if any(arrival.handin.id in earlier for arrival in own)
        for arrival in own
    } - earlier
    verdicts = {handin.id: _misfit(handin, state) for handin in download.handins}
    wrong = {key: why for key, why in verdicts.items() if why}
    names = [file.name.lower() for handin in download.handins for file in handin.files]
    if len(wrong) > sum(why == "" for why in verdicts.values()):
        is_refused = not wrong.keys() <= earlier and (len(wrong) > 1 or replacing & wrong.keys())
        cause = next(iter(wrong.values()))
        cause += f" {len(wrong) - 1} more hand-ins are like it." if len(wrong) > 1 else ""
    else:
        has_notebook = "" in verdicts.values() or any(name.endswith(".ipynb") for name in names)
        is_refused = not has_notebook and len(replacing & verdicts.keys()) > 1
        cause = "None of them holds a notebook."
    if is_refused:
        raise CourseError(
            f"These are not hand-ins of {state.assignment}, so nothing was changed. {cause} "
            "If the students really handed these in, grade them with --force."
        )


def _misfit(handin: Handin, state: AssignmentState) -> str | None:
    """Why this is another assignment's: empty if it is ours, and None if it has no notebook."""
    why = None
    for file in handin.files:
        path = state.files.path(file.digest)
        try:
            saved = read_notebook(path) if path and may_be_notebook(path) else None
        except UnreadableError:
            continue
        try:
            if saved:
                check_assignment(saved, state.master)
                return ""
        except UnreadableError as error:
            why = f"The file {file.base_name} {error}."
    return why
