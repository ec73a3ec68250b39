"""Where things are in a grading folder, and how a part of it is brought up to date."""

import contextlib
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from svmcourse.folders import write_whole


@dataclass(frozen=True)
class Layout:
    """One assignment's part of the folder, which is laid out as an nbgrader course."""

    root: Path
    assignment: str

    def folder(self, stage: str, student: str) -> Path:
        return self.root / stage / student / self.assignment

    def folders(self, stage: str) -> dict[str, Path]:
        """By student, those that exist."""
        students = (self.root / stage).iterdir() if (self.root / stage).is_dir() else ()
        found = {student.name: student / self.assignment for student in students}
        return {student: folder for student, folder in found.items() if folder.is_dir()}

    @property
    def strays(self) -> Path:
        return self.root / "strays" / self.assignment

    @property
    def report(self) -> Path:
        return self.root / "reports" / f"{self.assignment}.html"

    def remove_all_but(self, stage: str, students: Collection[str]) -> None:
        for student, folder in self.folders(stage).items():
            if student not in students:
                shutil.rmtree(folder)
        for folder in (self.root / stage).glob("*/"):
            with contextlib.suppress(OSError):  # it holds something
                folder.rmdir()


def fill(folder: Path, files: dict[str, bytes]) -> None:
    """Make a folder hold these files and no others."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_whole(folder / name, content)
    for path in folder.iterdir():
        if path.name not in files:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
