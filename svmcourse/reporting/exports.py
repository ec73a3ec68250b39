"""Write everything that a run gives out."""

import csv
import io
from collections import defaultdict
from pathlib import Path

from svmcourse import lms
from svmcourse.notebooks.master import Master
from svmcourse.notebooks.reading import SavedNotebook
from svmcourse.record.gradebook import Ledger
from svmcourse.record.results import Result, results, stored_roster
from svmcourse.record.store import Store, write_whole
from svmcourse.reporting.feedback import feedback_page
from svmcourse.reporting.pages import number
from svmcourse.reporting.report import ClassReport
from svmcourse.reporting.work import read_work

_Pages = dict[str, list[tuple[lms.HandinFile | None, str, Path]]]


def export(
    standing: list[Result], master: Master, model: SavedNotebook, store: Store, ledger: Ledger
) -> tuple[list[Path], list[str]]:
    """The files written, and remarks on them."""
    settings, report = store.settings(), ClassReport(master, model)
    by_student = {result.student: result for result in standing}
    pages: _Pages = defaultdict(list)
    for record in store.records():
        result, path = by_student[record.student], store.feedback(record.student)
        work = read_work(record.student, master, store)
        write_whole(path, feedback_page(result, record, work, master, ledger, settings.book_url))
        report.add(record, ledger.entries(record.student), work)
        file = lms.HandinFile(record.file, store.submitted(record)) if record.file else None
        pages[record.kind].append((file, record.source, path))
    files, remarks = _uploads(standing, pages, store)
    report_file = store.root / "reports" / f"{store.assignment}.html"
    grades_file = _write_grades(standing, store)
    write_whole(report_file, report.page(standing, settings))
    return [report_file, grades_file, *files], remarks


def _uploads(standing: list[Result], pages: _Pages, store: Store) -> tuple[list[Path], list[str]]:
    settings, folder = store.settings(), store.root / "upload"
    files: list[Path] = []
    remarks: list[str] = []
    if roster := stored_roster(store, settings):
        marks = [
            lms.Mark(r.student, r.score if r.final else None, r.max_score, " ".join(r.notes))
            for r in standing
        ]
        sheet, remarks = lms.fill_gradebook(
            roster, store.assignment, marks, folder, settings.column
        )
        files += [sheet] if sheet else []
    for kind, of_kind in pages.items():
        suffix = f"-{kind}" if len(pages) > 1 else ""
        files.append(folder / f"{store.assignment}-feedback{suffix}.zip")
        if left_out := lms.write_feedback_zip(kind, of_kind, files[-1]):
            remarks.append(f"The LMS has no file to attach feedback to for: {', '.join(left_out)}.")
    return files, remarks


def _row(result: Result, assignment: str) -> dict[str, str]:
    marked = result.score is not None
    return {
        "student": lms.as_text(result.student),
        "assignment": assignment,
        "score": number(result.score),
        "max_score": number(result.max_score),
        "auto_score": number(result.auto_score),
        "manual_score": number(result.manual_score if marked else None),
        "late_penalty": number(result.late_penalty if marked else None),
        "final": str(result.final).lower(),
        "status": result.status,
        "note": lms.as_text(result.note),
        "name": lms.as_text(result.name),
        "file": lms.as_text(result.file),
    }


_COLUMNS = (
    *("student", "assignment", "score", "max_score", "auto_score", "manual_score"),
    *("late_penalty", "final", "status", "note", "name", "file"),
)


def _write_grades(standing: list[Result], store: Store) -> Path:
    """grades.csv, with the present marks of every assignment in the folder."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for sibling in store.siblings():
        if sibling == store:
            rows = standing
        else:
            with Ledger.open(store.root, sibling.assignment) as ledger:
                rows = results(sibling, ledger)
        writer.writerows(_row(result, sibling.assignment) for result in rows)
    write_whole(store.root / "grades.csv", text.getvalue())
    return store.root / "grades.csv"
