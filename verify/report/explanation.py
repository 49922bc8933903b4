"""One verdict in full: each layer, the design field by field, each draw, the code and what it printed."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from rich.console import Console
from rich.table import Table
from rich.text import Text

from causalverify import InputError
from causalverify.scenarios.spec import nearest
from causalverify.verify.read.observation import Observation
from causalverify.verify.report.terminal import indented, plain, table
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import Layer, Mark, Verdict

_LAST_LINES = 25


def find_verdict(folder: RunFolder, name: str) -> Verdict:
    """By its name in the run, by a path that ends in that, or by its file's name alone. The ending may be left off."""
    names = [verdict.workflow for verdict in folder.checked_verdicts()]
    tests = (
        lambda each: each == name,
        lambda each: f"/{name}".endswith(f"/{each}"),
        lambda each: any(f"/{form}".endswith(f"/{name}") for form in (each, PurePosixPath(each).with_suffix(""))),
    )
    found = next(filter(None, (list(filter(test, names)) for test in tests)), [])
    if not found:
        raise InputError(f"{folder.path} has no workflow {name!r}; the nearest is {nearest(name, names)!r}")
    if len(found) > 1:
        raise InputError(f"{name!r} could be {', '.join(found[:10])}; give the whole name")
    return next(verdict for verdict in folder.verdicts() if verdict.workflow == found[0])


def print_explanation(out: Console, folder: RunFolder, verdict: Verdict) -> None:
    out.print(plain(f"{verdict.workflow}  (model {verdict.model}, task {verdict.task})", "bold"))
    if facts := "; ".join(circumstances(verdict)):
        out.print(plain(facts))
    layers = Table.grid(padding=(0, 2))
    for name, layer in verdict.checks.items():
        layers.add_row(plain(name), _mark(layer), plain(layer.reason))
    out.print("", layers, sep="\n")
    for flag in verdict.flags:
        out.print(plain(f"flag on the task: {flag}", "yellow"))
    observation = folder.observation(verdict.workflow)
    if picked := candidates(verdict):
        out.print("\nEstimates that it printed", style="bold")
        indented(out, plain(picked, lines=True))
    _print_design(out, verdict)
    _print_draws(out, verdict, observation)
    if observation:
        _print_evidence(out, folder, observation)
    elif verdict.score and (reply := folder.text(folder.replies.source(verdict).path)):
        out.print("\nReply", style="bold")
        indented(out, plain(reply.strip(), lines=True))


def circumstances(verdict: Verdict) -> Iterator[str]:
    if score := verdict.score:
        yield f"track: {verdict.track}" + f"; invalid ({score.cause})" * (score.status == "invalid")
        yield from (f"{name}: {value:.4g}" for name, value in score.values.items())
    if verdict.pair:
        yield f"arm: {verdict.arm.replace('_', ' ')}; data: {verdict.pair.data}"
    if verdict.commitment:
        yield f"commitment: {verdict.commitment}"
    if verdict.reply:
        yield f"reply: {verdict.reply.status.replace('_', ' ')}"
    if verdict.confidence is not None:
        yield f"stated confidence: {verdict.confidence:g}"
    if verdict.recovery.within_listed is not None:
        yield f"the source's own rule: {'passes' if verdict.recovery.within_listed else 'fails'}"


def candidates(verdict: Verdict) -> str:
    """Those that a headline was picked from, a line each."""
    found = verdict.extraction
    if not found:
        return ""
    others = [f"  {each.line}" for each in found.candidates if each.line != found.line]
    return "\n".join([f"> {found.line}  (picked as {found.rule})", *others] if found.line else others)


def telling_draw(observation: Observation) -> int:
    """The first that went wrong, or else the task's own data."""
    broken = (number for number, run in enumerate(observation.runs) if run.status != "ok" or run.reported.problem)
    return next(broken, 0)


def _mark(layer: Layer) -> Text:
    if isinstance(layer, Mark) and layer.cause == "undeclared":
        return Text("INVALID", "red")
    if layer.cause:
        return Text(layer.cause.replace("_", " "), "yellow")
    return Text("pass", "green") if layer.passed else Text("FAIL", "red")


def _print_design(out: Console, verdict: Verdict) -> None:
    fields = table("field", "", "observed" if verdict.design.observed else "declared", "expected")
    for name, field in verdict.design.fields.items():
        mark = Text("ok", "green") if field.passed else Text("FAIL", "red")
        fields.add_row(plain(name), mark, plain(field.declared), plain(field.expected))
    if verdict.design.fields:
        out.print("\nDesign", style="bold")
        out.print(fields)


def _print_draws(out: Console, verdict: Verdict, observation: Observation | None) -> None:
    recovery = verdict.recovery
    if not (recovery.draws and observation):
        return
    draws = table(
        "data", "status", "estimate", "reference", "SE", "reference", "in band", "CPU s", "MB", numbers_from=2
    )
    for number, (draw, run) in enumerate(zip(recovery.draws, observation.runs, strict=False)):
        numbers = (draw.estimate, draw.reference_estimate, draw.se, draw.reference_se)
        shown = ("-" if value is None else f"{value:.5g}" for value in numbers)
        used = f"{run.cpu_seconds:.2f}", f"{run.peak_memory_mb:.0f}"
        draws.add_row(f"draw {number}" if number else "own", run.status, *shown, _yes(draw.within_band), *used)
    out.print("\nResults", style="bold")
    out.print(draws)
    facts = (
        f"within band: {_yes(recovery.within_band)}; exact: {_yes(recovery.exact)}; faithful: {_yes(recovery.faithful)}"
    )
    out.print(plain(f"{facts}; diagnosis: {', '.join(recovery.diagnosis) or 'none'}"))


def _print_evidence(out: Console, folder: RunFolder, observation: Observation) -> None:
    code = (folder.script(observation.workflow, observation.language) or "").rstrip().split("\n")
    out.print("\nCode that ran", style="bold")
    indented(out, plain("\n".join(f"{number:3}  {line}" for number, line in enumerate(code, start=1)), lines=True))
    draw = telling_draw(observation)
    run, where = observation.runs[draw], f"on hidden draw {draw}" if draw else "on the task's data"
    if run.log:
        out.print("\nActions", style="bold")
        indented(out, plain(run.log.strip(), lines=True))
    for title, text in (("Output", run.stdout), ("Errors and warnings", run.stderr), ("result.json", run.result_file)):
        if text and (lines := text.rstrip().split("\n")):
            out.print(f"\n{title} {where}" + f" (last {_LAST_LINES} lines)" * (len(lines) > _LAST_LINES), style="bold")
            indented(out, plain("\n".join(lines[-_LAST_LINES:]), lines=True))


def _yes(value: bool | None) -> str:
    return "-" if value is None else "yes" if value else "no"
