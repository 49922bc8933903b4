"""The `verify` command."""

import contextlib
import dataclasses
import shlex
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rich import progress

from causalverify.sandbox import Limits
from causalverify.verify.cli.sandbox import notes_shown
from causalverify.verify.report.overview import print_overview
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
    with _progress_bar() as advance:
        summary = verify(path, options, advance)
    out, run = console(), shlex.quote(str(summary.folder.path))
    print_overview(out, lambda: filter(options.selects, summary.folder.verdicts()), _MOST_LISTED)
    if skipped := summary.skipped:
        more = f" and {len(skipped) - 5} more" * (len(skipped) > 5)
        out.print(plain(f"\nNot read, for their endings: {', '.join(skipped[:5])}{more}", "yellow", lines=True))
    out.print()
    counts = f"Workflows: {summary.workflows}. Scripts run: {summary.scripts_run}."
    out.print(plain(f"{counts} Time: {time.monotonic() - started:.0f} s. Stored in {run}"), soft_wrap=True)
    out.print(plain(f"To explain one: causalverify show {run} WORKFLOW"), soft_wrap=True)
    return summary


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """In a log, where nothing can be redrawn, a line for each tenth."""
    errors = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress("Verifying", *columns, console=errors, transient=True, disable=not errors.is_terminal)
    with bar, notes_shown(errors):
        task, tenths = bar.add_task("", total=None), {0}

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not errors.is_terminal and 10 * done // total not in tenths:
                tenths.add(10 * done // total)
                errors.print(f"Verified {done}/{total}")

        yield advance
