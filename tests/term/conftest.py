import pytest

from tests.grading.toy import Term
from tests.term.quick import run_each_notebook_once


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    run_each_notebook_once(monkeypatch)


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)
