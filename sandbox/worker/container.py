"""One run's namespaces, held open by a small init.

The init is a fork of a supervisor, which is small, so each run costs one large fork and not two.
"""

import contextlib
import os
import select
import signal
import socket
from collections.abc import Iterator, Mapping

from . import filesystem, kernel, usage, wire
from .cell import Cell
from .plan import WORK, Room

_INIT, _SCRIPT = "1", "2"


class Container(Cell):
    """The script is not process 1, which ignores signals."""

    def __init__(self, room: Room) -> None:
        """Returns at once, while the init builds the container."""
        self.room = room
        self._lost = False  # whether something other than `kill` ended it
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
        self._work, self._proc = descriptors
        self._put(files)

    def measure(self, limits: Mapping[str, int]) -> usage.Usage:
        return usage.measure(self._proc, _SCRIPT, list(self._processes() - {_INIT}), limits["memory_mb"], _INIT)

    def kill(self) -> None:
        """The kernel ends every process of the container along with its init."""
        if not self._killed:
            self._lost = bool(select.select([self._channel], [], [], 0)[0])
            os.kill(self.init, signal.SIGKILL)
            self._killed = True

    def empty(self) -> None:
        """If the script left nothing running, the namespaces' slow removal is not waited for."""
        # Two looks, since a process could slip past one by forking just as the ids wrap around.
        alone = self._processes() | self._processes() == {_INIT}
        self.kill()
        if not alone:
            os.waitid(os.P_PID, self.init, os.WEXITED | os.WNOWAIT)

    def rule_out_own_faults(self, failed: bool, stderr: bytes) -> None:
        if self._lost:
            raise OSError("a container was ended from outside")

    def close(self) -> None:
        self.kill()
        self._channel.close()
        for descriptor in self._held:
            os.close(descriptor)

    def _processes(self) -> set[str]:
        return {name for name in os.listdir(self._proc) if name.isdigit()}


class Containers:
    """Each is used once. The next one is built while the current script runs."""

    def __init__(self) -> None:
        self._spare: Container | None = None
        self._used: list[int] = []  # inits that have yet to be reaped

    def prepare(self, room: Room) -> None:
        self._spare = Container(room)

    @contextlib.contextmanager
    def take(self, room: Room, files: Mapping[str, bytes]) -> Iterator[Cell]:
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
        kernel.raise_loopback()  # R's clusters and Python's managers talk over it
        filesystem.enter_container(*room)
        wire.send(channel, None, [os.open(folder, os.O_DIRECTORY) for folder in (WORK, "/proc")])
    except OSError as error:
        wire.send(channel, f"a container could not be made: {error}")
        return
    while True:
        signal.sigwait([signal.SIGCHLD])
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
