"""The file system that scripts see: the runtime, read-only, and scratch space that is private to one run."""

import errno
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import kernel
from .plan import SCRATCH, WORK

USER = 1000
DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")]
# With no such file, importing matplotlib prints an error that would pass for the script's.
FONT_SETTINGS = '<fontconfig><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>\n'

_STAGE = "/dev"  # any folder that exists everywhere and holds no part of the runtime
_TEMPORARY = {"/tmp": f"{SCRATCH}/tmp", "/dev/shm": f"{SCRATCH}/shm"}
_SAFE = kernel.NO_SUID | kernel.NO_DEVICES
_DEVICE_LINKS = {"/dev/fd": "/proc/self/fd", **{f"/dev/std{n}": f"fd/{i}" for i, n in enumerate(("in", "out", "err"))}}
_ETC = {
    "passwd": f"analyst:x:{USER}:{USER}::/tmp:/bin/sh\n",
    "group": f"analyst:x:{USER}:\n",
    "hosts": "127.0.0.1 localhost sandbox\n",
    "fonts/fonts.conf": FONT_SETTINGS,
}

# Parts of the runtime that lie where a run's own scratch space goes, and would vanish under it.
_COVERED = tuple(f"{folder}/" for folder in (SCRATCH, *_TEMPORARY))
_covered: list[str] = []
_covered_links: dict[str, str] = {}


def enter_root(binds: Sequence[str], masks: Sequence[str], links: Mapping[str, str]) -> None:
    kernel.mount("", "/", flags=kernel.RECURSIVE | kernel.PRIVATE)
    sources = _hold([*binds, *DEVICES])
    kernel.mount("tmpfs", _STAGE, "tmpfs", _SAFE, "mode=755,size=1m")
    _write_skeleton({**links, **_DEVICE_LINKS})
    _bind(sources, _STAGE)
    for path in masks:
        _mask(_STAGE + path)
    kernel.make_read_only(_STAGE)
    _mount_proc(_STAGE)  # the kernel lets a container mount its own only where one is already visible
    kernel.replace_root(_STAGE)
    _covered.extend(path for path in binds if path.startswith(_COVERED))
    _covered_links.update({link: target for link, target in links.items() if link.startswith(_COVERED)})
    _mount_scratch(megabytes=256, files=4096)  # for caches that libraries write while they warm up


def enter_container(megabytes: int, files: int) -> None:
    _mount_scratch(megabytes, files)
    _mount_proc("")


def check_readable(paths: Iterable[str]) -> None:
    """A library that the unprivileged user cannot read would otherwise look like the script's mistake."""
    for folder in filter(os.path.isdir, paths):
        for path in (folder, *(entry.path for entry in os.scandir(folder))):
            if os.path.exists(path) and not os.access(path, os.R_OK, effective_ids=True):
                raise OSError(errno.EACCES, "scripts could not read the libraries; use chmod -R o+rX on", path)


def _write_skeleton(links: Mapping[str, str]) -> None:
    for folder in ("/etc/fonts", "/proc", SCRATCH, *_TEMPORARY):
        os.makedirs(_STAGE + folder)
    for name, text in _ETC.items():
        Path(_STAGE, "etc", name).write_text(text)
    _link(links, _STAGE)


def _link(links: Mapping[str, str], root: str) -> None:
    for link, target in links.items():
        os.makedirs(os.path.dirname(root + link), exist_ok=True)
        os.symlink(target, root + link)


def _mount_scratch(megabytes: int, files: int) -> None:
    covered = _hold(_covered)
    # Access times tell which files the script read.
    flags = _SAFE | kernel.STRICT_ATIME
    kernel.mount("tmpfs", SCRATCH, "tmpfs", flags, f"size={megabytes}m,nr_inodes=4096")
    os.mkdir(WORK)
    for target, source in _TEMPORARY.items():
        os.mkdir(source)
        os.chmod(source, 0o1777)
        kernel.mount(source, target, flags=kernel.BIND)
    _bind(covered, "")
    _link(_covered_links, "")
    ours = os.statvfs(SCRATCH)  # the folders made so far are not the script's
    kernel.mount("", SCRATCH, "", flags | kernel.REMOUNT, f"nr_inodes={files + ours.f_files - ours.f_ffree}")
    os.chdir(WORK)


def _mount_proc(root: str) -> None:
    kernel.mount("proc", f"{root}/proc", "proc", _SAFE | kernel.NO_EXEC)


def _hold(paths: Iterable[str]) -> dict[str, int]:
    return {path: os.open(path, os.O_PATH) for path in paths}


def _bind(held: Mapping[str, int], root: str) -> None:
    for path, descriptor in held.items():
        source, target = f"/proc/self/fd/{descriptor}", Path(root + path)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.mkdir(exist_ok=True) if os.path.isdir(source) else target.touch()
        kernel.mount(source, str(target), flags=kernel.BIND | kernel.RECURSIVE)
        os.close(descriptor)


def _mask(path: str) -> None:
    if os.path.isdir(path):
        kernel.mount("tmpfs", path, "tmpfs", _SAFE, "mode=755,size=4k")
    else:
        kernel.mount(f"{_STAGE}/dev/null", path, flags=kernel.BIND)
