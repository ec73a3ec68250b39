"""Bring a grading folder of format 1 into the record.

Format 1 kept one JSON file for each student, which every run edited, and the manual marks in
gradebook.db alone. The facts are stored in one step at the end, so a migration that is stopped
leaves a folder of format 1, and starts again with the next command.
"""

import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from csv import DictReader
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.folders import partial_name
from svmcourse.judging.autograde import digest_of
from svmcourse.judging.marks import Mark, Marks
from svmcourse.lms.extensions import Extension
from svmcourse.lms.roster import read_roster
from svmcourse.lms.submissions import Kind, Sender
from svmcourse.notebooks.master import Master
from svmcourse.notebooks.prepare import prepare_file
from svmcourse.record import facts
from svmcourse.record.binding import course_fact, nearby_courses
from svmcourse.record.editions import offer_edition, run_key
from svmcourse.record.facts import Fact, File, Handin, Subject
from svmcourse.record.history import FOLDER, Cause, History
from svmcourse.record.intake import handin_id
from svmcourse.record.policy import Policy
from svmcourse.record.store import DamageError, Record, reading
from svmcourse.views import formgrader
from svmcourse.views.layout import Layout

# The digest of the code that wrote format 1. It is part of the key of each run.
_RELEASED_CODE = "7380393eb507e1b9585adec622cba16020fe82bb7fb0b9f515a3d980eaf5e029"
_PARTS = (
    *("records", "gradebook.db", "grades.csv", "nbgrader_config.py", "submitted", "superseded"),
    *("autograded", "feedback", "source", "upload", "reports"),
)
_OPTIONS = ("deadline", "late_penalty", "grace_minutes", "zero_missing", "column", "book_url")
_LIMITS = ("cpu_seconds", "memory_mb")


def _read(path: Path) -> dict[str, Any] | None:
    """None unless it is a whole file of format 1."""
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        if (data := json.loads(path.read_bytes()))["format"] == 1:
            return dict(data)
    return None


def old_assignments(root: Path) -> list[str]:
    folders = (folder for folder in root.glob("records/*/") if folder.is_dir())
    return sorted(
        f.name for f in folders if (f / "students").is_dir() or _read(f / "settings.json")
    )


def migrate(record: Record, named: Course | None) -> list[str]:
    """Returns remarks."""
    old = [_Old.read(record.root, name) for name in old_assignments(record.root)]
    course = named or _course(old, record.root)
    try:
        with reading(record.root / "gradebook.db") as database:
            entered, remarks = list(formgrader.entered(database)), []
    except DamageError as damage:
        entered, remarks = None, [f"gradebook.db {damage}, so its manual marks are lost."]
    found: list[tuple[str, Fact]] = [(FOLDER, course_fact(course, record.root))]
    for each in old:
        found += [(each.name, fact) for fact in _Migration(each, course, record).all_facts(entered)]
    backup = _back_up(record)
    record.add(Cause.MIGRATION, found)
    return [f"This folder is now of format 2. All that it held before is in {backup}.", *remarks]


def remove_old_records(record: Record) -> None:
    """Their facts are in the record, and the files themselves in the backup."""
    for folder in record.folder.glob("*/students"):
        for roster in folder.parent.glob("roster-*"):
            roster.unlink()
        shutil.rmtree(folder)


def _back_up(record: Record) -> Path:
    path, root = record.backups / "format-1.zip", record.root
    record.backups.mkdir(exist_ok=True)
    with partial_name(path).open("wb") as stream:
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for part in _PARTS:
                for file in [root / part, *sorted((root / part).rglob("*"))]:
                    if file.is_file() and not file.is_relative_to(record.files.folder):
                        archive.write(file, file.relative_to(root))
        stream.flush()
        os.fsync(stream.fileno())
    os.replace(partial_name(path), path)
    return path


@dataclass(frozen=True)
class _Old:
    """One assignment, as format 1 kept it."""

    layout: Layout
    settings: dict[str, Any] | None
    students: list[dict[str, Any]]

    @classmethod
    def read(cls, root: Path, name: str) -> "_Old":
        folder = root / "records" / name
        students = filter(None, map(_read, sorted(folder.glob("students/[!.]*.json"))))
        return cls(Layout(root, name), _read(folder / "settings.json"), list(students))

    @property
    def name(self) -> str:
        return self.layout.assignment

    @property
    def policy(self) -> facts.PolicySet:
        return facts.PolicySet(**{k: (self.settings or {}).get(k) for k in (*_OPTIONS, *_LIMITS)})

    def source(self, course: Course) -> Path:
        """The master as it was at the last run."""
        kept = self.layout.root / "source" / self.name / f"{self.name}.ipynb"
        return kept if kept.is_file() else course.master(self.name)

    def marked_with(self, master: Master, seed: str) -> list[dict[str, Any]]:
        """The students whose marks were certainly made with this master and this seed."""
        template = json.dumps(master.template, sort_keys=True)
        limits = Policy().changed(self.policy).limits
        conditions = digest_of(_RELEASED_CODE, template, master.files, seed, limits)
        return [
            s for s in self.students if s["run"] == digest_of(conditions, s["digest"], s["file"])
        ]

    def fit(self, course: Course) -> tuple[bool, bool]:
        """Whether the course has the seed, and the master, that this was marked with."""
        if self.name not in course.assignments:
            return False, False
        source = self.source(course)
        master, _ = prepare_file(source, course.nbgrader_config())
        same_master = source.read_bytes() == course.master(self.name).read_bytes()
        return bool(self.marked_with(master, course.private_seed)), same_master


def _course(old: list[_Old], root: Path) -> Course:
    """Format 1 did not record its course, but the keys of its runs show the private seed."""
    own = nearby_courses(root)
    fits = {course: [each.fit(course) for each in old] for course in (*own, Course.installed())}
    by_seed = [course for course, fit in fits.items() if any(seed for seed, _ in fit)]
    # The seed may have been changed since, or no hand-in may have been run.
    never_run = not any(student["run"] for each in old for student in each.students)
    by_master = [c for c, fit in fits.items() if (c in own or never_run) and all(m for _, m in fit)]
    if found := by_seed or by_master:
        return found[0]
    raise CourseError(
        f"{root} was graded with another course than the one here. Nothing was changed. Run "
        "`svmcourse grade` once inside the course that it was graded with, or add --course DIR."
    )


class _Migration:
    def __init__(self, old: _Old, course: Course, record: Record) -> None:
        self._old, self._files, self._layout = old, record.files, old.layout
        source, seed = old.source(course), course.private_seed
        self._master, _ = prepare_file(source, course.nbgrader_config())
        edition = offer_edition(self._master, source, seed, _RELEASED_CODE, History(), record.files)
        first_cells = tuple((old.settings or {}).get("first_cells") or edition.first_cells)
        self._edition = replace(edition, first_cells=first_cells)
        # After a regrade that was stopped, some results are those of an earlier master.
        self._current = old.marked_with(self._master, seed) or [s for s in old.students if s["run"]]

    def all_facts(self, entered: list[formgrader.Entered] | None) -> Iterator[Fact]:
        yield self._edition
        yield from self._settings()
        rows: dict[str, list[formgrader.Entered]] = {}
        for row in entered or ():
            if row.assignment == self._old.name:
                rows.setdefault(row.student, []).append(row)
        lost = self._lost_marks() if entered is None else {}
        earlier, counted, decisions = [], [], list[Fact]()
        for student in self._old.students:
            *before, handin = self._handins(student)
            handin = replace(handin, problem=lost.get(student["student"], handin.problem))
            earlier += before
            counted.append(handin)
            decisions += self._decisions(student, before, handin, rows.get(student["student"], []))
        for handins in filter(None, (earlier, counted)):
            kind = next((h.sender.kind for h in handins if h.is_from_lms), Kind.FOLDER)
            yield facts.Received(
                digest_of([h.id for h in handins]), "format 1", kind, tuple(handins)
            )
        yield from decisions

    def _settings(self) -> Iterator[Fact]:
        if (settings := self._old.settings) is None:
            yield facts.Lost("deadline", "The file that held the late policy was lost.")
            return
        yield self._old.policy
        if extensions := settings["extensions"]:
            yield facts.Extended(tuple(Extension(s, until=due) for s, due in extensions.items()))
        if settings["roster"]:
            try:
                folder = self._layout.root / "records" / self._old.name
                yield facts.Rostered(read_roster(folder / settings["roster"]))
            except CourseError as error:
                yield facts.Lost("roster", f"The stored roster cannot be read: {error}")

    def _lost_marks(self) -> dict[str, str]:
        """Without the gradebook, grades.csv still shows who had marks given by hand."""
        path = self._layout.root / "grades.csv"
        lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
        return {
            row["student"]: f"The {row['manual_score']} points that were given by hand were lost."
            for row in DictReader(lines)
            if row.get("assignment") == self._old.name and row.get("manual_score", "0").strip("0")
        }

    def _handins(self, student: dict[str, Any]) -> list[Handin]:
        """The files that were replaced, and then the one that counts."""
        sender = Sender(Kind(student["kind"]), student["source"], student["name"])
        time = datetime.fromisoformat(student["submitted"]) if student["submitted"] else None
        number = student["attachment"] or 0

        def handin(name: str, digest: str, **known: Any) -> Handin:
            files = (File(name, digest, known.get("attachment", 0)),) if digest else ()
            new = Handin("", known.pop("sender", sender), files, incomplete=True, **known)
            return replace(new, id=handin_id(new.sender, files, new.submitted, new.attachment))

        kept = self._layout.folder("submitted", student["student"]) / student["stored"]
        if kept.is_file():
            self._files.offer(kept)
        superseded = self._layout.folder("superseded", student["student"]).glob("[!.]*")
        older = {
            self._files.offer(path): path.name for path in sorted(superseded) if path.is_file()
        }
        in_lms = {"submitted": time, "attachment": number, "late_flag": student["late_flag"]}
        problem = " ".join(student["problems"])
        if replaced := student["replaces"]:
            instructors = Sender(Kind.FOLDER, student["student"], student["name"])
            last = [
                handin(student["file"], "" if replaced == "none" else replaced, **in_lms),
                handin(student["stored"], student["digest"], sender=instructors, problem=problem),
            ]
        else:
            last = [handin(student["file"], student["digest"], problem=problem, **in_lms)]
        others = (d for d in older if d not in (student["digest"], student["replaces"]))
        return [*(handin(older[digest], digest) for digest in others), *last]

    def _decisions(
        self, student: dict[str, Any], before: list[Handin], handin: Handin, rows: list[Any]
    ) -> Iterator[Fact]:
        subject = Subject(handin.id, student["digest"])
        if not self._layout.folder("submitted", student["student"]).is_dir():
            yield from (facts.Withdrawn(each.id) for each in (*before, handin))
        elif before:
            time = datetime.fromisoformat(student["submitted"]) if student["submitted"] else None
            yield facts.Assigned(handin.id, "", submitted=time if student["replaces"] else None)
        if accepted := student["accepted"]:
            own = [handin.problem] if set(student["problems"]) <= set(accepted) else []
            yield facts.Accepted(subject, (*accepted, *filter(None, own)))
        is_marked = student["marked_file"] == student["digest"]
        if is_marked and student in self._current:
            yield from self._run(student)
        waiting = {row.cell for row in rows if row.waits and row.score is not None}
        for question in self._master.questions:
            cells = [slot.name for slot in question.graded]
            answer = next((student["marked"].get(cell, "") for cell in cells), "")
            for row in rows:
                is_comment = row.comment is not None
                if row.cell not in ([question.slot.name] if is_comment else cells):
                    continue
                is_old = bool(waiting.intersection(cells if is_comment else [row.cell]))
                seen = Subject(handin.id, "" if is_old else student["marked_file"])
                if row.score is not None or row.extra or row.comment:
                    yield formgrader.as_fact(row, seen, "" if is_old else answer, row.id)

    def _run(self, student: dict[str, Any]) -> Iterator[facts.Run]:
        """Its result, if it was run. Otherwise the next run finds the cause again."""
        marks = Marks(
            **student["marks"] | {"marks": [Mark(**m) for m in student["marks"]["marks"]]}
        )
        path = self._layout.folder("autograded", student["student"]) / f"{self._old.name}.ipynb"
        graded = {s.name: s.points for s in self._master.slots if s.points is not None}
        key = run_key(student["digest"], self._edition, Policy().changed(self._old.policy))
        run = facts.Run(key, student["digest"], _RELEASED_CODE, answers=student["marked"])
        start = f"The file {student['file'].rpartition('/')[2]} "
        if not marks.marks and (problem := "".join(marks.problems)).startswith(start):
            yield replace(run, unreadable=problem.removeprefix(start).removesuffix("."))
        elif {mark.cell: mark.points for mark in marks.marks} == graded:
            with suppress(FileNotFoundError, ValueError):
                notebook = json.loads(path.read_bytes())
                cells = [c for c in notebook["cells"] if not c.get("id", "").startswith("rubric-")]
                # Jupyter saves text as a list of lines, if a marker has opened the notebook there.
                notebook["cells"] = [cell | {"source": "".join(cell["source"])} for cell in cells]
                stored = self._files.offer(json.dumps(notebook).encode())
                yield replace(run, notebook=stored, marks=marks)
