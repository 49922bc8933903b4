"""The place of one run, whatever confines it, and the files that go in and come out."""

import abc
import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterator, Mapping

from .plan import MEGABYTE
from .usage import Usage

_LARGEST_RESULT_MB = 4
_REFUSALS = {errno.ELOOP: "is a link", errno.ENXIO: "is not a regular file", errno.EACCES: "cannot be opened"}


class Refused(Exception):
    """The job cannot be run here, though the sandbox's own processes are well."""


class Cell(abc.ABC):
    """`handle` is the descriptor by which a fork of an interpreter joins it."""

    handle: int
    _work: int

    @abc.abstractmethod
    def measure(self, limits: Mapping[str, int]) -> Usage: ...

    @abc.abstractmethod
    def kill(self) -> None:
        """End every process in it."""

    @abc.abstractmethod
    def empty(self) -> None:
        """After the script's end: return when nothing is left that could change its files."""

    @abc.abstractmethod
    def rule_out_own_faults(self, failed: bool, stderr: bytes) -> None:
        """Raise if the way in which the script ended is the cell's doing."""

    def meet_script(self) -> None:  # noqa: B027
        """Called once the handle is on its way to the interpreter."""

    def requests(self) -> dict[int, Callable[[], None]]:
        """Descriptors to watch during the run, and what serves each."""
        return {}

    def breach(self, limits: Mapping[str, int]) -> str | None:
        """A limit that is broken and that the kernel does not enforce here."""
        return None

    def as_shown(self, output: bytes) -> bytes:
        return output

    def was_read(self, name: str) -> bool:
        try:
            with self._folder_of(name) as (folder, last):
                return os.stat(last, dir_fd=folder, follow_symlinks=False).st_atime_ns > 0
        except OSError:
            return True  # moved or removed, so there is no telling

    def take(self, name: str) -> tuple[bytes | None, str | None]:
        """A file's content, or what is wrong with it. A link is never followed and a pipe never waited for."""
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=self._work)
        except FileNotFoundError:
            return None, None
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise  # nothing that a script can cause
            return None, _REFUSALS[error.errno]
        try:
            facts = os.fstat(descriptor)
            if not stat.S_ISREG(facts.st_mode):
                return None, "is not a regular file"
            if facts.st_size > _LARGEST_RESULT_MB * MEGABYTE:
                return None, f"is larger than {_LARGEST_RESULT_MB} MB"
            return os.read(descriptor, facts.st_size), None
        finally:
            os.close(descriptor)

    @contextlib.contextmanager
    def _folder_of(self, name: str, *, make: bool = False) -> Iterator[tuple[int, str]]:
        """With the last part of the name. A link on the way is never followed."""
        *parts, last = name.split("/")
        with contextlib.ExitStack() as opened:
            folder = self._work
            for part in parts:
                if make:
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(part, dir_fd=folder)
                folder = os.open(part, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
                opened.callback(os.close, folder)
            yield folder, last

    def _put(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            with self._folder_of(name, make=True) as (folder, last):
                descriptor = os.open(last, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644, dir_fd=folder)
            with open(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.utime(file.fileno(), ns=(0, os.fstat(file.fileno()).st_mtime_ns))
