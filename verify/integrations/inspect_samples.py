"""Tasks as Inspect's samples, chosen and worded as for `ask`."""

from pathlib import Path

from inspect_ai.dataset import Sample

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.api.choices import check_one_of
from causalverify.verify.ask import Request
from causalverify.verify.ask.wording import Wording
from causalverify.verify.read.exchange import REFERENCE
from causalverify.verify.verdict import ARMS, REFERENCE_DESIGN


def samples(
    kinds: tuple[str, ...], ids: str | list[str] | None, arm: str, language: str, tasks: Path | None
) -> list[Sample]:
    check_one_of("arm", arm, tuple(ARMS))
    check_one_of("language", language, ("python", "r"))
    # Inspect reads arguments as YAML, where an id may turn into a number.
    names = tuple(map(str, ids if isinstance(ids, list | tuple) else [ids] * (ids is not None)))
    wordings = {name: Wording(folder, language) for name, folder in _chosen(kinds, names, tasks).items()}
    return [
        Sample(
            _first_prompt(wording, each),
            id=name + f".{REFERENCE}" * (each == REFERENCE_DESIGN),
            metadata={"task": name, "arm": each},
        )
        for name, wording in wordings.items()
        for each in ARMS[arm]
    ]


def _first_prompt(wording: Wording, arm: str) -> str:
    if arm == REFERENCE_DESIGN:
        return wording.reference()
    return wording.design() if wording.is_pair else wording.single()


def _chosen(kinds: tuple[str, ...], names: tuple[str, ...], tasks: Path | None) -> dict[str, Path]:
    known, plain = find_tasks(tasks), [name for name in names if "*" not in name]
    folders = Request(out=Path(), names=names, tasks=tasks, kinds=kinds).folders()
    chosen = {name: folder for name, folder in known.items() if folder in folders}
    for name in plain:
        if name not in chosen:
            remedy = "Pairs are in causalverify/twins and the rest in causalverify/scenarios; give a folder as `tasks`"
            raise InputError(f"{name!r} is not the id of a task of the kind {' or '.join(kinds)}. {remedy}")
    return chosen
