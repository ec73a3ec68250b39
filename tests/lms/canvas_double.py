"""A stand-in for one Canvas course: what it gives a teacher, and what it does with an upload.

The upload rules follow `lib/gradebook_importer.rb` and `app/models/abstract_assignment.rb` in
instructure/canvas-lms. The teacher is taken to confirm every change that an import lists.
None of it was compared with a live Canvas.
"""

import itertools
import re
from collections import defaultdict

from tests.lms.files import as_csv, from_csv, unzipped, zipped

_COMPUTED = re.compile("(Current|Final|Override) (Score|Points|Grade)")


class Canvas:
    def __init__(self, students, assignments, decimal_comma=False):
        """`students` are names by id, and `assignments` are (title, points) by id.

        Files are handed in for one assignment only, so they do not name it.
        """
        self.students, self.assignments = students, assignments
        self.scores = {}  # by (student, assignment): a number, or "EX"
        self.comments = defaultdict(list)  # by student: (the name that they see, content)
        self._decimal_comma = decimal_comma
        self._attempts = {}  # by student, the latest: {attachment id: (name, content)}
        self._late = {}
        self._attachment_ids = itertools.count(880_001)

    def submit(self, student, content, name="toy.ipynb", late=False):
        self._attempts[student] = {next(self._attachment_ids): (name, bytes(content))}
        self._late[student] = late

    def column(self, assignment):
        return {who: score for (who, which), score in self.scores.items() if which == assignment}

    def download(self):
        files = {}
        for student, attempt in self._attempts.items():
            person = re.sub(r"\W", "", self.students[student].lower())
            person += "_LATE" if self._late[student] else ""
            for attachment, (name, content) in attempt.items():
                files[f"{person}_{student}_{attachment}_{name}"] = content
        return zipped(files)

    def export(self):
        titles = [f"{title} ({key})" for key, (title, _) in self.assignments.items()]
        maxima = [self._shown(points) for _, points in self.assignments.values()]
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, "Current Score"],
            [*[""] * 5, *["Manual Posting"] * len(titles), ""],
            ["    Points Possible", *[""] * 4, *maxima, "(read only)"],
        ]
        for student, name in self.students.items():
            scores = [self._shown(self.scores.get((student, key), "")) for key in self.assignments]
            rows.append([name, student, f"S{student}", f"u{student}", "Section 1", *scores, ""])
        return as_csv(rows, ";" if self._decimal_comma else ",")

    def _shown(self, score):
        if isinstance(score, str):
            return score
        return f"{score:.2f}".replace(".", "," if self._decimal_comma else ".")

    def import_grades(self, data):
        """Where Canvas would stop to ask about an unknown student or column, this raises."""
        header, *rows = from_csv(data)
        first = _first_mark_column(header)
        columns = {
            index: self._assignment(title)
            for index, title in enumerate(header)
            if index >= first and not _COMPUTED.search(title)
        }
        for row in rows:
            if "Points Possible" in row[0]:
                for index, key in columns.items():
                    self.assignments[key] = self.assignments[key][0], _number(row[index])
            elif any(cell.strip() not in ("", "Muted", "Manual Posting") for cell in row):
                if int(row[1]) not in self.students:
                    raise ValueError(f"Unknown student: {row[0]}")
                for index, key in columns.items():
                    self._post(int(row[1]), key, row[index].strip())

    def _assignment(self, heading):
        with_id = re.search(r" \((\d+)\)$", heading)
        if with_id and int(with_id[1]) in self.assignments:
            return int(with_id[1])
        for key, (title, _) in self.assignments.items():
            if title == heading:
                return key
        raise ValueError(f"Unknown assignment: {heading}")

    def _post(self, student, assignment, cell):
        # Canvas does not know how old the sheet is, so an empty cell takes a mark away.
        if not cell:
            self.scores.pop((student, assignment), None)
        else:
            self.scores[student, assignment] = "EX" if cell.upper() == "EX" else _number(cell)

    def upload_feedback(self, data):
        """Each file becomes a new comment. Returns the names of those that Canvas ignores."""
        ignored = []
        for path, content in unzipped(data).items():
            words = path.rpartition("/")[2].split("_")
            student, attachment, *_ = [*(int(w) for w in words if w.isdecimal()), None, None]
            own = self._attempts.get(student, {}).get(attachment)
            if own and not words[-1].startswith("link"):
                self.comments[student].append((own[0], content))
            else:
                ignored.append(path)
        return ignored


def _first_mark_column(header):
    """Canvas finds the columns about the student by their places."""
    optional = [[], ["SIS Login ID"], ["SIS User ID", "SIS Login ID"]]
    for ids in optional:
        start = ["Student", "ID", *ids, "Section"]
        if header[: len(start)] == start and len(header) > 3:
            return len(start)
    raise ValueError("Invalid header row")


def _number(cell):
    """The last point or comma is the decimal mark."""
    return float(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", "."))
