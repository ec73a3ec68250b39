"""The class report: one page that says what to teach again."""

from collections import Counter

from svmcourse.notebooks.master import Master, Role
from svmcourse.notebooks.reading import SavedNotebook
from svmcourse.record.gradebook import Entry
from svmcourse.record.results import Result
from svmcourse.record.store import Record, Settings
from svmcourse.reporting.charts import score_chart, task_chart
from svmcourse.reporting.pages import render
from svmcourse.reporting.similarity import find_leads
from svmcourse.reporting.statistics import Statistics
from svmcourse.reporting.work import Work

_SERVED_BOOK = "http://127.0.0.1:8000"


class ClassReport:
    def __init__(self, master: Master, model: SavedNotebook) -> None:
        self._master, self._model = master, model
        self._statistics = Statistics(master)
        self._answers: dict[str, dict[str, str]] = {}

    def add(self, record: Record, entries: dict[str, Entry], work: dict[str, Work]) -> None:
        """Count a hand-in, if it was run."""
        if record.marks.marks:
            self._statistics.add(record.student, record.marks.marks, entries)
            names = (slot.name for slot in self._master.with_role(Role.ANSWER))
            self._answers[record.student] = {name: work[name].answer for name in names}

    def page(self, results: list[Result], settings: Settings) -> str:
        slots = self._master.with_role(Role.ANSWER)
        starter = {slot.name: slot.released.source for slot in slots}
        model = {slot.name: self._model.cells[slot.index].source for slot in slots}
        counted = [result for result in results if result.student in self._answers]
        scores = [(result.score or 0) + result.late_penalty for result in counted]
        tasks = self._statistics.tasks
        return render(
            "report.html",
            master=self._master,
            results=results,
            statuses=Counter(result.status.value for result in results),
            scores=scores,
            score_chart=score_chart(scores, counted[0].max_score) if scores else None,
            tasks=tasks,
            task_chart=task_chart(tasks) if scores and tasks else None,
            mistakes=self._statistics.mistakes,
            undiagnosed=self._statistics.undiagnosed,
            answers=self._answers,
            leads=find_leads(self._answers, starter, model),
            strays=settings.strays,
            book_url=settings.book_url or _SERVED_BOOK,
        )
