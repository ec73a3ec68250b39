"""Take a download's hand-ins into the grading folder, each under its student."""

import hashlib
import re
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from svmcourse.lms import Download, HandinFile, Roster, Submission
from svmcourse.notebooks.choose import choose
from svmcourse.notebooks.master import Master
from svmcourse.record.gradebook import Ledger
from svmcourse.record.store import Record, Store


def take_in(
    download: Download, roster: Roster | None, master: Master, store: Store, ledger: Ledger
) -> list[str]:
    """Store each student's file that counts. Returns remarks for the instructor."""
    before = {(record.kind, record.source): record.student for record in store.records()}
    owners = _owners(download.submissions, roster)
    remarks = []
    for student, submissions in owners.items():
        first = submissions[0]
        # A roster given later, or a corrected one, can put the same hand-in under a new id.
        earlier = before.get((first.kind, first.student), student)
        if earlier not in owners and store.record(student) is None:
            _rename(earlier, student, store, ledger)
        record, file = _new_record(student, submissions, roster, master)
        old = store.record(student)
        if old and store.folder("submitted", student).is_dir() and _is_older(record, old):
            remarks.append(f"{student}: the later file that was already here still counts.")
            continue
        if old:
            record = _succeeding(record, old)
        _store_file(record, file, old, store)
        store.save(record)
    if absent := sorted(set(store.students()) - owners.keys()):
        remarks.append(f"Kept from earlier runs, though not in this download: {len(absent)}.")
    return remarks


def _owners(submissions: list[Submission], roster: Roster | None) -> dict[str, list[Submission]]:
    enrolled = {student.id.casefold() for student in roster.students} if roster else set()
    owners: dict[str, list[Submission]] = {}
    for submission in submissions:
        if match := roster and roster.match(submission):
            student = match.id
        else:
            taken = submission.student.casefold() in enrolled
            student = f"unmatched-{submission.student}" if taken else submission.student
        owners.setdefault(student, []).append(submission)
    return owners


def _rename(old: str, new: str, store: Store, ledger: Ledger) -> None:
    record = store.record(old)
    assert record is not None
    ledger.move(old, new)
    store.save(replace(record, student=new, run=""))
    store.forget(old)


def _new_record(
    student: str, submissions: list[Submission], roster: Roster | None, master: Master
) -> tuple[Record, HandinFile | None]:
    first = submissions[0]
    match = roster.match(first) if roster else None
    record = Record(student, (match and match.name) or first.name, first.student, first.kind)
    record.late_flag = any(submission.late_flag for submission in submissions)
    record.problems = [submission.problem for submission in submissions if submission.problem]
    if len(submissions) > 1:
        names = ", ".join(submission.student for submission in submissions)
        record.problems.append(
            f"Several hand-ins match this student ({names}); the first is marked."
        )
    if not first.files:
        return record, None
    file, doubts = choose(first.files, master)
    with file.path.open("rb") as stream:
        record.digest = hashlib.file_digest(stream, "sha256").hexdigest()
    suffix = re.sub(r"[^\w.]", "", Path(file.name).suffix.lower())[:10]
    submitted = file.submitted or (match and match.submitted)
    record.file, record.stored = file.name, f"{master.assignment}{suffix}"
    record.submitted = submitted.isoformat() if submitted else None
    record.attachment = file.order[0] if first.kind == "canvas" and file.order else None
    record.problems += doubts
    return record, file


def _succeeding(new: Record, old: Record) -> Record:
    accepted = old.accepted if old.digest == new.digest else []
    if new.kind == "folder" and old.kind != "folder":
        # The instructor's correction of a download: it keeps its place and time in the LMS.
        new = replace(
            old,
            stored=new.stored,
            digest=new.digest,
            problems=new.problems,
            submitted=new.submitted or old.submitted,
            replaces=old.replaces or old.digest or "none",
        )
    kept = replace(new, marks=old.marks, marked_file=old.marked_file, marked=old.marked)
    return replace(kept, run=old.run, accepted=accepted)


def _is_older(new: Record, old: Record) -> bool:
    if new.kind != "folder" and (new.digest or "none") == old.replaces != old.digest:
        return True
    if new.attachment and old.attachment:
        return new.attachment < old.attachment
    if not new.submitted or not old.submitted or new.digest == old.digest:
        return False
    first, second = map(datetime.fromisoformat, (new.submitted, old.submitted))
    return (first.tzinfo is None) == (second.tzinfo is None) and first < second


def _store_file(record: Record, file: HandinFile | None, old: Record | None, store: Store) -> None:
    store.folder("submitted", record.student).mkdir(parents=True, exist_ok=True)
    if old and old.stored and old.digest != record.digest and store.submitted(old).is_file():
        kept = store.folder("superseded", old.student)
        kept.mkdir(parents=True, exist_ok=True)
        store.submitted(old).replace(kept / f"{old.digest[:8]}-{old.stored}")
    if file and file.path.resolve() != store.submitted(record).resolve():
        shutil.copyfile(file.path, store.submitted(record))
