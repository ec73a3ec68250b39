"""A chapter's stored text outputs, and the notebook in which nbval compares them."""

import hashlib
import json
import tempfile
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from svmcourse.book import values
from svmcourse.book.chapters import KERNEL_CONFIG
from svmcourse.errors import CourseError

_NBVAL_TAGS = {"timing": "nbval-ignore-output", "raises-exception": "raises-exception"}


def _file_for(chapter: Path) -> Path:
    return chapter.parent.parent / "tests" / "book" / "outputs" / f"{chapter.stem}.json"


def _digest(cell: NotebookNode) -> str:
    return hashlib.sha256(f"{cell.metadata.tags}{cell.source}".encode()).hexdigest()[:12]


def _computations(chapter: Path) -> NotebookNode:
    """The chapter's code cells, and between them cells that print the numbers of its prose."""
    notebook = nbformat.v4.new_notebook()

    def add(source: str, tags: list[str]) -> None:
        notebook.cells.append(nbformat.v4.new_code_cell(source, metadata={"tags": tags}))

    for cell in jupytext.read(chapter, fmt="md:myst").cells:
        prose = cell.source
        if cell.cell_type == "code":
            if "NBVAL_" in cell.source or cell.source.rstrip().endswith(";"):
                raise CourseError(
                    f"{chapter.name}: a cell may neither hold an NBVAL_ comment nor end with ';' "
                    f"(end a figure with plt.show()):\n{cell.source}"
                )
            tags = cell.metadata.get("tags", [])
            add(cell.source, [_NBVAL_TAGS[tag] for tag in tags if tag in _NBVAL_TAGS])
            prose = cell.metadata.get("mystnb", {}).get("figure", {}).get("caption", "")
        if fields := values.fields_in(prose):
            add("\n".join(f"print({f!r}, '=', {values.code_to_show(f)})" for f in fields), [])
    return notebook


def _text_only(output: NotebookNode) -> dict:
    kept = {key: value for key, value in output.items() if key != "execution_count"}
    if output.output_type == "stream":
        kept["text"] = output.text.splitlines(keepends=True)
    elif output.output_type == "error":
        kept["traceback"] = []
    else:
        data = {mime: text for mime, text in output.data.items() if not mime.startswith("image/")}
        kept.update(data=data, metadata={})
    return kept


def refresh(chapter: Path) -> Path:
    """Run the chapter and store what it prints."""
    notebook = _computations(chapter)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, config=KERNEL_CONFIG, coalesce_streams=True)
        try:
            client.execute(cwd=folder)
        except CellExecutionError as error:
            raise CourseError(f"{chapter.name} does not run.\n{error}") from error
    records = []
    for cell in notebook.cells:
        is_timing = _NBVAL_TAGS["timing"] in cell.metadata.tags
        outputs = [] if is_timing else [_text_only(output) for output in cell.outputs]
        records.append({"code": _digest(cell), "outputs": outputs})
    file = _file_for(chapter)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(records, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    return file


def notebook_for_nbval(chapter: Path) -> NotebookNode:
    """The chapter's code with its stored outputs, which must have come from this very code."""
    notebook, file = _computations(chapter), _file_for(chapter)
    remedy = f"Run: python -m svmcourse.book refresh {chapter.stem}"
    if not file.is_file():
        raise CourseError(f"{chapter.name} has no stored outputs. {remedy}")
    records = json.loads(file.read_text(encoding="utf-8"))
    if [record["code"] for record in records] != [_digest(cell) for cell in notebook.cells]:
        raise CourseError(f"The stored outputs of {chapter.name} are stale. {remedy}")
    for count, (cell, record) in enumerate(zip(notebook.cells, records, strict=True), start=1):
        # nbval compares nothing in a cell that has no execution count.
        cell.execution_count = count
        cell.outputs = [nbformat.from_dict(output) for output in record["outputs"]]
        for output in cell.outputs:
            if output.output_type == "execute_result":
                output.execution_count = count
    return notebook
