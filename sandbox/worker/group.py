"""A cell without namespaces: one process group, which no member can leave, and folders that are emptied after it."""

import contextlib
import errno
import itertools
import os
import signal
import socket
import time
from collections.abc import Callable, Iterator, Mapping

from . import folders, gaps, usage, wire
from .cell import Cell, Refused
from .gate import Gate
from .plan import MEGABYTE, SCRATCH, SCRIPTS, WRITABLE_IN_DOCKER, Plan, Room

_DYING_SECONDS = 60


class Group(Cell):
    def __init__(self, root: str, writable: list[str], room: Room) -> None:
        self._root, self._writable, self._room = root, writable, room
        self._leader = 0  # none yet, or none any more
        self._gate: Gate | None = None
        self._channel, self._theirs = wire.pair()
        self.handle = self._theirs.fileno()
        self._proc = os.open("/proc", os.O_DIRECTORY)
        os.mkdir(f"{root}/work")
        self._work = os.open(f"{root}/work", os.O_DIRECTORY)

    def fill(self, files: Mapping[str, bytes]) -> None:
        self._channel.send(os.fsencode(self._root))
        self._put(files)

    def meet_script(self) -> None:
        self._theirs.close()
        with contextlib.suppress(ConnectionError):  # it was not started, and the run finds out why
            pid, listeners, _, _ = socket.recv_fds(self._channel, 32, 1)
            self._leader = int(pid or 0)
            self._gate = Gate(listeners[0], self._leader) if listeners else None

    def requests(self) -> dict[int, Callable[[], None]]:
        return self._gate.requests() if self._gate else {}

    def measure(self, limits: Mapping[str, int]) -> usage.Usage:
        return usage.measure(self._proc, str(self._leader), self._members(), limits["memory_mb"])

    def breach(self, limits: Mapping[str, int]) -> str | None:
        members = self._members()
        # Processes first: counting their threads would take too long to stop a flood of forks.
        if len(members) > limits["processes"] or usage.threads(self._proc, members) > limits["processes"]:
            return "process_limit"
        megabytes, files = self._room
        named, count = folders.size(self._writable, most_files=files + 1)
        too_large = named + usage.unlinked_bytes(self._proc, members) > megabytes * MEGABYTE
        return "disk_limit" if too_large or count > files + 1 else None  # the work folder is one

    def kill(self) -> None:
        try:
            if self._leader:
                os.killpg(self._leader, signal.SIGKILL)
        except ProcessLookupError:
            self._leader = 0

    def empty(self) -> None:
        deadline = time.monotonic() + _DYING_SECONDS
        self.kill()
        while self._leader:
            if time.monotonic() > deadline:
                raise OSError("a script's processes would not end")
            time.sleep(0.001)
            self.kill()

    def rule_out_own_faults(self, failed: bool, stderr: bytes) -> None:
        pass

    def close(self) -> None:
        self.empty()
        self._channel.close()
        self._theirs.close()
        if self._gate:
            self._gate.close()
        os.close(self._proc)
        os.close(self._work)

    def _members(self) -> list[str]:
        names = os.listdir(self._proc) if self._leader else []
        return [name for name in names if name.isdigit() and usage.group_of(int(name)) == self._leader]


class DockerGroup(Group):
    def __init__(self, root: str, writable: list[str], room: Room) -> None:
        super().__init__(root, writable, room)
        self._earlier_kills = usage.kills_by_own_cgroup()

    def breach(self, limits: Mapping[str, int]) -> str | None:
        return "memory_limit" if usage.kills_by_own_cgroup() > self._earlier_kills else super().breach(limits)


class LandlockGroup(Group):
    """It lies among the host's files, so some things that a script may fairly do cannot be allowed."""

    def fill(self, files: Mapping[str, bytes]) -> None:
        super().fill(files)
        self._script = b"".join(files.get(name, b"") for name in SCRIPTS.values())
        self._keeps_access_times = folders.keeps_access_times(self._root)

    def was_read(self, name: str) -> bool:
        return not self._keeps_access_times or super().was_read(name)

    def as_shown(self, output: bytes) -> bytes:
        """The folder's name is random, and would end up in verdicts."""
        return output.replace(os.fsencode(self._root), SCRATCH.encode())

    def rule_out_own_faults(self, failed: bool, stderr: bytes) -> None:
        if not failed:
            return
        if need := gaps.unmet_need(self._script, stderr, listened=bool(self._gate and self._gate.refused_to_listen)):
            remedy = "use --sandbox namespaces or docker"
            raise Refused(f"the script needs {need}, which the landlock sandbox cannot give; {remedy}")
        if os.strerror(errno.EDQUOT).encode() in stderr or os.statvfs(self._root).f_bavail < 256:
            raise Refused("the disk under the temporary folder is full; free some space, or set TMPDIR")


class Groups:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._numbers = itertools.count()

    def prepare(self, room: Room) -> None:
        """A group is made in no time."""

    @contextlib.contextmanager
    def take(self, room: Room, files: Mapping[str, bytes]) -> Iterator[Cell]:
        place = self._in_docker if self._plan.kind == "docker" else self._on_the_host
        with place(room) as group, contextlib.closing(group):
            group.fill(files)
            yield group

    @contextlib.contextmanager
    def _in_docker(self, room: Room) -> Iterator[Group]:
        for folder in WRITABLE_IN_DOCKER:
            folders.clear(folder)
        yield DockerGroup(SCRATCH, list(WRITABLE_IN_DOCKER), room)

    @contextlib.contextmanager
    def _on_the_host(self, room: Room) -> Iterator[Group]:
        root = f"{self._plan.scratch}/{os.getpid()}-{next(self._numbers):09}"
        os.makedirs(f"{root}/tmp")
        try:
            yield LandlockGroup(root, [root], (room[0], room[1] + 1))
        finally:
            folders.remove(root)
