"""The first choice on Linux: every run gets its own user, mount, process, network, IPC and host-name namespaces."""

from collections.abc import Mapping

from causalverify.sandbox.local import LocalBackend
from causalverify.sandbox.remote import BY_THE_WORKER

_ENFORCED = BY_THE_WORKER | {
    "network": "none: a network namespace with only a loopback of its own",
    "files": "the runtime, read-only; a private work folder",
    "user": "an unprivileged one",
    "signals": "a process namespace",
    "leftovers": "namespaces that end with the run",
    "system_calls": "a seccomp filter",
    "processes": "RLIMIT_NPROC in a user namespace of its own",
    "disk": "a tmpfs capped in bytes and files",
}


class NamespacesBackend(LocalBackend):
    name = "namespaces"
    enforced: Mapping[str, str] = _ENFORCED
    _remedy = (
        "It needs Linux 5.14 or newer with unprivileged user namespaces allowed, and a Python environment that other "
        "users may read; docs/setup.md says how to allow them on Ubuntu and inside a container."
    )

    def _plan(self) -> dict[str, object]:
        return {"kind": self.name}
