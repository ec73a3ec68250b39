"""A stand-in for one Moodle assignment: what it gives a teacher, and what it does with an upload.

The rules follow these files of moodle/moodle, below `mod/assign/` or `public/mod/assign/`:
`gradingtable.php`, `feedback/offline/locallib.php`, `feedback/offline/importgradeslib.php` and
`feedback/file/importziplib.php`. None of it was compared with a live Moodle.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.lms.files import as_csv, from_csv, unzipped, zipped

_TIME = "%A, %d %B %Y, %I:%M %p"


@dataclass
class Participant:
    name: str
    files: dict = field(default_factory=dict)
    submitted: datetime | None = None
    draft: bool = False
    extension: datetime | None = None
    override: datetime | None = None  # a due date of their own
    locked: bool = False
    grade: float | None = None
    graded: datetime | None = None  # when the record of their grade last changed
    comment: str = ""
    feedback: dict = field(default_factory=dict)


class Moodle:
    def __init__(self, names, due, maximum=100, skips_zero=True):
        """`names` are by participant id. Only the newest Moodle skips a grade of 0."""
        self.people = {key: Participant(name) for key, name in names.items()}
        self.due, self.maximum, self._skips_zero = due, maximum, skips_zero
        self.now = due - timedelta(days=1)

    def wait(self, **time):
        self.now += timedelta(**time)

    def submit(self, key, content, name="toy.ipynb", draft=False):
        self.wait(minutes=5)
        person = self.people[key]
        person.files, person.submitted, person.draft = {name: bytes(content)}, self.now, draft

    def mark(self, key, grade, comment=""):
        """What a teacher does on Moodle's own page."""
        self.wait(minutes=5)
        person = self.people[key]
        person.grade, person.comment, person.graded = grade, comment, self.now

    @property
    def grades(self):
        return {key: p.grade for key, p in self.people.items() if p.grade is not None}

    def download(self):
        return zipped(
            {
                f"{person.name}_{key}_assignsubmission_file/{name}": content
                for key, person in self.people.items()
                for name, content in person.files.items()
            }
        )

    def worksheet(self):
        rows = [self._row(key, person) for key, person in self.people.items()]
        return as_csv([rows[0].keys(), *(row.values() for row in rows)])

    def _row(self, key, person):
        has_overrides = any(each.override for each in self.people.values())
        return {
            "Identifier": f"Participant {key}",
            "Full name": person.name,
            "Email address": f"u{key}@example.org",
            "Status": " - ".join(self._status(person)),
            **({"Due date": _shown(person.override or self.due)} if has_overrides else {}),
            "Grade": "" if person.grade is None else f"{person.grade:.2f}",
            "Maximum Grade": f"{self.maximum:.2f}",
            "Grade can be changed": "No" if person.locked else "Yes",
            "Last modified (submission)": _shown(person.submitted),
            "Last modified (grade)": _shown(person.graded),
            "Feedback comments": person.comment,
        }

    def _status(self, person):
        if not person.submitted:
            yield "No submission"
        else:
            yield "Draft (not submitted)" if person.draft else "Submitted for grading"
            late = person.submitted - (person.extension or person.override or self.due)
            if late > timedelta(0):
                yield f"{late.days} days {late.seconds // 3600} hours late"
        if person.grade is not None:
            yield "Graded"
        if person.extension:
            yield f"Extension granted until: {_shown(person.extension)}"

    def upload_worksheet(self, data, overwrite_newer=False):
        """Returns the participants whose rows are skipped as too old.

        `overwrite_newer` is the upload form's box that turns this protection off.
        """
        self.wait(minutes=5)
        header, *rows = from_csv(data)
        if not {"Identifier", "Grade", "Last modified (grade)"} <= set(header):
            raise ValueError("Moodle cannot read this worksheet")
        too_old = []
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            key = int(row["Identifier"].removeprefix("Participant "))
            if (person := self.people.get(key)) is None:
                continue
            stamp = row["Last modified (grade)"]
            seen = datetime.min if stamp == "-" else datetime.strptime(stamp, _TIME)
            # The sheet has no seconds, so Moodle allows a minute.
            if (
                person.graded
                and person.graded > seen + timedelta(minutes=1)
                and not overwrite_newer
            ):
                too_old.append(key)
                continue
            if row["Grade"] and self._takes(person, float(row["Grade"])):
                person.grade, person.graded = float(row["Grade"]), self.now
            # A comment is taken even if it is empty, and even if the grade was not.
            if (comment := row.get("Feedback comments", person.comment)) != person.comment:
                person.comment, person.graded = comment, self.now
        return too_old

    def _takes(self, person, grade):
        is_allowed = 0 <= grade <= self.maximum and not (grade == 0 and self._skips_zero)
        return is_allowed and not person.locked and grade != person.grade

    def upload_feedback(self, data):
        """A file replaces one of the same name. Returns the names of those that Moodle ignores."""
        self.wait(minutes=5)
        ignored = []
        for path, content in unzipped(data).items():
            if (found := self._place(path)) is None:
                ignored.append(path)
                continue
            person, name = found
            person.feedback[name] = content
            # A file needs a grade record. A new one has the time of the hand-in, if there is one.
            person.graded = person.graded or person.submitted or self.now
        return ignored

    def _place(self, path):
        """The first part of the path that names a participant decides. The name is not checked."""
        parts = path.split("/")
        for index, part in enumerate([] if parts[-1].startswith((".", "~")) else parts):
            words = part.split("_", 4)
            if words[2:4] == ["assignsubmission", "file"] and words[1].isdecimal():
                name = "/".join(filter(None, [*words[4:], *parts[index + 1 :]]))
                if person := self.people.get(int(words[1])):
                    return person, name
        return None


def _shown(time):
    return (
        f"{time:%A}, {time.day} {time:%B %Y}, {time.hour % 12 or 12}:{time:%M %p}" if time else "-"
    )
