"""CauSciBench: questions with a method, variables and an effect, some of them with data."""

import contextlib
import csv
import functools
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.references import Design, DesignError
from causalverify.references.methods import method_named
from causalverify.scenarios.listed import Listed, agrees
from causalverify.verify.importers.causcibench_keys import binary_models, choose, key_by_name, key_with_data
from causalverify.verify.importers.causcibench_readings import readings
from causalverify.verify.importers.causcibench_roles import Roles, roles_of
from causalverify.verify.importers.report import ImportedTask, Log
from causalverify.verify.importers.request import Contents, Request
from causalverify.verify.importers.sources import file_within, json_of, number, plain_name, text_of, words
from causalverify.verify.importers.tasks import DataFile, Draft, Drafts, Keys, tried

_SOURCE, _TOLERANCE = "CauSciBench", 0.05
_GLM = re.compile(r"glm|logit|logistic( regression)?|probit", re.IGNORECASE)
_RANDOMISED = re.compile(r"randomi[sz]ed|randomly (assigned|allocated)|random assignment", re.IGNORECASE)
_FITTED = ("experiment", "regression", "matching", "did", "iv", "rdd")
_MAY_BE_ABSENT = {"covariates", "unit", "time", "interaction"}


def read(request: Request, log: Log) -> Contents:
    """An id holds the question's place in its file, which is all that tells the source's questions apart."""
    drafts: Drafts = {}
    data_in = functools.lru_cache(maxsize=1)(DataFile.read)
    for file in _files(request.source):
        try:
            if not isinstance(records := json_of(text_of(file)), list):
                raise InputError("it holds no list of questions")
        except InputError as error:
            log.skip(file.name, error)
            continue
        home = file.resolve().parents[file.resolve().parent.name == "json"]
        split = _slug(file.stem.removesuffix("_data"))
        randomised = _randomised(home / f"{file.stem.removesuffix('_data')}_info.csv")
        for place, record in enumerate(records, start=1):
            question = functools.partial(_Question, f"{split}-{place:03}", record, randomised, log)
            drafts[f"{file.name}, question {place}"] = functools.partial(_draft, question, home, data_in)
    return Contents(drafts)


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    for pattern in ("data/json/[!.]*.json", "json/[!.]*.json", "[!.]*.json", "*/data/json/[!.]*.json"):
        if files := sorted(source.glob(pattern)):
            return files
    raise InputError(f"{source} has no data/json/*.json; give CauSciBench's top folder, its data folder or one file")


def _randomised(file: Path) -> dict[str, bool]:
    """By question. Only the table of studies says which are experiments."""
    with contextlib.suppress(InputError, csv.Error):
        rows = csv.DictReader(io.StringIO(text_of(file)))
        flags = {words(row.get("natural_language_query")): number(row.get("is_rct")) for row in rows}
        return {question: flag == 1 for question, flag in flags.items() if flag is not None}
    return {}


def _draft(make: Callable[[], "_Question"], home: Path, data_in: Callable[[Path], DataFile]) -> Draft:
    question = make()
    try:
        file = _data_file(home, question.path)
        data = data_in(file) if file else None
    except InputError as error:
        return question.unfitted(None, error)
    if data is None:
        return question.by_name(None, refit="no_data")
    try:
        return question.with_data(data)
    except (InputError, DesignError) as error:
        return question.unfitted(data, error)


def _data_file(home: Path, path: str) -> Path | None:
    """`home` is the data folder, and the path starts above it."""
    names = (path.removeprefix("./").removeprefix("data/"), path, Path(path).name) if path else ()
    return next(filter(None, (file_within(home, name) for name in names)), None)


class _Question:
    def __init__(self, place: str, record: Any, randomised: dict[str, bool], log: Log) -> None:
        if not isinstance(record, dict) or not words(record.get("query")):
            raise InputError("it has no query")
        self._record, self._log, self.path = record, log, words(record.get("dataset_path"))
        self._id = f"{place}-{_slug(Path(self.path).stem)}".rstrip("-")
        self._story = words(record["query"]), words(record.get("dataset_description"))
        self._is_glm = bool(_GLM.fullmatch(name := words(record.get("method"))))
        if not (method := "regression" if self._is_glm else method_named(name)):
            raise InputError(f"its method, {name!r:.60}, is not a known one")
        is_randomised = randomised.get(self._story[0], bool(_RANDOMISED.search(self._story[1])))
        self._method = "experiment" if method == "regression" and is_randomised else method
        # Only where they are what identifies the effect does a right design need the source's controls.
        self._optional = method in ("did", "rdd") or (is_randomised and method != "matching")
        effect, se = number(record.get("effect")), abs(number(record.get("std_error")) or 0) or None
        self._listed = None if effect is None else Listed(source=_SOURCE, estimate=effect, se=se, tolerance=_TOLERANCE)

    def with_data(self, data: DataFile) -> Draft:
        roles = roles_of(self._record, data.table.data)
        design = self._design(roles)
        self._check(design, roles)
        if self._is_glm:
            return self._as_glm(design, data)
        found = readings(design, roles, data.table.data, self._story, optional=self._optional)
        choice = choose(found, data.table.data, listed := self._listed)
        keys = self._told() | {"open_conventions": True} | data.keys(self.path)
        keys |= {"listed": listed.model_dump(exclude_none=True, exclude={"multiples"})} if listed else {}
        keys, fit = tried(keys | key_with_data(choice, roles, optional=self._optional), data)
        self._flag_names(roles, "its data")
        refit = self._refit(fit.estimate, choice.chosen.name, choice.tried, is_plainest=choice.is_plainest)
        return Draft(self._entry(kind="data", method=keys["design"]["method"], **refit), keys, data)

    def unfitted(self, data: DataFile | None, error: Exception) -> Draft:
        self._log.flag(self._id, f"it cannot be fitted, and is text-only: {error}")
        return self.by_name(data, refit="not_fitted")

    def by_name(self, data: DataFile | None, **refit: Any) -> Draft:
        roles = roles_of(self._record, data.table.data if data else None)
        self._flag_names(roles, "its data" if data else "its description")
        columns = {"columns": data.keys("")["columns"]} if data else {}
        key = key_by_name(self._design(roles), roles, optional=self._optional)
        return Draft(self._entry(kind="context", method=self._method, **refit), self._told() | columns | key)

    def _check(self, design: Design, roles: Roles) -> None:
        if self._method not in _FITTED:
            raise DesignError(f"the source's fields do not say enough for {self._method}")
        for role in sorted(roles.absent.keys() - _MAY_BE_ABSENT):
            raise DesignError(f"the data has no column for the {role}, {', '.join(roles.absent[role])}")
        for role in ("outcome", *["treatment"] * (self._method not in ("did", "rdd"))):
            if not getattr(design, role):
                raise DesignError(f"the source names no {role}")

    def _as_glm(self, design: Design, data: DataFile) -> Draft:
        """A linear reference would fail every right script."""
        fits, listed = binary_models(design, data.table.data), self._listed
        plain = next(iter(fits))
        name = next((each for each in fits if listed and agrees(fits[each], listed.estimate, listed.se)), plain)
        self._log.flag(self._id, "it is text-only: no canonical estimator gives the coefficient of a logit or a probit")
        return self.by_name(data, **self._refit(fits[name], name, len(fits), is_plainest=name == plain))

    def _refit(self, estimate: float, reading: str, count: int, *, is_plainest: bool) -> Keys:
        facts = {"estimate": estimate, "reading": reading, "readings": count}
        if not (listed := self._listed):
            return facts | {"refit": "not_listed"}
        if not agrees(estimate, listed.estimate, listed.se):
            gap = f"it lists {listed.estimate:g}, and the refit ({reading}) gives {estimate:.4g}"
            self._log.flag(self._id, f"not reproduced: {gap}")
            return facts | {"refit": "not_reproduced"}
        if not is_plainest:
            self._log.flag(self._id, f"reproduced only by one of {count} readings, which may be chance: {reading}")
        return facts | {"refit": "reproduced" if is_plainest else "reproduced_by_reading"}

    def _design(self, roles: Roles) -> Design:
        one = {role: roles.one(role) for role in ("outcome", "treatment", "unit", "time")}
        instruments = roles.all("instruments") if self._method == "iv" else ()
        own = (one["outcome"], one["treatment"], *instruments)
        return Design(
            method=self._method,
            covariates=tuple(text for text in roles.all("covariates") if text not in own),
            instruments=instruments,
            running=roles.one("running") if self._method == "rdd" else None,
            **one,
        )

    def _flag_names(self, roles: Roles, where: str) -> None:
        if absent := dict.fromkeys(name for names in roles.absent.values() for name in names):
            self._log.flag(self._id, f"{where} lacks what it lists as {', '.join(absent)}")
        if roles.guessed:
            self._log.flag(self._id, f"read {', '.join(f'{name} as {text}' for name, text in roles.guessed.items())}")

    def _told(self) -> Keys:
        study = {"citation": words(self._record.get("name")), "domain": words(self._record.get("domain"))}
        return {"question": self._story[0], "context": self._story[1], **study, "extract": True}

    def _entry(self, **facts: Any) -> ImportedTask:
        return ImportedTask(id=self._id, listed=self._listed.estimate if self._listed else None, **facts)


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", plain_name(text).casefold()))[:30].rstrip("-")
