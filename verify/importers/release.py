"""The CausalVerify paper's release: scenarios with their data, real-paper contexts, and cached replies."""

import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.references import DesignError
from causalverify.scenarios.listed import UNSTATED, agrees
from causalverify.verify.importers.release_keys import METHODS, key_of, other_starts
from causalverify.verify.importers.replies import Reply, turn
from causalverify.verify.importers.report import ImportedTask, Log, Refit
from causalverify.verify.importers.request import Contents, Request
from causalverify.verify.importers.sources import file_within, json_of, number, object_in, task_id, text_of, words
from causalverify.verify.importers.tasks import DataFile, Draft, Drafts, Keys, tried

_SCENARIOS, _PAPERS = "experiments/exp_b/scenarios", "experiments/exp_a/papers"
_OUTPUTS = {"experiments/exp_b/outputs": "scenario_id", "experiments/exp_a/outputs": "paper_id"}
_TARGETS, _LABELS = "audit/dgp_verification.json", "audit/gt_aggregate_decisions.json"
_TOLERANCE = 0.5
_DAYS_AFTER = 11  # it passes a sum over up to so many days, against its effect for one


def read(request: Request, log: Log) -> Contents:
    release = _Release(_root(request.source), log)
    return Contents(release.scenarios() | release.contexts(), release.replies())


def _root(source: Path) -> Path:
    """An archive unpacks into one more folder."""
    for roots in ([source], sorted(source.glob("*/")) if source.is_dir() else []):
        found = [root for root in roots if any(any((root / each).glob("*.json")) for each in (_SCENARIOS, _PAPERS))]
        if len(found) == 1:
            return found[0]
    raise InputError(f"{source} has neither {_SCENARIOS} nor {_PAPERS}; give the release's top folder")


class _Release:
    def __init__(self, root: Path, log: Log) -> None:
        self._root, self._log = root, log
        self._targets = self._audit(_TARGETS, "scenario_id")
        self._labels = self._audit(_LABELS, "paper_id")

    def scenarios(self) -> Drafts:
        return self._drafts(_SCENARIOS, self._scenario)

    def contexts(self) -> Drafts:
        for file in sorted((self._root / _PAPERS).glob("_*/*.json")):
            self._log.skip(file.stem, f"the release set it aside in {file.parent.name}")
        return self._drafts(_PAPERS, self._context)

    def replies(self) -> list[Reply]:
        withdrawn = {_paper_id(file.stem) for file in (self._root / _PAPERS).glob("_*/*.json")}
        withdrawn -= {_paper_id(file.stem) for file in (self._root / _PAPERS).glob("*.json")}
        replies = [reply for folder, key in _OUTPUTS.items() for reply in self._outputs(folder, key)]
        for reply in (reply for reply in replies if reply.task in withdrawn):
            self._log.skip(f"{reply.model}/{reply.task}", "it is a reply to a paper that the release set aside")
        return [reply for reply in replies if reply.task not in withdrawn]

    def _outputs(self, folder: str, key: str) -> Iterator[Reply]:
        for name, file in self._files(folder).items():
            try:
                yield _reply(object_in(file), key)
            except InputError as error:
                self._log.skip(name, error)

    def _drafts(self, folder: str, convert: Callable[[Keys], Draft]) -> Drafts:
        def draft(file: Path) -> Draft:
            return convert(object_in(file))

        return {name: functools.partial(draft, file) for name, file in self._files(folder).items()}

    def _files(self, folder: str) -> dict[str, Path]:
        if not (files := sorted((self._root / folder).glob("[!.]*.json"))):
            self._log.skip(folder, "this copy of the release does not hold it")
        return {f"{folder}/{file.name}": file for file in files}

    def _audit(self, name: str, key: str) -> dict[str, Keys]:
        if not (self._root / name).exists():
            return {}
        try:
            rows = json_of(text_of(self._root / name))
            if not isinstance(rows := rows.get("results") if isinstance(rows, dict) else rows, list):
                raise InputError("it holds no list of results")
        except InputError as error:
            raise InputError(f"{self._root / name}: {error}; restore it from the release") from None
        return {words(row.get(key)): row for row in rows if isinstance(row, dict)}

    def _scenario(self, record: Keys) -> Draft:
        name, family = _needed(record, "scenario_id"), _needed(record, "method_family").upper()
        if family not in METHODS:
            raise InputError(f"its method_family is {family!r:.40}, and not one of {', '.join(METHODS)}")
        story = _story(record, "title", "data_description")
        target = self._targets.get(name, {})
        entry = ImportedTask(
            id=task_id(name), kind="context", method=METHODS[family], listed=number(target.get("estimated"))
        )
        refit: Refit = "no_data"
        try:
            path = words(record.get("data_file")) or f"experiments/exp_b/data/{name}_data.csv"
            if not (file := file_within(self._root, path)):
                raise InputError("the release lacks its data file")
            refit = "not_fitted"
            return self._with_data(entry, story, family, DataFile.read(file), path, target)
        except (InputError, DesignError) as error:
            self._log.flag(entry.id, f"only its method is scored: {error}")
            return Draft(entry.model_copy(update={"refit": refit}), story | _method_only(METHODS[family]))

    def _with_data(
        self, entry: ImportedTask, story: Keys, family: str, data: DataFile, path: str, target: Keys
    ) -> Draft:
        told = f"{story['question']} {story['context']}"
        key = key_of(family, data.table.data, told)
        for start in other_starts(data.table.data, told) if family == "DID" else ():
            self._log.flag(entry.id, f"its story names period {start}, where its data start no treatment; both pass")
        keys, fit = tried(story | {"open_conventions": True} | data.keys(path) | key, data)
        se = abs(number(target.get("standard_error")) or 0)
        listed: Keys = {"source": "CausalVerify", "estimate": entry.listed} | ({"se": se} if se else {})
        if entry.listed is None:
            refit, listed = "not_listed", {"source": "CausalVerify's estimator, refitted", "estimate": fit.estimate}
            self._log.flag(entry.id, f"{_TARGETS} lists no value, so the release's rule is held to the refit")
        elif agrees(fit.estimate, entry.listed, se):
            refit = "reproduced"
        else:
            refit = "not_reproduced"
            self._log.flag(entry.id, f"the release lists {entry.listed:g}, and its estimator gives {fit.estimate:.4g}")
        listed |= {"tolerance": _TOLERANCE} | ({"multiples": _DAYS_AFTER} if family == "EVENT_STUDY" else {})
        entry = entry.model_copy(update={"kind": "data", "refit": refit, "estimate": fit.estimate})
        return Draft(entry, keys | {"listed": listed}, data)

    def _context(self, record: Keys) -> Draft:
        """The paper's own `method_family` is an early guess, which the vote overturned for many."""
        name = _needed(record, "paper_id")
        story = _story(record, "data_description", "institutional_context")
        paper = [words(record.get(key)) for key in ("authors", "title", "source")]
        story["citation"] = ", ".join(filter(None, paper)) if paper[0] else paper[1]
        label = words(self._labels.get(name, {}).get("new_method"))
        if method := METHODS.get(label.upper()):
            return Draft(ImportedTask(id=task_id(name), kind="context", method=method), story | _method_only(method))
        cause = f"its label is {label or 'empty'}" if name in self._labels else f"{_LABELS} has no label for it"
        self._log.flag(task_id(name), f"{cause}, so no layer of it is scored")
        guess = _method_only(METHODS.get(words(record.get("method_family")).upper(), "regression"))
        entry = ImportedTask(id=task_id(name), kind="unlabelled")
        return Draft(entry, story | guess | {"sources": {"method": {"source": UNSTATED}}})


def _method_only(method: str) -> Keys:
    return {"design": {"method": method}}


def _story(record: Keys, *parts: str) -> Keys:
    return {
        "question": _needed(record, "research_question"),
        "context": "\n\n".join(filter(None, (words(record.get(key)) for key in parts))),
        **{key: words(record.get(key)) for key in ("domain", "difficulty")},
        "extract": True,
    }


def _reply(record: Keys, key: str) -> Reply:
    response: Any = record.get("llm_response")
    if not (isinstance(response, dict) or record.get("error")):
        raise InputError("it has no llm_response")
    response = response if isinstance(response, dict) else {}
    if not isinstance(text := response.get("content"), str | None):
        raise InputError("its content is not text")
    facts = {name: response.get(name) for name in ("stop_reason", "input_tokens", "output_tokens")}
    model, error = _needed(response | record, "model"), response.get("error") or record.get("error")
    return Reply(_needed(record, key), turn(model, text, error=error, asked=record.get("run_at"), **facts))


def _needed(record: Keys, key: str) -> str:
    if not (text := words(record.get(key))):
        raise InputError(f"it has no {key}")
    return text


def _paper_id(stem: str) -> str:
    return re.sub(r"(?<=\d)_.*", "", stem)
