"""Two ways to do the same runs, timed in turns."""

import functools
import json
import statistics
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figure import seconds

from causalverify.sandbox import Backend, Job
from causalverify.sandbox.worker.plan import SCRIPTS

_ROUNDS = 3

# Runs a job once or more, and returns each run's result.
Side = Callable[[Job], list[bytes]]


def sandboxed(backend: Backend) -> Side:
    return lambda job: [outcome.result or sys.exit(outcome.stderr.decode()) for outcome in backend.run(job)]


def laid_out(job: Job, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SCRIPTS[job.language]).write_text(job.script)
    (folder / "data.csv").write_bytes(job.draws[0]["data.csv"])
    return folder


def seconds_per_run(sides: Sequence[Side], jobs: Sequence[Job], workers: int) -> list[float]:
    """The median over rounds, after one that fills caches and shows that all sides give the same estimates."""
    with ThreadPoolExecutor(workers) as threads:

        def results(side: Side) -> list[list[bytes]]:
            return list(threads.map(side, jobs))

        first = list(map(results, sides))
        if len({tuple(round(json.loads(runs[0])["estimate"], 6) for runs in side) for side in first}) > 1:
            sys.exit(f"the sides' results differ: {first}")
        rounds = [[seconds(functools.partial(results, side)) for side in sides] for _ in range(_ROUNDS)]
    return [
        statistics.median(times) / sum(map(len, side))
        for times, side in zip(zip(*rounds, strict=True), first, strict=True)
    ]
