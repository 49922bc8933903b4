"""One reply through a warm `Verifier`, against plain Python on the same draws."""

import functools
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figure import Figure, seconds
from workload import write_replies

from causalverify import Verifier
from causalverify.sandbox import runtime
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.run import Options
from causalverify.verify.run.tasks import prepare

# Four for each task on real data, so that every library and a mistake are among them.
_REPLIES, _DRAWS = 44, 5


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    replies = write_replies(scratch / "workflows", _REPLIES)
    names, draws = list(replies), functools.cache(_draws)
    environment = runtime.environment() | {"HOME": str(scratch)}
    folders = {
        name: _laid_out(reply.code, draws(reply.task), scratch / "plain" / name) for name, reply in replies.items()
    }

    def plain(name: str, count: int = _DRAWS) -> None:
        for folder in folders[name][:count]:
            subprocess.run([sys.executable, "script.py"], cwd=folder, env=environment, check=True, capture_output=True)

    with Verifier(seeds=_DRAWS, jobs=jobs, salt="") as verifier:

        def ours(name: str) -> None:
            verdict = verifier.verify((scratch / "workflows" / name).read_text(), replies[name].task)
            if len(verdict.recovery.draws) != _DRAWS or verdict.recovery.passed != replies[name].is_right:
                sys.exit(f"{name} was not judged as planned: {verdict.implementation}, {verdict.recovery.reason}")

        first = seconds(lambda: ours(names[0]))
        _together(ours, names, jobs)
        once = functools.partial(plain, count=1)
        _together(once, names, jobs)
        turns = [[seconds(functools.partial(side, name)) for side in (plain, ours)] for name in names]
        # A plain run takes as long on any draw, so one is timed and scaled.
        batches = _DRAWS * _together(once, names, jobs), _together(ours, names, jobs)
    for title, place, target in (("median", 9, 5), ("95th percentile", 18, 3)):
        theirs, mine = (
            statistics.quantiles(times, n=20, method="inclusive")[place] for times in zip(*turns, strict=True)
        )
        detail = f"{theirs * 1000:.0f} ms, {mine * 1000:.0f} ms for {_DRAWS} draws; the first call took {first:.1f} s"
        yield Figure(f"plain Python over a warm verifier, {title} for a reply", theirs / mine, detail, at_least=target)
    detail = f"{len(names) / batches[0]:.2f} and {len(names) / batches[1]:.2f} replies a second, from {jobs} threads"
    yield Figure("plain Python over a warm verifier, for a batch", batches[0] / batches[1], detail, at_least=5)


def _together(side: Callable[[str], None], names: list[str], jobs: int) -> float:
    with ThreadPoolExecutor(jobs) as threads:
        return seconds(lambda: list(threads.map(side, names)))


def _draws(task: str) -> list[bytes]:
    answers = prepare(find_tasks()[task], Options(seeds=_DRAWS)).scorer.answers
    return [draw.table.csv for draw in answers.draws] if answers else []


def _laid_out(code: str, draws: list[bytes], place: Path) -> list[Path]:
    folders = [place / str(number) for number in range(len(draws))]
    for folder, data in zip(folders, draws, strict=True):
        folder.mkdir(parents=True)
        (folder / "script.py").write_text(code)
        (folder / "data.csv").write_bytes(data)
    return folders
