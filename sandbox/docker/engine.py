"""Reach the engine, and remove the containers that a crashed run has left on it."""

import contextlib
import os
import platform
import re
import time
from collections.abc import Iterator
from typing import Any

import docker
import psutil

from causalverify.sandbox.job import SandboxError

LABEL = "causalverify.sandbox"

_MACHINE, _PROCESS = "causalverify.machine", "causalverify.pid"
_CONNECTIONS = 256
_ABANDONED_SECONDS = 3600
_REMEDY = (
    "Install and start Docker, check that `docker info` works for this user, and set DOCKER_HOST if the engine is not "
    "at the usual place."
)

Engine = Any  # the SDK's APIClient


def connect() -> Engine:
    try:
        engine = docker.from_env(max_pool_size=_CONNECTIONS).api
        system = engine.info()["OSType"]
    except Exception as error:
        raise SandboxError(f"no Docker engine answers ({cause(error)}). {_REMEDY}") from None
    if system != "linux":
        raise SandboxError(f"this engine runs {system} containers; switch it to Linux containers")
    return engine


def cause(error: BaseException) -> str:
    """The SDK's messages nest those of three libraries, with addresses of objects."""
    if explanation := getattr(error, "explanation", None):
        return str(explanation)
    innermost = re.findall(r"Error\(\d+, '([^']+)'|\[Errno -?\d+\] ([\w ]+)|(timed out)", str(error))
    return "".join(innermost[-1]) if innermost else str(error)


@contextlib.contextmanager
def explained(what: str) -> Iterator[None]:
    """The SDK lets through the errors of whatever lies under it: urllib3, Windows' pipes, credential helpers."""
    try:
        yield
    except SandboxError:
        raise
    except Exception as error:
        raise SandboxError(f"{what}: {cause(error)}") from None


def labels() -> dict[str, str]:
    return {LABEL: "1", _MACHINE: _machine(), _PROCESS: str(os.getpid())}


def sweep(engine: Engine) -> int:
    """A container ends by itself when its host dies. One is left only if it never started, or the engine died too."""
    abandoned = list(filter(_is_abandoned, engine.containers(all=True, filters={"label": LABEL})))
    return sum(remove(engine, container["Id"]) for container in abandoned)


def remove(engine: Engine, container: str) -> bool:
    try:
        engine.remove_container(container, v=True, force=True)
    except Exception:  # it is gone or going, or else the next sweep finds it
        return False
    return True


def _is_abandoned(container: dict[str, Any]) -> bool:
    marks = container["Labels"]
    pid = marks.get(_PROCESS, "")
    if marks.get(_MACHINE) == _machine() and pid.isdigit() and not _lives(int(pid)):
        return True
    # Of another machine's process there is no telling, but none waits this long to start or remove a container.
    return bool(container["State"] != "running" and time.time() - container["Created"] > _ABANDONED_SECONDS)


def _lives(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.AccessDenied:
        return True
    except psutil.NoSuchProcess:
        return os.name == "posix" and bool(psutil.pid_exists(pid))  # /proc may hide other users' processes


def _machine() -> str:
    """Where a process id means the same process."""
    namespace = "/proc/self/ns/pid"
    return f"{platform.node()} {os.readlink(namespace) if os.path.islink(namespace) else ''}".strip()
