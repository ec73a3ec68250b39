"""What the marks should be after a list of events. It shares no code with svmcourse."""

import math
from dataclasses import dataclass, field
from datetime import timedelta

from tests.term.world import START, STUDENTS

MOST = 12
HELD = "not final"


@dataclass
class Model:
    """Each event is a method. Undoing one is replaying the others."""

    kind: str
    clock: int = 0
    arrived: dict = field(default_factory=dict)  # paper: when
    unstamped: set = field(default_factory=set)
    owner: dict = field(default_factory=dict)
    chosen: dict = field(default_factory=dict)  # paper: when
    withdrawn: set = field(default_factory=set)
    marks: list = field(default_factory=list)  # (paper, points)
    on_paper: dict = field(default_factory=dict)  # student: points
    shift: int | None = None  # of the roster; None if there is none
    on_worksheet: set = field(default_factory=set)
    policy: dict = field(default_factory=dict)
    extra_days: dict = field(default_factory=dict)

    @classmethod
    def after(cls, kind, events):
        model = cls(kind)
        for name, *arguments in events:
            model.clock += 1
            getattr(model, name)(*arguments)
        return model

    def download(self, papers, with_roster):
        if self.kind == "moodle":
            new = {paper for paper in papers if paper not in self.arrived}
            self.unstamped = self.unstamped - {*papers} if with_roster else self.unstamped | new
        for paper in papers:
            self.arrived.setdefault(paper, self.clock)
        if with_roster:
            self.roster(papers, 0)

    def roster(self, papers, shift):
        self.shift = shift
        self.on_worksheet |= {*papers} if self.kind == "moodle" else set()

    def set_policy(self, options):
        self.policy |= options

    def extend(self, days):
        self.extra_days = days

    def mail(self, paper, student):
        self.arrived[paper] = self.clock
        self.assign(paper, student)

    def assign(self, paper, student):
        self.owner[paper], self.chosen[paper] = student, self.clock
        self.withdrawn.discard(paper)

    def withdraw(self, papers):
        self.withdrawn |= {*papers}

    def mark(self, paper, points):
        self.marks.append((paper, points))

    def mark_paper(self, student, points):
        self.on_paper[student] = points

    def papers_of(self, student):
        return [paper for paper in self.arrived if self.owner.get(paper, paper.student) == student]

    def live(self, student):
        return [paper for paper in self.papers_of(student) if paper not in self.withdrawn]

    def counted(self, student):
        """The paper that counts, and the attempt whose time it has."""

        def newest(papers):
            attempts = (paper for paper in papers if paper.student is not None)
            return max(attempts, key=lambda paper: paper.number, default=None)

        def decided(paper):
            return max(self.chosen[paper], self.arrived[paper])

        live = self.live(student)
        correction = max((p for p in live if p.student is None), key=decided, default=None)
        if correction is None:
            return newest(live), newest(live)
        known = newest(paper for paper in live if self.arrived[paper] <= decided(correction))
        return (correction, known) if known == newest(live) else (newest(live), newest(live))

    def may_be_held(self, student):
        """With no time for a Moodle file, the mark may wait. If it is final, it must be right."""
        return not self.unstamped.isdisjoint(self.papers_of(student))

    def expected(self, student):
        """A final mark, HELD, or None for a student who is in no list."""
        paper, attempt = self.counted(student)
        own = [p.number for p in self.papers_of(student) if p.student is not None]
        in_moodle = [p.number for p in self.on_worksheet if p.student == student]
        if paper is None and student in self.on_paper:
            return self.on_paper[student]
        if paper is None:
            if self.shift is None:
                return None
            is_certain = not self.live(None) and (self.papers_of(student) or not in_moodle)
            return 0 if self.policy.get("zero-missing") and is_certain else HELD
        if student in self.on_paper or (attempt and max(in_moodle, default=0) > max(own)):
            return HELD
        written, penalty = self._written(student, paper), self._penalty(student, attempt)
        if HELD in (written, penalty):
            return HELD
        return max(0, (10 if paper.is_right else 7) + written - penalty)

    def _written(self, student, paper):
        given = [(seen, points) for seen, points in self.marks if seen in self.papers_of(student)]
        same = [
            points for seen, points in given if seen == paper or seen.prose == paper.prose != ""
        ]
        if same:
            return same[-1]
        is_outdated = any(seen not in self.withdrawn for seen, _ in given)
        return HELD if paper.prose or is_outdated else 0

    def _penalty(self, student, attempt):
        if not self.policy.get("late-penalty"):
            return 0
        if attempt is None:
            return HELD
        due = START + timedelta(days=self.policy["days"] + self.extra_days.get(student, 0))
        days = max(0, math.ceil((attempt.time - due) / timedelta(days=1)))
        if days and any(self.is_unknown(other) for other in self.extra_days):
            return HELD  # an extension that matches nobody may be theirs
        return min(1, days * self.policy["late-penalty"] / 100) * MOST

    def is_unknown(self, student):
        return self.shift is None and not self.papers_of(student)

    def final_marks(self):
        return {student: self.expected(student) for student in STUDENTS}
