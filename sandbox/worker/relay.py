"""Process 1 of a Docker container: it stands in for the host, which is at the other end of its standard streams.

When it ends, the container does. It ends after one job, or as soon as the host is gone.
"""

import os
import select
import signal
import socket
import sys
from typing import Any

from . import frames, interpreter, kernel, start, wire
from .plan import WORK, Plan

_HEARTBEAT_SECONDS = 5


def serve() -> None:
    plan = Plan(**frames.read(sys.stdin.buffer))
    start.prepare()
    kernel.prctl(kernel.PR_SET_DUMPABLE, 0)  # scripts have the same user id, and must not read these processes
    os.mkdir(WORK)
    os.chdir(WORK)
    warm, theirs = wire.pair()
    with theirs:
        kernel.fork(lambda: _be_interpreter(theirs, plan))
    os.chdir("/")
    _be_init()
    wire.receive(warm)
    supervisor = wire.fork(warm, ("supervise",))
    _tell_host("ready")  # not before: an interpreter would inherit what has been read ahead
    steps, request = frames.read(sys.stdin.buffer)
    for step in steps:
        with warm as parent:
            warm = wire.derive(parent, step)
    wire.send(supervisor, request, [warm.fileno()])
    del request
    _pass_messages(supervisor)


def _be_interpreter(channel: socket.socket, plan: Plan) -> None:
    kernel.close_all_but([channel.fileno()])
    start.silence()
    interpreter.serve(channel, plan, first=True)


def _be_init() -> None:
    """It reaps orphans, and shows that it lives, since a frozen container would else look like a long run."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, lambda *_: os.write(2, b"\n"))
    signal.setitimer(signal.ITIMER_REAL, _HEARTBEAT_SECONDS, _HEARTBEAT_SECONDS)


def _pass_messages(supervisor: socket.socket) -> None:
    while True:
        if supervisor not in select.select([supervisor, sys.stdin], [], [])[0]:
            wire.send(supervisor, frames.read(sys.stdin.buffer))
            continue
        _tell_host(message := wire.receive(supervisor)[0])
        if message[0] != "message":
            return


def _tell_host(message: Any) -> None:
    with open(1, "wb", closefd=False) as stream:
        stream.writelines(frames.encode(message))
