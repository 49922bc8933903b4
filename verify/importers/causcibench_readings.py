"""The analyses that the fields of a question can stand for, the plainest first. The rules know no single question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from causalverify.references import Analysis, Conventions, Data, Design, DesignError
from causalverify.references.syntax import quote
from causalverify.verify.importers.causcibench_roles import Roles
from causalverify.verify.importers.causcibench_thresholds import discontinuities

_GROUPS = re.compile(r"year|month|country|state|region|county|district|pair|block|strat(a|um)|\w*_(id|code)", re.I)
_PLACE = re.compile(r"country_?|state(name)?", re.IGNORECASE)
_MOST_CODES = 12
_WEIGHTS = re.compile(r"weights?|\w*(wt|wgt)\d*", re.IGNORECASE)
_COHORT = re.compile(r"first\W?_?treat\w*|cohort", re.IGNORECASE)
_SEXES = {"male": r"\b(men|males)\b", "female": r"\b(women|females)\b"}


@dataclass(frozen=True)
class Reading:
    """Readings with the same `asks` answer one question, so each is a right analysis if one is."""

    name: str
    analysis: Analysis
    asks: str = "the effect"

    def but(self, name: str, **changes: object) -> "Reading":
        return replace(self, name=f"{self.name}, {name}", analysis=self.analysis.but(**changes))


def readings(design: Design, roles: Roles, data: Data, story: tuple[str, str], *, optional: bool) -> list[Reading]:
    """`story` is the question and the description. With `optional`, the design is right without its controls too."""
    design = design.but(sample=_one_sex(story[0], data))
    if design.method == "rdd":
        return [Reading(*each) for each in discontinuities(design, data, story[1])]
    if design.method == "matching":
        # The source names no estimand.
        matched = Analysis(design.but(unit=None, time=None), Conventions(metric="propensity"))
        return [Reading(f"as listed, the {each.upper()}", matched.but(estimand=each)) for each in ("att", "ate")]
    plain = list(_over_time(design, data) if design.method == "did" else _adjusted(design, roles))
    found = [*plain, *_varied(plain[0], data, optional=optional)]
    if design.method != "did":
        swapped = plain[0].but("outcome and treatment swapped", outcome=design.treatment, treatment=design.outcome)
        found += [replace(swapped, asks="the reverse"), *_with_unlisted_effects(plain[0], data)]
    return found


def _adjusted(design: Design, roles: Roles) -> Iterator[Reading]:
    plain = Reading("as listed", Analysis(design.but(cluster=tuple(filter(None, [design.unit]))), Conventions()))
    yield plain
    if design.unit or design.time:
        yield plain.but("with no effects for unit and time", unit=None, time=None)
    if (other := roles.one("interaction")) and (treatment := design.treatment):
        product, held = f"({treatment}) * ({other})", tuple(dict.fromkeys([*design.covariates, other]))
        yield plain.but("with the interaction held fixed", covariates=(*held, f"I({product})"))
        term = plain.but("the interaction's coefficient", treatment=product, covariates=(*held, treatment))
        yield replace(term, asks="the interaction")


def _over_time(design: Design, data: Data) -> Iterator[Reading]:
    if not design.time:
        raise DesignError("the source names no column for time")
    units: list[str | None] = [each for each in (design.unit, _finer_unit(design, data)) if each]
    if not design.treatment:
        design = _by_cohort(design, data)
    elif _marks_only_the_group(design, data):
        design = _times_post(design, data)
    for unit in units or [None]:
        name = "as listed" if unit == design.unit else f"with {unit} as the unit"
        cluster = tuple(filter(None, [design.unit or unit]))
        yield Reading(name, Analysis(design.but(unit=unit, cluster=cluster), Conventions()))


def _finer_unit(design: Design, data: Data) -> str | None:
    """Where the listed unit does not tell the rows of a period apart, the first column that does."""
    frame, time = data.frame, sorted(data.columns_in(design.time or ""))

    def is_index(names: list[str]) -> bool:
        return not frame.duplicated([*names, *time]).any()

    if design.unit and is_index(sorted(data.columns_in(design.unit))):
        return None
    repeated = (name for name in data.columns if name not in time and data.levels[name] <= len(data) / 2)
    return next((quote(name) for name in repeated if frame[name].dtype.kind != "f" and is_index([name])), None)


def _by_cohort(design: Design, data: Data) -> Design:
    if len(cohorts := [name for name in data.columns if _COHORT.fullmatch(name)]) != 1:
        raise DesignError("the source names no treatment")
    return design.but(method="staggered_did", cohort=quote(cohorts[0]))


def _marks_only_the_group(design: Design, data: Data) -> bool:
    """It never changes within a unit, or is already on in the first of two periods."""
    frame = pd.DataFrame({"treated": data.values(design.treatment or ""), "time": data.values(design.time or "")})
    if frame["time"].nunique() == 2:
        return bool(frame.groupby("time")["treated"].nunique().min() > 1)
    return not design.unit or bool(frame.groupby(data.values(design.unit))["treated"].nunique().max() == 1)


def _times_post(design: Design, data: Data) -> Design:
    periods = np.unique((time := data.numbers(design.time or ""))[~np.isnan(time)])
    if len(periods) != 2:
        raise DesignError(f"{design.treatment} marks only the group, and the source lists no first treated period")
    after = design.time if set(periods) == {0, 1} else f"({design.time} == {periods[1]:.15g})"
    return design.but(treatment=f"{design.treatment} * {after}", covariates=(*design.covariates, design.treatment))


def _varied(plain: Reading, data: Data, *, optional: bool) -> Iterator[Reading]:
    design = plain.analysis.design
    groups = [text for text in design.covariates if _GROUPS.fullmatch(text) and text in data.numeric]
    if groups := [text for text in groups if text not in (design.unit, design.time) and data.levels[text] > 2]:
        levels = tuple(f"C({text})" if text in groups else text for text in design.covariates)
        yield plain.but(f"with a level for each {' and '.join(groups)}", covariates=levels)
    if (coded := [text for text in design.covariates if _is_coded(text, data)]) and set(coded) - set(groups):
        levels = tuple(f"C({text})" if text in (*coded, *groups) else text for text in design.covariates)
        yield plain.but("with a level for each code of a control", covariates=levels)
    if len(weights := [name for name in data.numeric if _WEIGHTS.fullmatch(name)]) == 1:
        yield plain.but(f"weighted by {weights[0]}", weights=quote(weights[0]))
    own = tuple(text for text in design.covariates if data.columns_in(text) <= data.columns_in(design.treatment or "1"))
    if optional and own != design.covariates:
        yield plain.but("without the controls", covariates=own)


def _with_unlisted_effects(plain: Reading, data: Data) -> Iterator[Reading]:
    """The source has no field for fixed effects. These count as right only where they give its value."""
    design = plain.analysis.design
    places = [name for name in data.columns if _PLACE.fullmatch(name)][:1]
    years = [name for name in data.columns if name.casefold() == "year"][:1]
    unused = [name for name in (*places, *years) if name not in data.columns_of(text for _, text in design.texts())]
    for names in dict.fromkeys([tuple(unused), *((name,) for name in unused)]) if unused and not design.unit else ():
        name = f"with effects for {' and '.join(names)}"
        yield replace(plain.but(name, fixed_effects=tuple(map(quote, names))), asks=name)


def _is_coded(text: str, data: Data) -> bool:
    return text in data.numeric and 2 < data.levels[text] <= _MOST_CODES and not np.nansum(data.numbers(text) % 1)


def _one_sex(question: str, data: Data) -> str | None:
    """The only sample that a question states in a form that can be read."""
    asked = [sex for sex, pattern in _SEXES.items() if re.search(pattern, question, re.IGNORECASE)]
    columns = [name for name in data.columns if name.casefold() in _SEXES and name in data.numeric]
    if len(asked) != 1 or not columns or set(data.frame[columns[0]].dropna()) != {0, 1}:
        return None
    return f"{columns[0]} == {int(columns[0].casefold() == asked[0])}"
