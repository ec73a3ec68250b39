"""`svmcourse grade` beside `nbgrader autograde` on one synthetic class, then on a larger one.

python benchmarks/grading.py [--students 60] [--large 600] [--assignment 04-maximum-margin]
"""

import argparse
import contextlib
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from svmcourse.course import Course
from svmcourse.sample.students import SyntheticClass

BIN = Path(sys.executable).parent


def measure(command: list, folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and its own peak memory in MB."""
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode()[-2000:])
    return time.perf_counter() - start, peak / 2**20


def write_class(course: Course, assignment: str, students: int, folder: Path) -> None:
    synthetic = SyntheticClass(course, assignment)
    for number in range(students):
        path = folder / f"student-{number:04}" / assignment / f"{assignment}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(synthetic.notebook(number)), encoding="utf-8")


def marks(folder: Path, assignment: str) -> dict[tuple[str, str], float | None]:
    with Gradebook(f"sqlite:///{folder}/gradebook.db", "svm-course") as book:
        return {
            (notebook.student.id, grade.name): grade.auto_score
            for notebook in book.notebook_submissions(assignment, assignment)
            for grade in notebook.grades
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignment", default="04-maximum-margin")
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=600, help="0 leaves it out")
    given = parser.parse_args()
    assignment, students = given.assignment, given.students
    with tempfile.TemporaryDirectory() as scratch:
        course = Course.installed().copy_to(Path(scratch, "course"))
        root = course.root

        def grade(handins: str) -> tuple[float, float]:
            return measure([BIN / "svmcourse", "grade", assignment, handins, "--out", "out"], root)

        def ours(count: int, handins: str) -> tuple[float, float]:
            write_class(course, assignment, count, root / handins)
            return grade(handins)

        rows = [("`svmcourse grade`", students, *ours(students, "submitted"))]
        measure([BIN / "nbgrader", "generate_assignment", assignment, "--force"], root)
        stock = measure([BIN / "nbgrader", "autograde", assignment], root)
        rows.insert(0, ("`nbgrader autograde`", students, *stock))
        theirs, mine = marks(root, assignment), marks(root / "out", assignment)
        if given.large:
            shutil.rmtree(root / "out")
            rows.append(("`svmcourse grade`", given.large, *ours(given.large, "large")))
            rows.append(("the same again, with nothing changed", given.large, *grade("large")))

    print("| Command | Hand-ins | Seconds | Each | Times as fast | Memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, count, seconds, memory in rows:
        speed = (stock[0] / students) / (seconds / count)
        each = seconds / count
        print(f"| {name} | {count} | {seconds:.1f} | {each:.2f} | {speed:.1f} | {memory:.0f} |")
    equal = sum(mine.get(key, -1) == score for key, score in theirs.items())
    print(f"\n{equal} of the {len(theirs)} marks are equal. Cores: {os.cpu_count()}.")


if __name__ == "__main__":
    main()
