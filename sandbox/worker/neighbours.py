"""The further filters for a script that has no namespaces, and so has neighbours under its own user id."""

import errno
import functools
import os
import socket

from . import bpf, kernel
from .bpf import ALLOW, ANY_BIT, ASK, AT_LEAST, EQUAL, PRETEND, Steps, argument, fail, when, when_any

Calls = dict[str, tuple[int, int | None]]  # the numbers on each of `bpf.MACHINES`

# fmt: off
_AIMED: Calls = {  # at the process in their first argument
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "prlimit64": (302, 261), "sched_setaffinity": (203, 122),
    "sched_setparam": (142, 118), "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
    "migrate_pages": (256, 238), "move_pages": (279, 239),
}
_SHARED_STATE: Calls = {
    "mq_open": (240, 180), "mq_unlink": (241, 181), "shmat": (30, 196), "shmctl": (31, 195), "msgsnd": (69, 189),
    "msgrcv": (70, 188), "msgctl": (71, 187), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "ioprio_set": (251, 30),
}
_LEAVING_THE_GROUP: Calls = {"setsid": (112, 157), "setpgid": (109, 154)}
# Landlock has no say in these. Copying a file uses them, so they must seem to work.
_METADATA: Calls = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "chown": (92, None), "fchown": (93, 55),
    "lchown": (94, None), "fchownat": (260, 54), "utime": (132, None), "utimes": (235, None), "futimesat": (261, None),
}
_UNSUPPORTED: Calls = {
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "getxattr": (191, 8), "lgetxattr": (192, 9),
    "listxattr": (194, 11), "llistxattr": (195, 12), "removexattr": (197, 14), "lremovexattr": (198, 15),
    "fremovexattr": (199, 16), "fallocate": (285, 47), "inotify_add_watch": (254, 27),
}
_INSPECTED: Calls = {
    "setpriority": (141, 140), "prctl": (157, 167), "fcntl": (72, 25), "ioctl": (16, 29), "utimensat": (280, 88),
    "truncate": (76, 45), "open": (2, None), "openat": (257, 56), "socket": (41, 198), "socketpair": (53, 199),
    "connect": (42, 203), "bind": (49, 200), "listen": (50, 201), "sendto": (44, 206), "sendmsg": (46, 211),
    "sendmmsg": (307, 269), "pidfd_send_signal": (424, 424), "pidfd_open": (434, 434),
}
# fmt: on
NUMBERS = _AIMED | _SHARED_STATE | _LEAVING_THE_GROUP | _METADATA | _UNSUPPORTED | _INSPECTED

_REFUSE = fail(errno.EPERM)
_SIGNALLING_BY_FILE = (8, 15, 1024)  # F_SETOWN, F_SETOWN_EX and F_SETLEASE
_SOCKET_OWNER = (0x8901, 0x8902)  # FIOSETOWN and SIOCSPGRP
_TERMINAL_CONTROLS = 0x5400  # also those of pipes and sockets. No terminal can be opened
_FAST_OPEN = 0x20000000  # connects without `connect`
_SOCKET_TYPE = 0xF


def number(name: str) -> int | None:
    return NUMBERS[name][bpf.MACHINES.index(kernel.MACHINE)]


def in_docker(pid: int) -> bytes:
    """The worker's processes are older than the script, so there they are the ones with lower ids."""
    negative = when(AT_LEAST, 2**31, _REFUSE)
    own = [*argument(0), *when_any((0, -pid), ALLOW), *negative, *when(AT_LEAST, pid, ALLOW), *_REFUSE]
    return _assemble(_processes(aimed=own))


@functools.cache
def on_the_host(*, landlock_truncates: bool) -> bytes:
    rules = _processes(aimed=[*argument(0), *when(EQUAL, 0, ALLOW), *ASK]) | _files() | _sockets()
    return _assemble(rules | ({} if landlock_truncates else {"truncate": _REFUSE}))


def _processes(aimed: Steps) -> dict[str, Steps]:
    hiding = (kernel.PR_SET_PDEATHSIG, kernel.PR_SET_DUMPABLE)
    itself = when(EQUAL, os.PRIO_PROCESS, [*argument(1), *when(EQUAL, 0, ALLOW)])
    return {
        **dict.fromkeys(_AIMED, aimed),
        **dict.fromkeys(_SHARED_STATE, _REFUSE),
        **dict.fromkeys(_LEAVING_THE_GROUP, PRETEND),
        **dict.fromkeys(("pidfd_open", "pidfd_send_signal"), fail(errno.ENOSYS)),
        "setpriority": [*argument(0), *itself, *_REFUSE],
        "prctl": [*argument(0), *when_any(hiding, PRETEND), *ALLOW],
        "fcntl": [*argument(1), *when_any(_SIGNALLING_BY_FILE, _REFUSE), *ALLOW],
        "ioctl": [*argument(1), *when_any(_SOCKET_OWNER, _REFUSE), *ALLOW],
    }


def _files() -> dict[str, Steps]:
    def opening(flags: int) -> Steps:
        """Early Landlock lets a file that may only be read be emptied on opening."""
        emptying = (os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE)
        return [*argument(flags, os.O_TRUNC | os.O_ACCMODE), *when_any(emptying, _REFUSE), *ALLOW]

    # `Path.touch` makes its file only if setting the time by name to now fails.
    touching = [*argument(1), *when(EQUAL, 0, PRETEND), *argument(2), *when(EQUAL, 0, _REFUSE), *PRETEND]
    return {
        **dict.fromkeys(_METADATA, PRETEND),
        **dict.fromkeys(_UNSUPPORTED, fail(errno.EOPNOTSUPP)),
        "utimensat": touching,
        "open": opening(1),
        "openat": opening(2),
        "ioctl": [*argument(1, 0xFFFFFF00), *when(EQUAL, _TERMINAL_CONTROLS, ALLOW), *fail(errno.ENOTTY)],
    }


def _sockets() -> dict[str, Steps]:
    """Streams can be made but lead nowhere. `listen` is noted, since a private network would have allowed it."""
    plain = [*argument(2), *when_any((0, socket.IPPROTO_TCP), ALLOW)]
    stream = [*argument(1, _SOCKET_TYPE), *when(EQUAL, socket.SOCK_STREAM, plain), *_REFUSE]
    sending = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
    return {
        **{name: [*argument(flags), *when(ANY_BIT, _FAST_OPEN, _REFUSE), *ALLOW] for name, flags in sending.items()},
        "socket": stream,
        "socketpair": stream,
        "connect": fail(errno.ENETUNREACH),
        "bind": PRETEND,
        "listen": ASK,
    }


def _assemble(rules: dict[str, Steps]) -> bytes:
    here = {found: steps for name, steps in rules.items() if (found := number(name)) is not None}
    return bpf.assemble(bpf.MACHINES.index(kernel.MACHINE), here, ALLOW)
