"""A process that imports the libraries once and then forks a kernel for each sandbox.

It never sees a notebook, so no kernel inherits anything of another student's. Each request on
its standard input brings a pipe, on which the new kernel reports "ready" or why it is not.
"""

import gc
import importlib
import io
import json
import os
import resource
import signal
import socket
import sys
from typing import Any, NoReturn

import psutil

from svmcourse.folders import MB
from svmcourse.running import enter, prelude
from svmcourse.running.job import RunError

_LIBRARIES = (
    "ipykernel.ipkernel",
    "ipykernel.kernelapp",
    "IPython.core.completerlib",
    "IPython.extensions.storemagic",
    "matplotlib.pyplot",
    "scipy.optimize",
    "sklearn.datasets",
)
_THREADS_AND_PROCESSES = 64


def warm_up() -> None:
    # Without this every kernel would load a debugger that nobody can attach to.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    for name in _LIBRARIES:
        importlib.import_module(name)
    prelude.import_course_modules()

    from matplotlib.figure import Figure

    import svmlib

    svmlib.soft_margin([0, 1], [-1, 1], C=1)  # the first solve looks for the BLAS libraries
    figure = Figure()
    figure.subplots().scatter([0], [0], label="$w$")
    figure.legend()
    figure.savefig(io.BytesIO(), format="png")  # loads the fonts and the maths parser
    gc.freeze()  # or each kernel's first collection would copy every page


def _set_limits(memory_mb: int) -> None:
    used, allowed = psutil.Process().memory_info().vms, resource.getrlimit(resource.RLIMIT_AS)[1]
    if allowed != resource.RLIM_INFINITY and allowed < used + memory_mb * MB:
        raise RunError(
            f"`ulimit -v` allows {allowed // MB} MB, and a kernel needs {used // MB} MB for its "
            f"libraries and {memory_mb} MB for the student. Raise it, or lower --memory-mb"
        )
    # The grader stops a cell at the memory limit itself. Twice that is a second protection.
    for limit, value in (
        (resource.RLIMIT_AS, used + 2 * memory_mb * MB),
        (resource.RLIMIT_NPROC, _THREADS_AND_PROCESSES),
        (resource.RLIMIT_CORE, 0),
    ):
        if (highest := resource.getrlimit(limit)[1]) != resource.RLIM_INFINITY:
            value = min(value, highest)
        resource.setrlimit(limit, (value, value))


def _be_kernel(request: dict[str, Any], report: int, was_root: bool) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    enter.drop_privileges(was_root)
    os.environ.update(request["environment"])
    os.chdir(request["folder"])
    sys.path.append(request["folder"])  # modules beside the notebook can be imported
    for name in [name for name in sys.modules if name.startswith("svmcourse")]:
        del sys.modules[name]
    app = IPKernelApp.instance()
    app.initialize(request["arguments"])
    _set_limits(request["memory_mb"])
    os.write(report, b"ready\n")
    os.close(report)
    app.start()


def _start_in_sandbox(request: dict[str, Any], report: int) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        os.closerange(3, report)
        os.closerange(report + 1, os.sysconf("SC_OPEN_MAX"))
        was_root = os.geteuid() == 0
        enter.enter_namespaces(request["sandbox"])
        if kernel := os.fork():
            os.write(report, f"{kernel}\n".encode())
            os.close(report)
            os.waitpid(kernel, 0)
        else:
            _be_kernel(request, report, was_root)
    except Exception as error:
        os.write(report, f"{str(error) or repr(error)}\n".encode())
    finally:
        os._exit(0)


def main() -> None:
    warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leaves no zombies
    requests = socket.socket(fileno=0)
    while True:
        message, pipes, _, _ = socket.recv_fds(requests, 2**16, 1)
        if not message:
            os._exit(0)
        if os.fork() == 0:
            _start_in_sandbox(json.loads(message), pipes[0])
        os.close(pipes[0])


if __name__ == "__main__":
    main()
