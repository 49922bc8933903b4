"""Enter the outer namespaces and become the first interpreter. When it ends, the kernel ends all the others."""

import os
import signal
import socket
import sys
from pathlib import Path

from . import filesystem, interpreter, kernel, seccomp, wire

_NOBODY = 65534
# What it takes to build a container, to join it and to measure it. Scripts keep none.
_NEEDED = (kernel.CAP_SYS_ADMIN, kernel.CAP_SYS_CHROOT, kernel.CAP_SYS_PTRACE, kernel.CAP_SETFCAP)


def start(descriptor: int) -> None:
    channel = socket.socket(fileno=descriptor)
    try:
        _enter(channel)
    except OSError as error:
        sys.exit(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}")
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)
    os.close(silence)
    interpreter.serve(channel)


def _enter(channel: socket.socket) -> None:
    _require_a_known_kernel()
    os.umask(0o022)
    _reset_signals()
    kernel.unshare(kernel.NEW_USER | kernel.NEW_PIDS | kernel.SURROUNDINGS)
    wire.send(channel, "waiting for ids")
    view, _ = wire.receive(channel)
    if first := os.fork():
        channel.close()
        os.waitpid(first, 0)
        os._exit(0)
    socket.sethostname("sandbox")
    filesystem.enter_root(**view)
    _leave_root()
    kernel.keep_capabilities(_NEEDED)
    if os.access("/proc/sys/kernel/core_pattern", os.W_OK, effective_ids=True):
        raise OSError(0, "scripts would run as this machine's root, since no other user id is available here")
    filesystem.check_readable(sys.path)


def _reset_signals() -> None:
    """Ignored and blocked signals are inherited, from `nohup` or a background job for instance."""
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python itself ignores these two
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _require_a_known_kernel() -> None:
    if kernel.MACHINE not in seccomp.MACHINES:
        raise OSError(0, f"there is no system-call filter for {kernel.MACHINE} processors")
    major, minor = os.uname().release.replace("-", ".").split(".")[:2]
    if (int(major), int(minor)) < (5, 14):
        raise OSError(0, f"Linux {major}.{minor} cannot count processes by container")


def _leave_root() -> None:
    """The process limit does not bind the host's root. The root of a one-user namespace has no other id to take."""
    ranges = [line.split() for line in Path("/proc/self/uid_map").read_text().splitlines()]
    if os.geteuid() == 0 and any(int(first) <= _NOBODY < int(first) + int(count) for first, _, count in ranges):
        kernel.prctl(kernel.PR_SET_KEEPCAPS, 1)
        os.setgroups([])
        os.setresgid(_NOBODY, _NOBODY, _NOBODY)
        os.setresuid(_NOBODY, _NOBODY, _NOBODY)
        kernel.prctl(kernel.PR_SET_DUMPABLE, 1)  # or its forks could not write their own id maps
