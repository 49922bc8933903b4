"""The commands for a frozen study."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from causalverify.verify.cli.options import COULD_NOT_JUDGE, DIFFERENT
from causalverify.verify.cli.progress import progress_bar
from causalverify.verify.report.comparison import print_comparison
from causalverify.verify.report.output import PAGE
from causalverify.verify.report.terminal import console, indented, plain, say
from causalverify.verify.run import Options
from causalverify.verify.study import Study, differences, freeze, recompute, rerun
from causalverify.verify.study.recomputing import can_compare_figures


def run_freeze(
    runs: Sequence[Path], path: Path, tasks: Path | None, families: dict[str, str], track: str | None = None
) -> None:
    frozen, out = freeze(runs, path, tasks=tasks, families=families, track=track), console()
    say(out, f"Froze {frozen.workflows} workflows in {path}. Its report is {path / PAGE}")
    if frozen.unjudged:
        say(out, f"{frozen.unjudged} of them could not be judged in full, and rates leave that out.", "yellow")
    if frozen.own_tasks:
        say(out, f"It holds your own tasks, with their data and keys: {', '.join(frozen.own_tasks)}")
    for gap in frozen.gaps:
        say(out, f"Its tables are whole, but not all can be run again: {gap}", "yellow")
    say(out, f"To check it: causalverify recompute {shlex.quote(str(path))} --check")


def run_recompute(path: Path, *, check: bool, rerun: bool, quoted_in: Sequence[Path], **running: Any) -> int:
    """Returns the exit status."""
    study, out = Study(path), console()
    if faults := study.faults():
        _list(out, f"{path} is not as it was frozen; restore these from a copy, or freeze anew", faults)
        return DIFFERENT
    if not (check or rerun):
        changed = recompute(study, quoted_in)
        _list(out, f"Rebuilt the tables, figures and {path / PAGE}. Files that changed: {len(changed)}", changed)
        return 0
    statuses = [_check(out, study, quoted_in)] if check else []
    statuses += [_rerun(out, study, running)] if rerun else []
    return min(filter(None, statuses), default=0)


def _check(out: Console, study: Study, quoted_in: Sequence[Path]) -> int:
    if found := differences(study, quoted_in):
        _list(out, "These do not follow from the artifacts; the same command without --check rebuilds them", found)
        return DIFFERENT
    say(out, f"All {len(study.record.files)} artifacts fit their hashes, and the tables follow from them.")
    if not can_compare_figures(study):
        say(out, "The figures are there but were not compared, since another matplotlib drew them.", "yellow")
    return 0


def _rerun(out: Console, study: Study, running: dict[str, Any]) -> int:
    options = Options(**{name: value for name, value in running.items() if value is not None})
    with progress_bar("Running again", "Ran again") as advance:
        comparisons = list(rerun(study, options, advance))
    for name, found in comparisons:
        print_comparison(out, found, (f"the frozen run {name}", "now"))
    gaps = [change.is_a_new_gap for _, found in comparisons for change in found.changes]
    if not all(gaps) or any(found.only_before or found.only_after for _, found in comparisons):
        return DIFFERENT
    return COULD_NOT_JUDGE if gaps else 0


def _list(out: Console, title: str, lines: Sequence[str]) -> None:
    say(out, title)
    for line in lines:
        indented(out, plain(line))
