"""Assemble and install system-call filters, since libseccomp is not on every machine."""

import ctypes
import struct
from collections.abc import Iterable, Mapping

from . import kernel

MACHINES = ("x86_64", "aarch64")
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_SECCOMP = {"x86_64": 317, "aarch64": 277}

EQUAL, AT_LEAST, ANY_BIT = 0x15, 0x35, 0x45
_LOAD, _AND, _RETURN = 0x20, 0x54, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_SET_FILTER, _NEW_LISTENER = 1, 8

Steps = list[bytes]


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value & 0xFFFFFFFF)


def fail(error: int) -> Steps:
    return [_step(_RETURN, 0x00050000 | error)]


ALLOW = [_step(_RETURN, 0x7FFF0000)]
ASK = [_step(_RETURN, 0x7FC00000)]  # whoever holds the listener
PRETEND = fail(0)  # it does nothing, and says that it worked
_KILL = [_step(_RETURN, 0x80000000)]


def argument(index: int, mask: int | None = None) -> Steps:
    """Load its lower half, which is all that the kernel reads of an `int`."""
    return [_step(_LOAD, _ARGUMENTS + 8 * index), *([] if mask is None else [_step(_AND, mask)])]


def when(test: int, value: int, steps: Steps) -> Steps:
    return [_step(test, value, if_false=len(steps)), *steps]


def when_any(values: Iterable[int], steps: Steps) -> Steps:
    return [step for value in values for step in when(EQUAL, value, steps)]


def assemble(machine: int, rules: Mapping[int, Steps], otherwise: Steps) -> bytes:
    """`rules` are by the call's number, and each ends in an answer. `otherwise` finds that number loaded."""
    program = [_step(_LOAD, _ARCH), _step(EQUAL, _AUDIT_ARCH[machine], if_true=1), *_KILL, _step(_LOAD, _NUMBER)]
    for number, steps in rules.items():
        program += when(EQUAL, number, steps)
    return b"".join([*program, *otherwise])


def install(program: bytes, *, listener: bool = False) -> int:
    """Returns the listener, if one was asked for."""
    buffer = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    return kernel.syscall(_SECCOMP[kernel.MACHINE], _SET_FILTER, _NEW_LISTENER * listener, header, what="seccomp")
