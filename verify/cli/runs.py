"""The `verify` command."""

import dataclasses
import shlex
import time
from pathlib import Path
from typing import Any

from rich.text import Text

from causalverify import InputError
from causalverify.sandbox import Limits
from causalverify.verify.cli.progress import progress_bar
from causalverify.verify.report.output import PAGE, write_report
from causalverify.verify.report.overview import print_overview
from causalverify.verify.report.results import read_results
from causalverify.verify.report.terminal import console, plain
from causalverify.verify.run import Options, Summary, verify

_MOST_LISTED = 100
_WALL_PER_CPU = 3


def run_verify(path: Path, cpu_seconds: int | None, memory_mb: int | None, **given: Any) -> Summary:
    limits = Limits(memory_mb=memory_mb) if memory_mb else Limits()
    if cpu_seconds:
        limits = dataclasses.replace(limits, cpu_seconds=cpu_seconds, wall_seconds=_WALL_PER_CPU * cpu_seconds)
    options = Options(limits=limits, **{name: value for name, value in given.items() if value is not None})
    started = time.monotonic()
    with progress_bar("Verifying", "Verified") as advance:
        summary = verify(path, options, advance)
    out, run = console(), shlex.quote(str(summary.folder.path))
    print_overview(out, lambda: filter(options.selects, summary.folder.verdicts()), _MOST_LISTED)
    if skipped := summary.skipped:
        more = f" and {len(skipped) - 5} more" * (len(skipped) > 5)
        out.print(plain(f"\nNot read, for their endings: {', '.join(skipped[:5])}{more}", "yellow", lines=True))
    out.print()
    counts = f"Workflows: {summary.workflows}. Scripts run: {summary.scripts_run}."
    out.print(plain(f"{counts} Time: {time.monotonic() - started:.0f} s. Stored in {run}"), soft_wrap=True)
    out.print(_reported(summary.folder.path), soft_wrap=True)
    out.print(plain(f"To explain one: causalverify show {run} WORKFLOW"), soft_wrap=True)
    return summary


def _reported(run: Path) -> Text:
    """The verdicts stand without a report."""
    try:
        write_report(read_results([run]), run, figures=False)
    except InputError as error:
        return plain(f"No report was written: {error}", "yellow")
    return plain(f"To browse it, open {run / PAGE}")
