"""A warm interpreter: it forks scripts, supervisors, and interpreters that are one step warmer."""

import contextlib
import gc
import os
import select
import signal
import socket
from collections.abc import Callable
from typing import Any, NoReturn

from . import confine, kernel, r, script, supervisor, wire
from .plan import Plan
from .starter import STARTER

_WARM_UP_SECONDS = 300


def serve(channel: socket.socket, plan: Plan, *, first: bool = False) -> NoReturn:
    gc.collect()
    gc.freeze()  # a collection in a fork would copy every page that holds an object
    wire.send(channel, "ready")
    _Interpreter(channel, plan).serve(first)
    os._exit(0)


class _Interpreter:
    def __init__(self, channel: socket.socket, plan: Plan) -> None:
        self._channel, self._plan = channel, plan
        self._open = True
        self._poller = select.poll()
        self._poller.register(channel, select.POLLIN)
        self._runs: dict[int, tuple[int, socket.socket]] = {}

    def serve(self, first: bool) -> None:
        # The first leaves as soon as the host does, which ends everything. The others see their runs out.
        while self._open or (self._runs and not first):
            ready = dict(self._poller.poll())
            for pid, (_, report) in self._runs.items():
                if report.fileno() in ready:  # its supervisor is gone
                    os.kill(pid, signal.SIGKILL)
            if self._channel.fileno() in ready:
                self._take_request()
            self._reap()

    def _take_request(self) -> None:
        try:
            (kind, *details), descriptors = wire.receive(self._channel)
        except (EOFError, ConnectionError):
            self._open = False
            self._poller.unregister(self._channel)
            return
        if kind == "run":
            self._run(details[0], descriptors)
        elif kind == "warm":
            _fork_with(descriptors[0], lambda channel: _warm_up(channel, self._plan, details[0]))
        else:
            _fork_with(descriptors[0], lambda channel: supervisor.serve(channel, self._plan))
        for descriptor in descriptors:
            os.close(descriptor)

    def _run(self, request: dict[str, Any], descriptors: list[int]) -> None:
        cell, report, starter, *streams = descriptors
        namespace = cell if self._plan.kind == "namespaces" else None
        channel = socket.socket(fileno=os.dup(report))
        try:
            if not _is_alone():
                raise OSError("a thread started in a warm interpreter, so its forks could hang")
            pid = kernel.fork(lambda: _become_script(self._plan, request, cell, starter, streams), namespace)
        except OSError as error:  # the container may be gone already, which must not end other jobs' runs
            _tell(channel, ("failed", f"a script's process could not be made: {error}"))
            return
        ended = kernel.pidfd(pid)
        self._poller.register(ended, select.POLLIN)
        self._poller.register(channel, select.POLLIN)
        self._runs[pid] = ended, channel

    def _reap(self) -> None:
        while True:
            try:
                ended = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            except ChildProcessError:
                return
            if not ended:
                return
            if ended.si_pid in self._runs:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(ended.si_pid, signal.SIGKILL)  # while its id cannot be given to another
            pid, status, usage = os.wait4(ended.si_pid, 0)
            if pid in self._runs:
                self._report(pid, (os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss))

    def _report(self, pid: int, ending: tuple[int, float, int]) -> None:
        ended, report = self._runs.pop(pid)
        self._poller.unregister(ended)
        self._poller.unregister(report)
        os.close(ended)
        _tell(report, ("ended", ending))


def _tell(report: socket.socket, message: object) -> None:
    with report, contextlib.suppress(ConnectionError):  # the host finds out for itself that a supervisor is gone
        wire.send(report, message)


def _fork_with(descriptor: int, role: Callable[[socket.socket], object]) -> None:
    def child() -> None:
        kernel.close_all_but([descriptor])
        role(socket.socket(fileno=descriptor))

    kernel.fork(child)


def _warm_up(channel: socket.socket, plan: Plan, step: str) -> None:
    """Ends without a word if the step is unfit."""
    before = _shared_by_forks()
    script.discount_our_frames()
    signal.alarm(_WARM_UP_SECONDS)
    r.warm_up(plan.r_home, step) if plan.r_home else exec(step, {})  # noqa: S102
    signal.alarm(0)
    gc.collect()
    if _is_alone() and _shared_by_forks() == before:
        serve(channel, plan)


def _shared_by_forks() -> tuple[list[str], list[bytes]]:
    """Open files and shared memory, through which one run could reach another."""
    with open("/proc/self/maps", "rb") as maps:
        shared = [line for line in maps if line.split()[1][1::2] == b"ws"]
    return os.listdir("/proc/self/fd"), shared


def _is_alone() -> bool:
    return len(os.listdir("/proc/self/task")) == 1


def _become_script(plan: Plan, request: dict[str, Any], cell: int, starter: int, streams: list[int]) -> None:
    try:
        confine.enter(plan, cell, request["limits"], request["room_mb"])
        stdin = os.open(os.devnull, os.O_RDONLY)
        confine.keep_only({**dict(enumerate([stdin, *streams])), STARTER: starter})
        starter = STARTER
        if plan.r_home:
            r.run(plan.r_home, request["each_run"])
        (script.run_cold if request["cold"] else script.run_warm)(request["each_run"])
    except BaseException as error:
        os.write(starter, ascii(error).encode()[:1000])
