"""Send cells to a kernel and watch them run.

nbclient stops at a dead kernel, times cells by the clock and keeps all output, so this speaks
Jupyter's protocol through jupyter_client's `Session` instead.
"""

import inspect
import time
from typing import Any

import zmq
from jupyter_client.session import Session

from svmcourse.folders import MB
from svmcourse.running import prelude
from svmcourse.running.job import Limits, Outcome, RunError
from svmcourse.running.kernels import Kernel
from svmcourse.running.meter import Meter
from svmcourse.running.outputs import Outputs

_PRELUDE = f"exec({inspect.getsource(prelude) + 'prepare()'!r}, {{}})"
_INTACT = "__import__('sys')._svmcourse_intact()"
_LOOK_EVERY = 0.05
_START_UP = Limits(cpu_seconds=120, wall_seconds=300, memory_mb=4096)


class Channel:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._session = Session(key=kernel.connection["key"].encode(), username="grader")
        self._shell = self._connect(zmq.DEALER, "shell_port")
        self._iopub = self._connect(zmq.SUB, "iopub_port")
        self._iopub.subscribe(b"")

    def _connect(self, kind: int, port: str) -> zmq.Socket:
        socket: zmq.Socket = zmq.Context.instance().socket(kind)
        socket.linger = socket.rcvhwm = 0  # a full queue would drop messages without a word
        # Never reconnect into a sandbox: by then a student's code may have swapped the socket.
        socket.reconnect_ivl = -1 if self._kernel.listening else 50
        info = self._kernel.connection
        separator = "-" if info["transport"] == "ipc" else ":"
        socket.connect(f"{info['transport']}://{info['ip']}{separator}{info[port]}")
        return socket

    def close(self) -> None:
        self._shell.close()
        self._iopub.close()

    def prepare(self, limits: Limits) -> None:
        """Wait for the kernel and run the prelude. From then on `limits` hold."""
        self._limits, self._meter = _START_UP, Meter(self._kernel, _START_UP)
        # What is published before our subscription arrives is lost, so ask until we hear.
        while not self._iopub.poll(100):
            if self._meter.exceeded():
                raise RunError("the kernel did not start")
            if self._shell.poll(0):
                self._shell.recv_multipart()
            if self._shell.poll(0, zmq.POLLOUT):
                self._session.send(self._shell, "kernel_info_request")
        ended, outputs = self.run(_PRELUDE, test=True)
        if ended != Outcome.OK:
            cause = outputs.kept[-1].get("evalue", ended) if outputs.kept else ended
            raise RunError(f"the kernel could not load svmlib and svmcheck ({cause})")
        self._limits, self._meter = limits, Meter(self._kernel, limits)

    def run(self, code: str, *, test: bool) -> tuple[Outcome, Outputs]:
        """Run one cell. After any outcome in STOPS the kernel is of no further use."""
        outputs = Outputs()
        if not self._shell.poll(1000, zmq.POLLOUT):
            return Outcome.CRASH, outputs
        content = {
            "code": code,
            "silent": False,
            "store_history": not test,  # or `In` would show hidden tests to later cells
            "user_expressions": {"intact": _INTACT} if test else {},
            "allow_stdin": False,
            "stop_on_error": False,
        }
        self._meter.start_cell()
        request = self._session.send(self._shell, "execute_request", content)
        assert request is not None
        try:
            reply = self._wait(request["header"]["msg_id"], outputs)
            return (reply if isinstance(reply, Outcome) else self._judge(reply, test)), outputs
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return Outcome.CRASH, outputs  # the kernel no longer speaks the protocol

    def _wait(self, request: str, outputs: Outputs) -> dict[str, Any] | Outcome:
        """The reply, once all output is in; or why the cell was stopped."""
        reply, idle = None, False
        next_look = time.monotonic() + _LOOK_EVERY
        while reply is None or not idle:
            for socket in zmq.select([self._shell, self._iopub], [], [], _LOOK_EVERY)[0]:
                frames = socket.recv_multipart()
                outputs.received += sum(map(len, frames))
                if outputs.received > self._limits.output_mb * MB:
                    return Outcome.OUTPUT
                message = self._session.deserialize(self._session.feed_identities(frames)[1])
                if message["parent_header"].get("msg_id") != request:
                    continue
                if socket is self._shell:
                    reply = message["content"]
                elif message["msg_type"] == "status":
                    idle = message["content"]["execution_state"] == "idle"
                else:
                    outputs.add(message["msg_type"], message["content"])
            if time.monotonic() >= next_look:
                if stop := self._meter.exceeded():
                    return Outcome.OUTPUT if stop == Outcome.CPU and outputs.overflowed else stop
                next_look = time.monotonic() + _LOOK_EVERY
        return reply

    def _judge(self, reply: dict[str, Any], test: bool) -> Outcome:
        # exit() lets its cell finish, and would end the kernel during an innocent one.
        if any(payload.get("source") == "ask_exit" for payload in reply.get("payload", [])):
            return Outcome.EXIT
        if stop := self._meter.exceeded():
            return stop
        if reply["status"] != "ok":
            return Outcome.ERROR
        if test and reply["user_expressions"]["intact"].get("data") != {"text/plain": "True"}:
            return Outcome.TAMPERED
        return Outcome.OK
