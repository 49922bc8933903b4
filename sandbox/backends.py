"""Choose a back end. There is none that runs a script unconfined."""

import logging
import platform
import sys
from collections.abc import Callable

from causalverify import InputError
from causalverify.sandbox.job import Backend, SandboxError, Settings

_log = logging.getLogger(__name__)


def _namespaces(settings: Settings) -> Backend:
    _require_this_machine()
    from causalverify.sandbox.namespaces import NamespacesBackend

    return NamespacesBackend(settings)


def _docker(settings: Settings) -> Backend:
    from causalverify.sandbox.docker.backend import DockerBackend

    return DockerBackend(settings)


def _landlock(settings: Settings) -> Backend:
    _require_this_machine()
    from causalverify.sandbox.landlock import LandlockBackend

    return LandlockBackend(settings)


def _require_this_machine() -> None:
    if sys.platform != "linux":
        raise SandboxError("it needs Linux; on this system, use Docker")
    from causalverify.sandbox.worker.bpf import MACHINES

    if platform.machine() not in MACHINES:
        raise SandboxError(f"there is no system-call filter for {platform.machine()} processors")


def _conflict(name: str, settings: Settings) -> str | None:
    """A runtime that the user has named is never passed over in silence."""
    if name == "docker" and settings.python and not settings.image:
        return "it runs an image, and cannot use --python; drop that, or give an --image"
    if name != "docker" and settings.image and not settings.python:
        return "it cannot use an --image; drop that, or use Docker"
    return None


# In the order in which `auto` tries them.
BACKENDS: dict[str, Callable[[Settings], Backend]] = {
    "namespaces": _namespaces,
    "docker": _docker,
    "landlock": _landlock,
}


def backend_names() -> tuple[str, ...]:
    return "auto", *BACKENDS


def check_backend_name(name: str) -> None:
    if name not in backend_names():
        raise InputError(f"there is no {name} sandbox; choose from {', '.join(backend_names())}")


def open_backend(name: str = "auto", settings: Settings | None = None) -> Backend:
    """Start the named back end or, for `auto`, the first that really starts. The choice is logged, at level INFO."""
    check_backend_name(name)
    settings = settings or Settings()
    if name != "auto" and (conflict := _conflict(name, settings)):
        raise InputError(f"--sandbox {name}: {conflict}")
    refusals: list[str] = []
    for candidate in BACKENDS if name == "auto" else [name]:
        try:
            if conflict := _conflict(candidate, settings):
                raise SandboxError(conflict)
            backend = BACKENDS[candidate](settings)
        except SandboxError as error:
            refusals.append(f"{candidate}: {error}")
            continue
        for refusal in refusals:
            _log.info("Passed over %s", refusal)
        _log.info("Sandbox: %s", candidate)
        return backend
    raise SandboxError("No sandbox could start, and scripts never run without one.\n" + "\n".join(refusals))
