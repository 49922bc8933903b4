"""What a container's processes use, read from its own /proc."""

import os
from dataclasses import dataclass

_TICKS = os.sysconf("SC_CLK_TCK")
_INIT = "1"
_SCRIPT = "2"
_RESIDENT = "status", b"RssAnon:", b"RssShmem:", b"VmSwap:"
_PROPORTIONAL = "smaps_rollup", b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:"


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    memory_mb: float
    waiting_seconds: float


def measure(proc: int, memory_limit_mb: float) -> Usage:
    processes = [name for name in os.listdir(proc) if name.isdigit()]
    # Own and reaped children's time. The name before the fields may hold anything, brackets too.
    ticks = sum(sum(map(int, _read(proc, f"{pid}/stat").rpartition(b")")[2].split()[11:15])) for pid in processes)
    waiting = _read(proc, f"{_SCRIPT}/schedstat").split()[1:2]
    memory = _memory_mb(proc, [pid for pid in processes if pid != _INIT], memory_limit_mb)
    return Usage(ticks / _TICKS, memory, sum(map(int, waiting)) / 1e9)


def out_of_memory_kills() -> int:
    """On the whole machine, since it started."""
    return _field(_read(None, "/proc/vmstat"), b"oom_kill ")


def _memory_mb(proc: int, processes: list[str], limit_mb: float) -> float:
    """Resident sizes are cheap to read but count shared pages twice, so they only say when to look closer."""
    resident = sum(_megabytes(proc, pid, *_RESIDENT) for pid in processes)
    if resident <= limit_mb:
        return resident
    # A process can forbid the closer look, by making itself not dumpable. It is then counted in full.
    return sum(_megabytes(proc, pid, *_PROPORTIONAL) or _megabytes(proc, pid, *_RESIDENT) for pid in processes)


def _megabytes(proc: int, pid: str, file: str, *labels: bytes) -> float:
    text = _read(proc, f"{_living_thread(proc, pid)}/{file}")
    return sum(_field(text, label) for label in labels) / 1024


def _living_thread(proc: int, pid: str) -> str:
    """A process whose first thread has ended shows its memory only under the others."""
    try:
        folder = os.open(f"{pid}/task", os.O_DIRECTORY, dir_fd=proc)
    except OSError:
        return pid
    try:
        return f"{pid}/task/{os.listdir(folder)[:2][-1]}"
    except (OSError, IndexError):
        return pid
    finally:
        os.close(folder)


def _field(text: bytes, label: bytes) -> int:
    return sum(map(int, text.partition(b"\n" + label)[2].split()[:1]))


def _read(folder: int | None, path: str) -> bytes:
    """Empty if the process has ended meanwhile."""
    try:
        with open(os.open(path, os.O_RDONLY, dir_fd=folder), "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
