"""Which verdicts differ between two runs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from rich.console import Console

from causalverify.verify.report.terminal import indented, plain
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.verdict import LAYERS, Layer, Verdict

_SETTINGS = (
    "version",
    "track",
    "rule",
    "extract",
    "seeds",
    "salted",
    "limits",
    "python",
    "catalogue_version",
    "finished",
)
_FACTS = ("within_band", "within_listed", "exact", "faithful")
_DETAILS = (*_FACTS, "diagnosis")


@dataclass(frozen=True)
class Change:
    """`moved` has each part before and after. `reasons` are the later run's, and `inputs` what else differs."""

    workflow: str
    later_workflow: str
    moved: dict[str, tuple[str, str]]
    reasons: tuple[str, ...]
    inputs: tuple[str, ...]

    @property
    def is_a_new_gap(self) -> bool:
        """Whether the later run merely could not judge it."""
        layers = [after for name, (_, after) in self.moved.items() if name not in _DETAILS]
        return bool(layers) and set(layers) == {"harness"}


@dataclass(frozen=True)
class Comparison:
    compared: int
    changes: tuple[Change, ...]
    only_before: tuple[str, ...]
    only_after: tuple[str, ...]
    settings: dict[str, tuple[str, str]]


class _State(NamedTuple):
    workflow: str
    model: str
    task: str
    parts: dict[str, str]
    reasons: dict[str, str]


def compare_runs(before: RunFolder, after: RunFolder) -> Comparison:
    manifests = before.manifest(), after.manifest()
    earlier, later = ({each.workflow: _state(each) for each in run.checked_verdicts()} for run in (before, after))
    pairs = sorted(_matched(earlier, later), key=lambda pair: pair[0].workflow)
    changes = (_change(*pair, *manifests) for pair in pairs)
    settings = _differences(*map(_settings, manifests))
    return Comparison(len(pairs), tuple(each for each in changes if each.moved), tuple(earlier), tuple(later), settings)


def print_comparison(out: Console, found: Comparison, names: tuple[str, str]) -> None:
    out.print(plain(f"{len(found.changes)} of {found.compared} verdicts changed from {names[0]} to {names[1]}."))
    for name, (before, after) in found.settings.items():
        indented(out, plain(f"{name}: {before} -> {after}", "yellow"))
    moves = ((name, *states) for each in found.changes for name, states in each.moved.items() if name not in _DETAILS)
    order = {name: place for place, name in enumerate(LAYERS)}
    for (name, before, after), count in sorted(
        Counter(moves).items(), key=lambda item: (order.get(item[0][0], -1), item)
    ):
        indented(out, plain(f"{name}, {before} -> {after}: {count}"))
    for change in found.changes:
        renamed = f" -> {change.later_workflow}" * (change.later_workflow != change.workflow)
        inputs = f" (another {' and '.join(change.inputs)})" * bool(change.inputs)
        out.print("", plain(change.workflow + renamed + inputs, "bold"), sep="\n", soft_wrap=True)
        for name, (before, after) in change.moved.items():
            indented(out, plain(f"{name}: {before} -> {after}"))
        for reason in change.reasons:
            indented(out, plain(reason), 4)
    for name, workflows in zip(names, (found.only_before, found.only_after), strict=True):
        if workflows:
            out.print("", plain(f"Only in {name}", "bold"), sep="\n")
        for workflow in workflows:
            indented(out, plain(workflow))


def _settings(manifest: Manifest) -> dict[str, str]:
    found = {name: str(getattr(manifest, name)) for name in _SETTINGS} | {"code": manifest.code_sha256[:12]}
    if sandbox := manifest.sandbox:
        found["sandbox"] = sandbox.name
        for language, runtime in sandbox.runtimes.items():
            found |= {language: runtime.version} | {f"{language} {name}": at for name, at in runtime.packages.items()}
    return found


def _state(verdict: Verdict) -> _State:
    recovery = verdict.recovery
    checks = verdict.score.marks if verdict.score else verdict.layers
    parts = {name: _word(layer) for name, layer in checks.items()}
    reasons = {name: layer.reason for name, layer in checks.items()}
    if score := verdict.score:
        parts["answer"], reasons["answer"] = score.status, score.reason
        parts["diagnosis"] = ", ".join(sorted({mark.code for mark in score.marks.values() if mark.code})) or "none"
    else:
        parts |= {name: {True: "yes", False: "no", None: "none"}[getattr(recovery, name)] for name in _FACTS}
        parts["diagnosis"] = ", ".join(sorted(recovery.diagnosis)) or "none"
    return _State(verdict.workflow, verdict.model, verdict.task, parts, reasons)


def _word(layer: Layer) -> str:
    return layer.cause or ("pass" if layer.passed else "fail")


def _matched(earlier: dict[str, _State], later: dict[str, _State]) -> Iterator[tuple[_State, _State]]:
    """Takes the pairs out of both. Runs of one model each are matched by file, whatever the models are called."""
    keys: list[Callable[[_State], object]] = [lambda each: each.workflow, lambda each: (each.model, _file(each))]
    if all(len({each.model for each in run.values()}) == 1 for run in (earlier, later)):
        keys.append(_file)
    for key in keys:
        waiting = {key(each): each for each in later.values()}
        for state in list(earlier.values()):
            if other := waiting.pop(key(state), None):
                yield earlier.pop(state.workflow), later.pop(other.workflow)


def _file(state: _State) -> str:
    return PurePosixPath(state.workflow).name


def _change(before: _State, after: _State, *manifests: Manifest) -> Change:
    moved = _differences(before.parts, after.parts)
    layers = [name for name in moved if name in after.reasons] or ["recovery"]
    inputs = _differences(*map(_inputs, (before, after), manifests))
    reasons = dict.fromkeys(filter(None, map(after.reasons.get, layers)))
    return Change(before.workflow, after.workflow, moved, tuple(reasons), tuple(inputs))


def _inputs(state: _State, manifest: Manifest) -> dict[str, str]:
    task = manifest.tasks.get(state.task)
    data = {"task": task.sha256, "set of draws": " ".join(draw.data_sha256 for draw in task.draws)} if task else {}
    return data | ({"reply": manifest.workflows[state.workflow]} if state.workflow in manifest.workflows else {})


def _differences(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    return {name: (value, after[name]) for name, value in before.items() if after.get(name, value) != value}
