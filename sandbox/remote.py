"""What every back end does on the host: check a job, hand it to a worker, answer its messages, and try again."""

import abc
import dataclasses
import os
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from causalverify.sandbox.job import Job, Outcome, SandboxError, Settings
from causalverify.sandbox.worker.plan import SCRIPTS

_ATTEMPTS = 3
_DEEPEST = 32

Steps = tuple[str, ...]
Request = dict[str, Any]

# The guarantees that the worker gives in every back end, and by what means.
BY_THE_WORKER = {
    "privileges": "none: no capabilities, no_new_privs",
    "environment": "a fixed list of variables",
    "cpu": "RLIMIT_CPU on each process, and a watch on their sum",
    "wall": "a watch, not counting time spent waiting for a processor",
    "memory": "RLIMIT_DATA on each process, and a watch on their sum",
    "output": "a cap on the bytes captured",
}


class Line(NamedTuple):
    """To the supervisor that has taken a job."""

    send: Callable[[Any], None]
    receive: Callable[[], Any]


class RemoteBackend(abc.ABC):
    """Its scripts run in a worker, which is another process."""

    name: str
    can_add_r = False
    _remedy: str  # for a sandbox that does not start

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._closed = False

    @property
    def images(self) -> Mapping[str, str]:
        return {}

    @abc.abstractmethod
    def _hand_over(self, language: str, steps: Steps, request: Request) -> AbstractContextManager[Line]:
        """An OSError or EOFError, from this or from inside it, means that another try may work."""

    def run(self, job: Job) -> list[Outcome]:
        if job.language not in SCRIPTS:
            raise SandboxError(f"the {self.name} sandbox cannot run {job.language} scripts")
        request = {**_request(job), "cold": self._settings.cold}
        # R itself is loaded by the first step.
        steps = () if self._settings.cold else (*["NULL"] * (job.language == "r"), *job.prelude.warm_up)
        conversation = _Conversation(job.on_message)
        for _ in range(_ATTEMPTS):
            self._require_open()
            try:
                with self._hand_over(job.language, steps, request) as line:
                    kind, body = conversation.follow(line)
            except _CallersError as wrapped:
                raise wrapped.error from None
            except (OSError, EOFError) as error:
                cause = str(error)
                if conversation.begun:  # it cannot be taken back
                    break
                continue
            if kind == "refused":  # trying again would not help, and the other jobs are not at risk
                raise SandboxError(body)
            return [Outcome(**fields) for fields in body]
        self._require_open()
        raise SandboxError(f"the sandbox stopped working: {cause}")

    def _prove_that_it_starts(self, trial: str) -> None:
        try:
            (outcome,) = self.run(Job(trial, [{}]))
        except SandboxError as error:
            raise SandboxError(f"{error}. {self._remedy}") from None
        if outcome.status != "ok":
            said = outcome.stderr.decode(errors="replace")[-300:]
            raise SandboxError(f"Python fails inside it: {said} {self._remedy}")

    def _require_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox was closed")


@dataclasses.dataclass
class _CallersError(Exception):
    """Carries it past the handlers of the sandbox's own faults."""

    error: Exception


class _Conversation:
    def __init__(self, on_message: Callable[[bytes], bytes] | None) -> None:
        self._on_message = on_message
        self.begun = False

    def follow(self, line: Line) -> tuple[str, Any]:
        kind, body = line.receive()
        while kind == "message":
            line.send(self._answer(body))
            kind, body = line.receive()
        if kind == "failed":
            raise OSError(body)
        return kind, body

    def _answer(self, message: bytes) -> tuple[bytes, float]:
        """With the time that it took, which is not the script's."""
        self.begun, asked = True, time.monotonic()
        try:
            answer = self._on_message and self._on_message(message)
        except Exception as error:
            raise _CallersError(error) from None
        if not isinstance(answer, bytes) or b"\n" in answer.removesuffix(b"\n"):
            raise SandboxError("the answer to a script's message must be one line of bytes")
        return answer.removesuffix(b"\n"), time.monotonic() - asked


def _is_file_name(name: str) -> bool:
    return name not in ("", ".", "..") and "\0" not in name and len(os.fsencode(name)) <= 255


def _request(job: Job) -> Request:
    if fault := job.limits.fault():
        raise SandboxError(fault)
    taken = {job.result_file} | ({job.record_file} if job.record_file else set())
    names = taken | {name for files in job.draws for name in files}
    for name in names:
        parts = name.split("/")
        folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        is_misplaced = parts[0] == SCRIPTS[job.language] or any(name in taken or each in names for each in folders)
        if is_misplaced or len(parts) > _DEEPEST or not all(map(_is_file_name, parts)):
            raise SandboxError(f"{name!r} cannot be the name of a file beside the script")
    if not all(isinstance(content, bytes) for files in job.draws for content in files.values()):
        raise SandboxError("the files of a draw must be bytes")
    return {
        "script": job.script.encode(errors="replace"),
        "draws": [dict(files) for files in job.draws],
        "result_file": job.result_file,
        "record_file": job.record_file,
        "limits": dataclasses.asdict(job.limits),
        "each_run": job.prelude.each_run,
        "messages": job.on_message is not None,
    }
