"""What was seen when a script ran. Scoring is a function of this and the references, and never runs anything."""

import re

from causalverify.sandbox.job import Limits, Outcome, Status
from causalverify.scenarios.table import DATA_FILE
from causalverify.verify.read.headline.record import Headline
from causalverify.verify.read.result import Reported, read_result
from causalverify.verify.verdict import Identity, Stored

_KEPT_BYTES = 20_000  # of each end of each stream
# Tracebacks name where libraries are installed, often under a user's name. Runs get published and sent to providers.
_INSTALLED_UNDER = re.compile(
    r"""(?<![^\s"'(\u2018])/[\w.][^\n"'():,]{0,300}?(?=/(?:lib(?:64)?/(?:python3[\d.]*|R)|(?:site|dist)-packages)/)"""
)


class Run(Stored):
    """One draw. The result is read from the whole output, of which only both ends are kept.

    After a failure, `absent` are the well-known packages that the script or its errors name and the runtime lacks.
    `log` has the actions of a script that played an episode.
    """

    seed: int | None
    status: Status
    exit_code: int
    reported: Reported
    read_data: bool
    stdout: str
    stderr: str
    result_file: str | None
    cpu_seconds: float
    wall_seconds: float
    peak_memory_mb: float
    absent: tuple[str, ...] | None = None
    log: str | None = None


class Observation(Identity):
    """`key` and `runtime` are hashes of all that can change the runs, which stop at the first that ends badly.

    There is a `headline` if the fits were recorded.
    """

    key: str
    language: str
    limits: Limits
    runs: tuple[Run, ...]
    runtime: str | None = None
    headline: Headline | None = None


def observed(outcome: Outcome, seed: int | None, data_path: str = DATA_FILE) -> Run:
    return Run(
        seed=seed,
        status=outcome.status,
        exit_code=outcome.exit_code,
        reported=read_result(outcome.result, outcome.result_problem, outcome.stdout),
        read_data=bool({DATA_FILE, data_path} & set(outcome.files_read)),
        stdout=_clipped(outcome.stdout),
        stderr=_clipped(outcome.stderr),
        result_file=None if outcome.result is None else _clipped(outcome.result),
        cpu_seconds=round(outcome.cpu_seconds, 4),
        wall_seconds=round(outcome.wall_seconds, 4),
        peak_memory_mb=round(outcome.peak_memory_mb, 1),
    )


def _clipped(output: bytes) -> str:
    if (left_out := len(output) - 2 * _KEPT_BYTES) > 0:
        output = output[:_KEPT_BYTES] + f"\n[{left_out} bytes left out]\n".encode() + output[-_KEPT_BYTES:]
    return _INSTALLED_UNDER.sub("...", output.decode(errors="replace"))
