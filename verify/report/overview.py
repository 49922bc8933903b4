"""A run at a glance: the four-layer table by model, then what failed and why."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from rich.console import Console
from rich.text import Text

from causalverify.verify.report.profile import SOURCE_RULE, Profile, Tally
from causalverify.verify.report.terminal import indented, plain, table
from causalverify.verify.verdict import LAYERS, Verdict


def print_overview(out: Console, verdicts: Callable[[], Iterator[Verdict]], most: int | None = None) -> None:
    """`verdicts` is called for each pass, so that a large run is never held in memory. `most` caps each list."""

    def with_layers() -> Iterator[Verdict]:
        return (each for each in verdicts() if not each.score)

    profile = Profile(with_layers())
    columns = [*LAYERS, *[SOURCE_RULE] * any(tally.counted[SOURCE_RULE] for tally in profile.models.values())]
    rates = table("model", "workflows", *columns, numbers_from=1)
    for model, tally in sorted(profile.models.items()):
        rates.add_row(plain(model), str(tally.workflows), *(_rate(tally, layer) for layer in columns))
    out.print(rates)
    _print_list(out, "Failures", ((each, _failures(each)) for each in with_layers()), most)
    _print_list(out, "Could not judge (left out of the rates)", ((each, _gaps(each)) for each in with_layers()), most)
    _print_notes(
        out, "Missing replies", {model: ", ".join(tasks) for model, tasks in profile.missing_replies().items()}
    )
    uncommitted = {
        model: f"{each.uncommitted} of {each.workflows}"
        for model, each in sorted(profile.models.items())
        if each.uncommitted
    }
    _print_notes(out, "Designs that `ask` or `prompts` did not commit before the data were shown", uncommitted)
    _print_notes(out, "Flags on tasks", {task: "; ".join(flags) for task, flags in sorted(profile.flags.items())})


def _rate(tally: Tally, layer: str) -> str:
    passed, counted = tally.passed[layer], tally.counted[layer]
    return f"{passed}/{counted} {passed / counted:4.0%}" if counted else "-"


def _failures(verdict: Verdict) -> list[Text]:
    failed = {name: layer for name, layer in verdict.layers.items() if layer.counts and not layer.passed}
    if "implementation" in failed:
        del failed["recovery"]  # it follows
    codes = f" [{', '.join(verdict.recovery.diagnosis)}]" if verdict.recovery.diagnosis else ""
    by_reason = itertools.groupby(failed, key=lambda name: failed[name].reason + codes * (name == "recovery"))
    return [Text.assemble((f"{', '.join(names)}: ", "red"), plain(reason)) for reason, names in by_reason]


def _gaps(verdict: Verdict) -> list[Text]:
    reasons = (layer.reason for layer in verdict.layers.values() if layer.cause == "harness")
    return [plain(reason.removeprefix("could not judge: "), "yellow") for reason in dict.fromkeys(reasons)]


def _print_list(out: Console, title: str, entries: Iterable[tuple[Verdict, list[Text]]], most: int | None) -> None:
    count = 0
    for count, (verdict, lines) in enumerate(((verdict, lines) for verdict, lines in entries if lines), start=1):
        if count == 1:
            out.print(f"\n{title}", style="bold")
        if most is None or count <= most:
            indented(out, plain(verdict.workflow))
            for line in lines:
                indented(out, line, 4)
    if most is not None and count > most:
        indented(out, plain(f"and {count - most} more; `causalverify report RUN` lists all"))


def _print_notes(out: Console, title: str, notes: dict[str, str]) -> None:
    if notes:
        out.print(f"\n{title}", style="bold")
    for name, note in notes.items():
        indented(out, plain(f"{name}: {note}"))
