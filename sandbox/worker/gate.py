"""Decide the system calls that a filter cannot: it has no way to tell a script's children from other processes."""

import contextlib
import errno
import fcntl
import os
import select
import struct
from collections.abc import Callable

from . import neighbours, usage

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_QUESTION, _ANSWER = struct.Struct("QIIiIQi44x"), struct.Struct("QqiI")  # up to the call's first argument
_CONTINUE = 1


class Gate:
    """The first argument is a register, so unlike memory it cannot be changed once it has been looked at."""

    def __init__(self, listener: int, group: int) -> None:
        self.refused_to_listen = False
        self._listener, self._group = listener, group
        self._poller = select.poll()
        self._poller.register(listener, select.POLLIN)
        self._in_use = True

    def requests(self) -> dict[int, Callable[[], None]]:
        return {self._listener: self._serve} if self._in_use else {}

    def close(self) -> None:
        os.close(self._listener)

    def _serve(self) -> None:
        events = dict(self._poller.poll(0)).get(self._listener, 0)
        self._in_use = not events & select.POLLHUP
        if events & select.POLLIN:
            with contextlib.suppress(FileNotFoundError):  # the caller has been interrupted or has died
                question = fcntl.ioctl(self._listener, _RECEIVE, bytes(_QUESTION.size))
                identity, _, _, call, _, _, target = _QUESTION.unpack(question)
                refusal = self._refusal(call, target)
                fcntl.ioctl(self._listener, _SEND, _ANSWER.pack(identity, 0, -refusal, 0 if refusal else _CONTINUE))

    def _refusal(self, call: int, target: int) -> int:
        if call == neighbours.number("listen"):
            self.refused_to_listen = True
            return errno.EPERM
        group = -target if target < 0 else usage.group_of(target)
        return 0 if group == self._group else errno.ESRCH if group is None else errno.EPERM
