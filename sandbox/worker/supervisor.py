"""Take one job at a time from the host, and see each of its runs through."""

import os
import select
import signal
import socket
import time
from typing import Any

from . import usage, wire
from .container import Container
from .filesystem import SCRIPT
from .streams import Streams

_WATCH_SECONDS = 0.1
_MEGABYTE = 1024 * 1024

Fields = dict[str, Any]


def serve(host: socket.socket) -> None:
    while True:
        job, (descriptor,) = wire.receive(host)
        with socket.socket(fileno=descriptor) as interpreter:
            try:
                wire.send(host, ("done", _run_draws(job, interpreter, host)))
            except (OSError, EOFError) as error:
                wire.send(host, ("failed", str(error)))
                return


def _run_draws(job: Fields, interpreter: socket.socket, host: socket.socket) -> list[Fields]:
    outcomes = []
    for files in job["draws"]:
        outcomes.append(_Run(job, files, host).finish(interpreter))
        if outcomes[-1]["status"] != "ok":
            break
    return outcomes


class _Run:
    def __init__(self, job: Fields, files: dict[str, bytes], host: socket.socket) -> None:
        self._job, self._files, self._host, self._limits = job, files, host, job["limits"]
        self._container = Container({**files, SCRIPT: job["script"]}, self._limits)
        self._streams = Streams(self._limits["output_mb"] * _MEGABYTE, self._relay if job["messages"] else None)
        self._earlier_kills = usage.out_of_memory_kills()
        self._started = time.monotonic()
        self._relaying_seconds = 0.0
        self._cpu_seconds = self._memory_mb = 0.0
        self._breach: str | None = None

    def finish(self, interpreter: socket.socket) -> Fields:
        try:
            with self._start(interpreter) as report:
                self._watch(report)
                exit_code, cpu_seconds, peak_kb = _expect(report, "ended")
        finally:
            self._container.kill()
        self._container.wait_until_empty()
        self._cpu_seconds = max(self._cpu_seconds, cpu_seconds)
        return self._outcome(exit_code, peak_kb / 1024)

    def _start(self, interpreter: socket.socket) -> socket.socket:
        report, theirs = wire.pair()
        request = {key: self._job[key] for key in ("limits", "each_run", "cold")}
        with theirs:
            wire.send(interpreter, ("run", request), [theirs.fileno(), self._container.handle, *self._streams.theirs])
        for descriptor in self._streams.theirs:
            os.close(descriptor)
        _expect(report, "confined")
        return report

    def _watch(self, report: socket.socket) -> None:
        """Until the script ends, by itself or because it broke a limit."""
        due = time.monotonic() + _WATCH_SECONDS
        while not self._breach:
            waiting = [report.fileno(), self._host.fileno(), *self._streams.to_read()]
            readable, writable, _ = select.select(waiting, self._streams.to_write(), [], max(0, due - time.monotonic()))
            if report.fileno() in readable:
                return
            if self._host.fileno() in readable:
                raise EOFError("the host gave this job up")
            for descriptor in readable:
                self._streams.read(descriptor)
            for descriptor in writable:
                self._streams.write(descriptor)
            if self._streams.overflowed or time.monotonic() >= due:
                self._breach = self._check_limits()
                due = time.monotonic() + _WATCH_SECONDS
        self._container.kill()

    def _check_limits(self) -> str | None:
        used = usage.measure(self._container.proc, self._limits["memory_mb"])
        self._cpu_seconds = max(self._cpu_seconds, used.cpu_seconds)
        self._memory_mb = max(self._memory_mb, used.memory_mb)
        if used.memory_mb > self._limits["memory_mb"]:
            return "memory_limit"
        # A busy machine or a slow host must not use up the script's time.
        elapsed = time.monotonic() - self._started - used.waiting_seconds - self._relaying_seconds
        return self._spent() or ("wall_limit" if elapsed > self._limits["wall_seconds"] else None)

    def _spent(self) -> str | None:
        if self._streams.overflowed:
            return "output_limit"
        return "cpu_limit" if self._cpu_seconds >= self._limits["cpu_seconds"] else None

    def _relay(self, message: bytes) -> bytes:
        asked = time.monotonic()
        wire.send(self._host, ("message", message))
        answer: bytes = wire.receive(self._host)[0]
        self._relaying_seconds += time.monotonic() - asked
        return answer

    def _outcome(self, exit_code: int, peak_mb: float) -> Fields:
        stdout, stderr = self._streams.finish()
        status = self._breach or self._spent() or ("error" if exit_code else "ok")
        if status == "error" and exit_code == -signal.SIGKILL and usage.out_of_memory_kills() > self._earlier_kills:
            raise OSError("the machine ran out of memory while the script was within its limit; use fewer jobs")
        result, problem = self._container.take(self._job["result_file"])
        files_read = tuple(filter(self._container.was_read, self._files))
        self._container.close()
        return {
            "status": status,
            "exit_code": exit_code,
            "stdout": stdout,
            "stderr": stderr,
            "result": result,
            "result_problem": problem,
            "files_read": files_read,
            "cpu_seconds": self._cpu_seconds,
            "wall_seconds": time.monotonic() - self._started,
            "peak_memory_mb": max(peak_mb, self._memory_mb),
        }


def _expect(report: socket.socket, wanted: str) -> Any:
    kind, body = wire.receive(report)[0]
    if kind != wanted:
        raise OSError(body if kind == "failed" else "a run ended before it was confined")
    return body
