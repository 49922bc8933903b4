"""One run's namespaces, held open by a small init, and the files that go in and come out."""

import contextlib
import errno
import os
import signal
import socket
import stat
from collections.abc import Mapping

from . import filesystem, kernel, wire

_MEGABYTE = 1024 * 1024
_LARGEST_RESULT_MB = 4


class Container:
    """`handle` lets a process join it; `proc` is its own /proc. The script is not process 1, which ignores signals."""

    def __init__(self, files: Mapping[str, bytes], limits: Mapping[str, int]) -> None:
        megabytes = limits["disk_mb"] + sum(map(len, files.values())) // _MEGABYTE + 1
        ours, theirs = wire.pair()
        with ours:
            with theirs:
                self._init = kernel.fork(lambda: _be_init(theirs, megabytes, limits["files"]), new_pids=True)
            problem, descriptors = wire.receive(ours)
        if problem:
            raise OSError(problem)
        self._work, self.proc = descriptors
        self.handle = kernel.pidfd(self._init)
        for name, content in files.items():
            self._put(name, content)

    def kill(self) -> None:
        """The kernel ends every process of the container along with its init."""
        os.kill(self._init, signal.SIGKILL)

    def wait_until_empty(self) -> None:
        os.waitpid(self._init, 0)

    def close(self) -> None:
        for descriptor in (self._work, self.proc, self.handle):
            os.close(descriptor)

    def was_read(self, name: str) -> bool:
        try:
            return os.stat(name, dir_fd=self._work, follow_symlinks=False).st_atime_ns > 0
        except OSError:
            return True  # moved or removed, so there is no telling

    def take(self, name: str) -> tuple[bytes | None, str | None]:
        """A file's content, or what is wrong with it. A link is never followed and a pipe never waited for."""
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=self._work)
        except FileNotFoundError:
            return None, None
        except OSError as error:
            return None, "is a link" if error.errno == errno.ELOOP else "cannot be opened"
        try:
            facts = os.fstat(descriptor)
            if not stat.S_ISREG(facts.st_mode):
                return None, "is not a regular file"
            if facts.st_size > _LARGEST_RESULT_MB * _MEGABYTE:
                return None, f"is larger than {_LARGEST_RESULT_MB} MB"
            return os.read(descriptor, facts.st_size), None
        finally:
            os.close(descriptor)

    def _put(self, name: str, content: bytes) -> None:
        with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644, dir_fd=self._work), "wb") as file:
            file.write(content)
            file.flush()
            os.utime(file.fileno(), ns=(0, os.fstat(file.fileno()).st_mtime_ns))


def _be_init(channel: socket.socket, megabytes: int, files: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals that it handles
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    try:
        kernel.unshare(kernel.SURROUNDINGS)
        filesystem.enter_container(megabytes, files)
        wire.send(channel, None, [os.open(folder, os.O_DIRECTORY) for folder in (filesystem.WORK, "/proc")])
    except OSError as error:
        wire.send(channel, f"a container could not be made: {error}")
        return
    kernel.close_all_but([])
    while True:
        signal.sigwait([signal.SIGCHLD])
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
