"""One sandboxed run against a bare fork of an interpreter that is just as warm, all workers busy on both sides."""

import contextlib
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from figure import Figure, seconds
from workload import SCRIPTS, script

from causalverify.references import Design
from causalverify.sandbox import Backend, Job, open_backend, runtime
from causalverify.verify.run.prelude import prelude_for

DESIGN = Design(method="did", outcome="y", treatment="d", fixed_effects=("unit", "year"), cluster=("unit",))
_DRAWS, _JOBS_PER_ROUND, _ROUNDS = 5, 4, 9
# For each line on its input it makes that many runs. Its forks skip all clean-up, so nothing could be quicker.
_BARE_FORKS = """
import gc, json, os, sys
for step in json.loads(sys.argv[1]):
    exec(step, {})
gc.collect()
gc.freeze()
for line in sys.stdin:
    for _ in range(int(line)):
        if not os.fork():
            exec(compile(open("script.py").read(), "script.py", "exec"), {"__name__": "__main__"})
            os._exit(0)
        assert os.wait()[1] == 0
    print(flush=True)
"""


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    data = panel()
    with contextlib.closing(open_backend()) as backend:
        for library in SCRIPTS:
            code = script(library, DESIGN)
            job = Job(code, [{"data.csv": data}] * _DRAWS, prelude=prelude_for(code))
            ours, bare = _compare(backend, job, scratch / library, jobs)
            detail = f"{ours * 1000:.0f} ms, {bare * 1000:.0f} ms"
            yield Figure(f"a {library} run over a bare fork", ours / bare, detail, at_most=1.4)


def _compare(backend: Backend, job: Job, scratch: Path, jobs: int) -> tuple[float, float]:
    runs = _DRAWS * _JOBS_PER_ROUND

    def sandboxed(_: int) -> None:
        for _ in range(_JOBS_PER_ROUND):
            if failed := [outcome for outcome in backend.run(job) if outcome.status != "ok" or not outcome.result]:
                sys.exit(f"the benchmark's script failed: {failed[0].stderr.decode()}")

    def bare(worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin and worker.stdout
        worker.stdin.write(b"%d\n" % runs)
        if not worker.stdout.readline():
            sys.exit("the bare worker failed")

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(jobs) as threads:
        workers = [stack.enter_context(_bare_worker(job, scratch / str(number))) for number in range(jobs)]
        sides = (lambda: list(threads.map(sandboxed, range(jobs))), lambda: list(threads.map(bare, workers)))
        rounds = [[seconds(side) / runs for side in sides] for _ in range(_ROUNDS + 1)]
    ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))  # the first round holds the warm-up
    return ours, theirs


def _bare_worker(job: Job, folder: Path) -> subprocess.Popen[bytes]:
    folder.mkdir(parents=True)
    (folder / "script.py").write_text(job.script)
    (folder / "data.csv").write_bytes(job.draws[0]["data.csv"])
    command = [sys.executable, "-c", _BARE_FORKS, json.dumps(job.prelude.warm_up)]
    environment = runtime.environment() | {"HOME": str(folder)}
    return subprocess.Popen(command, 0, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def panel() -> bytes:
    """120 units over 10 years."""
    random = np.random.default_rng(0)
    unit, year = np.divmod(np.arange(1200), 10)
    treated = (unit < 60) & (year >= 5)
    outcome = random.normal(size=120)[unit] + 0.1 * year + 0.5 * treated + random.normal(size=1200)
    return str(pd.DataFrame({"unit": unit, "year": year, "d": 1 * treated, "y": outcome}).to_csv(index=False)).encode()
