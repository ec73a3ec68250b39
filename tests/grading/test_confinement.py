"""What students' code can reach, tried on files and a loopback server that the tests make."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from nbformat import v4

import svmcheck
from svmcourse.course import Course
from svmcourse.errors import CourseError
from svmcourse.running.execute import execute
from svmcourse.running.job import Confinement, Job, Limits, Outcome, RunError, outcome
from tests.grading.toy import FULL


def run(*sources, **options):
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    return execute(Job(notebook, **options)).cells


def outcomes(*sources, **options):
    return [outcome(cell) for cell in run(*sources, **options)]


def test_files_and_servers_are_in_reach_only_without_confinement(tmp_path):
    (tmp_path / "private.txt").write_text("the instructor's")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"open({str(tmp_path / 'private.txt')!r}).read()",
            f"open({str(Course.installed().master('01-hyperplanes'))!r}).read()",
            f"import socket; socket.create_connection({server.getsockname()}, 2).close()",
            f"import psutil; assert psutil.Process({os.getpid()}).cmdline() == {sys.orig_argv}",
            f"open({str(tmp_path / 'written')!r}, 'w').close()",
        ]
        assert set(outcomes(*attempts)) == {Outcome.ERROR}
        assert not (tmp_path / "written").exists()
        assert set(outcomes(*attempts, confinement=Confinement.NONE)) == {Outcome.OK}


def test_the_libraries_can_be_read_and_not_changed():
    probe = f"import os; assert os.statvfs({svmcheck.__file__!r}).f_flag & os.ST_RDONLY"
    no_rights = "assert 'CapEff:\\t0000000000000000' in open('/proc/self/status').read()"
    cells = outcomes(probe, no_rights, "import svmcourse.course")
    assert cells == [Outcome.OK, Outcome.OK, Outcome.ERROR]


def test_a_private_path_is_hidden_even_among_the_libraries():
    file = Path(pytest.__file__)
    attempt = f"assert open({str(file)!r}).read()"
    assert outcomes(attempt) == [Outcome.OK]
    for private in (file, file.parent):
        assert outcomes(attempt, private=(str(private),)) == [Outcome.ERROR]


def test_the_scratch_folder_is_small_and_fresh_for_each_hand_in():
    write = "assert open('data/given.txt').read() == 'hi'; open('mine', 'wb').write(bytes({}))"
    options = {"files": {"data/given.txt": b"hi"}, "limits": Limits(scratch_mb=2)}
    cells = outcomes(write.format(10**6), write.format(10**7), **options)
    assert cells == [Outcome.OK, Outcome.ERROR]
    assert outcomes("open('mine')", **options) == [Outcome.ERROR]


@pytest.mark.parametrize("confinement", [Confinement.BUBBLEWRAP, Confinement.NONE])
def test_a_kernel_gets_the_seed_and_none_of_our_variables(confinement):
    assert "PYTEST_VERSION" in os.environ
    look = "from os import getenv; assert getenv('SVMCHECK_SEED') and not getenv('PYTEST_VERSION')"
    assert outcomes(look, seed="s", confinement=confinement) == [Outcome.OK]


def test_no_process_outlives_its_notebook():
    start = "import subprocess; subprocess.Popen(['sleep', '31.4159'], start_new_session=True)"
    assert outcomes(start) == [Outcome.OK]
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "31.4159"] not in commands


def test_waiting_is_not_charged_as_computing():
    assert outcomes("import time; time.sleep(1.5)", limits=Limits(cpu_seconds=1)) == [Outcome.OK]


def test_the_backstop_decides_nothing_until_the_notebook_runs_alone():
    cells, limits = ("x = 1", "import time; time.sleep(600)", "x"), Limits(wall_seconds=2)
    with pytest.raises(RunError, match="wall-clock"):
        run(*cells, limits=limits)
    assert outcomes(*cells, limits=limits, alone=True) == [Outcome.OK, Outcome.WAITING, Outcome.OK]


def test_a_cell_that_computes_until_the_backstop_is_not_blamed():
    limits = replace(Limits(), wall_seconds=1)
    assert outcomes("while True: pass", limits=limits, alone=True) == [Outcome.STARVED]


def test_a_crash_that_does_not_repeat_costs_nothing(tmp_path):
    flag = str(tmp_path / "crashed")
    once = f"import os\nif not os.path.exists({flag!r}): os.mkdir({flag!r}); os._exit(9)"
    assert outcomes(once, confinement=Confinement.NONE) == [Outcome.OK]
    assert os.path.exists(flag)


def test_outputs_keep_text_and_pictures_and_nothing_that_a_browser_would_run():
    html = "from IPython.display import HTML; HTML('<script>alert(1)</script>')"
    shown, drawn = run(html, "import matplotlib.pyplot as plt; plt.plot([0, 1]);")
    assert list(shown.outputs[0].data) == ["text/plain"]
    assert "image/png" in drawn.outputs[0].data


def test_without_bubblewrap_grading_asks_for_a_flag(term, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(CourseError, match=r"(?s)cannot be confined.*--unconfined"):
        term.grade({"a": term.right()})
    assert not term.out.exists()
    assert term.grade(unconfined=True)["a"]["score"] == str(FULL)


def test_confinement_works_for_an_instructor_who_is_not_root():
    script = (
        "import os; from tests.grading.test_confinement import outcomes; assert os.geteuid()\n"
        "print(*outcomes('import svmlib', 'import svmcourse.course', 'open(\"x\", \"w\")'))"
    )
    # A user namespace in which we are an ordinary user, whoever runs the tests.
    ordinary = ["unshare", "--map-user=1000", "--map-group=1000", sys.executable, "-c", script]
    done = subprocess.run(ordinary if os.geteuid() == 0 else ordinary[3:], capture_output=True)
    assert done.stdout.split() == [b"ok", b"error", b"ok"], done.stderr.decode()


@pytest.mark.parametrize(
    "pool",
    [
        "from joblib import Parallel, delayed\n"
        "    return Parallel(n_jobs=2)(delayed(np.multiply)(2, x) for _ in 'ab')[0]",
        "from joblib import Parallel, delayed\n"
        "    return Parallel(n_jobs=-1)([delayed(np.sum)(np.full(10**6, x))])[0] // 500_000",
        "import multiprocessing\n"
        "    with multiprocessing.Pool() as pool: return pool.apply(sum, [[x, x]])",
    ],
    ids=["joblib", "joblib with shared arrays", "multiprocessing"],
)
def test_an_answer_can_use_a_pool_of_processes(term, pool):
    row = term.grade({"a": term.right().set(double=f"def double(x):\n    {pool}")})["a"]
    assert (row["score"], row["final"], row["note"]) == (str(FULL), "true", "")
