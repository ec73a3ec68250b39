"""A synthetic class and its LMS, which gives downloads and rosters as they stand at any moment."""

import csv
import io
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

from tests.grading.toy import NAME, RIGHT, WRONG, Notebook

KINDS = ("canvas", "moodle", "blackboard", "brightspace", "folder")
NAMES = ("Ann Aalto", "Bo Berg", "Cy Costa", "Di Dahl")
STUDENTS = range(len(NAMES))
START = datetime(2026, 3, 2, 12, 0)


@dataclass(frozen=True)
class Paper:
    """One file. `number` makes it unlike all others, and rises with time."""

    number: int
    student: int | None  # None if it did not come through the student's account
    is_right: bool = True
    prose: str = ""
    hours: int = 0  # after START

    @property
    def time(self):
        return START + timedelta(hours=self.hours, minutes=self.number)


class World:
    def __init__(self, term, kind):
        self.term, self.kind = term, kind
        self._blank = Notebook.untouched(term.course).node
        self._files = 0

    def key(self, student):
        """What the LMS calls a student."""
        by_login = self.kind in ("blackboard", "folder")
        return NAMES[student].split()[0].lower() if by_login else str(1001 + student)

    def content(self, paper):
        notebook = Notebook(self._blank).set(**RIGHT).metadata(number=paper.number)
        notebook.set(**({} if paper.is_right else {"double": WRONG}))
        return bytes(notebook.set(**({"why": paper.prose} if paper.prose else {})))

    def shown(self, papers):
        """Only Blackboard and Brightspace give out earlier attempts."""
        latest = {paper.student: paper for paper in papers}
        return list(papers if self.kind in ("blackboard", "brightspace") else latest.values())

    def download(self, papers, more=()):
        members = dict(more)
        for paper in self.shown(papers):
            members |= self._members(paper)
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return self._save("download.zip", stream.getvalue())

    def _members(self, paper):
        if paper.student is None:
            return {"my homework.ipynb": self.content(paper)}
        key, name, time = self.key(paper.student), NAMES[paper.student], paper.time
        start = {
            "canvas": f"{name.replace(' ', '').lower()}_{key}_{7000 + paper.number}_",
            "moodle": f"{name}_{key}_assignsubmission_file/",
            "blackboard": f"{NAME}_{key}_attempt_{time:%Y-%m-%d-%H-%M-%S}_",
            "brightspace": f"{key}-55 - {name} - {time:%b %d, %Y %I%M %p}/",
            "folder": f"{key}/",
        }[self.kind]
        stamp = {f"{start}timestamp.txt": f"{time} UTC"} if self.kind == "folder" else {}
        return {f"{start}{NAME}.ipynb": self.content(paper), **stamp}

    def roster_id(self, student, shift):
        has_own_ids = self.kind in ("canvas", "moodle")
        return self.key(student) if has_own_ids else str(500 + (student + shift) % len(NAMES))

    def roster(self, papers=(), shift=0):
        """With a `shift`, a class list's ids are those of other rows."""
        if self.kind == "canvas":
            header = ["Student", "ID", "Section", f"{NAME} (9)"]
            rows = [[NAMES[n], self.key(n), "A", ""] for n in STUDENTS]
        elif self.kind == "moodle":
            header = [
                "Identifier",
                "Full name",
                "Grade",
                "Maximum Grade",
                "Last modified (submission)",
            ]
            times = {paper.student: f"{paper.time:%A, %d %B %Y, %I:%M %p}" for paper in papers}
            rows = [
                [f"Participant {self.key(n)}", NAMES[n], "", 12, times.get(n, "-")]
                for n in STUDENTS
            ]
        else:
            header = ["ID", "Username", "Name"]
            rows = [[self.roster_id(n, shift), self.key(n), NAMES[n]] for n in STUDENTS]
        return self.table([header, *rows])

    def table(self, rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return self._save("table.csv", text.getvalue())

    def mail(self, paper):
        return self._save("mail.ipynb", self.content(paper))

    def _save(self, name, content):
        self._files += 1
        return self.term.file(f"given/{self._files}/{name}", content)
