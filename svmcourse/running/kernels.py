"""Start and end a kernel, confined or not."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.connect import write_connection_file

from svmcourse.running.job import Confinement, Job, RunError
from svmcourse.running.prelude import CORES
from svmcourse.running.sandbox import SCRATCH, Sandbox

_ARGUMENTS = [
    "--HistoryManager.enabled=False",
    "--IPKernelApp.capture_fd_output=False",
    "--InteractiveShell.cache_size=0",
    "--InteractiveShell.xmode=Plain",
    "--InteractiveShell.colors=nocolor",
]
_CHANNELS = ("shell", "iopub", "stdin", "control", "hb")


def _environment() -> dict[str, str]:
    """Only what Python needs: the instructor's own variables may hold passwords."""
    needed = ("HOME", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "USERPROFILE", "APPDATA")
    kept = {k: v for k, v in os.environ.items() if k in needed or k.startswith("OPENBLAS_")}
    # Several BLAS threads make small solves many times slower on a busy machine.
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    return {
        **kept,
        **threads,
        "PATH": os.defpath,
        "LOKY_MAX_CPU_COUNT": str(CORES),
        "MALLOC_ARENA_MAX": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


class _ForkServer:
    """The one fork server of this process, started on first use and again if it dies."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with theirs:
                    self._process = subprocess.Popen(
                        [sys.executable, "-P", "-m", "svmcourse.running.forkserver"],
                        stdin=theirs.fileno(),
                        stdout=subprocess.DEVNULL,
                        env=_environment(),
                        start_new_session=True,
                    )

    def fork_kernel(self, request: dict[str, Any]) -> int:
        """The process id of a kernel that is ready for work."""
        self.start()
        report, report_end = os.pipe()
        with open(report, encoding="utf-8") as stream:
            try:
                socket.send_fds(self._requests, [json.dumps(request).encode()], [report_end])
            finally:
                os.close(report_end)
            lines = sorted(stream.read().splitlines(), key=lambda line: not line.isdigit())
        if len(lines) != 2 or lines[1] != "ready":
            cause = "; ".join(line for line in lines if not line.isdigit()) or "no reply"
            raise RunError(f"a kernel did not start in the sandbox ({cause})")
        return int(lines[0])


_fork_server = _ForkServer()


def start_early() -> None:
    """Have the libraries for confined kernels imported while the caller does other things."""
    if sys.platform == "linux":
        _fork_server.start()


@dataclass(frozen=True)
class Kernel:
    process: psutil.Process
    connection: dict[str, Any]
    listening: bool  # its sockets exist already
    others: Callable[[], list[psutil.Process]]  # the processes that its code started

    def is_alive(self) -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return self.process.status() != psutil.STATUS_ZOMBIE
        return False


def _descendants(*parents: psutil.Process) -> list[psutil.Process]:
    found = []
    for parent in parents:
        with contextlib.suppress(psutil.NoSuchProcess):
            found += parent.children(recursive=True)
    return found


def _lay_out(scratch: Path, job: Job, connection: dict[str, Any]) -> None:
    """Fill a scratch folder that the kernel may use whichever user it runs as."""
    (scratch / "work").mkdir()
    (scratch / "kernel.json").write_text(json.dumps(connection), encoding="utf-8")
    (scratch / "cases").write_bytes(job.cases)
    for name, content in job.files.items():
        (scratch / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "work" / name).write_bytes(content)
    # Not all of the folder: libraries installed under /tmp are mounted in it, read-only.
    ours = [scratch / name for name in ("kernel.json", "cases", "work")]
    for path in (*ours, *(scratch / "work").rglob("*")):
        if job.confinement != Confinement.NONE:
            path.chmod(0o777)


def _scratch_environment(scratch: str, job: Job) -> dict[str, str]:
    return {"TMPDIR": scratch, "IPYTHONDIR": f"{scratch}/ipython", "SVMCHECK_SEED": job.seed}


def _local_sockets(scratch: str) -> dict[str, Any]:
    ports = {f"{channel}_port": number for number, channel in enumerate(_CHANNELS, 1)}
    return {"transport": "ipc", "ip": f"{scratch}/kernel", "key": secrets.token_hex(), **ports}


@contextlib.contextmanager
def _confined(job: Job) -> Iterator[Kernel]:
    with contextlib.closing(Sandbox(job.limits.scratch_mb, job.private)) as sandbox:
        scratch = sandbox.root / SCRATCH.lstrip("/")
        connection = _local_sockets(SCRATCH)
        _lay_out(scratch, job, connection)
        request = {
            "sandbox": sandbox.pid,
            "folder": f"{SCRATCH}/work",
            "environment": {**_scratch_environment(SCRATCH, job), "HOME": SCRATCH},
            "arguments": ["-f", f"{SCRATCH}/kernel.json", *_ARGUMENTS],
            "memory_mb": job.limits.memory_mb,
        }
        process, holder = (
            psutil.Process(_fork_server.fork_kernel(request)),
            psutil.Process(sandbox.pid),
        )

        def others() -> list[psutil.Process]:
            # The sandbox's own /proc is far quicker to read than the machine's.
            inside = sum(name.isdigit() for name in os.listdir(sandbox.root / "proc"))
            return _descendants(process, holder) if inside > 2 else []

        yield Kernel(process, {**connection, "ip": f"{scratch}/kernel"}, True, others)


@contextlib.contextmanager
def _unconfined(job: Job) -> Iterator[Kernel]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        connection = _local_sockets(scratch)
        if sys.platform == "win32":  # ZeroMQ has no local sockets there
            key = connection["key"].encode()
            _, found = write_connection_file(f"{scratch}/kernel.json", ip="127.0.0.1", key=key)
            connection = dict(found)
        _lay_out(Path(scratch), job, connection)
        environment = {**_environment(), **_scratch_environment(scratch, job)}
        if os.name == "posix":  # the kernel ends itself if the grader is killed
            environment["JPY_PARENT_PID"] = str(os.getpid())
        user: dict[str, Any] = {}
        if job.confinement == Confinement.OTHER_USER:
            from svmcourse.running.enter import NOBODY

            os.chown(scratch, NOBODY, NOBODY)
            environment["HOME"] = scratch
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        process = psutil.Popen(
            [sys.executable, "-m", "ipykernel_launcher", "-f", "../kernel.json", *_ARGUMENTS],
            cwd=Path(scratch, "work"),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            **user,
        )
        try:
            yield Kernel(process, connection, False, lambda: _descendants(process))
        finally:
            for each in (*_descendants(process), process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()


def start_kernel(job: Job) -> contextlib.AbstractContextManager[Kernel]:
    return _confined(job) if job.confinement == Confinement.BUBBLEWRAP else _unconfined(job)
