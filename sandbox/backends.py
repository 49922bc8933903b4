"""Choose a back end. There is none that runs a script unconfined."""

import sys
from collections.abc import Callable

from causalverify.sandbox.job import Backend, SandboxError, Settings


def _namespaces(settings: Settings) -> Backend:
    if sys.platform != "linux":
        raise SandboxError("it needs Linux; use a Linux machine or virtual machine")
    from causalverify.sandbox.namespaces import NamespacesBackend

    return NamespacesBackend(settings)


BACKENDS: dict[str, Callable[[Settings], Backend]] = {"namespaces": _namespaces}


def open_backend(name: str = "auto", settings: Settings | None = None) -> Backend:
    """Start the named back end or, for `auto`, the first that really starts."""
    if name != "auto" and name not in BACKENDS:
        raise SandboxError(f"This version has no {name} sandbox. Choose one of: auto, {', '.join(BACKENDS)}.")
    refusals = []
    for candidate in BACKENDS if name == "auto" else [name]:
        try:
            return BACKENDS[candidate](settings or Settings())
        except SandboxError as error:
            refusals.append(f"{candidate}: {error}")
    raise SandboxError("No sandbox could start, and scripts never run without one.\n" + "\n".join(refusals))
