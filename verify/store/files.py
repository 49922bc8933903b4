"""Writes that a kill cannot leave half done, and a lock that a kill releases."""

import contextlib
import json
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from causalverify import InputError

UNFINISHED = ".unfinished"


class WriteError(InputError):
    """A caller whose user did not choose the place can give the `cause` alone."""

    def __str__(self) -> str:
        return f"{self.cause}; check the folder's permissions and free space. What was written before is kept"

    @property
    def cause(self) -> str:
        return str(self.args[0])


def inside(folder: Path, name: str) -> Path:
    """A name read from someone else's run must not lead out of the folder."""
    parts = re.split(r"[/\\:]" if sys.platform == "win32" else "/", name.replace("\0", ""))
    return folder.joinpath(*(part for part in parts if part not in ("", "..")))


def save_record(record: BaseModel, path: Path) -> None:
    write_atomically(path, [json.dumps(record.model_dump(mode="json"), indent=1), "\n"])


def write_atomically(path: Path, parts: Iterable[str]) -> None:
    write_bytes_atomically(path, (part.encode() for part in parts))


def write_bytes_atomically(path: Path, parts: Iterable[bytes]) -> None:
    scratch = path.with_name(f".{threading.get_native_id()}{UNFINISHED}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("wb") as file:
            file.writelines(parts)
        os.replace(scratch, path)
    except OSError as error:
        raise WriteError(f"{path} cannot be written ({error.strerror})") from None
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    # Windows cannot lock a folder, so there a file stands in for it.
    on_windows = sys.platform == "win32"
    descriptor = os.open(folder / f".lock{UNFINISHED}", os.O_CREAT) if on_windows else os.open(folder, os.O_RDONLY)
    try:
        try:
            _lock(descriptor)
        except (BlockingIOError, PermissionError):
            raise InputError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
        except OSError:
            pass  # some network file systems have no locks
        yield
    finally:
        os.close(descriptor)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
