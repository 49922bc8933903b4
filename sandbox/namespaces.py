"""The Linux back end: every run gets its own user, mount, process, network, IPC and host-name namespaces."""

import dataclasses
import threading
from collections.abc import Mapping

from causalverify.sandbox import runtime
from causalverify.sandbox.job import Job, Outcome, SandboxError, Settings
from causalverify.sandbox.pool import Pool
from causalverify.sandbox.worker import wire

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
        # A conversation cannot be taken back, so a job with messages gets one attempt.
        for _ in range(1 if job.on_message else _ATTEMPTS):
            pool = self._current_pool()
            try:
                return self._run_on(pool, job)
            except (OSError, EOFError) as error:
                cause = str(error)
                pool.close()
        raise SandboxError(f"the sandbox stopped working: {cause}")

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
                self._pool = Pool(self._view)
            return self._pool

    def _run_on(self, pool: Pool, job: Job) -> list[Outcome]:
        request = {
            "script": job.script.encode(errors="replace"),
            "draws": [dict(files) for files in job.draws],
            "result_file": job.result_file,
            "limits": dataclasses.asdict(job.limits),
            "each_run": job.prelude.each_run,
            "messages": job.on_message is not None,
            "cold": self._cold,
        }
        with pool.interpreter(() if self._cold else job.prelude.warm_up) as interpreter, pool.supervisor() as channel:
            wire.send(channel, request, [interpreter.fileno()])
            kind, body = wire.receive(channel)[0]
            while kind == "message" and job.on_message:
                wire.send(channel, job.on_message(body))
                kind, body = wire.receive(channel)[0]
        if kind != "done":
            raise OSError(body)
        return [Outcome(**fields) for fields in body]
