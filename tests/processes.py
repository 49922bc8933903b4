"""Find and end processes that the tests started."""

import contextlib
import os
import signal
import time
from pathlib import Path

import docker


def descendants(ancestor):
    """The status of each, by process id."""
    everyone = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            fields = (line.partition(":") for line in path.read_text(errors="replace").splitlines())
            everyone[int(path.parent.name)] = {name: value.split() for name, _, value in fields}
    family = [ancestor]
    for parent in family:
        family += [pid for pid, status in everyone.items() if status["PPid"] == [str(parent)]]
    return {pid: everyone[pid] for pid in family[1:]}


def containers_of(owner):
    with contextlib.closing(docker.from_env()) as client:
        return client.containers.list(all=True, filters={"label": f"causalverify.pid={owner}"}, ignore_removed=True)


def first_processes(owner):
    return [pid for container in containers_of(owner) if (pid := container.attrs["State"]["Pid"])]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def kill(pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
