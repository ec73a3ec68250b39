"""The `svmcourse` command. Each command imports what it needs, so that all start quickly."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from svmcourse.course import Course
from svmcourse.errors import CourseError

app = typer.Typer(
    help="Build, hand out and grade the SVM course. Commands use the course in the current "
    "folder, and otherwise the one that was installed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Assignment = Annotated[str, typer.Argument(help="Such as 01-hyperplanes.", show_default=False)]
Folder = Annotated[Path, typer.Argument(metavar="DIR", show_default=False)]


class Lms(StrEnum):
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"
    folder = "folder"


def _kept(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Remembered for later runs", **more)


@app.command()
def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to build.")] = Path("_build/site"),
    serve: Annotated[bool, typer.Option("--serve", help="Then serve it on this machine.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --serve.")] = 8000,
    pdf: Annotated[bool, typer.Option("--pdf", help="Make a printable book; needs LaTeX.")] = False,
) -> None:
    """Build the site, with the student pack as a download."""
    from svmcourse.book import build

    if pdf and serve:
        raise CourseError("--serve serves the site, which --pdf does not build. Choose one.")
    if pdf:
        print(f"The printable book is {build.build_pdf(Course.find(), out)}")
        return
    site = build.build_site(Course.find(), out)
    print(f"The site is in {site}")
    if serve:
        build.serve(site, port)


@app.command()
def start(folder: Folder) -> None:
    """Make a student's working copy. It never overwrites their work."""
    from svmcourse.handout import pack

    written, kept = pack.start(Course.find(), folder)
    print(f"Wrote {len(written)} files to {folder}, and left {len(kept)} as they were.")
    print(f"Begin with {folder / 'README.md'}")


@app.command()
def check(notebook: Annotated[Path, typer.Argument(show_default=False)]) -> None:
    """Run a notebook's visible tests in a fresh kernel and show the points."""
    from svmcheck import runner

    raise typer.Exit(runner.main([str(notebook.absolute())]))


@app.command()
def init(folder: Folder) -> None:
    """Make an instructor's editable copy of the course, with a private seed."""
    Course.find().copy_to(folder)
    print(f"Your course is in {folder}. Run svmcourse there, and keep the folder private.")


@app.command()
def release(
    check: Annotated[bool, typer.Option("--check", help="Only list what is out of date.")] = False,
) -> None:
    """Make exercises/ from solutions/."""
    from svmcourse.handout import release

    if not check:
        if (course := Course.in_current_folder()) is None:
            raise CourseError("There is no course in this folder. `svmcourse init DIR` makes one.")
        print(f"Released {len(release.release(course))} assignments to {course.exercises}")
    elif drift := release.drift(Course.find()):
        raise CourseError("\n".join([*drift, "Run `svmcourse release`."]))
    else:
        print("exercises/ is up to date.")


@app.command()
def grade(
    assignment: Assignment,
    handins: Annotated[Path, typer.Argument(help="A folder, or a zip from an LMS.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The grading folder; keep it all term.")],
    jobs: Annotated[int | None, typer.Option(min=1, help="Kernels at once; one a core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on Dask.")] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Give students' code all your own rights.")
    ] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Take a needs-attention hand-in as it stands."),
    ] = None,
    roster: Annotated[Path | None, _kept("The class list or LMS sheet.", metavar="FILE")] = None,
    column: Annotated[str | None, _kept("The sheet's column for the marks.")] = None,
    zero_missing: Annotated[bool | None, _kept("Give a final zero for no hand-in.")] = None,
    deadline: Annotated[str | None, _kept('"2027-03-01 23:59 Europe/Berlin"')] = None,
    late_penalty: Annotated[
        float | None,
        _kept("Of the maximum, for each day begun.", min=0, max=100, metavar="PERCENT"),
    ] = None,
    grace_minutes: Annotated[float | None, _kept("Lateness that is free.", min=0, max=1e6)] = None,
    extensions: Annotated[Path | None, _kept("Students' own deadlines.", metavar="FILE")] = None,
    book_url: Annotated[str | None, _kept("Where your book is, for links.", metavar="URL")] = None,
    cpu_seconds: Annotated[float | None, _kept("For each cell; 20 at first.", min=0.5)] = None,
    memory_mb: Annotated[int | None, _kept("For each kernel; 1024 at first.", min=128)] = None,
) -> None:
    """Grade hand-ins. Run it again after marking, a late hand-in or a change to the tests."""
    from svmcourse.running.kernels import start_early

    if not unconfined and not scheduler:
        start_early()
    from svmcourse.grade import grade
    from svmcourse.reporting import console

    with console.progress_bar() as progress:
        summary = grade(
            Course.find(),
            assignment,
            handins,
            out,
            jobs=jobs,
            scheduler=scheduler,
            unconfined=unconfined,
            accepted=accept or (),
            progress=progress,
            roster=roster,
            column=column,
            zero_missing=zero_missing,
            deadline=deadline,
            late_penalty=late_penalty,
            grace_minutes=grace_minutes,
            extensions=extensions,
            book_url=book_url,
            cpu_seconds=cpu_seconds,
            memory_mb=memory_mb,
        )
    console.show(summary)


@app.command()
def sample(
    assignment: Assignment,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder.")],
    students: Annotated[int, typer.Option(min=1, max=10_000)] = 30,
    lms: Annotated[Lms, typer.Option(help="Whose formats to imitate.")] = Lms.canvas,
    seed: int = 0,
) -> None:
    """Make a synthetic class to try grading on."""
    from svmcourse.sample.students import write_class

    download, roster = write_class(Course.find(), assignment, out, students, lms.value, seed)
    print(f"Made a synthetic class of {students}. Grade it with:\n")
    print(f"svmcourse grade {assignment} {download} --roster {roster} --out {out / 'grading'}")


@app.command()
def gradescope(
    assignment: Assignment,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to upload.")],
) -> None:
    """Write an assignment's autograder for Gradescope."""
    from svmcourse.gradescope.bundle import write_autograder

    print(write_autograder(Course.find(), assignment, out))


def main() -> None:
    try:
        app()
    except CourseError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.strerror}: {error.filename}" if error.filename else f"Error: {error}"
        )
