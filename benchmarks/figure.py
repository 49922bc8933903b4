"""A measured ratio beside its target."""

import math
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    ratio: float
    detail: str
    at_least: float = 0
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self) -> str:
        target = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        return f"{'met   ' if self.met else 'MISSED'} {self.name}: {self.ratio:.2f} ({target}); {self.detail}"


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def command_seconds(*arguments: object, cwd: Path | None = None) -> float:
    command = [sys.executable, "-P", "-m", "causalverify", *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, cwd=cwd, check=True, capture_output=True))
