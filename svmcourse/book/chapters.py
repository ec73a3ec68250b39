"""Find a course's chapters, and say how their build and their kernels are started."""

import sys
from pathlib import Path

from traitlets.config import Config

from svmcourse.errors import CourseError

# Kernels listen on a local port, so encrypt what goes to them.
KERNEL_CONFIG = Config(KernelManager={"transport_encryption": "auto"})


def build_command(root: Path, out: Path) -> list[str]:
    """`jupyter-book build`, quietly, in this Python whether or not its scripts are on the PATH."""
    main = "from jupyter_book.cli.main import main; main()"
    return [sys.executable, "-P", "-c", main, "build", str(root), "-q", "--path-output", str(out)]


def chapter_files(root: Path) -> list[Path]:
    return sorted((root / "book").glob("[0-9][0-9]-*.md"))


def find_chapter(root: Path, name: str) -> Path:
    """The chapter that `name` stands for: "3", "03" and "03-separation" are the same."""
    chapters = chapter_files(root)
    for chapter in chapters:
        if name.zfill(2) in (chapter.stem, chapter.stem[:2]):
            return chapter
    known = ", ".join(chapter.stem for chapter in chapters)
    raise CourseError(f"There is no chapter {name!r} in {root / 'book'}. Choose one of: {known}.")
