"""Sort a folder or zip of hand-ins by student, and copy the files to a scratch folder."""

import os
import tempfile
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from svmcourse.errors import CourseError
from svmcourse.folders import MB
from svmcourse.lms import blackboard, brightspace, canvas, moodle
from svmcourse.lms.archive import DAMAGE, MAX_FILE_BYTES, Entry, list_file, list_folder, list_zip
from svmcourse.lms.claims import Claim
from svmcourse.lms.folders import PAPERWORK, claim_folder, unwrap
from svmcourse.lms.submissions import (
    Download,
    Kind,
    Sender,
    Submission,
    UnpackedFile,
    safe_ids,
    safe_name,
)
from svmcourse.lms.systems import is_lms_name, recognise

MAX_STUDENT_BYTES = 2 * MAX_FILE_BYTES
MAX_STUDENT_FILES = 200
MAX_TOTAL_BYTES = 4096 * MB


def read_download(source: Path, scratch: Path, assignment: str) -> Download:
    """Recognise the layout of a folder or zip, and copy each student's files below `scratch`."""
    with ExitStack() as stack:
        entries = _list(source, assignment, stack)
        kind, claims, unclaimed = _claim(entries, source.stem, assignment)
        if not claims:
            raise CourseError(
                f"There are no hand-ins in {source}. It should hold <student>.ipynb files, "
                "a folder for each student, or a download from an LMS."
            )
        download, by_student = Download(kind, [], [], []), defaultdict(list)
        for claim in claims:
            by_student[claim.student].append(claim)
        groups = [
            (download.submissions, key, by_student[student])
            for student, key in safe_ids(sorted(by_student)).items()
        ]
        for entry in unclaimed:
            if PAPERWORK.fullmatch(entry.name.rpartition("/")[2]):
                download.skipped.append((entry.name, "it is no notebook, and names no student"))
            else:
                groups.append((download.strays, "", [Claim(entry, "", "")]))
        # Declared sizes refuse a download at once; students' own zips are counted as they open.
        _check_total(source, sum(_declared_size(own) for _, _, own in groups))
        scratch.mkdir(parents=True, exist_ok=True)
        root, total = Path(tempfile.mkdtemp(prefix="handins-", dir=scratch)), 0
        for number, (into, key, own) in enumerate(groups):
            copier = _Copier(root / str(number))
            into.append(copier.submission(Sender(kind, key, own[0].name, own[0].login), own))
            download.skipped += copier.skipped
            total += copier.size
            _check_total(source, total)
    _refuse_packed_download(source, download.submissions)
    return download


def read_file(path: Path, sender: Sender, scratch: Path) -> Submission:
    """One file or zip of one student's, under the same limits as in a download."""
    copier = _Copier(Path(tempfile.mkdtemp(prefix="handin-", dir=scratch)))
    return copier.submission(sender, [Claim(list_file(path), sender.key, sender.name)])


def _list(source: Path, assignment: str, stack: ExitStack) -> list[Entry]:
    try:
        if source.is_dir():
            is_course = any(source.glob(f"submitted/*/{assignment}"))
            return list_folder(source / "submitted" if is_course else source)
        return list_zip(stack.enter_context(zipfile.ZipFile(source)), source.name)
    except DAMAGE as error:
        raise CourseError(
            f"{source} is neither a folder nor a complete zip file. If the download broke off, "
            "fetch it again; to grade one notebook, put it in a folder."
        ) from error
    except OSError as error:
        raise CourseError(f"Cannot read the hand-ins {source}: {error.strerror}.") from error


def _claim(
    entries: list[Entry], title: str, assignment: str
) -> tuple[Kind, list[Claim], list[Entry]]:
    """The system, its claims, and the entries that belong to nobody."""
    everything = [(tuple(entry.name.split("/")), entry) for entry in entries]
    listing = unwrap(everything, title, assignment)
    kind, left_out = recognise(listing), set[str]()
    if kind == Kind.FOLDER:
        claims, left_out = claim_folder(listing, assignment)
    elif kind == Kind.BLACKBOARD:
        claims = blackboard.claim(listing, assignment)
        left_out = {entry.name for parts, entry in listing if blackboard.NAME.match(parts[0])}
    else:
        system = {Kind.CANVAS: canvas, Kind.MOODLE: moodle, Kind.BRIGHTSPACE: brightspace}[kind]
        claims = system.claim(listing)
    known = left_out | {claim.entry.name for claim in claims if claim.entry}
    return kind, claims, [entry for entry in entries if entry.name not in known]


def _refuse_packed_download(source: Path, submissions: list[Submission]) -> None:
    """A folder that holds a download, still zipped, would pass for a class of one."""
    if len(submissions) == 1:
        inner = [file.name.partition(".zip/") for file in submissions[0].files]
        if sum(map(is_lms_name, (name for _, _, name in inner))) > 1:
            outer = next(name for name, found, _ in inner if found)
            raise CourseError(f"{source} holds a zipped download. Name {outer}.zip itself.")


def _declared_size(claims: list[Claim]) -> int:
    size = sum(claim.entry.size for claim in claims if claim.entry and not claim.entry.fault)
    return min(size, MAX_STUDENT_BYTES)


def _check_total(source: Path, size: int) -> None:
    if size > MAX_TOTAL_BYTES:
        raise CourseError(
            f"{source} is refused: unpacked, it is over the limit of {MAX_TOTAL_BYTES // MB:,} MB. "
            "Grade the class in parts."
        )


@dataclass
class _Copier:
    """Copies one student's files, within that student's share of the disk."""

    folder: Path
    size: int = 0
    count: int = 0
    files: list[UnpackedFile] = field(default_factory=list)
    refused: list[tuple[Claim, Entry, str]] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def submission(self, sender: Sender, claims: list[Claim]) -> Submission:
        # The newest notebooks go first, so that data files and old attempts cannot crowd them out.
        found = [(claim, claim.entry) for claim in claims if claim.entry]
        found.sort(key=lambda pair: (pair[1].may_be_work, pair[0].order), reverse=True)
        for claim, entry in found:
            path = self._copy(claim, entry)
            if path and entry.suffix == ".zip":
                self._open_zip(claim, entry, path)
        self.files.sort(key=lambda file: (file.order, file.name))
        faults = [claim.bad_stamp for claim in claims if claim.bad_stamp]
        self.skipped += [(sender.name, f"not used as a time stamp: {f}") for f in faults[:1]]
        if faults:  # one attempt of unknown time may be the latest
            self.files = [replace(file, submitted=None, order=()) for file in self.files]
        return Submission(
            sender,
            self.files,
            self._problem(),
            late_flag=any(claim.late for claim in claims),
            submitted=None if faults else max(claims, key=lambda claim: claim.order).submitted,
            attachment=max(claim.attachment for claim in claims),
            bad_stamp=bool(faults),
        )

    def _copy(self, claim: Claim, entry: Entry) -> Path | None:
        fault = entry.fault
        if not fault and self.count >= MAX_STUDENT_FILES:
            fault = f"the hand-in is over the limit of {MAX_STUDENT_FILES} files"
        if not fault and self.size + entry.size > MAX_STUDENT_BYTES:
            fault = f"the hand-in is over the limit of {MAX_STUDENT_BYTES // MB} MB"
        if fault:
            self.refused.append((claim, entry, fault))
            return None
        self.count += 1
        self.size += entry.size
        stem, suffix = os.path.splitext(entry.name.rpartition("/")[2])
        path = self.folder / str(self.count) / safe_name(safe_name(stem)[:20] + suffix)
        path.parent.mkdir(parents=True)
        try:
            with entry.open() as stream:
                content = stream.read(MAX_FILE_BYTES)
        except (*DAMAGE, OSError) as error:
            self.refused.append((claim, entry, f"it is damaged or could not be read ({error})"))
            return None
        path.write_bytes(content)  # a failure here is our disk's, and must not count as the file's
        self.files.append(UnpackedFile(entry.name, path, claim.submitted, claim.order))
        return path

    def _open_zip(self, claim: Claim, outer: Entry, path: Path) -> None:
        """Put the contents of the zip just copied in its place."""
        self.files.pop()
        try:
            with zipfile.ZipFile(path) as archive:
                entries = list_zip(archive, "the zip")
                if not entries:
                    self.refused.append((claim, outer, "the zip is empty"))
                for entry in sorted(entries, key=lambda entry: entry.suffix != ".ipynb"):
                    self._copy(claim, replace(entry, name=f"{outer.name}/{entry.name}"))
        except CourseError as error:
            self.refused.append((claim, outer, str(error).rstrip(".")))
        except DAMAGE as error:
            self.refused.append((claim, outer, f"it cannot be opened as a zip ({error})"))
        path.unlink()

    def _problem(self) -> str:
        """Say so if a refused file may be the one that counts; list the others as skipped."""
        problems, others = [], defaultdict(list)
        notebooks = [file.order for file in self.files if file.name.lower().endswith(".ipynb")]
        for claim, entry, fault in self.refused:
            superseded = bool(notebooks) and claim.order < max(notebooks)
            beside_notebook = claim.order in notebooks and not entry.may_be_work
            if superseded or beside_notebook:
                others[fault].append(entry.name)
            else:
                problems.append(f"{entry.name} was not read: {fault}.")
        for fault, (first, *rest) in others.items():
            name = f"{first} and {len(rest)} more" if rest else first
            self.skipped.append((name, f"not read: {fault}"))
        if not self.files and not problems:
            return "The attempt holds no file."
        return " ".join(problems[:3])
