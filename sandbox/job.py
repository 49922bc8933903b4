"""What goes into a back end and what comes out."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from causalverify import CausalVerifyError

# The last two are given where the kernel cannot refuse a write or a fork, so that the run has to be ended.
Status = Literal[
    "ok", "error", "cpu_limit", "wall_limit", "memory_limit", "output_limit", "disk_limit", "process_limit"
]


class SandboxError(CausalVerifyError):
    """The sandbox itself failed. This says nothing about the script."""


@dataclass(frozen=True)
class Limits:
    """Each holds for one run: the script with all its children and threads."""

    cpu_seconds: int = 60
    wall_seconds: float = 180
    memory_mb: int = 4096
    processes: int = 256
    disk_mb: int = 256
    files: int = 4096
    output_mb: int = 16

    def fault(self) -> str | None:
        """Why no back end takes them. To the kernel, zero often means no limit."""
        for name, value in vars(self).items():
            if not isinstance(value, int | float) or not 0 < value < 2**31:
                return f"the limit {name} is {value!r:.80}; give a number above 0 and below {2**31}"
        return None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def setting(name: str) -> Callable[[], str | None]:
    """A default that comes from the environment."""
    return lambda: os.environ.get(f"CAUSALVERIFY_{name}") or None


@dataclass(frozen=True)
class Settings:
    """`cold` starts a fresh interpreter for each run. `hidden` paths are masked if they lie inside the runtime.

    `python` and `rscript` are programs or environments of this machine. `image` takes their place under Docker, and
    without one ours is used, and built if it is missing and `build` allows.
    """

    cold: bool = False
    hidden: tuple[Path, ...] = ()
    python: str | None = field(default_factory=setting("PYTHON"))
    rscript: str | None = field(default_factory=setting("RSCRIPT"))
    image: str | None = field(default_factory=setting("IMAGE"))
    build: bool = True


@dataclass(frozen=True)
class Prelude:
    """Trusted source in the job's language. Scripts inherit it in memory, so it holds no secret.

    `warm_up` only saves time: its steps run once, in order, and jobs that share leading steps share that work. A step
    that fails, or leaves a thread, an open file or shared memory, is left out. `each_run` runs in the container, just
    before the script; if it fails, that is a `SandboxError`.
    """

    warm_up: tuple[str, ...] = ()
    each_run: str = ""


@dataclass(frozen=True)
class Job:
    """One script, run once for each draw: the files that lie beside it, by name or by a path with slashes.

    `record_file` is a second file to bring back, for what a prelude has noted.

    With `on_message`, descriptor 3 of the script is a socket. Each line written to it is passed to the function, and
    the answer comes back as a line. What the function raises ends the run and is raised by `Backend.run`.
    """

    script: str
    draws: Sequence[Mapping[str, bytes]]
    language: str = "python"
    limits: Limits = field(default_factory=Limits)
    prelude: Prelude = field(default_factory=Prelude)
    result_file: str = "result.json"
    on_message: Callable[[bytes], bytes] | None = None
    record_file: str | None = None


@dataclass(frozen=True)
class Outcome:
    """How one run ended. A negative `exit_code` is a signal; `result_problem` says why a result file was refused."""

    status: Status
    exit_code: int
    stdout: bytes
    stderr: bytes
    result: bytes | None
    result_problem: str | None
    files_read: tuple[str, ...]
    cpu_seconds: float
    wall_seconds: float
    peak_memory_mb: float
    record: bytes | None = None


class Backend(Protocol):
    name: str
    can_add_r: bool  # at the first script in R

    @property
    def images(self) -> Mapping[str, str]:
        """The digest of the image of each language that has been used, where scripts run in images."""

    @property
    def languages(self) -> frozenset[str]: ...

    @property
    def enforced(self) -> Mapping[str, str]:
        """For each guarantee that it gives on this machine, by what means."""

    def run(self, job: Job) -> list[Outcome]:
        """Run the draws in order, stopping after the first that does not end `ok`. Safe to call from threads."""

    def close(self) -> None:
        """End every process of this back end. Calls under way raise `SandboxError`."""
