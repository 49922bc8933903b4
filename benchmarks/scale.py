"""The whole `verify` command on a Dask cluster on loopback, at two sizes: how its time and its memory grow."""

import contextlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from directory import PRINTING_ITS_PEAK
from figure import Figure

from causalverify.verify.store import RunFolder

_MANY, _GROWTH, _PER_TASK, _MODELS, _ROWS, _DRAWS = 10_000, 10, 100, 5, 200, 2
_DESIGN = {"method": "experiment", "outcome": "y", "treatment": "d"}
_TASK = 'data = "data.csv"\n[design]\n' + "".join(f'{key} = "{value}"\n' for key, value in _DESIGN.items())
_SCRIPT = """import csv, json
rows{number} = list(csv.DictReader(open('data.csv')))
arms = [[float(row['y']) for row in rows{number} if row['d'] == arm] for arm in '{order}']
means = [sum(arm) / len(arm) for arm in arms]
variances = [sum((y - mean) ** 2 for y in arm) / len(arm) / (len(arm) - 1) for arm, mean in zip(arms, means)]
print('-' * 5000)
print(json.dumps(dict(estimate=means[1] - means[0], se=sum(variances) ** 0.5)))
"""
_LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


@dataclass(frozen=True)
class _Measured:
    """`tenths` are the times at which each tenth of the workflows was done. `peaks` are in MB."""

    seconds: float
    tenths: list[float]
    peaks: dict[str, float]


def measure(scratch: Path, jobs: int, many: int = _MANY) -> Iterator[Figure]:
    few = many // _GROWTH
    small, large = (_run(scratch / str(count), count, jobs) for count in (few, many))
    sizes = f"at {many} workflows over that at {few}"
    detail = f"{large.seconds:.0f} s, {small.seconds:.0f} s"
    yield Figure(f"time {sizes}", large.seconds / small.seconds, detail, at_most=1.1 * _GROWTH)
    # Start-up is a large part of the small run, and would hide a run that slows down.
    early, late = large.tenths[3] - large.tenths[0], large.tenths[9] - large.tenths[6]
    name = "time of the last three tenths over that of the second to fourth"
    yield Figure(name, late / early, f"{late:.0f} s, {early:.0f} s", at_most=1.25)
    for process, peak in large.peaks.items():
        detail = f"{peak:.0f} MB, {small.peaks[process]:.0f} MB"
        yield Figure(f"peak memory of {process} {sizes}", peak / small.peaks[process], detail, at_most=1.25)


def _run(home: Path, count: int, jobs: int) -> _Measured:
    planned = _write_inputs(home, count)
    with _cluster(home, jobs) as (address, scheduler, workers):
        options = "--tasks=tasks", "--out=run", f"--seeds={_DRAWS}", f"--scheduler={address}"
        started, said = time.perf_counter(), list[tuple[float, str]]()
        with _process(home, "-c", PRINTING_ITS_PEAK, "verify", "workflows", *options, output=subprocess.PIPE) as client:
            said += ((time.perf_counter(), line) for line in client.stdout or ())
            status = client.wait()
        seconds = time.perf_counter() - started
        if status or not (home / "run/report.html").exists():
            sys.exit("verify failed:\n" + "".join(line for _, line in said[-20:]))
        peaks = {
            "the command": int(said[-1][1]) / 1024,
            "the scheduler": _peak(scheduler),
            "the largest worker": max(map(_peak, workers)),
        }
    if {each.workflow: each.recovery.passed for each in RunFolder(home / "run").checked_verdicts()} != planned:
        sys.exit("the workflows were not judged as planned")
    return _Measured(seconds, [moment for moment, line in said if line.startswith("Verified ")], peaks)


def _write_inputs(home: Path, count: int) -> dict[str, bool]:
    """Whether each workflow is right. All tasks cost the same, so that one part of a run compares with another."""
    chance, planned = random.Random(0), {}
    for number in range(count):
        task, is_right = f"trial-{number // _PER_TASK}", number % 4 != 3
        if not number % _PER_TASK:
            rows = "".join(f"{row % 2},{chance.gauss(row % 2):.6f}\n" for row in range(_ROWS))
            _write(home / "tasks" / task / "data.csv", f"d,y\n{rows}")
            _write(home / "tasks" / task / "task.toml", _TASK)
        name = f"model-{number % _MODELS}/{task}.{number % _PER_TASK // _MODELS}.md"
        code = _SCRIPT.format(number=number, order="01" if is_right else "10")
        _write(home / "workflows" / name, f"```json\n{json.dumps(_DESIGN)}\n```\n\n```python\n{code}```\n")
        planned[name] = is_right
    return planned


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


@contextlib.contextmanager
def _cluster(home: Path, jobs: int) -> Iterator[tuple[str, int, list[int]]]:
    """Its address, and the process ids of its scheduler and its workers."""
    file = home / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def start(*arguments: str) -> subprocess.Popen[str]:
            return stack.enter_context(_process(home, "-m", "dask", *arguments, f"--scheduler-file={file}", *_LOOPBACK))

        scheduler = start("scheduler", "--port=0")
        while not (file.exists() and file.read_text().endswith("}")):
            if scheduler.poll() is not None:
                sys.exit('the Dask scheduler did not start; run `pip install ".[dask]"`')
            time.sleep(0.05)
        workers = [start("worker", "--nthreads=1", "--no-nanny").pid for _ in range(jobs)]
        yield json.loads(file.read_text())["address"], scheduler.pid, workers


@contextlib.contextmanager
def _process(home: Path, *arguments: str, output: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[str]]:
    command, variables = [sys.executable, *arguments], os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)}
    with subprocess.Popen(
        command, cwd=home, env=variables, stdout=output, stderr=subprocess.STDOUT, text=True
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def _peak(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
