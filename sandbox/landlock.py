"""The back end for Linux with neither namespaces nor Docker: Landlock, system-call filters and a watch."""

import dataclasses
import tempfile
from collections.abc import Mapping
from pathlib import Path

from causalverify.sandbox.job import Job, Outcome
from causalverify.sandbox.local import LocalBackend
from causalverify.sandbox.remote import BY_THE_WORKER

# The newest version of the kernel's interface whose features are used.
NEWEST_ABI = 6

_ENFORCED = BY_THE_WORKER | {
    "network": "none: a seccomp filter lets no socket connect",
    "files": "Landlock: the runtime, read-only; a private work folder. Other files can be seen to exist",
    "signals": "a seccomp filter, and a supervisor that allows those within the run",
    "leftovers": "a process group that cannot be left, and a folder that is removed",
    "system_calls": "seccomp filters",
    "processes": "a watch on their number",
    "disk": "RLIMIT_FSIZE on each file, and a watch on their sum and number",
}
# The C library keeps semaphores in /dev/shm, which cannot be private here. Forks can share unnamed ones instead.
_UNNAMED_SEMAPHORES = """
import _multiprocessing

class SemLock(_multiprocessing.SemLock):
    memory = []

    def __new__(cls, kind, value, maxvalue, name, unlink):
        import ctypes, mmap
        if not unlink:
            raise PermissionError(13, "Permission denied", "/dev/shm")
        cls.memory.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(cls.memory[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return cls._rebuild(address, kind, maxvalue, None)

_multiprocessing.SemLock = SemLock
del _multiprocessing, SemLock
"""


class LandlockBackend(LocalBackend):
    name = "landlock"
    _remedy = (
        "It needs Linux 5.13 or newer with Landlock among its security modules (/sys/kernel/security/lsm); see "
        "docs/setup.md."
    )

    @property
    def enforced(self) -> Mapping[str, str]:
        facts = self._pools["python"].facts
        never_root = all(pool.facts["uid"] for pool in list(self._pools.values()))  # R may lie where only root can go
        files = _ENFORCED["files"].replace("Landlock", f"Landlock version {facts['landlock_abi']}")
        return _ENFORCED | {"files": files} | ({"user": "an unprivileged one"} if never_root else {})

    def run(self, job: Job) -> list[Outcome]:
        if job.language == "python":
            prelude = dataclasses.replace(job.prelude, each_run=f"{_UNNAMED_SEMAPHORES}\n{job.prelude.each_run}")
            job = dataclasses.replace(job, prelude=prelude)
        return super().run(job)

    def _plan(self) -> dict[str, object]:
        scratch = Path(tempfile.mkdtemp(prefix="causalverify-")).resolve()
        scratch.chmod(0o700)  # whatever the umask
        return {"scratch": str(scratch), "landlock_abi": NEWEST_ABI}

    def _environment(self) -> dict[str, str]:
        # joblib's processes need named semaphores. With this it uses threads.
        return super()._environment() | {"JOBLIB_MULTIPROCESSING": "0"}
