"""The `import` command."""

import dataclasses
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from causalverify.scenarios.text import first_few
from causalverify.verify.cli.progress import progress_bar
from causalverify.verify.importers.convert import convert
from causalverify.verify.importers.report import Report
from causalverify.verify.importers.request import Columns, Request
from causalverify.verify.importers.tasks import TASKS
from causalverify.verify.importers.workflows import WORKFLOWS
from causalverify.verify.report.terminal import console, indented, plain
from causalverify.verify.track_names import ANALYSIS

_KINDS = {"data": "with data", "context": "text-only", "unlabelled": "unlabelled"}
_REFITS = {
    "reproduced": "reproduced",
    "reproduced_by_reading": "reproduced by a later reading",
    "not_reproduced": "not reproduced",
    "not_fitted": "cannot be fitted",
    "not_listed": "not listed",
    "no_data": "without data",
}
_MOST_NAMED = 6


def run_import(
    kind: str,
    source: Path,
    *,
    out: Path,
    model: str | None,
    tasks: Path | None,
    as_json: bool,
    track: str = ANALYSIS,
    **named: str | None,
) -> None:
    columns = Columns(**{each.name: named[f"{each.name}_column"] for each in dataclasses.fields(Columns)})
    with progress_bar("Importing", "Imported") as advance:
        report = convert(Request(kind, source, columns, model), out, tasks, advance, track)
    if as_json:
        return click.echo(report.model_dump_json(exclude_none=True, ensure_ascii=True))
    screen = console()
    for each in ("flagged", "skipped"):
        if lines := list(_notes(report, each)):
            screen.print(each.capitalize(), style="bold")
        for line in lines:
            indented(screen, plain(line, "yellow"))
    for line in (*_counts(report), f"The report: {out / report.file}", *_next_steps(report, out, tasks)):
        screen.print(plain(line), soft_wrap=True)
    return None


def _notes(report: Report, kind: str) -> Iterator[str]:
    """Each cause once."""
    subjects = defaultdict(list)
    for note in (note for note in report.notes if note.kind == kind):
        subjects[note.reason].append(note.subject)
    for reason, names in subjects.items():
        yield f"{first_few(names, _MOST_NAMED)}: {reason}"


def _counts(report: Report) -> Iterator[str]:
    if tasks := report.tasks:
        kinds = _listed(Counter(each.kind for each in tasks), _KINDS)
        yield f"Tasks: {len(tasks)} ({kinds}){_kept(sum(not each.written for each in tasks))}"
    if refits := _listed(Counter(each.refit for each in tasks if each.refit), _REFITS):
        yield f"Listed values: {refits}"
    if report.items is not None:
        yield f"Items of {report.track}: {report.items}{_kept(report.items - (report.new_items or 0))}"
    if report.scores:
        yield f"The source's own scores: {report.same_scores} of {report.scores} equal ours"
    if total := sum(report.replies.values()):
        ends = _listed(Counter(report.replies), {each: each.replace("_", " ") for each in sorted(report.replies)})
        models = f"{len(report.models)} model{'s' * (len(report.models) != 1)}"
        yield f"Replies: {total} of {models} ({ends}){_kept(total - report.new_replies)}"


def _listed(counts: Counter[str], names: dict[str, str]) -> str:
    return ", ".join(f"{counts[key]} {name}" for key, name in names.items() if counts[key])


def _kept(count: int) -> str:
    return f", {count} of them already there" * bool(count)


def _next_steps(report: Report, out: Path, tasks: Path | None) -> Iterator[str]:
    home = out / TASKS if (report.tasks or report.items or not tasks) and (out / TASKS).is_dir() else tasks
    own, workflows = ["--tasks", str(home)] if home else [], str(out / WORKFLOWS)
    own += ["--track", report.track] if report.track else []
    score = shlex.join(["causalverify", "verify", workflows, *own])
    if (out / WORKFLOWS).is_dir():
        yield f"Next: {score}"
        if any(each.kind == "data" for each in report.tasks):
            yield "Add --rule listed to let the source's own rule decide."
    elif home:
        yield f"Next: {shlex.join(['causalverify', 'ask', *own, '--model', 'NAME', '--out', workflows])}"
        yield f"Or import replies into the same folder. Then: {score}"
