"""autograded/, source/ and the settings: what nbgrader's formgrader shows a marker."""

import copy
import json
import re
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from svmcourse.folders import write_whole
from svmcourse.notebooks.master import Role
from svmcourse.notebooks.rebuild import is_own
from svmcourse.record.facts import File
from svmcourse.record.state import AssignmentState
from svmcourse.record.work import Work
from svmcourse.views.handed_in import stamp_file
from svmcourse.views.layout import Layout, fill

_CONFIG = '''\
"""Makes this grading folder an nbgrader course. Start `jupyter lab` here for the formgrader."""

from pathlib import Path

c = get_config()
c.CourseDirectory.course_id = "svm-course"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# Feedback is written by `svmcourse grade`. Should anyone press nbgrader's own button,
# its pages must not show hidden tests, their output or the rubric either.
c.ClearMarkScheme.enforce_metadata = False
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
'''
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
# A browser runs no script of these with the marker's rights. Any other file is served as text.
_INERT = (*_PICTURES, ".pdf", ".heic", ".doc", ".docx", ".odt", ".rtf", ".zip")


def notebook_as_run(work: Work, state: AssignmentState) -> NotebookNode:
    """The master, if the hand-in could not be run."""
    content = state.files.read(work.run.notebook) if work.run and work.run.notebook else None
    return from_dict(json.loads(content)) if content else state.master.template


def write(layout: Layout, state: AssignmentState) -> None:
    name = layout.assignment
    if not (layout.root / "nbgrader_config.py").exists():
        write_whole(layout.root / "nbgrader_config.py", _CONFIG)
    # The formgrader lists the assignments that it finds in source/.
    source = {**state.master.files, f"{name}.ipynb": state.files.read(state.edition.source) or b""}
    for path, content in source.items():
        write_whole(layout.root / "source" / name / path, content)
    for student, work in state.work.items():
        documents = {_served_name(file): file for file in work.documents}
        page = _for_formgrader(notebook_as_run(work, state), state, list(documents))
        files = {path: state.files.read(file.digest) or b"" for path, file in documents.items()}
        files[f"{name}.ipynb"] = json.dumps(page).encode()
        fill(layout.folder("autograded", student), files | stamp_file(work))
    layout.remove_all_but("autograded", state.work)


def _served_name(file: File) -> str:
    name = f"{file.digest[:8]}-" + re.sub(r"[^A-Za-z0-9.-]", "-", file.base_name[-40:])
    return name if Path(name).suffix.lower() in _INERT else f"{name}.txt"


def _for_formgrader(
    notebook: NotebookNode, state: AssignmentState, beside: list[str]
) -> NotebookNode:
    """With the student's other files and a rubric under each written answer, and no live HTML."""
    written = {slot.cell.id: slot.index for slot in state.master.with_role(Role.WRITTEN)}
    by_hand = {
        s.cell.id for s in state.master.slots if s.points is not None and s.role != Role.TEST
    }
    links = [f"[{name}]({name})" for name in beside]
    links += [f"![]({name})" for name in beside if Path(name).suffix.lower() in _PICTURES]
    shown = copy.copy(notebook)
    shown.cells = []
    for cell in map(copy.copy, notebook.cells):
        if cell.cell_type == "markdown" and is_own(cell):
            # The formgrader renders tags. A space disarms them and does no harm in a formula.
            cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", cell.source)
        shown.cells.append(cell)
        if links and cell.id in by_hand:
            text = "\n\n".join(["**The student also handed in:**", *links])
            shown.cells.append(v4.new_markdown_cell(text, id=f"beside-{len(shown.cells)}"))
        if cell.id in written:
            model = state.model.cells[written[cell.id]].source
            rubric = re.sub(r".*(BEGIN|END) SOLUTION.*", "", model)
            scheme = f"<!-- BEGIN MARK SCHEME -->\n\n{rubric}\n\n<!-- END MARK SCHEME -->"
            shown.cells.append(v4.new_markdown_cell(scheme, id=f"rubric-{written[cell.id]}"))
    return shown
