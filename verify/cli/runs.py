"""The `verify` and `merge` commands."""

import dataclasses
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from causalverify import InputError
from causalverify.sandbox import Limits
from causalverify.scenarios.text import first_few
from causalverify.verify.cli.progress import progress_bar
from causalverify.verify.integrations.dask_cluster import on_cluster
from causalverify.verify.report.output import PAGE, write_report
from causalverify.verify.report.overview import print_overview
from causalverify.verify.report.results import Results, read_results
from causalverify.verify.report.terminal import console, plain, say
from causalverify.verify.report.track_overview import print_tracks
from causalverify.verify.run import Options, Shard, Summary, merge, verify
from causalverify.verify.run.threads import Threads

_MOST_LISTED = 100
_WALL_PER_CPU = 3
_TO_MERGE = "When all shards are done: causalverify merge SHARD... --out RUN"


def run_verify(
    path: Path,
    cpu_seconds: int | None,
    memory_mb: int | None,
    scheduler: str | None = None,
    shard: str | None = None,
    **given: Any,
) -> Summary:
    limits = Limits(memory_mb=memory_mb) if memory_mb else Limits()
    if cpu_seconds:
        limits = dataclasses.replace(limits, cpu_seconds=cpu_seconds, wall_seconds=_WALL_PER_CPU * cpu_seconds)
    given["shard"] = None if shard is None else Shard.parse(shard)
    options = Options(limits=limits, **{name: value for name, value in given.items() if value is not None})
    crew = Threads if scheduler is None else on_cluster(scheduler, given.get("jobs"))
    started = time.monotonic()
    with progress_bar("Verifying", "Verified") as advance:
        summary = verify(path, options, advance, crew=crew)
    counts = f"Scripts run: {summary.scripts_run}. Time: {time.monotonic() - started:.0f} s."
    _print_summary(summary, options, counts)
    return summary


def run_merge(runs: Sequence[Path], out: Path) -> Summary:
    summary = merge(runs, out)
    _print_summary(summary, Options(), f"Shards: {len(runs)}.")
    return summary


def _print_summary(summary: Summary, options: Options, counts: str) -> None:
    """A shard gets no table and no report, since they would miss the replies that other shards have."""
    out, run = console(), shlex.quote(str(summary.folder.path))
    last = plain(_TO_MERGE)
    if options.shard:
        out.print(f"Shard {options.shard}. Could not judge: {summary.unjudged}.")
    else:
        results, last = _reported(summary.folder.path)
        if results and results.answers:
            print_tracks(out, dataclasses.replace(results, answers=tuple(filter(options.selects, results.answers))))
        if not results or results.has_layers:
            print_overview(out, lambda: filter(options.selects, summary.folder.verdicts()), _MOST_LISTED)
    if skipped := summary.skipped:
        out.print(plain(f"\nNot read, for their endings: {first_few(skipped, 5)}", "yellow", lines=True))
    out.print()
    say(out, f"Workflows: {summary.workflows}. {counts} Stored in {run}")
    out.print(last, soft_wrap=True)
    say(out, f"To explain one: causalverify show {run} WORKFLOW")


def _reported(run: Path) -> tuple[Results | None, Text]:
    """The verdicts stand without a report."""
    results = None
    try:
        write_report(results := read_results([run]), run, figures=False)
    except InputError as error:
        return results, plain(f"No report was written: {error}", "yellow")
    return results, plain(f"To browse it, open {run / PAGE}")
