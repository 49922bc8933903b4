"""The installed command's `--help` against the same Python doing nothing."""

import functools
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from figure import Figure, seconds

_REPEATS = 30


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    commands = ([str(Path(sys.executable).with_name("causalverify")), "--help"], [sys.executable, "-c", "pass"])
    run = functools.partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, cwd=scratch)
    rounds = [[seconds(functools.partial(run, command)) for command in commands] for _ in range(_REPEATS)]
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    yield Figure("--help over `python -c pass`", ours / bare, f"{ours * 1000:.0f} ms, {bare * 1000:.0f} ms", at_most=6)
