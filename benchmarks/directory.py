"""The whole `verify` command on a directory: its speed against plain Python, and the memory of its own process."""

import random
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figure import Figure, seconds
from workload import Reply, write_replies

from causalverify.sandbox import runtime
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.task import load_task
from causalverify.verify.store import RunFolder

_WORKFLOWS, _DRAWS, _SAMPLE, _MANY = 200, 5, 50, 2000
PRINTING_ITS_PEAK = """
import atexit, sys
from causalverify.verify.cli import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main(sys.argv[1:])
"""


def measure_throughput(scratch: Path, jobs: int) -> Iterator[Figure]:
    replies = write_replies(scratch / "workflows", _WORKFLOWS)
    ours = seconds(lambda: _verify(scratch, jobs, _DRAWS))
    for verdict in RunFolder(scratch / "run").verdicts():
        if len(verdict.recovery.draws) != _DRAWS or verdict.recovery.passed != replies[verdict.workflow].is_right:
            sys.exit(
                f"{verdict.workflow} was not judged as planned: {verdict.implementation}, {verdict.recovery.reason}"
            )
    plain = _plain_python(random.Random(0).sample(list(replies.values()), _SAMPLE), scratch, jobs) * _WORKFLOWS * _DRAWS
    tasks = len({reply.task for reply in replies.values()})
    detail = (
        f"{plain:.0f} s (from {_SAMPLE} runs), {ours:.0f} s for {_WORKFLOWS} workflows, {tasks} tasks, {_DRAWS} draws"
    )
    yield Figure("plain Python over verify", plain / ours, detail, at_least=8)


def measure_memory(scratch: Path, jobs: int) -> Iterator[Figure]:
    peaks = []
    for count in (_WORKFLOWS, _MANY):
        write_replies(scratch / str(count) / "workflows", count, light=True)
        peaks.append(_verify(scratch / str(count), jobs, seeds=2))
    name = f"peak memory at {_MANY} workflows over that at {_WORKFLOWS}"
    yield Figure(name, peaks[1] / peaks[0], f"{peaks[1]:.0f} MB, {peaks[0]:.0f} MB", at_most=1.1)


def _verify(folder: Path, jobs: int, seeds: int) -> float:
    """The peak memory of the command's own process, in MB."""
    options = "--out=run", f"--jobs={jobs}", f"--seeds={seeds}"
    command = [sys.executable, "-c", PRINTING_ITS_PEAK, "verify", "workflows", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"verify failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return int(done.stdout.split()[-1]) / 1024


def _plain_python(sample: list[Reply], scratch: Path, jobs: int) -> float:
    """Wall time for each run, with the libraries' caches filled and one thread each, which is their best case."""
    problems = {name: load_task(find_tasks()[name]).problem for name in {reply.task for reply in sample}}
    folders = [scratch / f"plain-{number}" for number in range(len(sample))]
    for folder, reply in zip(folders, sample, strict=True):
        folder.mkdir()
        (folder / "script.py").write_text(reply.code)
        (folder / "data.csv").write_bytes(problem.table.csv if (problem := problems[reply.task]) else b"")
    environment = runtime.environment() | {"HOME": str(scratch)}

    def run(folder: Path) -> None:
        subprocess.run([sys.executable, "script.py"], cwd=folder, env=environment, check=True, capture_output=True)

    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(run, {reply.task: folder for folder, reply in zip(folders, sample, strict=True)}.values()))
        return seconds(lambda: list(threads.map(run, folders))) / len(sample)
