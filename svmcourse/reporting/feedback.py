"""The page that a student gets back. It is made from marks and the student's own text alone."""

from svmcourse.notebooks.master import Master, Role
from svmcourse.record.gradebook import Ledger
from svmcourse.record.results import Result
from svmcourse.record.store import Record
from svmcourse.reporting.pages import render
from svmcourse.reporting.work import Work


def feedback_page(
    result: Result,
    record: Record,
    work: dict[str, Work],
    master: Master,
    ledger: Ledger,
    book_url: str | None,
) -> str:
    return render(
        "feedback.html",
        result=result,
        master=master,
        work=work,
        marks={mark.cell: mark for mark in record.marks.marks},
        entries=ledger.entries(result.student),
        comments=ledger.comments(result.student),
        book_url=book_url,
        TEST=Role.TEST,
    )
