"""Turn a fork of a warm interpreter into an unprivileged process inside its container."""

import fcntl
import math
import os
import resource
from collections.abc import Mapping

from . import filesystem, kernel, seccomp

_MEGABYTE = 1024 * 1024
# Thread stacks and BLAS buffers are reserved but hardly touched. The watch counts what is really used.
_RESERVED_MB = 1024
_OPEN_FILES = 1024


def enter(container: int, limits: Mapping[str, int]) -> None:
    kernel.setns(container, kernel.SURROUNDINGS)
    os.chdir(filesystem.WORK)
    os.setsid()
    _write("oom_score_adj", "1000")
    _enter_own_user_namespace()
    kernel.empty_bounding_set()
    kernel.keep_capabilities([])
    kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
    _set_limits(limits)
    seccomp.install()


def keep_only(descriptors: Mapping[int, int]) -> None:
    """Each value takes its key as its number. All else is closed."""
    spares = {number: fcntl.fcntl(old, fcntl.F_DUPFD, max(descriptors) + 1) for number, old in descriptors.items()}
    for number, spare in spares.items():
        os.dup2(spare, number)
    kernel.close_all_but(number for number in descriptors if number > 2)


def _enter_own_user_namespace() -> None:
    """It leaves every capability over the container behind, and has a process count of its own."""
    user, group = os.geteuid(), os.getegid()
    kernel.unshare(kernel.NEW_USER)
    _write("setgroups", "deny")
    _write("uid_map", f"{filesystem.USER} {user} 1")
    _write("gid_map", f"{filesystem.USER} {group} 1")


def _set_limits(limits: Mapping[str, int]) -> None:
    descriptor = os.open("/proc/self/statm", os.O_RDONLY)
    inherited = int(os.read(descriptor, 256).split()[5]) * resource.getpagesize()
    os.close(descriptor)
    _cap(resource.RLIMIT_DATA, inherited + (math.ceil(limits["memory_mb"]) + _RESERVED_MB) * _MEGABYTE)
    _cap(resource.RLIMIT_CPU, math.ceil(limits["cpu_seconds"]) + 1)
    _cap(resource.RLIMIT_NPROC, limits["processes"])
    _cap(resource.RLIMIT_NOFILE, _OPEN_FILES)
    _cap(resource.RLIMIT_CORE, 0)


def _cap(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _write(name: str, text: str) -> None:
    descriptor = os.open(f"/proc/self/{name}", os.O_WRONLY)
    os.write(descriptor, text.encode())
    os.close(descriptor)
