"""Confine a worker on the host's own kernel, and become its first interpreter. When that ends, all the others do."""

import dataclasses
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from . import bpf, filesystem, interpreter, keeper, kernel, landlock, neighbours, wire
from .plan import Plan

_NOBODY = 65534
# What it takes to build a container, to join it and to measure it. Scripts keep none.
_NEEDED = (
    *(kernel.CAP_SYS_ADMIN, kernel.CAP_SYS_CHROOT, kernel.CAP_NET_ADMIN),
    *(kernel.CAP_SYS_PTRACE, kernel.CAP_SETFCAP),
)


def start(descriptor: int) -> None:
    channel = socket.socket(fileno=descriptor)
    try:
        prepare()
        plan = Plan(**wire.receive(channel)[0])
        plan = _enter_namespaces(channel, plan) if plan.kind == "namespaces" else _enter_landlock(channel, plan)
        filesystem.check_readable([*sys.path, *os.environ.get("R_LIBS", "").split(":")])
    except OSError as error:
        sys.exit(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}")
    silence()
    wire.send(channel, {"uid": os.geteuid(), "landlock_abi": plan.landlock_abi})
    interpreter.serve(channel, plan, first=True)


def prepare() -> None:
    if kernel.MACHINE not in bpf.MACHINES:
        raise OSError(0, f"there is no system-call filter for {kernel.MACHINE} processors")
    os.umask(0o022)
    # Ignored and blocked signals are inherited, from `nohup` or a background job for instance.
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python itself ignores these two
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def silence() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def _enter_namespaces(channel: socket.socket, plan: Plan) -> Plan:
    major, minor = os.uname().release.replace("-", ".").split(".")[:2]
    if (int(major), int(minor)) < (5, 14):
        raise OSError(0, f"Linux {major}.{minor} cannot count processes by container")
    kernel.unshare(kernel.NEW_USER | kernel.NEW_PIDS | kernel.SURROUNDINGS)
    wire.send(channel, "waiting for ids")
    wire.receive(channel)
    if first := os.fork():
        channel.close()
        os.waitpid(first, 0)
        os._exit(0)
    socket.sethostname("sandbox")
    filesystem.enter_root(plan.binds, plan.masks, plan.links)
    if _can_leave_root():
        _leave_root()
    kernel.keep_capabilities(_NEEDED)
    if os.access("/proc/sys/kernel/core_pattern", os.W_OK, effective_ids=True):
        raise OSError(0, "scripts would run as this machine's root, since no other user id is available here")
    return plan


def _enter_landlock(channel: socket.socket, plan: Plan) -> Plan:
    plan = dataclasses.replace(plan, landlock_abi=min(landlock.abi(), plan.landlock_abi))
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    if first := os.fork():
        channel.close()
        keeper.keep(first, plan.scratch)
    kernel.empty_bounding_set()
    if _can_leave_root() and _in_a_fork(lambda: _try_as_nobody(plan)):
        _leave_root()
    elif os.geteuid() == 0:
        os.chown(plan.scratch, 0, -1)
    kernel.keep_capabilities([])
    kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
    _make_home(plan)
    landlock.enter_worker(plan)
    neighbours.on_the_host(landlock_truncates=plan.landlock_abi >= landlock.TRUNCATES_FROM)  # once for all runs
    return plan


def _make_home(plan: Plan) -> None:
    """For what libraries write while they warm up."""
    Path(landlock.font_settings(plan)).write_text(filesystem.FONT_SETTINGS)
    os.mkdir(home := f"{plan.scratch}/warm")
    os.chdir(home)
    os.environ.update(HOME=home, TMPDIR=home, FONTCONFIG_FILE=landlock.font_settings(plan))


def _try_as_nobody(plan: Plan) -> None:
    """With no mounts of our own, a closed folder on the way to the runtime cannot be got around."""
    os.chown(plan.scratch, _NOBODY, -1)
    _leave_root()
    kernel.keep_capabilities([])
    for path in (plan.scratch, sys.executable, *plan.binds):
        os.stat(path)
    filesystem.check_readable(sys.path)


def _in_a_fork(trial: Callable[[], None]) -> bool:
    def child() -> None:
        trial()
        os._exit(0)

    return os.waitpid(kernel.fork(child), 0)[1] == 0


def _can_leave_root() -> bool:
    """The root of a one-user namespace has no other id to take."""
    ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    return os.geteuid() == 0 and any(int(first) <= _NOBODY < int(first) + int(count) for first, _, count in ranges)


def _leave_root() -> None:
    """The process limit does not bind the host's root."""
    kernel.prctl(kernel.PR_SET_KEEPCAPS, 1)
    os.setgroups([])
    os.setresgid(_NOBODY, _NOBODY, _NOBODY)
    os.setresuid(_NOBODY, _NOBODY, _NOBODY)
    kernel.prctl(kernel.PR_SET_DUMPABLE, 1)  # or its forks could not write their own id maps
