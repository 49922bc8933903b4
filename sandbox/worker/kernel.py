"""The system calls that Python does not offer, or not in every build: conda's is made for an old C library."""

import ctypes
import fcntl
import itertools
import os
import socket
import struct
from collections.abc import Callable, Iterable
from typing import NoReturn

NEW_MOUNTS, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USER, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
SURROUNDINGS = NEW_MOUNTS | NEW_HOSTNAME | NEW_IPC | NEW_NETWORK

NO_SUID, NO_DEVICES, NO_EXEC, REMOUNT = 2, 4, 8, 32
BIND, RECURSIVE, PRIVATE, STRICT_ATIME = 0x1000, 0x4000, 0x40000, 0x1000000
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_KEEPCAPS = 1, 4, 8
PR_CAPBSET_DROP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 24, 36, 38
CAP_NET_ADMIN, CAP_SYS_CHROOT, CAP_SYS_PTRACE, CAP_SYS_ADMIN, CAP_SETFCAP = 12, 18, 19, 21, 31

MACHINE = os.uname().machine
_PIVOT_ROOT = {"x86_64": 155, "aarch64": 41}
_MEMFD_CREATE = {"x86_64": 319, "aarch64": 279}
_PIDFD_OPEN, _CLOSE_RANGE, _MOUNT_SETATTR = 434, 436, 442
_AT_FDCWD, _AT_RECURSIVE, _DETACH = -100, 0x8000, 2
_CLOSE_ON_EXEC = 1
_READ_ONLY_NO_SUID = 0x1 | 0x2
_CAPABILITY_VERSION = 0x20080522
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1

_libc = ctypes.CDLL(None, use_errno=True)
# Looked up once, so that no fork pays for it.
_calls = {
    name: _libc[name] for name in ("capset", "fflush", "mount", "prctl", "setns", "syscall", "umount2", "unshare")
}


def _call(name: str, *arguments: int | bytes | None, what: str = "") -> int:
    result = _calls[name](*(ctypes.c_long(value) if isinstance(value, int) else value for value in arguments))
    if result == -1:
        raise OSError(ctypes.get_errno(), f"{what or name} was refused: {os.strerror(ctypes.get_errno())}")
    return int(result)


def syscall(number: int, *arguments: int | bytes | None, what: str) -> int:
    return _call("syscall", number, *arguments, what=what)


def unshare(flags: int) -> None:
    _call("unshare", flags, what="creating namespaces")


def setns(descriptor: int, flags: int) -> None:
    _call("setns", descriptor, flags)


def pidfd(pid: int) -> int:
    return syscall(_PIDFD_OPEN, pid, 0, what="pidfd_open")


def memory_file() -> int:
    return syscall(_MEMFD_CREATE[MACHINE], b"message", _CLOSE_ON_EXEC, what="memfd_create")


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    _call("mount", *paths, kind.encode(), flags, options.encode(), what=f"mounting {target}")


def make_read_only(target: str) -> None:
    """Covers every mount below the target too."""
    attributes = struct.pack("4Q", _READ_ONLY_NO_SUID, 0, 0, 0)
    arguments = _AT_FDCWD, os.fsencode(target), _AT_RECURSIVE, attributes, len(attributes)
    syscall(_MOUNT_SETATTR, *arguments, what="mount_setattr")


def replace_root(folder: str) -> None:
    os.chdir(folder)
    syscall(_PIVOT_ROOT[MACHINE], b".", b".", what="pivot_root")
    _call("umount2", b".", _DETACH)
    os.chdir("/")


def raise_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def prctl(option: int, value: int) -> None:
    _call("prctl", option, value, 0, 0, 0)


def keep_capabilities(numbers: Iterable[int]) -> None:
    mask = sum(1 << number for number in numbers)
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION, 0), struct.pack("6I", mask, mask, 0, 0, 0, 0))


def empty_bounding_set() -> None:
    option, number = ctypes.c_long(PR_CAPBSET_DROP), 0
    while _calls["prctl"](option, ctypes.c_long(number)) == 0:
        number += 1


def flush_c_streams() -> None:
    _calls["fflush"](None)


def close_all_but(kept: Iterable[int]) -> None:
    for below, above in itertools.pairwise([2, *sorted(kept), 2**31]):
        try:
            if above - below > 1:
                syscall(_CLOSE_RANGE, below + 1, above - 1, 0, what="close_range")
        except OSError:  # an old kernel, or a container's filter
            os.closerange(below + 1, min(above, max(map(int, os.listdir("/proc/self/fd"))) + 1))


def fork(child: Callable[[], object], pid_namespace: int | None = None, *, new_pids: bool = False) -> int:
    """Run a function in a child that never returns here, optionally in a given or a new process namespace."""
    if pid_namespace is None and not new_pids:
        return os.fork() or _end_with(child)
    own = os.open("/proc/self/ns/pid", os.O_RDONLY)
    try:
        unshare(NEW_PIDS) if pid_namespace is None else setns(pid_namespace, NEW_PIDS)
        return os.fork() or _end_with(child)
    finally:
        setns(own, NEW_PIDS)
        os.close(own)


def _end_with(child: Callable[[], object]) -> NoReturn:
    try:
        child()
    finally:
        os._exit(1)
