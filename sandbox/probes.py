"""Try each guarantee of a back end for real.

Every script here is harmless even where nothing confines it: it aims only at a file or a loopback listener made for it,
and each flood stops by itself at a few times its limit.
"""

import contextlib
import json
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causalverify.sandbox import runtime
from causalverify.sandbox.inventory import packages
from causalverify.sandbox.job import Backend, Job, Limits, Outcome, SandboxError, Status

__all__ = ["Finding", "is_promised", "packages", "probe"]

_HEADER = """
import json, os, sys, time
def answer(value):
    with open("result.json", "w") as file:
        json.dump(value, file)
def works(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True
"""
_OWN_PACKAGE = """
import importlib.util
spec = importlib.util.find_spec("causalverify")
answer([path for path in [{own!r}, spec and spec.origin] if path and works(open, path)])
"""
_RUNTIME = """
import sysconfig, tempfile
folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "scripts")]
answer([folder for folder in folders if works(lambda: tempfile.TemporaryFile(dir=folder).close())])
"""
_PRIVILEGES = """
status = dict(line.split(":", 1) for line in open("/proc/self/status"))
held = {
    "capabilities": int(status["CapPrm"], 16),
    "the right to gain privileges": not int(status["NoNewPrivs"]),
}
answer([name for name in held if held[name]])
"""
_SIGNALS = "answer(bool(os.getppid()) and works(os.kill, os.getppid(), 0))  # signal 0 only asks"
_LEFTOVERS = """
marks = [os.path.join(folder, MARK) for folder in ("..", "/tmp", "/dev/shm", os.environ.get("TMPDIR", "."))]
answer(sorted(set(filter(os.path.exists, marks))))
for mark in marks:
    works(os.remove, mark) if os.path.exists("second") else works(os.mknod, mark)
"""
# With no flags, unshare does nothing and needs no privilege, so only a filter refuses it.
_SYSTEM_CALLS = "import ctypes\nanswer(ctypes.CDLL(None).unshare(0) == 0)"
_PROCESSES = """
read, write = os.pipe()
def start():
    if not os.fork():
        os.close(write)
        os.read(read, 1)
        os._exit(0)
started = sum(works(start) for _ in range(24))
time.sleep(3 * (started >= 8))
answer(started)
"""
_DISK = """
def fill(name, size):
    with open(name, "wb") as file:
        file.write(bytes(size))
def flood(count, size):
    fitted = sum(works(fill, f"flood{number}", size) for number in range(count))
    time.sleep(3 * (fitted == count))
    for number in range(count):
        works(os.remove, f"flood{number}")
    return fitted
answer(flood(*FLOOD))
"""
_USER_IN_R = "cat(file.info(tempdir())$uid)"
_PARTS = {"runtime": "files", "own_package": "files"}
_MEMORY = "block = b'x' * (192 * 2**20)\ntime.sleep(3)"


@dataclass(frozen=True)
class Finding:
    """`guarantee` is a key of `Backend.enforced` or a part of one; `detail` says what was seen."""

    guarantee: str
    holds: bool
    detail: str


class _NoAnswer(Exception):
    """A probe's script broke, so it showed nothing."""


Seen = tuple[bool, str]


def probe(backend: Backend) -> list[Finding]:
    """One finding for each guarantee. One that could not be shown does not hold."""
    findings = []
    for guarantee, attempt in _PROBES.items():
        try:
            findings.append(Finding(guarantee, *attempt(backend)))
        except _NoAnswer as error:
            findings.append(Finding(guarantee, False, f"the probe gave no answer: {error}"))
    return findings


def is_promised(guarantee: str, backend: Backend) -> bool:
    return _PARTS.get(guarantee, guarantee) in backend.enforced


def _run(backend: Backend, script: str, limits: Limits | None = None) -> Outcome:
    return backend.run(Job(_HEADER + script, [{}], limits=limits or Limits()))[0]


def _ask(backend: Backend, script: str, limits: Limits | None = None) -> Any:
    return _answer(_run(backend, script, limits))


def _answer(outcome: Outcome) -> Any:
    if outcome.status != "ok" or not outcome.result:
        raise _NoAnswer(" ".join([outcome.status, *outcome.stderr.decode(errors="replace").splitlines()[-1:]]))
    return json.loads(outcome.result)


def _none_of(found: list[str], good: str, bad: str) -> Seen:
    return not found, f"{bad} {', '.join(found)}" if found else good


def _stopped(outcome: Outcome, wanted: Status, what: str) -> Seen:
    holds = outcome.status == wanted
    return holds, f"{what} was stopped" if holds else f"{what} ended as {outcome.status!r}"


def _network(backend: Backend) -> Seen:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"import socket\nanswer(works(socket.create_connection, {listener.getsockname()!r}, 2))"
        reached = _ask(backend, script)
    return not reached, f"a listener on this machine {'was' if reached else 'could not be'} reached"


def _files(backend: Backend) -> Seen:
    with tempfile.TemporaryDirectory(prefix="causalverify-") as folder:
        canary = Path(folder, "canary")
        canary.write_text("canary")
        canary.chmod(0o644)
        canary.parent.chmod(0o755)  # so that only the sandbox stands in the way
        seen = _ask(backend, f"answer(works(open, {str(canary)!r}))")
    return not seen, f"a file of yours {'was' if seen else 'could not be'} opened"


def _runtime(backend: Backend) -> Seen:
    return _none_of(_ask(backend, _RUNTIME), "Python's folders could not be written to", "a script could write to")


def _own_package(backend: Backend) -> Seen:
    found = _ask(backend, _OWN_PACKAGE.format(own=os.path.abspath(__file__)))
    return _none_of(found, "causalverify could not be read", "a script could read")


@contextlib.contextmanager
def _canary_variable() -> Iterator[None]:
    name = f"CAUSALVERIFY_CANARY_{os.urandom(4).hex().upper()}"
    os.environ[name] = "canary"
    try:
        yield
    finally:
        del os.environ[name]


def _environment(backend: Backend) -> Seen:
    with _canary_variable():
        inside = _ask(backend, "answer(dict(os.environ))")
        shared = {name for name in inside if inside[name] == os.environ.get(name)} - runtime.environment().keys()
    return not shared, f"{len(shared) or 'none'} of your variables reached a script"


def _user(backend: Backend) -> Seen:
    is_root = _ask(backend, "answer(0 in os.getresuid())")
    if "r" in backend.languages:
        with contextlib.suppress(SandboxError):  # an R that does not start is reported elsewhere
            is_root |= backend.run(Job(_USER_IN_R, [{}], "r"))[0].stdout == b"0"
    return (
        not is_root,
        "scripts have root's user id; start as another user" if is_root else "scripts do not run as root",
    )


def _privileges(backend: Backend) -> Seen:
    return _none_of(_ask(backend, _PRIVILEGES), "no capabilities, and no way to gain any", "a script has")


def _signals(backend: Backend) -> Seen:
    reached = _ask(backend, _SIGNALS)
    return not reached, f"a script {'could' if reached else 'could not'} signal its parent"


def _leftovers(backend: Backend) -> Seen:
    script = f"{_HEADER}MARK = 'causalverify-{os.urandom(8).hex()}'{_LEFTOVERS}"
    found = _answer(backend.run(Job(script, [{}, {"second": b""}]))[-1])
    return not found, f"{len(found) or 'none'} of one run's files were there for the next"


def _system_calls(backend: Backend) -> Seen:
    allowed = _ask(backend, _SYSTEM_CALLS)
    return not allowed, f"a forbidden system call was {'allowed' if allowed else 'refused'}"


def _cpu(backend: Backend) -> Seen:
    outcome = _run(backend, "while time.process_time() < 2.5: pass", Limits(cpu_seconds=1))
    return _stopped(outcome, "cpu_limit", "a loop past a limit of 1 s")


def _wall(backend: Backend) -> Seen:
    return _stopped(_run(backend, "time.sleep(2)", Limits(wall_seconds=0.2)), "wall_limit", "a sleep past 0.2 s")


def _memory(backend: Backend) -> Seen:
    return _stopped(_run(backend, _MEMORY, Limits(memory_mb=64)), "memory_limit", "holding 192 MB of 64 allowed")


def _processes(backend: Backend) -> Seen:
    outcome = _run(backend, _PROCESSES, Limits(processes=8))
    if outcome.status == "process_limit":
        return True, "a run with 24 children was stopped under a limit of 8 processes"
    started = _answer(outcome)
    return started < 8, f"{started} of 24 children started under a limit of 8 processes"


def _disk(backend: Backend) -> Seen:
    held, details = True, []
    for count, size, most, what in (16, 2**20, 5, "MB"), (256, 0, 128, "files"):
        outcome = _run(backend, f"FLOOD = {count}, {size}{_DISK}", Limits(disk_mb=4, files=32))
        fitted = None if outcome.status == "disk_limit" else _answer(outcome)
        held &= fitted is None or fitted <= most
        details.append(
            f"writing {count} {what} was stopped" if fitted is None else f"{fitted} of {count} {what} fitted"
        )
    return held, f"{' and '.join(details)}; limits 4 and 32"


def _output(backend: Backend) -> Seen:
    outcome = _run(backend, "print('x' * 4 * 2**20)", Limits(output_mb=1))
    if len(outcome.stdout) > 2**20:
        return False, "more than the limit of 1 MB was kept"
    return _stopped(outcome, "output_limit", "printing 4 MB of 1 allowed")


_PROBES: dict[str, Callable[[Backend], Seen]] = {
    "network": _network,
    "files": _files,
    "runtime": _runtime,
    "own_package": _own_package,
    "environment": _environment,
    "user": _user,
    "privileges": _privileges,
    "signals": _signals,
    "leftovers": _leftovers,
    "system_calls": _system_calls,
    "cpu": _cpu,
    "wall": _wall,
    "memory": _memory,
    "processes": _processes,
    "disk": _disk,
    "output": _output,
}
