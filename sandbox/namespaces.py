"""The Linux back end: every run gets its own user, mount, process, network, IPC and host-name namespaces."""

import dataclasses
import os
import threading
import time
from collections.abc import Callable, Mapping

from causalverify.sandbox import runtime
from causalverify.sandbox.job import Job, Outcome, SandboxError, Settings
from causalverify.sandbox.pool import Pool, Steps
from causalverify.sandbox.worker import wire
from causalverify.sandbox.worker.filesystem import SCRIPT

_ATTEMPTS = 3
_REMEDY = (
    "It needs Linux 5.14 or newer with unprivileged user namespaces allowed, and a Python environment that other users "
    "may read; docs/sandbox.md says how to allow them on Ubuntu and inside a container."
)
_ENFORCED = {
    "network": "none: an empty network namespace",
    "files": "the runtime, read-only; a private work folder",
    "privileges": "none: an unprivileged user, no capabilities, no_new_privs",
    "system_calls": "a seccomp filter",
    "environment": "a fixed list of variables",
    "cpu": "RLIMIT_CPU on each process, and a watch on their sum",
    "wall": "a watch, not counting time spent waiting for a processor",
    "memory": "RLIMIT_DATA on each process, and a watch on their sum",
    "processes": "RLIMIT_NPROC in a user namespace of its own",
    "disk": "a tmpfs capped in bytes and files",
    "output": "a cap on the bytes captured",
}


class NamespacesBackend:
    name = "namespaces"
    languages = frozenset({"python"})
    enforced: Mapping[str, str] = _ENFORCED

    def __init__(self, settings: Settings) -> None:
        self._cold = settings.cold
        self._view = runtime.view(settings.hidden)
        self._lock = threading.Lock()
        self._pool: Pool | None = None
        self._closed = False
        try:
            self._prove_that_it_starts()
        except BaseException:
            self.close()
            raise

    def run(self, job: Job) -> list[Outcome]:
        if job.language not in self.languages:
            raise SandboxError(f"the {self.name} sandbox cannot run {job.language} scripts")
        request = {**_request(job), "cold": self._cold}
        conversation = _Conversation(job.on_message)
        for _ in range(_ATTEMPTS):
            pool = self._current_pool()
            try:
                return _run_on(pool, () if self._cold else tuple(job.prelude.warm_up), request, conversation)
            except (OSError, EOFError) as error:
                if error is conversation.error:
                    raise
                cause = str(error)
                pool.close()
            if conversation.begun:  # it cannot be taken back
                break
        raise SandboxError("the sandbox was closed" if self._closed else f"the sandbox stopped working: {cause}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.close()

    def _prove_that_it_starts(self) -> None:
        try:
            (outcome,) = self.run(
                Job("import json, sys, sysconfig, os; os.listdir(sysconfig.get_path('purelib'))", [{}])
            )
        except SandboxError as error:
            raise SandboxError(f"{error}. {_REMEDY}") from None
        if outcome.status != "ok":
            raise SandboxError(f"Python fails inside it: {outcome.stderr.decode(errors='replace')[-300:]} {_REMEDY}")

    def _current_pool(self) -> Pool:
        with self._lock:
            if self._closed:
                raise SandboxError("the sandbox was closed")
            if self._pool is None or self._pool.closed:
                try:
                    self._pool = Pool(self._view)
                except OSError as error:
                    raise SandboxError(f"its worker could not be started: {error}") from None
            return self._pool


class _Conversation:
    """The caller's function, whose own exceptions go back to the caller unchanged."""

    def __init__(self, on_message: Callable[[bytes], bytes] | None) -> None:
        self._on_message = on_message
        self.begun = False
        self.error: Exception | None = None

    def answer(self, message: bytes) -> tuple[bytes, float]:
        """With the time that it took, which is not the script's."""
        self.begun, asked = True, time.monotonic()
        try:
            answer = self._on_message and self._on_message(message)
        except Exception as error:
            self.error = error
            raise
        if not isinstance(answer, bytes) or b"\n" in answer.removesuffix(b"\n"):
            raise SandboxError("the answer to a script's message must be one line of bytes")
        return answer.removesuffix(b"\n"), time.monotonic() - asked


def _request(job: Job) -> dict[str, object]:
    limits = dataclasses.asdict(job.limits)
    for name, value in limits.items():
        if not 0 < value < 2**31:  # to the kernel, zero often means no limit
            raise SandboxError(f"the limit {name} must be above 0 and below {2**31}, not {value}")
    for name in {job.result_file, *(name for files in job.draws for name in files)}:
        if name in ("", ".", "..", SCRIPT) or "/" in name or "\0" in name or len(os.fsencode(name)) > 255:
            raise SandboxError(f"{name!r} cannot be the name of a file beside the script")
    if not all(isinstance(content, bytes) for files in job.draws for content in files.values()):
        raise SandboxError("the files of a draw must be bytes")
    return {
        "script": job.script.encode(errors="replace"),
        "draws": [dict(files) for files in job.draws],
        "result_file": job.result_file,
        "limits": limits,
        "each_run": job.prelude.each_run,
        "messages": job.on_message is not None,
    }


def _run_on(pool: Pool, steps: Steps, request: dict[str, object], conversation: _Conversation) -> list[Outcome]:
    with pool.interpreter(steps) as interpreter, pool.supervisor() as channel:
        wire.send(channel, request, [interpreter.fileno()])
        kind, body = wire.receive(channel)[0]
        while kind == "message":
            wire.send(channel, conversation.answer(body))
            kind, body = wire.receive(channel)[0]
        if kind == "failed":
            raise OSError(body)
    if kind == "refused":  # trying again would not help, and the other jobs are not at risk
        raise SandboxError(body)
    return [Outcome(**fields) for fields in body]
