"""The work that counts for one student: the notebook, its run, and the files beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from svmcourse.judging.autograde import digest_of
from svmcourse.notebooks.choose import Candidate, choose
from svmcourse.notebooks.master import Master, Question, Role
from svmcourse.record.arrivals import Arrival
from svmcourse.record.counting import Counting
from svmcourse.record.facts import File, Run, Subject
from svmcourse.record.files import FileStore

# Code, data and a project's usual files. Any other file may hold a written answer.
_NOT_AN_ANSWER = re.compile(
    r".*\.(ipynb|py|pyc|typed|npy|npz|mat|csv|tsv|json|pkl|pickle|toml|lock|ya?ml)"
    r"|readme.*|licen[cs]e.*|requirements\.txt|submission_secret\.txt",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Work:
    counting: Counting
    file: File | None  # None if the hand-in holds none
    other_versions: list[File] = field(default_factory=list)
    documents: list[File] = field(default_factory=list)  # PDFs, photos and the like
    run: Run | None = None

    @property
    def subject(self) -> Subject:
        return Subject(self.counting.arrival.handin.id, self.file.digest if self.file else "")

    @property
    def was_run(self) -> bool:
        return bool(self.run and self.run.marks.marks)

    def answer(self, question: Question) -> str:
        """A digest of what a person who marks this question would be judging."""
        answers: Mapping[str, str] = self.run.answers if self.run else {}
        own = next((answers.get(slot.name) for slot in question.graded), None)
        own = own or digest_of(self.subject.file or self.subject.handin)
        if self.documents and any(slot.role != Role.TEST for slot in question.graded):
            return digest_of(own, sorted(document.digest for document in self.documents))
        return own


def notebook_of(
    arrival: Arrival, master: Master, store: FileStore
) -> tuple[File | None, list[File]]:
    """The file to mark, and other versions of it that the hand-in holds."""
    files = arrival.handin.files
    named = arrival.assigned.fact.file if arrival.assigned else ""
    files = tuple(file for file in files if file.digest == named)[:1] or files
    if len(files) < 2:
        return (files[0] if files else None), []
    candidates = {}
    for file in files:
        if (path := store.path(file.digest)) is None:
            return file, []  # it may be the notebook, and it cannot be run
        candidates[Candidate(file.name, path, file.order)] = file
    chosen, others = choose(list(candidates), master)
    return candidates[chosen], [candidates[other] for other in others]


def documents_of(arrival: Arrival, master: Master) -> list[File]:
    given = {PurePosixPath(name).name for name in master.files}
    return [
        file
        for file in arrival.handin.files
        if not _NOT_AN_ANSWER.fullmatch(file.base_name) and file.base_name not in given
    ]
