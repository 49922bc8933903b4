"""Choose a back end. There is none that runs a script unconfined."""

import logging
import sys
from collections.abc import Callable

from causalverify.sandbox.job import Backend, SandboxError, Settings

_log = logging.getLogger(__name__)


def _namespaces(settings: Settings) -> Backend:
    _require_this_machine(settings)
    from causalverify.sandbox.namespaces import NamespacesBackend

    return NamespacesBackend(settings)


def _docker(settings: Settings) -> Backend:
    if not settings.image and settings.python:
        raise SandboxError("it runs an image, and cannot use --python; drop that, or give an --image")
    from causalverify.sandbox.docker.backend import DockerBackend

    return DockerBackend(settings)


def _landlock(settings: Settings) -> Backend:
    _require_this_machine(settings)
    from causalverify.sandbox.landlock import LandlockBackend

    return LandlockBackend(settings)


def _require_this_machine(settings: Settings) -> None:
    if sys.platform != "linux":
        raise SandboxError("it needs Linux; on this system, use Docker")
    if settings.image and not settings.python:
        raise SandboxError("it cannot use an --image; drop that, or use Docker")


# In the order in which `auto` tries them.
BACKENDS: dict[str, Callable[[Settings], Backend]] = {
    "namespaces": _namespaces,
    "docker": _docker,
    "landlock": _landlock,
}


def open_backend(name: str = "auto", settings: Settings | None = None) -> Backend:
    """Start the named back end or, for `auto`, the first that really starts. The choice is logged, at level INFO."""
    if name != "auto" and name not in BACKENDS:
        raise SandboxError(f"There is no {name} sandbox. Choose one of: auto, {', '.join(BACKENDS)}.")
    refusals: list[str] = []
    for candidate in BACKENDS if name == "auto" else [name]:
        try:
            backend = BACKENDS[candidate](settings or Settings())
        except SandboxError as error:
            refusals.append(f"{candidate}: {error}")
            continue
        for refusal in refusals:
            _log.info("Passed over %s", refusal)
        _log.info("Sandbox: %s", candidate)
        return backend
    raise SandboxError("No sandbox could start, and scripts never run without one.\n" + "\n".join(refusals))
