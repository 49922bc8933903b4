"""A warm interpreter: it forks scripts, supervisors, and interpreters that are one step warmer."""

import gc
import os
import select
import socket
from collections.abc import Callable
from typing import Any, NoReturn

from . import confine, kernel, script, supervisor, wire


def serve(channel: socket.socket) -> NoReturn:
    gc.collect()
    gc.freeze()  # a collection in a fork would copy every page that holds an object
    wire.send(channel, "ready")
    _Interpreter(channel).serve()
    os._exit(0)


class _Interpreter:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._open = True
        self._poller = select.poll()
        self._poller.register(channel, select.POLLIN)
        self._runs: dict[int, tuple[int, socket.socket]] = {}

    def serve(self) -> None:
        # Process 1 leaves as soon as the host does, which ends everything. The others see their runs out.
        while self._open or (self._runs and os.getpid() != 1):
            if any(descriptor == self._channel.fileno() for descriptor, _ in self._poller.poll()):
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
            _fork_with(descriptors[0], lambda channel: _warm_up(channel, details[0]))
        else:
            _fork_with(descriptors[0], supervisor.serve)
        for descriptor in descriptors:
            os.close(descriptor)

    def _run(self, request: dict[str, Any], descriptors: list[int]) -> None:
        report, container, *streams = descriptors
        if not _is_alone():
            raise OSError("a thread started in a warm interpreter, so its forks could hang")
        pid = kernel.fork(lambda: _become_script(request, report, container, streams), container)
        ended = kernel.pidfd(pid)
        self._poller.register(ended, select.POLLIN)
        self._runs[pid] = ended, socket.socket(fileno=os.dup(report))

    def _reap(self) -> None:
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return
            if not pid:
                return
            if pid in self._runs:
                self._report(pid, (os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss))

    def _report(self, pid: int, ending: tuple[int, float, int]) -> None:
        ended, report = self._runs.pop(pid)
        self._poller.unregister(ended)
        os.close(ended)
        with report:
            try:
                wire.send(report, ("ended", ending))
            except ConnectionError:
                return  # its supervisor is gone, which the host finds out for itself


def _fork_with(descriptor: int, role: Callable[[socket.socket], object]) -> None:
    def child() -> None:
        kernel.close_all_but([descriptor])
        role(socket.socket(fileno=descriptor))

    kernel.fork(child)


def _warm_up(channel: socket.socket, step: str) -> None:
    """Ends without a word if the step is unfit. An open file would share its position between runs."""
    descriptors = os.listdir("/proc/self/fd")
    exec(step, {})  # noqa: S102
    gc.collect()
    if _is_alone() and os.listdir("/proc/self/fd") == descriptors:
        serve(channel)


def _is_alone() -> bool:
    return len(os.listdir("/proc/self/task")) == 1


def _become_script(request: dict[str, Any], report: int, container: int, streams: list[int]) -> None:
    with socket.socket(fileno=report) as channel:
        try:
            confine.enter(container, request["limits"])
            launch = script.prepare(request["each_run"], cold=request["cold"])
            wire.send(channel, ("confined", None))
            confine.seal()
        except BaseException as error:
            wire.send(channel, ("failed", f"a container could not be entered: {error}"))
            raise
    confine.keep_only(streams)
    launch()
