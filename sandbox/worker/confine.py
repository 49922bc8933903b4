"""Turn a fork of a warm interpreter into an unprivileged process inside its cell."""

import fcntl
import math
import os
import resource
import signal
import socket
from collections.abc import Mapping

from . import bpf, filesystem, kernel, landlock, neighbours, seccomp, usage
from .plan import MEGABYTE, WORK, Plan

# Thread stacks and BLAS buffers are reserved but hardly touched. The watch counts what is really used.
_RESERVED_MB = 1024
_OPEN_FILES = 1024
# For the user's other processes to grow by during a run, where the limit on processes counts those too.
_SPARE_PROCESSES = 2048


def enter(plan: Plan, handle: int, limits: Mapping[str, int], room_mb: int) -> None:
    os.setsid()
    if plan.kind == "namespaces":
        _join_container(handle, limits)
        return
    with socket.socket(fileno=handle) as supervisor:
        root = os.fsdecode(supervisor.recv(4096))
        os.chdir(f"{root}/work")
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        listeners = _enter_docker(limits) if plan.kind == "docker" else _enter_landlock(plan, root, limits, room_mb)
        socket.send_fds(supervisor, [b"%d" % os.getpid()], listeners)


def _join_container(container: int, limits: Mapping[str, int]) -> None:
    kernel.setns(container, kernel.SURROUNDINGS)
    os.chdir(WORK)
    _be_first_to_die()
    _enter_own_user_namespace()
    kernel.empty_bounding_set()
    kernel.keep_capabilities([])
    _cap(resource.RLIMIT_NPROC, limits["processes"])
    _restrict(limits)


def _enter_docker(limits: Mapping[str, int]) -> list[int]:
    kernel.prctl(kernel.PR_SET_DUMPABLE, 1)
    _be_first_to_die()
    _restrict(limits)
    bpf.install(neighbours.in_docker(os.getpid()))
    return []


def _enter_landlock(plan: Plan, root: str, limits: Mapping[str, int], room_mb: int) -> list[int]:
    """The two caps only bound what a flood can do before the watch sees it."""
    os.environ.update(HOME=f"{root}/tmp", TMPDIR=f"{root}/tmp")
    _be_first_to_die()
    if threads := usage.threads_on_the_machine():
        _cap(resource.RLIMIT_NPROC, threads + limits["processes"] + _SPARE_PROCESSES)
    _cap(resource.RLIMIT_FSIZE, (room_mb + 1) * MEGABYTE)
    landlock.enter_run(plan, root)
    _restrict(limits)
    program = neighbours.on_the_host(landlock_truncates=plan.landlock_abi >= landlock.TRUNCATES_FROM)
    return [bpf.install(program, listener=True)]


def _be_first_to_die() -> None:
    """If memory runs out."""
    _write("oom_score_adj", "1000")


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


def _restrict(limits: Mapping[str, int]) -> None:
    kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
    descriptor = os.open("/proc/self/statm", os.O_RDONLY)
    inherited = int(os.read(descriptor, 256).split()[5]) * resource.getpagesize()
    os.close(descriptor)
    _cap(resource.RLIMIT_DATA, inherited + (math.ceil(limits["memory_mb"]) + _RESERVED_MB) * MEGABYTE)
    _cap(resource.RLIMIT_CPU, math.ceil(limits["cpu_seconds"]) + 1)
    _cap(resource.RLIMIT_NOFILE, _OPEN_FILES)
    _cap(resource.RLIMIT_CORE, 0)
    seccomp.install()


def _cap(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _write(name: str, text: str) -> None:
    descriptor = os.open(f"/proc/self/{name}", os.O_WRONLY)
    os.write(descriptor, text.encode())
    os.close(descriptor)
