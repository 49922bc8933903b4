"""Messages between trusted processes. No script ever holds one of these channels.

A message is one datagram, so several senders can share a channel. Its body travels in a memory file, at any size.
"""

import array
import marshal
import os
import socket
from collections.abc import Sequence
from typing import Any

from . import kernel

_MOST_DESCRIPTORS = 8
_MARSHAL_VERSION = 4  # which every Python reads, since the worker may run under another than the host


def pair() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    for end in ends:
        end.setblocking(True)  # whatever default time-out the host program has set
    return ends


def send(channel: socket.socket, message: Any, descriptors: Sequence[int] = ()) -> None:
    with open(kernel.memory_file(), "wb") as body:
        body.write(marshal.dumps(message, _MARSHAL_VERSION))
        body.flush()
        rights = array.array("i", [body.fileno(), *descriptors])
        channel.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, rights)], socket.MSG_NOSIGNAL)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    _, descriptors, _, _ = socket.recv_fds(channel, 1, _MOST_DESCRIPTORS)
    if not descriptors:
        raise EOFError("one of its processes ended unexpectedly")
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    with open(descriptors[0], "rb") as body:
        body.seek(0)
        return marshal.loads(body.read()), descriptors[1:]


def fork(interpreter: socket.socket, request: tuple[str, ...]) -> socket.socket:
    """The channel to a new fork of an interpreter."""
    ours, theirs = pair()
    with theirs:
        send(interpreter, request, [theirs.fileno()])
    return ours


def derive(interpreter: socket.socket, step: str) -> socket.socket:
    """The interpreter that took one more step, or this one again if that step is unfit."""
    with fork(interpreter, ("warm", step)) as channel:
        return channel.dup() if answers(channel) else interpreter.dup()


def answers(channel: socket.socket) -> bool:
    """Whether the other side says anything, as opposed to ending."""
    try:
        return bool(receive(channel))
    except (EOFError, ConnectionError):
        return False
