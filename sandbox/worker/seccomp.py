"""A system-call filter, assembled here because libseccomp is not on every machine."""

import ctypes
import errno
import socket
import struct

from . import kernel

MACHINES = ("x86_64", "aarch64")
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)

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

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_FILTER_MODE = 2


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _when(test: int, value: int, steps: list[bytes]) -> list[bytes]:
    return [_step(test, value, if_false=len(steps)), *steps]


def _assemble(machine: int) -> bytes:
    allow, refuse = [_step(_RETURN, _ALLOW)], [_step(_RETURN, _FAIL | errno.EPERM)]
    argument = _step(_LOAD, _FIRST_ARGUMENT)
    families = [argument, *(step for family in _FAMILIES for step in _when(_IF_EQUAL, family, allow)), *refuse]
    rules = {
        **{numbers[machine]: refuse for numbers in REFUSED.values()},
        **dict.fromkeys(NEW_AND_ALLOWED.values(), allow),
        INSPECTED["clone"][machine]: [argument, *_when(_IF_ANY_BIT, _NAMESPACE_FLAGS | _CLONE_PARENT, refuse), *allow],
        INSPECTED["prlimit64"][machine]: [argument, *_when(_IF_EQUAL, _INIT, refuse), *allow],
        INSPECTED["socket"][machine]: families,
        INSPECTED["socketpair"][machine]: families,
    }
    program = [_step(_LOAD, _ARCH), _step(_IF_EQUAL, _AUDIT_ARCH[machine], if_true=1), _step(_RETURN, _KILL)]
    program.append(_step(_LOAD, _NUMBER))
    for number, steps in rules.items():
        program += _when(_IF_EQUAL, number, steps)
    return b"".join([*program, *_when(_IF_AT_LEAST, _FIRST_NEW, [_step(_RETURN, _FAIL | errno.ENOSYS)]), *allow])


_PROGRAMS = {name: _assemble(index) for index, name in enumerate(MACHINES)}


def install() -> None:
    program = _PROGRAMS[kernel.MACHINE]
    buffer = ctypes.create_string_buffer(program)
    kernel.prctl(kernel.PR_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program) // 8, ctypes.addressof(buffer)))
