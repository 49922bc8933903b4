"""Capture what a script writes, up to a cap, and carry its messages."""

import contextlib
import os
import socket
from collections.abc import Callable

_CHUNK = 1 << 16


class Streams:
    """`theirs` are the script's descriptors 1, 2 and, with `relay`, 3."""

    def __init__(self, cap: int, relay: Callable[[bytes], bytes] | None) -> None:
        self._room = cap
        self._relay = relay
        self._unsent = bytearray()
        pairs = [os.pipe(), os.pipe()]
        if relay:
            ours, theirs = socket.socketpair()
            pairs.append((ours.detach(), theirs.detach()))
        self.theirs = [write for _, write in pairs]
        self._captured = {read: bytearray() for read, _ in pairs}
        self._ended: set[int] = set()
        self._messages = pairs[2][0] if relay else None
        for descriptor in self._captured:
            os.set_blocking(descriptor, False)

    @property
    def overflowed(self) -> bool:
        return self._room < 0

    def to_read(self) -> list[int]:
        return [] if self.overflowed else [descriptor for descriptor in self._captured if descriptor not in self._ended]

    def to_write(self) -> list[int]:
        return [self._messages] if self._messages is not None and self._unsent else []

    def read(self, descriptor: int) -> None:
        try:
            chunk = os.read(descriptor, _CHUNK)
        except (BlockingIOError, ConnectionError):
            chunk = b""
        if not chunk:
            self._ended.add(descriptor)
        self._captured[descriptor] += chunk[: max(0, self._room)]
        self._room -= len(chunk)
        if descriptor == self._messages and self._relay and b"\n" in chunk:
            *lines, self._captured[descriptor] = self._captured[descriptor].split(b"\n")
            self._unsent += b"".join(self._relay(bytes(line)) + b"\n" for line in lines)

    def write(self, descriptor: int) -> None:
        try:
            with contextlib.suppress(BlockingIOError):
                del self._unsent[: os.write(descriptor, self._unsent)]
        except ConnectionError:
            self._unsent.clear()

    def finish(self) -> tuple[bytes, bytes]:
        """Standard output and error, once every writer is dead."""
        while waiting := self.to_read():
            self.read(waiting[0])
        for descriptor in self._captured:
            os.close(descriptor)
        stdout, stderr, *_ = self._captured.values()
        return bytes(stdout), bytes(stderr)
