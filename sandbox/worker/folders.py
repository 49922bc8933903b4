"""Measure and remove folders that a script has had its way with: deep, closed or full of links."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterable

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def size(roots: Iterable[str], most_files: int) -> tuple[int, int]:
    """Bytes and entries. A folder that cannot be read may hold anything, and counts as endless."""
    waiting, total, count = list(roots), 0, 0
    while waiting and count <= most_files:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += 1
                    if count > most_files:
                        break
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    else:
                        total += _bytes(entry)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return total, sys.maxsize
    return total, count


def _bytes(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def remove(folder: str) -> None:
    with contextlib.suppress(OSError):  # a network file system may hold on to a file for a while
        clear(folder)
        os.rmdir(folder)


def clear(folder: str) -> None:
    """Once no script is running. It climbs back by `..`, so that any depth needs neither recursion nor descriptors."""
    here = os.open(folder, _FOLDER)
    try:
        levels = [_unlink_files(here)]  # the folders that are left on each, the last of which is being emptied
        while levels != [[]]:
            going_down = bool(levels[-1])
            here, left = os.open(levels[-1][-1] if going_down else "..", _FOLDER, dir_fd=here), here
            os.close(left)
            if going_down:
                levels.append(_unlink_files(here))
            else:
                levels.pop()
                os.rmdir(levels[-1].pop(), dir_fd=here)
    finally:
        os.close(here)


def _unlink_files(folder: int) -> list[str]:
    """Returns the folders in it, which are then open to their owner."""
    inner = []
    for name in os.listdir(folder):
        facts = os.stat(name, dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISDIR(facts.st_mode):
            os.unlink(name, dir_fd=folder)
            continue
        if facts.st_mode & stat.S_IRWXU != stat.S_IRWXU and facts.st_uid == os.geteuid():
            os.chmod(name, stat.S_IRWXU, dir_fd=folder)
        inner.append(name)
    return inner


def keeps_access_times(folder: str) -> bool:
    """Not on a `noatime` mount, nor on most network file systems."""
    path = f"{folder}/trial"
    with open(path, "w+b", buffering=0) as file:
        file.write(b".")
        os.utime(path, (0, 1))
        os.pread(file.fileno(), 1, 0)
    try:
        return os.stat(path).st_atime_ns > 0
    finally:
        os.unlink(path)
