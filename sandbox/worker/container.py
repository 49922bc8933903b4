"""One run's namespaces, held open by a small init, and the files that go in and come out."""

import contextlib
import errno
import os
import select
import signal
import socket
import stat
from collections.abc import Iterator, Mapping

from . import filesystem, kernel, wire

_MEGABYTE = 1024 * 1024
_LARGEST_RESULT_MB = 4
_REFUSALS = {errno.ELOOP: "is a link", errno.ENXIO: "is not a regular file", errno.EACCES: "cannot be opened"}

Room = tuple[int, int]  # megabytes and files


def room_for(files: Mapping[str, bytes], limits: Mapping[str, int]) -> Room:
    """What is handed in does not use up what the script may write."""
    pages = sum(len(content) + 4096 for content in files.values())
    return int(limits["disk_mb"]) + pages // _MEGABYTE + 1, limits["files"] + len(files)


class Container:
    """`handle` lets a process join it; `proc` is its own /proc. The script is not process 1, which ignores signals."""

    def __init__(self, room: Room) -> None:
        """Returns at once, while the init builds the container."""
        self.room = room
        self.lost = False  # whether something other than `kill` ended it
        self._killed = False
        self._channel, theirs = wire.pair()
        with theirs:
            self.init = kernel.fork(lambda: _be_init(theirs, room), new_pids=True)
        self.handle = kernel.pidfd(self.init)
        self._held = [self.handle]

    def fill(self, files: Mapping[str, bytes]) -> None:
        problem, descriptors = wire.receive(self._channel)
        if problem:
            raise OSError(problem)
        self._held += descriptors
        self._work, self.proc = descriptors
        for name, content in files.items():
            self._put(name, content)

    def kill(self) -> None:
        """The kernel ends every process of the container along with its init."""
        if not self._killed:
            self.lost = bool(select.select([self._channel], [], [], 0)[0])
            os.kill(self.init, signal.SIGKILL)
            self._killed = True

    def empty(self) -> None:
        """After the script's end. If it left nothing running, the namespaces' slow removal is not waited for."""
        # Two looks, since a process could slip past one by forking just as the ids wrap around.
        alone = {name for _ in range(2) for name in os.listdir(self.proc) if name.isdigit()} == {"1"}
        self.kill()
        if not alone:
            os.waitid(os.P_PID, self.init, os.WEXITED | os.WNOWAIT)

    def close(self) -> None:
        self.kill()
        self._channel.close()
        for descriptor in self._held:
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
            if error.errno not in _REFUSALS:
                raise  # nothing that a script can cause
            return None, _REFUSALS[error.errno]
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


class Containers:
    """Each is used once. The next one is built while the current script runs."""

    def __init__(self) -> None:
        self._spare: Container | None = None
        self._used: list[int] = []  # inits that have yet to be reaped

    def prepare(self, room: Room) -> None:
        self._spare = Container(room)

    @contextlib.contextmanager
    def take(self, room: Room, files: Mapping[str, bytes]) -> Iterator[Container]:
        spare, self._spare = self._spare, None
        if spare and spare.room != room:
            spare.close()
            self._used.append(spare.init)
            spare = None
        with contextlib.closing(spare or Container(room)) as container:
            self._used.append(container.init)
            container.fill(files)
            yield container
        while self._used and os.waitpid(self._used[0], os.WNOHANG)[0]:
            del self._used[0]


def _be_init(channel: socket.socket, room: Room) -> None:
    """It keeps the channel open and says no more, so that its end can be noticed."""
    kernel.close_all_but([channel.fileno()])
    kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals that it handles
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    try:
        kernel.unshare(kernel.SURROUNDINGS)
        filesystem.enter_container(*room)
        wire.send(channel, None, [os.open(folder, os.O_DIRECTORY) for folder in (filesystem.WORK, "/proc")])
    except OSError as error:
        wire.send(channel, f"a container could not be made: {error}")
        return
    while True:
        signal.sigwait([signal.SIGCHLD])
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
