"""What runs on Gradescope: one submission in, results.json out.

A failure of the grader ends in an exception and no results, which Gradescope shows as a failure.
"""

import base64
import copy
import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import from_dict, v4

from svmcourse.judging.marks import Mark, mark
from svmcourse.notebooks.choose import Candidate, choose, which_counts
from svmcourse.notebooks.master import Master, Question, Role, Slot
from svmcourse.notebooks.reading import UnreadableError, read_notebook
from svmcourse.notebooks.rebuild import rebuild
from svmcourse.running.execute import execute
from svmcourse.running.job import Confinement, Job, RunError


def _best_confinement(job: Job) -> Confinement:
    """Containers seldom allow bubblewrap. Another user at least cannot touch the results."""
    for confinement in (Confinement.BUBBLEWRAP, Confinement.OTHER_USER):
        try:
            execute(replace(job, notebook=v4.new_notebook(), confinement=confinement))
        except (RunError, OSError) as error:
            print(f"Confinement by {confinement} is not available: {error}")
        else:
            return confinement
    return Confinement.NONE


def _test(question: Question, slot: Slot, result: Mark) -> dict[str, Any]:
    return {
        "name": f"{question.title}: {slot.name}",
        "score": result.score,
        "max_score": result.points,
        "status": "passed" if result.score == result.points else "failed",
        "output": result.message,
        "output_format": "text",
        "visibility": "after_published" if slot.hidden else "visible",
    }


def results(master: Master, job: Job, submission: Path) -> dict[str, Any]:
    found = sorted(path for path in submission.rglob("*") if path.is_file())
    names = {path: path.relative_to(submission).as_posix() for path in found}
    files = [Candidate(n, p) for p, n in names.items() if ".ipynb_checkpoints" not in n]
    if not files:
        return {"score": 0, "output": f"No file was handed in. Submit {master.assignment}.ipynb."}
    file, others = choose(files, master)
    doubts = [which_counts(file.name, [other.name for other in others])] if others else []
    try:
        rebuilt = rebuild(read_notebook(file.path), master)
    except UnreadableError as error:
        advice = f"Nothing was graded. Submit {master.assignment}.ipynb."
        return {"score": 0, "output": f"The file {file.name} {error}. {advice}"}
    full = mark(execute(replace(job, notebook=rebuilt.notebook)), rebuilt, master)

    # Students read visible results at once and submit again, so those come from a kernel
    # that has seen no hidden test and no seed.
    open_part = copy.deepcopy(rebuilt.notebook)
    hidden = {slot.cell.id for slot in master.slots if slot.hidden}
    for cell in open_part.cells:
        cell.source = "" if cell.id in hidden else cell.source
    visible = mark(execute(replace(job, notebook=open_part, seed="")), rebuilt, master)

    marks = {True: {m.cell: m for m in full.marks}, False: {m.cell: m for m in visible.marks}}
    tests = [
        _test(question, slot, marks[slot.hidden][slot.name])
        for question in master.questions
        for slot in question.graded
        if slot.role == Role.TEST
    ]
    if problems := doubts + full.problems:
        note = {"name": "Needs attention", "status": "failed", "output": "\n".join(problems)}
        tests.append({**note, "score": 0, "max_score": 0, "visibility": "hidden"})
    notes = [*doubts, *visible.problems, *visible.repairs, *visible.events]
    return {"tests": tests, "output": "\n".join([f"Graded {file.name}.", *notes])}


def main(root: Path) -> None:
    secret, folder = root / "source" / "assignment.json", root / "results"
    folder.mkdir(exist_ok=True)
    os.chmod(secret, 0o600)
    os.chmod(folder, 0o700)
    given = json.loads(secret.read_bytes())
    files = {name: base64.b64decode(data) for name, data in given["files"].items()}
    notebooks = from_dict(given["template"]), from_dict(given["released"])
    master = Master(given["assignment"], *notebooks, files)
    job = Job(master.template, files, given["seed"], private=(str(secret), str(folder)), alone=True)
    job = replace(job, confinement=_best_confinement(job))
    print(f"Confinement: {job.confinement}")
    outcome = results(master, job, root / "submission")
    outcome |= {"output_format": "text", "stdout_visibility": "hidden"}
    (folder / "results.json").write_text(json.dumps(outcome, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
