"""Which course, master and seed a folder of format 1 was marked with.

It recorded none of them. But the key of each run is a digest of them, so a guess can be tested.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.judging.autograde import digest_of
from svmcourse.migration.format_1 import OldAssignment
from svmcourse.notebooks.master import Master
from svmcourse.notebooks.prepare import prepare_file
from svmcourse.record.binding import nearby_courses
from svmcourse.record.policy import Policy

# The digest of the code that wrote format 1.
RELEASED_CODE = "7380393eb507e1b9585adec622cba16020fe82bb7fb0b9f515a3d980eaf5e029"


@dataclass(frozen=True)
class Origin:
    source: Path
    master: Master
    seed: str
    proven: frozenset[str]  # the students whose marks were certainly made with these


def _kept_master(old: OldAssignment) -> Path:
    return old.layout.root / "source" / old.name / f"{old.name}.ipynb"


def origin_of(old: OldAssignment, course: Course) -> Origin | None:
    """The best guess, if this is the course. None if no master can be read."""
    # The copy in source/ may still have files that were deleted from the course.
    sources = [_kept_master(old)]
    sources += [course.master(old.name)] if old.name in course.assignments else []
    limits, guesses = Policy().changed(old.policy).limits, []
    for source in filter(Path.is_file, sources):
        with suppress(CourseError):
            master, _ = prepare_file(source, course.nbgrader_config())
            template = json.dumps(master.template, sort_keys=True)
            # Outside the course's own folder, the released code used the installed course.
            for seed in (course.private_seed, ""):
                common = digest_of(RELEASED_CODE, template, master.files, seed, limits)
                proven = (r for r in old.records if r.run == digest_of(common, r.digest, r.file))
                guesses.append(Origin(source, master, seed, frozenset(r.student for r in proven)))
        if any(guess.proven for guess in guesses):
            break
    return max(guesses, key=lambda guess: len(guess.proven), default=None)


def _has_seed(course: Course, old: OldAssignment) -> bool:
    origin = origin_of(old, course) if old.name in course.assignments else None
    return bool(origin and origin.proven and origin.seed == course.private_seed)


def _has_master(course: Course, old: OldAssignment) -> bool:
    if old.name not in course.assignments:
        return False
    kept = _kept_master(old)
    return not kept.is_file() or kept.read_bytes() == course.master(old.name).read_bytes()


def course_of(old: list[OldAssignment], root: Path) -> Course:
    """Raise unless there is good evidence for one course."""
    own, installed = nearby_courses(root), Course.installed()
    were_run = [each for each in old if any(record.run for record in each.records)]
    for course in own:
        if course.private_seed and any(_has_seed(course, each) for each in were_run):
            return course
    # Many courses have no seed, so the masters must tell. The installed ones change by upgrade.
    for course in (*own, installed):
        has_masters = all(_has_master(course, each) for each in old)
        has_seed = all(_has_seed(course, each) for each in were_run)
        if has_seed and (has_masters or (course == installed and were_run)):
            return course
    # The seed may have been changed since. Copies have the same masters, but only one is here.
    for course in own:
        if course == Course.around(root) and all(_has_master(course, each) for each in old):
            return course
    raise CourseError(
        f"{root} is of an earlier format, and nothing shows that it was graded with the course "
        "here. Nothing was changed. Run `svmcourse grade` once inside the course that it was "
        "graded with, or name that course with --course DIR."
    )
