"""The system-call filter that every script gets."""

import errno
import socket

from . import bpf, kernel
from .bpf import ALLOW, ANY_BIT, AT_LEAST, EQUAL, MACHINES, argument, fail, when, when_any

# The numbers on each of MACHINES.
REFUSED = {
    # Changing the container.
    "mount": (165, 40),
    "umount2": (166, 39),
    "pivot_root": (155, 41),
    "chroot": (161, 51),
    "unshare": (272, 97),
    "setns": (308, 268),
    "open_by_handle_at": (304, 265),
    # Reaching into other processes.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "kcmp": (312, 272),
    # State that namespaces do not separate.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    # Memory that belongs to no process, so that the watch would miss it.
    "memfd_create": (319, 279),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # Large parts of the kernel that no analysis needs.
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "fanotify_init": (300, 262),
    "init_module": (175, 105),
    "finit_module": (313, 273),
    "delete_module": (176, 106),
    "kexec_load": (246, 104),
    "kexec_file_load": (320, 294),
    "reboot": (169, 142),
    "swapon": (167, 224),
    "acct": (163, 89),
    "quotactl": (179, 60),
}
INSPECTED = {"clone": (56, 220), "socket": (41, 198), "socketpair": (53, 199), "prlimit64": (302, 261)}
# From 424 on, numbers are the same everywhere. All but these are answered as an older kernel would, and libraries
# fall back. That covers clone3, whose flags a filter cannot read, io_uring, the new mount calls and the x32 calls.
_FIRST_NEW = 424
NEW_AND_ALLOWED = {"pidfd_send_signal": 424, "pidfd_open": 434, "close_range": 436, "faccessat2": 439}

_NAMESPACE_FLAGS = kernel.SURROUNDINGS | kernel.NEW_USER | kernel.NEW_PIDS | 0x2000000  # and cgroups
# A child given to the warm interpreter would lie unreaped, and its container could never be removed.
_CLONE_PARENT = 0x8000
_INIT = 1  # a script that ended its init by a limit would pass for a fault of the sandbox
# Families that a network namespace confines. AF_VSOCK, for one, would reach the hypervisor.
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6)


def _assemble(machine: int) -> bytes:
    refuse = fail(errno.EPERM)
    families = [*argument(0), *when_any(_FAMILIES, ALLOW), *refuse]
    rules = {
        **{numbers[machine]: refuse for numbers in REFUSED.values()},
        **dict.fromkeys(NEW_AND_ALLOWED.values(), ALLOW),
        INSPECTED["clone"][machine]: [*argument(0), *when(ANY_BIT, _NAMESPACE_FLAGS | _CLONE_PARENT, refuse), *ALLOW],
        INSPECTED["prlimit64"][machine]: [*argument(0), *when(EQUAL, _INIT, refuse), *ALLOW],
        INSPECTED["socket"][machine]: families,
        INSPECTED["socketpair"][machine]: families,
    }
    return bpf.assemble(machine, rules, [*when(AT_LEAST, _FIRST_NEW, fail(errno.ENOSYS)), *ALLOW])


_PROGRAMS = {name: _assemble(index) for index, name in enumerate(MACHINES)}


def install() -> None:
    bpf.install(_PROGRAMS[kernel.MACHINE])
