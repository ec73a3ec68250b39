"""An empty bubblewrap sandbox for one kernel to move into."""

import contextlib
import json
import os
import shutil
import signal
import site
import subprocess
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from svmcourse.folders import MB
from svmcourse.running.job import RunError

SCRATCH = "/tmp"
_SYSTEM = (
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/etc/ld.so.cache",
)


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent


@cache
def _readable() -> list[Path]:
    """The system's and Python's libraries, svmlib and svmcheck: never the folders around them."""
    paths: list[str | Path] = [
        *_SYSTEM,
        Path(sys.base_prefix, "lib"),
        Path(sys.executable).resolve(),  # joblib starts its workers with it
        Path(sys.prefix, "pyvenv.cfg"),
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *(_package_folder(name).parent for name in ("numpy", "ipykernel")),
        *(_package_folder(name) for name in ("svmlib", "svmcheck")),
    ]
    return sorted({Path(path) for path in paths if os.path.exists(path)})


@cache
def _installed_courses() -> list[Path]:
    """Every copy of svmcourse among the libraries, for each holds the solutions."""
    patterns = ("svmcourse", "python*/*-packages/svmcourse")
    return [found for path in _readable() for pattern in patterns for found in path.glob(pattern)]


def _masks(private: tuple[str, ...]) -> list[str]:
    """Cover the private paths wherever a readable folder would show them."""
    shown = {
        readable / real.relative_to(readable.resolve())
        for real in (path.resolve() for path in [*map(Path, private), *_installed_courses()])
        for readable in _readable()
        if real.exists() and real.is_relative_to(readable.resolve())
    }
    options = []
    for path in sorted(path for path in shown if shown.isdisjoint(path.parents)):
        if path.is_dir():
            options += ["--tmpfs", str(path), "--remount-ro", str(path)]
        else:
            options += ["--ro-bind", os.devnull, str(path)]
    return options


def _options(scratch_mb: int, private: tuple[str, ...]) -> list[str]:
    options = [f"--unshare-{name}" for name in ("ipc", "pid", "net", "uts", "cgroup-try")]
    if os.geteuid() != 0:  # root stays in its namespace, where the kernel can become nobody
        options.append("--unshare-user")
    options += ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
    options += ["--proc", "/proc", "--dev", "/dev"]
    for folder in (SCRATCH, "/dev/shm"):  # multiprocessing keeps its locks in the second
        options += ["--perms", "1777", "--size", str(scratch_mb * MB), "--tmpfs", folder]
    for path in _readable():
        # Parents made by --dir can be passed by any user; those made by --ro-bind cannot.
        options += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    python = Path(sys.executable)
    if not any(map(python.is_relative_to, _readable())):  # a virtual environment's link
        options += ["--dir", str(python.parent), "--symlink", str(python.resolve()), str(python)]
    return [*options, *_masks(private), "--remount-ro", "/dev", "--remount-ro", "/"]


class Sandbox:
    """Fresh namespaces, held open by an idle `cat`. When that ends, all inside ends."""

    def __init__(self, scratch_mb: int, private: tuple[str, ...] = ()) -> None:
        bwrap = shutil.which("bwrap") if sys.platform == "linux" else None
        if bwrap is None:
            raise RunError("bubblewrap (the Linux program bwrap) is not installed")
        info, info_end = os.pipe()
        self._bwrap = subprocess.Popen(
            [bwrap, "--info-fd", str(info_end), *_options(scratch_mb, private), "cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[info_end],
            env={"PATH": "/usr/bin:/bin"},
            bufsize=0,
            start_new_session=True,
        )
        os.close(info_end)
        assert self._bwrap.stdin is not None
        assert self._bwrap.stdout is not None
        with open(info, "rb") as stream:
            # The echo proves that the mounts are all in place.
            with contextlib.suppress(BrokenPipeError):
                self._bwrap.stdin.write(b"\n")
            if (echo := self._bwrap.stdout.readline()) != b"\n":
                self._bwrap.communicate()
                raise RunError(f"bubblewrap does not work here ({echo.decode().strip()})")
            self.pid: int = json.load(stream)["child-pid"]
        self.root = Path(f"/proc/{self.pid}/root")

    def close(self) -> None:
        if self._bwrap.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self._bwrap.communicate()
