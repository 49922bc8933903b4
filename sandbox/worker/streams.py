"""Capture what a script writes, up to a cap, and carry its messages."""

import contextlib
import os
import socket
from collections import deque

_CHUNK = 1 << 16


class Streams:
    """`theirs` are the script's descriptors 1, 2 and, with `messages`, 3, whose lines queue up in `questions`."""

    def __init__(self, cap: int, *, messages: bool) -> None:
        self.questions: deque[bytes] = deque()
        self._cap = self._room = cap
        self._unsent = bytearray()
        pairs = [os.pipe(), os.pipe()]
        if messages:
            ours, theirs = socket.socketpair()
            pairs.append((ours.detach(), theirs.detach()))
        self.theirs = [write for _, write in pairs]
        self._captured = {read: bytearray() for read, _ in pairs}
        self._ended: set[int] = set()
        self._stdout, self._stderr = pairs[0][0], pairs[1][0]
        self._messages = pairs[2][0] if messages else None
        for descriptor in self._captured:
            os.set_blocking(descriptor, False)

    @property
    def stdout(self) -> bytes:
        return bytes(self._captured[self._stdout])

    @property
    def stderr(self) -> bytes:
        return bytes(self._captured[self._stderr])

    @property
    def overflowed(self) -> bool:
        return self._room < 0

    def to_read(self) -> list[int]:
        """A script that asks faster than the host answers has to wait."""
        resting = {*self._ended, self._messages} if self.questions else self._ended
        return [] if self.overflowed else [descriptor for descriptor in self._captured if descriptor not in resting]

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
        if descriptor == self._messages and b"\n" in chunk:
            *lines, self._captured[descriptor] = self._captured[descriptor].split(b"\n")
            self.questions.extend(map(bytes, lines))

    def read_the_rest(self) -> None:
        while waiting := self.to_read():
            self.read(waiting[0])

    def answer(self, line: bytes) -> None:
        """Answers that the script leaves unread must not pile up without end."""
        if len(self._unsent) > self._cap:
            self._room = -1
        else:
            self._unsent += line + b"\n"

    def write(self, descriptor: int) -> None:
        try:
            with contextlib.suppress(BlockingIOError):
                del self._unsent[: os.write(descriptor, self._unsent)]
        except ConnectionError:
            self._unsent.clear()

    def close(self) -> None:
        for descriptor in self._captured:
            os.close(descriptor)
