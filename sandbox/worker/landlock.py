"""Landlock rules: one layer for the whole worker, and a narrower one for each run."""

import contextlib
import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator, Sequence

from . import kernel
from .filesystem import DEVICES
from .plan import Plan

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_VERSION, _PATH_BENEATH = 1, 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE, _DEVICE_CONTROL = 1 << 6 | 1 << 11, 1 << 14, 1 << 15
_ON_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _DEVICE_CONTROL
_READ, _EVERYTHING = _EXECUTE | _READ_FILE | _READ_FOLDER, ~_MAKE_DEVICES
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # and 16 from then on
_TCP, _SIGNALS_AND_ABSTRACT_SOCKETS = 3, 3
TRUNCATES_FROM, _TCP_FROM, _SCOPES_FROM = 3, 4, 6
# The rest of /proc would show other processes' command lines.
_FACTS = [f"/proc/{name}" for name in ("self", "cpuinfo", "meminfo", "stat", "uptime", "loadavg", "version")]
# Libraries cope where these are absent, as under namespaces, but not where they exist and cannot be read.
_PUBLIC = [
    *(
        f"/etc/{name}"
        for name in ("mime.types", "httpd/conf/mime.types", "apache2/mime.types", "localtime", "timezone")
    ),
    *(f"/etc/{name}" for name in ("os-release", "lsb-release", "debian_version", "redhat-release", "ssl/openssl.cnf")),
    *("/etc/python{}.{}".format(*sys.version_info), "/sys/fs/cgroup", "/sys/devices/system/cpu"),
]

Rule = tuple[str, int]


def abi() -> int:
    return kernel.syscall(_CREATE, None, 0, _VERSION, what="Landlock")


def enter_worker(plan: Plan) -> None:
    """Warm-ups are confined by it, and it hides the masks once for all runs."""
    masks = [os.path.realpath(mask) for mask in plan.masks]
    runtime = [rule for bind in plan.binds for rule in _around(os.path.realpath(bind), masks)]
    _restrict(
        plan.landlock_abi,
        [
            *runtime,
            *((path, _READ) for path in _PUBLIC),
            ("/proc", _READ | _WRITE_FILE | _TRUNCATE),
            (plan.scratch, _EVERYTHING),
        ],
    )


def enter_run(plan: Plan, root: str) -> None:
    readable = [*plan.binds, *_FACTS, *_PUBLIC, font_settings(plan)]
    _restrict(plan.landlock_abi, [*((path, _READ) for path in readable), (root, _EVERYTHING)])


def font_settings(plan: Plan) -> str:
    return f"{plan.scratch}/fonts.conf"


def _around(path: str, masks: Sequence[str]) -> Iterator[Rule]:
    """Landlock can only allow. So a folder that holds a mask may be listed, and its other entries get a rule each."""
    inside = [mask for mask in masks if mask.startswith(path + "/")]
    if path in masks:
        return
    if not inside:
        yield path, _READ
        return
    yield path, _READ_FOLDER
    for entry in os.scandir(path):
        if not entry.is_symlink():  # its target has a rule of its own, or is not part of the runtime
            yield from _around(entry.path, inside)


def _restrict(version: int, rules: Iterable[Rule]) -> None:
    handled = (1 << _RIGHTS_BY_ABI.get(version, 16)) - 1
    network, scopes = _TCP * (version >= _TCP_FROM), _SIGNALS_AND_ABSTRACT_SOCKETS * (version >= _SCOPES_FROM)
    settings = struct.pack("3Q", handled, network, scopes)
    ruleset = kernel.syscall(_CREATE, settings, len(settings), 0, what="Landlock")
    try:
        for path, rights in [*rules, *((device, _READ_FILE | _WRITE_FILE) for device in DEVICES)]:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                _allow(ruleset, path, rights & handled)
        kernel.syscall(_RESTRICT, ruleset, 0, what="Landlock")
    finally:
        os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        rights &= -1 if stat.S_ISDIR(os.fstat(descriptor).st_mode) else _ON_A_FILE
        kernel.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0, what="Landlock")
    finally:
        os.close(descriptor)
