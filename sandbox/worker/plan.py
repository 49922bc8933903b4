"""What the host and a worker agree on. It imports on any system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# Where a run lies, or is said to lie in its output.
SCRATCH = "/sandbox"
WORK = f"{SCRATCH}/work"
WRITABLE_IN_DOCKER = (SCRATCH, "/tmp", "/dev/shm")  # the host mounts them, and the worker empties them
SCRIPTS = {"python": "script.py", "r": "script.R"}
MEGABYTE = 1024 * 1024

Room = tuple[int, int]  # megabytes and files


def room_for(files: Mapping[str, bytes], limits: Mapping[str, int]) -> Room:
    """What is handed in does not use up what the script may write."""
    pages = sum(len(content) + 4096 for content in files.values())
    return int(limits["disk_mb"]) + pages // MEGABYTE + 1, limits["files"] + sum(name.count("/") + 1 for name in files)


@dataclass(frozen=True)
class Plan:
    """`binds` are the runtime, `masks` what is hidden inside it, and `links` the way to its programs.

    A worker serves one language: R if there is an `r_home`, and else Python.
    """

    kind: str
    binds: Sequence[str] = ()
    masks: Sequence[str] = ()
    links: Mapping[str, str] = field(default_factory=dict)
    scratch: str = SCRATCH
    landlock_abi: int = 0
    r_home: str = ""

    @property
    def script(self) -> str:
        return SCRIPTS["r" if self.r_home else "python"]
