"""What a run's processes use, read from /proc."""

import contextlib
import os
import stat
from dataclasses import dataclass

_TICKS = os.sysconf("SC_CLK_TCK")
_CGROUP = "/sys/fs/cgroup"
_PARENT, _OWN_AND_REAPED_TIME, _THREADS = slice(1, 2), slice(11, 15), slice(17, 18)
_RESIDENT = "status", b"RssAnon:", b"RssShmem:", b"VmSwap:"
_PROPORTIONAL = "smaps_rollup", b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:"


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    memory_mb: float
    waiting_seconds: float


def measure(proc: int, script: str, processes: list[str], memory_limit_mb: float, *reapers: str) -> Usage:
    """`reapers` count only for the time of the orphans that they have waited for."""
    ticks = sum(sum(map(int, _facts(proc, pid)[_OWN_AND_REAPED_TIME])) for pid in (*processes, *reapers))
    waiting = _read(proc, f"{script}/schedstat").split()[1:2]
    return Usage(ticks / _TICKS, _memory_mb(proc, processes, memory_limit_mb), sum(map(int, waiting)) / 1e9)


def threads(proc: int, processes: list[str]) -> int:
    return sum(int(count) for pid in processes for count in _facts(proc, pid)[_THREADS])


def unlinked_bytes(proc: int, processes: list[str]) -> int:
    """Of files that are open and have no name any more."""
    sizes = {}
    for pid in processes:
        with contextlib.suppress(OSError):
            for number in os.listdir(f"/proc/{pid}/fd"):
                facts = os.stat(f"{pid}/fd/{number}", dir_fd=proc)
                if stat.S_ISREG(facts.st_mode) and not facts.st_nlink:
                    sizes[facts.st_dev, facts.st_ino] = facts.st_size
    return sum(sizes.values())


def group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def children_of(parent: int) -> list[int]:
    everyone = filter(str.isdigit, os.listdir("/proc"))
    return [int(pid) for pid in everyone if _facts(None, f"/proc/{pid}")[_PARENT] == [b"%d" % parent]]


def threads_on_the_machine() -> int:
    return sum(map(int, _read(None, "/proc/loadavg").partition(b"/")[2].split()[:1]))


def kills_by_own_cgroup() -> int:
    """How often this container has met its own memory limit, as opposed to the machine's."""
    if events := _read(None, f"{_CGROUP}/memory.events"):
        return _field(events, b"oom ")
    met = any(int(_read(None, f"{_CGROUP}/memory/{name}.failcnt") or 0) for name in ("memory", "memory.memsw"))
    return met * _field(_read(None, f"{_CGROUP}/memory/memory.oom_control"), b"oom_kill ")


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


def _facts(proc: int | None, pid: str) -> list[bytes]:
    """The fields after the process's name, which may hold anything, brackets too."""
    return _read(proc, f"{pid}/stat").rpartition(b")")[2].split()


def _field(text: bytes, label: bytes) -> int:
    return sum(map(int, text.partition(b"\n" + label)[2].split()[:1]))


def _read(folder: int | None, path: str) -> bytes:
    """Empty if the process has ended meanwhile."""
    try:
        with open(os.open(path, os.O_RDONLY, dir_fd=folder), "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
