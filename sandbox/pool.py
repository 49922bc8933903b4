"""The host's handle on the worker's processes: supervisors, and a tree of warm interpreters."""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path

from causalverify.sandbox.job import SandboxError
from causalverify.sandbox.remote import Steps
from causalverify.sandbox.worker import wire

_MAIN = Path(__file__).parent / "worker" / "main.py"
_MOST_INTERPRETERS = 32


class Pool:
    """One worker and all that it forked. They end when its channel closes, also if this process is killed."""

    def __init__(self, plan: Mapping[str, object], python: str, environment: Mapping[str, str]) -> None:
        """`facts` are what the worker says of its confinement."""
        self.closed = False
        self.facts: dict[str, int] = {}
        self._plan = dict(plan)
        self._lock = threading.Lock()
        self._idle: list[socket.socket] = []
        self._warm: OrderedDict[Steps, Future[socket.socket]] = OrderedDict()
        self._root, theirs = wire.pair()
        with theirs:
            # Pipes, as a script will have: Python fixes the buffering of its streams at start-up.
            self._process = subprocess.Popen(
                [python, _MAIN, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd="/",
                start_new_session=True,
            )
        self._start()

    @contextlib.contextmanager
    def supervisor(self) -> Iterator[socket.socket]:
        with self._lock:
            channel = self._idle.pop() if self._idle else wire.fork(self._root, ("supervise",))
        try:
            yield channel
        except BaseException:
            channel.close()
            raise
        with self._lock:
            channel.close() if self.closed else self._idle.append(channel)

    def interpreter(self, steps: Steps) -> socket.socket:
        """A new handle on the interpreter that has taken these steps. It lives until every handle is closed."""
        while steps:
            with self._lock:
                mine = steps not in self._warm
                future = self._warm.setdefault(steps, Future())
                self._touch(steps)
            if mine:
                return self._warm_up(steps, future)
            future.exception()  # waits
            with self._lock:
                if self._warm.get(steps) is future:
                    return future.result().dup()
        with self._lock:
            return self._root.dup()

    def close(self) -> None:
        with self._lock:
            if self.closed:
                return
            self.closed = True
            self._root.shutdown(socket.SHUT_RDWR)
            self._last_words = self._process.communicate()[0]
            for channel in [self._root, *self._idle]:
                channel.close()
            self._evict(keep=0)
            if scratch := self._plan.get("scratch"):
                shutil.rmtree(str(scratch), ignore_errors=True)  # only a worker that was killed leaves it

    def _start(self) -> None:
        try:
            wire.send(self._root, self._plan)
            if self._plan["kind"] == "namespaces":
                wire.receive(self._root)
                _map_ids(self._process.pid)
                wire.send(self._root, "mapped")
            self.facts = wire.receive(self._root)[0]
            wire.receive(self._root)
        except (OSError, EOFError) as error:
            self.close()
            said = self._last_words.decode(errors="replace").strip().splitlines()
            raise SandboxError(
                said[-1] if said and isinstance(error, EOFError | ConnectionError) else str(error)
            ) from None
        except BaseException:
            self.close()
            raise

    def _warm_up(self, steps: Steps, future: Future[socket.socket]) -> socket.socket:
        try:
            with self.interpreter(steps[:-1]) as parent:
                channel = wire.derive(parent, steps[-1])
            handle = channel.dup()  # first, since it may be dropped at once
        except BaseException as error:
            with self._lock:
                self._warm.pop(steps, None)  # those who wait try for themselves, and meet no stale Ctrl-C
            future.set_exception(error)
            raise
        future.set_result(channel)
        with self._lock:
            self._touch(steps)
            self._evict(keep=0 if self.closed else _MOST_INTERPRETERS)
        return handle

    def _touch(self, steps: Steps) -> None:
        """Shorter prefixes count as more recent, since more jobs can build on them."""
        for length in range(len(steps), 0, -1):
            if steps[:length] in self._warm:
                self._warm.move_to_end(steps[:length])

    def _evict(self, keep: int) -> None:
        ready = [steps for steps, future in self._warm.items() if future.done()]
        for steps in ready[: max(0, len(ready) - keep)]:
            self._warm.pop(steps).result().close()


def _map_ids(pid: int) -> None:
    """Root keeps all its ids, so that the worker can reach the runtime and then switch to an unprivileged one."""
    process = Path("/proc", str(pid))
    if os.geteuid() == 0:
        for name in ("uid_map", "gid_map"):
            ranges = [line.split() for line in Path("/proc/self", name).read_text().splitlines()]
            (process / name).write_text("".join(f"{first} {first} {count}\n" for first, _, count in ranges))
    else:
        (process / "setgroups").write_text("deny")
        (process / "uid_map").write_text(f"{os.geteuid()} {os.geteuid()} 1")
        (process / "gid_map").write_text(f"{os.getegid()} {os.getegid()} 1")
