"""The progress of a long command."""

import contextlib
from collections.abc import Callable, Iterator

from rich import progress

from causalverify.verify.cli.sandbox import notes_shown
from causalverify.verify.report.terminal import console


@contextlib.contextmanager
def progress_bar(doing: str, did: str) -> Iterator[Callable[[int, int], None]]:
    """In a log, where nothing can be redrawn, a line for each tenth."""
    errors = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(doing, *columns, console=errors, transient=True, disable=not errors.is_terminal)
    with bar, notes_shown(errors), notes_shown(errors, "causalverify.verify"):
        task, last = bar.add_task("", total=None), 0

        def advance(done: int, total: int) -> None:
            nonlocal last
            bar.update(task, completed=done, total=total)
            if total and not errors.is_terminal and (tenth := 10 * done // total) != last:
                last = tenth
                errors.print(f"{did} {done}/{total}")

        yield advance
