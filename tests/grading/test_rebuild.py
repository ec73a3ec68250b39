"""Whatever is done to a notebook's cells, rebuilding loses no code and keeps every test."""

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmcourse.notebooks.master import Role
from svmcourse.notebooks.prepare import prepare
from svmcourse.notebooks.reading import read_notebook
from svmcourse.notebooks.rebuild import rebuild
from tests.grading.toy import NAME, RIGHT, Notebook, make_course

ACTIONS = ("delete", "duplicate", "move", "add", "answer", "empty", "retype", "strip")


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    root = tmp_path_factory.mktemp("rebuild")
    return prepare(make_course(root), NAME)[0], root / "handin.ipynb"


def damage(cells, action, first, second, mark):
    cell, place = cells[first % len(cells)], second % len(cells)
    if action in ("delete", "move") and len(cells) > 1:
        cells.remove(cell)
    if action in ("duplicate", "move"):
        cells.insert(place, nbformat.from_dict(cell))
    elif action in ("add", "answer"):
        answer = list(RIGHT.values())[first % 3] if action == "answer" else ""
        cells.insert(place, nbformat.v4.new_code_cell(f"mine = {mark}\n{answer}", id=f"m{mark}"))
    elif action == "empty":
        cell.source = ""
    elif action == "retype":
        cell.cell_type = "markdown" if cell.cell_type == "code" else "code"
    elif action == "strip":
        cell.update(metadata={}, id=f"new{mark}")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), *[st.integers(0, 30)] * 2), max_size=12))
def test_the_students_code_keeps_its_order_and_the_tests_are_the_masters(toy, steps):
    master, path = toy
    notebook = Notebook(master.released).set(**RIGHT)
    for mark, step in enumerate(steps):
        damage(notebook.node.cells, *step, mark)
    path.write_bytes(bytes(notebook))
    rebuilt = rebuild(read_notebook(path), master).notebook

    def mine(cells):
        return [c.source for c in cells if c.cell_type == "code" and c.source.startswith("mine")]

    assert mine(rebuilt.cells) == mine(notebook.node.cells)
    nbformat.validate(rebuilt)
    ids = [cell.id for cell in rebuilt.cells]
    assert all(ids.count(slot.name) == 1 for slot in master.slots)
    for test in master.with_role(Role.TEST):
        assert rebuilt.cells[ids.index(test.name)].source == test.cell.source
        assert ids.index("setup") < ids.index(*test.names) < ids.index(test.name)


def test_our_checksum_is_nbgraders(toy):
    master, path = toy
    path.write_bytes(bytes(Notebook(master.released).set(double="changed")))
    assert [cell.id for cell in read_notebook(path).cells if not cell.as_released] == ["double"]
