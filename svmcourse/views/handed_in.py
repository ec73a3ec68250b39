"""submitted/, superseded/ and strays/: copies of what was handed in, for people to read.

People also change these folders, and that is read back into the record before they are written.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from svmcourse.folders import write_whole
from svmcourse.judging.autograde import digest_of
from svmcourse.lms.submissions import Kind, Sender, safe_name
from svmcourse.record.arrivals import Arrival, arrivals
from svmcourse.record.facts import Fact, File, Handin, Received, Withdrawn
from svmcourse.record.files import FileStore, digest_of_file
from svmcourse.record.history import History
from svmcourse.record.intake import handin_id
from svmcourse.record.state import AssignmentState
from svmcourse.record.store import files_of
from svmcourse.record.work import Work
from svmcourse.views.layout import Layout, fill

# Which hand-ins each folder stood for. It is inside submitted/, so that the loss of that whole
# folder withdraws nothing.
LISTING = Path("submitted", ".written.json")
STAMP = "timestamp.txt"

_Listing = dict[str, dict[str, list[str]]]


def _read_listing(root: Path) -> _Listing:
    try:
        return dict(json.loads((root / LISTING).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def _list(root: Path, assignment: str, students: dict[str, list[str]]) -> None:
    write_whole(root / LISTING, json.dumps(_read_listing(root) | {assignment: students}))


def deleted(root: Path, history: History) -> list[tuple[str, Fact]]:
    """Deleting a student's folder in submitted/ withdraws their hand-ins."""
    found: list[tuple[str, Fact]] = []
    for assignment, students in _read_listing(root).items():
        present = Layout(root, assignment).folders("submitted")
        if gone := [
            key for student, ids in students.items() if student not in present for key in ids
        ]:
            known = arrivals(history, assignment, None)
            counted = (key for key in gone if key in known and not known[key].withdrawn)
            found += [(assignment, Withdrawn(key)) for key in counted]
    return found


def forget_deleted(root: Path) -> None:
    for assignment, students in _read_listing(root).items():
        present = Layout(root, assignment).folders("submitted")
        _list(root, assignment, {s: handins for s, handins in students.items() if s in present})


def unknown_files(layout: Layout, history: History, store: FileStore) -> Received | None:
    """Files that someone has changed or added here. They are kept, with no owner."""
    known = files_of([each.fact for each in history.ever(Received)])
    folders = [*layout.folders("submitted").values(), *layout.folders("superseded").values()]
    handins = []
    for path in sorted(path for folder in (*folders, layout.strays) for path in folder.rglob("*")):
        name = path.relative_to(layout.root).as_posix().encode(errors="replace").decode()
        is_work = "/." not in name and path.name != STAMP and path.is_file()
        if is_work and digest_of_file(path) not in known:
            sender, files = Sender(Kind.FOLDER, "", ""), (File(name, store.offer(path)),)
            handins.append(Handin(handin_id(sender, files, None, 0), sender, files))
    key = digest_of([handin.id for handin in handins])
    return Received(key, "submitted", Kind.FOLDER, tuple(handins)) if handins else None


def write(layout: Layout, state: AssignmentState) -> list[str]:
    """Returns remarks."""
    root, name, lost = layout.root, layout.assignment, set[str]()

    def contents(files: dict[str, File]) -> dict[str, bytes]:
        found = {path: state.files.read(file.digest) for path, file in files.items()}
        lost.update(files[path].name for path, content in found.items() if content is None)
        return {path: content for path, content in found.items() if content is not None}

    # A folder is listed only while it exists, or a failure here would pass for a withdrawal.
    listed = _read_listing(root).get(name, {})
    _list(root, name, {student: ids for student, ids in listed.items() if student in state.work})
    replaced = set()
    for student, work in state.work.items():
        fill(layout.folder("submitted", student), contents(_counted(work, name)) | stamp_file(work))
        own = (a for a in state.handins[student] if a is not work.counting.arrival)
        if earlier := dict(pair for a in own if not a.withdrawn for pair in _named_by_id(a)):
            fill(layout.folder("superseded", student), contents(earlier))
            replaced.add(student)
    layout.remove_all_but("submitted", state.work)
    layout.remove_all_but("superseded", replaced)
    _list(root, name, {s: [a.handin.id for a in state.handins[s]] for s in state.work})
    if state.strays:
        fill(layout.strays, contents(dict(p for a in state.strays for p in _named_by_id(a))))
    elif layout.strays.is_dir():
        shutil.rmtree(layout.strays)
    return [
        f"The record's copy of {file} is missing or damaged. Grade its download again to mend it."
        for file in sorted(lost)
    ]


def stamp_file(work: Work) -> dict[str, bytes]:
    if (time := work.counting.submitted) is None:
        return {}
    text = f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC" if time.tzinfo else f"{time}"
    return {STAMP: text.encode()}


def short_name(file: File) -> str:
    stem, suffix = os.path.splitext(file.base_name)
    return safe_name(stem[-60:]) + re.sub(r"[^\w.]", "", suffix.lower())[:10]


def _counted(work: Work, assignment: str) -> dict[str, File]:
    files: dict[str, File] = {}
    for file in sorted(work.counting.arrival.handin.files, key=lambda file: file != work.file):
        name = short_name(file)
        name = assignment + Path(name).suffix if file == work.file else name
        files[f"{file.digest[:8]}-{name}" if name in (*files, STAMP) else name] = file
    return files


def _named_by_id(arrival: Arrival) -> Iterator[tuple[str, File]]:
    names = [short_name(file) for file in arrival.handin.files]
    for name, file in zip(names, arrival.handin.files, strict=True):
        unique = f"{file.digest[:8]}-{name}" if names.count(name) > 1 else name
        yield f"{arrival.handin.short_id}-{unique}", file
