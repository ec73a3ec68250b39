"""Cases that the grader draws ahead are those that a student's kernel would draw."""

import json
import pickle
import re

import pytest

from svmcheck import trials
from svmcheck.calling import quiet
from svmcheck.tasks import find_task
from svmcheck.values import is_data, leaves
from svmcourse.course import Course
from svmcourse.judging.cases import draw_ahead
from svmcourse.judging.marks import mark
from svmcourse.notebooks.prepare import prepare
from svmcourse.notebooks.rebuild import rebuild
from svmcourse.running.execute import execute
from svmcourse.running.job import Job

COURSE = Course.installed()


def numbers(cases):
    return [repr(leaf) for case in cases for leaf in leaves(case.arguments) if is_data(leaf)]


def test_every_check_is_drawn_ahead_from_the_private_seed(monkeypatch):
    master, _ = prepare(COURSE, "04-maximum-margin")
    drawn, _ = pickle.loads(draw_ahead(master, "private"))
    monkeypatch.setenv("SVMCHECK_SEED", "private")
    text = json.dumps(master.template).replace('\\"', '"')
    calls = re.findall(r'check\("([^"]+)", \w+(?:, part="(\w+)")?(?:, hidden=(\d+))?', text)
    assert len(calls) == 20
    for name, part, hidden in calls:
        with quiet():
            own = trials.draw_cases(find_task(name), part or None, int(hidden) if hidden else None)
        ahead = drawn[name, part or None, f"{hidden}/private" if hidden else None]
        assert numbers(ahead) == numbers(own)


@pytest.mark.parametrize(("seed", "lost"), [("private", ["scores-hidden"]), ("another", [])])
def test_a_kernel_uses_the_cases_of_its_own_seed_and_no_others(seed, lost):
    master, model = prepare(COURSE, "01-hyperplanes")
    drawn, solved = pickle.loads(draw_ahead(master, "private"))
    for (name, _, secret), cases in drawn.items():
        if name.endswith("/scores") and secret:
            cases[0].expected.value += 1  # so that it shows whether they were used
    rebuilt = rebuild(model, master)
    job = Job(rebuilt.notebook, seed=seed, cases=pickle.dumps((drawn, solved)))
    marks = mark(execute(job), rebuilt, master).marks
    assert [m.cell for m in marks if m.score == 0] == lost
