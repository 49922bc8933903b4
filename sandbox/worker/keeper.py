"""Under Landlock, the process that outlives the worker and leaves nothing behind. It is not confined."""

import contextlib
import os
import signal
from typing import NoReturn

from . import folders, usage


def keep(first: int, scratch: str) -> NoReturn:
    """Orphans come to this process. They are reaped until the first interpreter ends, and then killed."""
    while os.wait()[0] != first:
        pass
    with contextlib.suppress(ChildProcessError):
        while True:
            for child in usage.children_of(os.getpid()):
                _kill(child)
            os.wait()
    folders.remove(scratch)
    os._exit(0)


def _kill(child: int) -> None:
    """A script's whole group at once, or its forks could keep ahead."""
    group = os.getpgid(child)
    os.kill(child if group == os.getpgrp() else -group, signal.SIGKILL)
