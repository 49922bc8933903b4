"""ReplaySCM's runtime files, as items of the track mechanisms, with the answers in them and in files of predictions."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.scenarios.paths import is_stray
from causalverify.verify.importers.official_scores import differences
from causalverify.verify.importers.replies import Reply, turn
from causalverify.verify.importers.report import Log
from causalverify.verify.importers.request import Contents, Request
from causalverify.verify.importers.sheets import records_in
from causalverify.verify.importers.sources import task_id, words
from causalverify.verify.importers.yaml_files import yaml_in
from causalverify.verify.tracks import Item, score_reply
from causalverify.verify.tracks.item_files import item_of
from causalverify.verify.tracks.mechanisms import TRACK
from causalverify.verify.tracks.mechanisms.items import Puzzle
from causalverify.verify.tracks.mechanisms.library import MOST_PARENTS
from causalverify.verify.tracks.mechanisms.proof import is_only_fit

Record = dict[str, Any]

_RUNTIME, _PREDICTIONS = (".yaml", ".yml"), (".jsonl", ".json")
_HIDDEN = ("no_topological_order", "unknown_topological_order", "blind_topological_order", "ntopo", "no_topo")
_KINDS = {"CIND_A_SCM": None, "CIND_A_SCM_ROOT_UNKNOWN": "hidden-roots", "CIND_A_SCM_ALT_EXP": "alternative"}


def read(request: Request, log: Log) -> Contents:
    source = request.source
    files = sorted(file for file in source.iterdir() if not is_stray(file.name)) if source.is_dir() else [source]
    items: list[Item] = []
    replies: list[Reply] = []
    for file in files:
        try:
            if file.suffix.lower() in _PREDICTIONS:
                replies += _predictions(file, request.model, log)
            elif file.suffix.lower() in _RUNTIME or file == source:
                for item, own in _problems(file, log):
                    items.append(item)
                    replies += own
        except InputError as error:
            log.skip(file.name, error)
    return Contents(replies=replies, items={TRACK.name: items} if items else {})


def _problems(file: Path, log: Log) -> Iterator[tuple[Item, list[Reply]]]:
    found = yaml_in(file)
    if not isinstance(records := found.get("problems") if isinstance(found, dict) else found, list):
        raise InputError("it has no list of problems, as a runtime file does")
    for number, record in enumerate(records, start=1):
        try:
            item = _item(_at(record, "problem"))
        except InputError as error:
            log.skip(f"{file.name}, problem {number}", error)
            continue
        results = record.get("modelResults")
        answers = (
            [(model, each) for model, each in results.items() if isinstance(each, dict)]
            if isinstance(results, dict)
            else []
        )
        replies = [
            _reply(item.id, model, _text(each, "extractedAnswer", "rawResponse", "response"), each)
            for model, each in answers
        ]
        for reply, (model, result) in zip(replies, answers, strict=True):
            if reply.answer.text and isinstance(official := result.get("evaluation"), dict):
                log.compared(f"{model}/{item.id}", differences(score_reply(item, reply.answer.text), official))
        yield item, replies


def _item(problem: Record) -> Item:
    task, gold = _at(problem, "task"), _at(problem, "goldAnswer")
    given, name = _at(task, "parameters"), words(task.get("taskName")).upper()
    if name not in _KINDS:
        raise InputError(f"its task {name!r:.60} is none of the paper's settings, which are {', '.join(_KINDS)}")
    roots = _at(given, "rootVariables", list)
    order = _at(given, "topologicalOrder", list)
    variant = words(given.get("scmPromptVariant") or given.get("promptVariant")).lower()
    is_hidden, is_partial = variant in _HIDDEN, variant.startswith("partial")
    worlds = _at(problem, "worlds", list)
    record = {
        "id": _id(_at(problem, "instanceId", str)),
        "kind": _KINDS[name] or ("hidden-order" if is_hidden else "block-order" if is_partial else "ordered"),
        "variables": _at(_at(problem, "signature"), "variables", list),
        "order": [*(each for each in order if each in roots), *(each for each in order if each not in roots)],
        "roots": len(roots),
        "blocks": []
        if is_hidden
        else _at(given, "topologicalLayers", list)
        if is_partial
        else [[each] for each in order],
        "mechanisms": _at(_at(gold, "scm"), "mechanisms"),
        "training": [_world(each) for each in worlds if _at(each, "split", str).lower() == "train"],
        "held_out": [_world(each) for each in worlds if _at(each, "split", str).lower() == "heldout"],
        "window": given.get("maxPredecessorsPerMechanism") or MOST_PARENTS,
    }
    if len(record["training"]) + len(record["held_out"]) < len(worlds):
        raise InputError("a world's split is neither train nor heldout; mend it there")
    if record["kind"] == "alternative":
        record["reference"] = _at(_at(gold, "scm_alt_exp"), "referenceMechanisms")
    item = item_of(record, TRACK)
    if isinstance(item, Puzzle) and item.kind != "hidden-roots":
        return item.model_copy(update={"proved": is_only_fit(item.variables, item.truth, item.training, MOST_PARENTS)})
    return item


def _world(world: Record) -> tuple[list[str], list[object]]:
    setting = _at(world, "intervention") if world.get("intervention") else {}
    named = [*_at({"targets": []} | setting, "targets", list), *_at({"assignments": {}} | setting, "assignments")]
    return sorted(set(map(words, named))), _at(world, "rows", list)


def _predictions(file: Path, model: str | None, log: Log) -> Iterator[Reply]:
    for place, row in records_in(file, (), log):
        name, text = words(row.get("instanceid")), _text(row, "extractedanswer", "response", "rawresponse")
        if name and (own := model or words(row.get("model"))):
            yield _reply(_id(name), own, text, {})
        else:
            log.skip(place, "it needs an instanceId, and a model or --model")


def _text(record: Record, extracted: str, *raw: str) -> str | None:
    """As for the official scorer, an answer that was already extracted stands for the response."""
    if isinstance(answer := record.get(extracted), dict):
        return json.dumps(answer)
    return next((text for key in raw if isinstance(text := record.get(key), str)), None)


def _reply(item: str, model: str, text: str | None, facts: Record) -> Reply:
    error = words(facts.get("error")) or (words(facts.get("runStatus")) if facts.get("success") == "false" else None)
    return Reply(item, turn(model, text, error=error, stop_reason=facts.get("finishReason")))


def _id(instance: str) -> str:
    return task_id(f"replayscm-{instance.strip()}")


def _at(record: object, key: str, kind: type = dict) -> Any:
    if not (isinstance(record, dict) and isinstance(record.get(key), kind)):
        raise InputError(f"its {key} is missing, or of another form than in the release's runtime files")
    return record[key]
