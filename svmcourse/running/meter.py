"""Measure a kernel from outside, where no `try` in a student's code can interfere."""

import contextlib
import sys
import time

import psutil

from svmcourse.folders import MB
from svmcourse.running.job import Limits, Outcome
from svmcourse.running.kernels import Kernel

# A cell that had this small a share of a core for the whole backstop was asleep, not starved.
_ASLEEP = 0.02


def _memory(process: psutil.Process) -> int:
    # Address space, where it is meaningful, also counts arrays that were never written to.
    info = process.memory_info()
    return info.vms if sys.platform == "linux" else info.rss


def _cpu(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


class Meter:
    def __init__(self, kernel: Kernel, limits: Limits) -> None:
        self._kernel, self._limits = kernel, limits
        self._memory_at_start = _memory(kernel.process)
        self.start_cell()

    def start_cell(self) -> None:
        self._started = time.monotonic()
        with contextlib.suppress(psutil.NoSuchProcess):
            self._cpu_at_start = _cpu(self._kernel.process)
            # joblib's workers outlive the cell that started them.
            for process in self._kernel.others():
                with contextlib.suppress(psutil.Error):
                    self._cpu_at_start += _cpu(process)

    def exceeded(self) -> Outcome | None:
        """Why the present cell must be stopped, if it must."""
        try:
            cpu = _cpu(self._kernel.process) - self._cpu_at_start
            memory = _memory(self._kernel.process) - self._memory_at_start
        except psutil.NoSuchProcess:
            return Outcome.CRASH
        if not self._kernel.is_alive():
            return Outcome.CRASH
        others = self._kernel.others()
        if len(others) > self._limits.processes:
            return Outcome.PROCESSES
        for process in others:
            with contextlib.suppress(psutil.Error):
                cpu += _cpu(process)
                memory += process.memory_full_info().uss
        if memory > self._limits.memory_mb * MB:
            return Outcome.MEMORY
        if cpu > self._limits.cpu_seconds:
            return Outcome.CPU
        if (wall := time.monotonic() - self._started) > self._limits.wall_seconds:
            return Outcome.WAITING if cpu < _ASLEEP * wall else Outcome.STARVED
        return None
