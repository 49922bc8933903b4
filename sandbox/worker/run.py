"""See one run through: start it, watch its limits, and say how it ended and whose fault that was."""

import os
import select
import socket
import time
from collections.abc import Callable
from typing import Any

from . import usage, wire
from .cell import Cell, Refused
from .plan import MEGABYTE, Room
from .starter import STARTED
from .streams import Streams

_WATCH_SECONDS = 0.1
_START_SECONDS = 300
# A script can starve itself of the processor, so waiting for one is excused only up to this multiple of the limit.
_MOST_WAITING = 9

Fields = dict[str, Any]


class Run:
    def __init__(self, job: Fields, cell: Cell, host: socket.socket) -> None:
        self._job, self._cell, self._host, self._limits = job, cell, host, job["limits"]
        self._streams = Streams(int(self._limits["output_mb"] * MEGABYTE), messages=job["messages"])
        self._report, self._their_report = wire.pair()
        self._starter, self._their_starter = os.pipe()
        self._earlier_kills = usage.out_of_memory_kills()
        self._made = self._began = time.monotonic()
        self._word: bytes | None = None  # from the starter: STARTED, or what went wrong
        self._asked: float | None = None
        self._host_seconds = self._cpu_seconds = self._memory_mb = 0.0
        self._breach: str | None = None

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self._streams.close()
        self._report.close()
        os.close(self._starter)

    def start(self, interpreter: socket.socket, room: Room) -> None:
        request = {key: self._job[key] for key in ("limits", "each_run", "cold")} | {"room_mb": room[0]}
        theirs = [self._their_report.detach(), self._their_starter, *self._streams.theirs]
        wire.send(interpreter, ("run", request), [self._cell.handle, *theirs])
        for descriptor in theirs:
            os.close(descriptor)
        self._cell.meet_script()

    def finish(self, inputs: list[str]) -> Fields:
        self._watch()
        kind, body = wire.receive(self._report)[0]
        if kind != "ended":
            raise OSError(body)
        exit_code, cpu_seconds, peak_kb = body
        wall_seconds = time.monotonic() - self._made
        self._cell.empty()
        self._cpu_seconds = max(self._cpu_seconds, cpu_seconds)
        self._drain()
        status = self._breach or self._spent() or self._cell.breach(self._limits) or ("error" if exit_code else "ok")
        stdout, stderr = map(self._cell.as_shown, (self._streams.stdout, self._streams.stderr))
        self._rule_out_own_faults(status, exit_code, stderr)
        result, problem = self._cell.take(self._job["result_file"])
        return {
            "status": status,
            "exit_code": exit_code,
            "stdout": stdout,
            "stderr": stderr,
            "result": result,
            "result_problem": problem,
            "record": self._cell.take(self._job["record_file"])[0] if self._job["record_file"] else None,
            "files_read": tuple(filter(self._cell.was_read, inputs)),
            "cpu_seconds": self._cpu_seconds,
            "wall_seconds": wall_seconds,
            "peak_memory_mb": max(peak_kb / 1024, self._memory_mb),
        }

    def _watch(self) -> None:
        """Until the script ends, by itself or because it broke a limit."""
        due = time.monotonic() + _WATCH_SECONDS
        while not self._breach:
            if self._attend(max(0, due - time.monotonic())):
                return
            if self._streams.overflowed or time.monotonic() >= due:
                self._breach = self._check_limits()
                due = time.monotonic() + _WATCH_SECONDS
        self._cell.kill()

    def _attend(self, seconds: float) -> bool:
        """Serve whatever is ready, and say whether the script has ended."""
        actions: dict[int, Callable[[], None]] = {self._host.fileno(): self._take_answer, **self._cell.requests()}
        actions[self._report.fileno()] = lambda: None
        if self._word is None:
            actions[self._starter] = self._note_start
        readable, writable, _ = select.select(
            [*actions, *self._streams.to_read()], self._streams.to_write(), [], seconds
        )
        for descriptor in readable:
            actions[descriptor]() if descriptor in actions else self._streams.read(descriptor)
        for descriptor in writable:
            self._streams.write(descriptor)
        self._ask()
        return self._report.fileno() in readable

    def _note_start(self) -> None:
        word = os.read(self._starter, 4096)
        self._word = STARTED if word.startswith(STARTED) else word  # a cold R cannot close the pipe to its script
        self._began = time.monotonic()

    def _ask(self) -> None:
        """The watch goes on while the host thinks."""
        if self._asked is None and self._streams.questions:
            wire.send(self._host, ("message", self._streams.questions.popleft()))
            self._asked = time.monotonic()

    def _take_answer(self) -> None:
        answer, seconds = wire.receive(self._host)[0]  # raises if the host gave the job up
        self._streams.answer(answer)
        self._host_seconds += seconds
        self._asked = None

    def _drain(self) -> None:
        """Once every writer is dead. A script that ended by itself has all its lines delivered."""
        if self._word is None:
            self._note_start()
        while True:
            self._streams.read_the_rest()
            if not self._breach:
                self._ask()
            if self._asked is None:
                return
            self._take_answer()

    def _check_limits(self) -> str | None:
        now, wall_seconds = time.monotonic(), self._limits["wall_seconds"]
        if self._word != STARTED:
            return self._spent() or ("wall_limit" if now - self._began > _START_SECONDS else None)
        if breach := self._cell.breach(self._limits):
            return breach
        used = self._cell.measure(self._limits)
        self._cpu_seconds = max(self._cpu_seconds, used.cpu_seconds)
        self._memory_mb = max(self._memory_mb, used.memory_mb)
        if used.memory_mb > self._limits["memory_mb"]:
            return "memory_limit"
        # A busy machine or a slow host must not use up the script's time.
        excused = self._host_seconds + min(used.waiting_seconds, _MOST_WAITING * wall_seconds)
        elapsed = (self._asked or now) - self._began - excused
        return self._spent() or ("wall_limit" if elapsed > wall_seconds else None)

    def _spent(self) -> str | None:
        if self._streams.overflowed:
            return "output_limit"
        return "cpu_limit" if self._cpu_seconds >= self._limits["cpu_seconds"] else None

    def _rule_out_own_faults(self, status: str, exit_code: int, stderr: bytes) -> None:
        self._cell.rule_out_own_faults(status == "error", stderr)
        if status == "error" and usage.out_of_memory_kills() > self._earlier_kills:
            raise OSError("the machine ran out of memory while the script was within its limit; use fewer jobs")
        if self._word != STARTED:
            said = (self._word or stderr[-300:]).decode(errors="replace").strip()
            raise Refused(f"a script could not be started ({status}, exit code {exit_code}): {said}")
