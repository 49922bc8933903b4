"""The caller's handle on one helper process. It ends when its input closes, also if the caller is killed."""

import contextlib
import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import causalverify
from causalverify.verify.api import messages

# This very copy of the package is used, however the caller found it. The pipes are moved out of the way first, so
# that nothing which is printed or started later can touch them.
_START = """
import os, sys
pipes = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
os.write(pipes[1], bytes(1))
if sys.argv[1] not in sys.path:
    sys.path.insert(0, sys.argv[1])
from causalverify.verify.api.helper import serve
serve(*pipes)
"""
# Sums then have one order, so that references equal the command line's to the last bit.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "BLIS")}
_SECONDS_TO_END = 10


class Process:
    """`heard` is called, from a thread, with this and each of its messages, and with None after the last."""

    def __init__(self, heard: Callable[["Process", Any], None]) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, Path(causalverify.__file__).absolute().parents[1]],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            # A Ctrl-C is the caller's to act on: in a notebook it only stops a cell.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._input, self._output = cast(io.FileIO, self._child.stdin), cast(io.FileIO, self._child.stdout)
        threading.Thread(target=self._listen, args=(heard,), name="causalverify-listener", daemon=True).start()

    def send(self, message: bytes) -> None:
        with contextlib.suppress(OSError):  # it has ended, which the listener reports
            messages.send(self._input, message)

    def end(self) -> int:
        """Returns its exit status."""
        self._input.close()
        try:
            return self._child.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._child.kill()
            return self._child.wait()

    def disown(self) -> None:
        """In a forked child, whose copies of the pipes would keep the helper alive."""
        self._input.close()
        self._output.close()
        self._child.returncode = 0  # it is not this process's to wait for

    def _listen(self, heard: Callable[["Process", Any], None]) -> None:
        try:
            with self._output, contextlib.suppress(EOFError, OSError):
                while self._output.read(1) not in (bytes(1), b""):
                    pass  # what a sitecustomize printed before the pipes were moved
                while True:
                    heard(self, messages.receive(self._output))
        finally:
            heard(self, None)
