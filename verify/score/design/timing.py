"""Designs in which a cohort, an event time or a date says who is treated when. Any one true account of that will do."""

import contextlib
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from causalverify.references import Analysis, Data, Design, DesignError
from causalverify.references.data import cross
from causalverify.references.estimators import estimator_of, with_treatment
from causalverify.references.estimators.dynamic import reference_period
from causalverify.references.expressions import Array
from causalverify.verify.score.design.roles import Check, Fault, Pair, same_groups, wrong_role

_ROLES = ("treatment", "cohort", "event_time")
_MADE_IN_CODE = re.compile(r"lead|lag|event|rel|dumm|interact|cohort|pre|post|window", re.IGNORECASE)
_ABNORMAL = re.compile(r"abnormal|^c?a?ar(\b|_)", re.IGNORECASE)


def is_timed(analysis: Analysis) -> bool:
    return bool({"unit", "event_time"} & set(estimator_of(analysis).needs))


def checks_for(analysis: Analysis) -> dict[str, Check]:
    if not is_timed(analysis):
        return {}
    panel: dict[str, Check] = {"unit": lambda pair: _index(pair, "unit"), "time": lambda pair: _index(pair, "time")}
    needed = {role: check for role, check in panel.items() if role in estimator_of(analysis).needs}
    return {"treatment": _treatment, "cohort": _cohort, "event_time": _event_time} | needed


def as_timed(design: Design, reference: Analysis, data: Data) -> Design:
    """Move the panel's indices to their own keys, and drop what only spells the estimator out."""
    wanted, estimator = reference.design, estimator_of(reference)
    made = {role: None for role in _ROLES if not data.parses(getattr(design, role) or "1")}
    real = tuple(text for text in design.covariates if not _spells_it_out(text, reference, data))
    design = design.but(**made, covariates=tuple(_without_slopes(text, reference, data) for text in real))
    if "unit" not in estimator.needs:
        return design
    listed = (*design.fixed_effects, *design.cluster)
    unit, time = (_grouping_as(text, listed, data) for text in (wanted.unit, wanted.time or wanted.event_time))
    design = design.but(unit=design.unit or unit, time=design.time or time)
    panel = tuple(filter(None, (design.unit, design.time)))
    others = tuple(text for text in design.fixed_effects if not _grouping_as(text, panel, data))
    design = design.but(fixed_effects=(*panel, *others) if "fixed_effects" in estimator.reads else others)
    if wanted.method == "abnormal_returns":
        design = _as_stocks(design, wanted, data)
    if "cluster" not in estimator.reads:
        design = design.but(
            cluster=tuple(text for text in design.cluster if not _grouping_as(wanted.unit, [text], data))
        )
    return design.but(cluster=estimator.complete(design).cluster)


def _as_stocks(design: Design, wanted: Design, data: Data) -> Design:
    """The name of the method says that the market is taken out, and the windows have no keys of their own."""
    days = data.columns_in(wanted.event_time or "")
    is_derived = design.outcome and not data.parses(design.outcome) and _ABNORMAL.search(design.outcome)
    is_window = design.sample and (data.columns_in(design.sample) <= days if data.parses(design.sample) else True)
    return design.but(
        outcome=wanted.outcome if is_derived else design.outcome,
        covariates=design.covariates or wanted.covariates[:1],
        event_time=design.event_time or _grouping_as(wanted.event_time, filter(None, [design.time]), data),
        sample=None if is_window else design.sample,
    )


def _without_slopes(text: str, reference: Analysis, data: Data) -> str:
    """A trait's slope for each period, or a market's for each stock, is how these estimators use a control."""
    wanted = reference.design
    index = wanted.unit if wanted.method == "abnormal_returns" else wanted.time
    if not (index and data.parses(text) and "fixed_effects" not in estimator_of(reference).reads):
        return text
    own, columns = data.columns_in(index), data.columns_in(text)
    controls = [each for each in wanted.covariates if data.columns_in(each) <= columns]
    is_slopes = controls and columns == own | data.columns_of(controls)
    return " + ".join(controls) if is_slopes else text


def _spells_it_out(text: str, reference: Analysis, data: Data) -> bool:
    """Dummies for periods and cohorts, or a donor pool's past outcomes."""
    wanted = reference.design
    if not data.parses(text):
        return bool(_MADE_IN_CODE.search(text))
    if wanted.method == "synthetic_control":
        return data.columns_in(text) <= data.columns_in(wanted.outcome or "")
    if any(data.columns_in(text) & data.columns_in(own) for own in wanted.covariates):
        return False
    cells = cross([_codes(each, data) + 1 for each in filter(None, (wanted.cohort, wanted.event_time, wanted.time))])
    columns = [_codes(f"`{name}`", data) + 1 for name in data.columns_in(text)]
    if not columns:
        return False
    effects = [_codes(each, data) + 1 for each in wanted.fixed_effects if len(data.columns_in(each)) == 1]
    if any(_is_constant_in(cross(columns), groups) for groups in effects):
        return False
    return all(
        any(_is_constant_in(column, groups) for groups in (cells, *_timing_groups(wanted, data))) for column in columns
    )


def _timing_groups(wanted: Design, data: Data) -> list[Array]:
    """Being treated at some time, and each fixed effect but the finest, which is the unit's."""
    if not wanted.event_time or not wanted.fixed_effects:
        return []
    effects = sorted(
        (_codes(each, data) + 1 for each in wanted.fixed_effects if len(data.columns_in(each)) == 1), key=np.max
    )
    started = np.nan_to_num(data.numbers(wanted.event_time), nan=-1) >= 0
    return [*effects[:-1], *(_ever(started, groups).astype(int) for groups in effects[-1:])]


def _treatment(pair: Pair) -> Fault | None:
    declared, wanted = pair.declared, pair.wanted
    if not declared.treatment:
        is_told = wanted.method == "synthetic_control" or _is_told_by_timing(pair)
        return None if is_told else Fault("no treatment, cohort or event time says who is treated when")
    treated, since = pair.numbers(with_treatment(pair.analysis).treatment), _since(pair)
    started = treated > 0 if since is None else np.nan_to_num(since, nan=-1) >= 0
    groups = [_codes(text, pair.data)[pair.rows] for text in filter(None, (wanted.unit, *wanted.cluster))]
    accounts = [treated, started, since == 0, *(_ever(started, each) for each in groups)]
    accounts += [pair.numbers(text) for text in (wanted.treatment, wanted.cohort, wanted.event_time) if text]
    if any(
        np.array_equal(pair.numbers(declared.treatment), each, equal_nan=True) for each in accounts if np.ndim(each)
    ):
        return None
    return Fault(f"{declared.treatment} does not mark the treated units or their treated periods", "wrong_treatment")


def _is_told_by_timing(pair: Pair) -> bool:
    """An account that the key has too is left to its own check. Another has to fit the key's treatment."""
    declared, wanted, since = pair.declared, pair.wanted, _since(pair)
    is_checked = declared.event_time or (declared.cohort and (wanted.time or wanted.method == "abnormal_returns"))
    if since is not None and is_checked:
        return True
    times = filter(None, [wanted.time] if wanted.time else [declared.time, *wanted.fixed_effects])
    accounts = [declared.event_time, *(f"({time}) - ({declared.cohort})" for time in times if declared.cohort)]
    for text in filter(None, accounts):
        with contextlib.suppress(DesignError):
            if _agrees(pair.numbers(text), _since_first_treated(pair) if since is None else since, any_origin=True):
                return True
    return False


def _since_first_treated(pair: Pair) -> Array:
    time, treated = pair.numbers(pair.wanted.time), pair.numbers(with_treatment(pair.analysis).treatment) > 0
    units = _codes(pair.wanted.unit or "", pair.data)[pair.rows]
    return np.asarray(time - pd.Series(np.where(treated, time, np.nan)).groupby(units).transform("min"))


def _cohort(pair: Pair) -> Fault | None:
    declared, since = pair.declared.cohort, _since(pair)
    if not (declared and pair.wanted.time) or since is None or pair.wanted.method == "abnormal_returns":
        return None
    if _agrees(pair.numbers(pair.wanted.time) - pair.numbers(declared), since, any_origin=False):
        return None
    return Fault(f"{declared} is not each unit's first treated period")


def _event_time(pair: Pair) -> Fault | None:
    declared, since = pair.declared.event_time, _since(pair)
    if not declared or since is None or _agrees(pair.numbers(declared), since, any_origin=True):
        return None
    return Fault(f"{declared} does not count the periods since treatment began")


def _index(pair: Pair, role: str) -> Fault | None:
    declared, wanted = getattr(pair.declared, role), getattr(pair.wanted, role)
    if declared and same_groups(*(_codes(text, pair.data)[pair.rows] for text in (declared, wanted))):
        return None
    return wrong_role(role, wanted, declared)


def _since(pair: Pair) -> Array | None:
    """Periods since treatment began. It is missing for the never treated, and in the period that they are coded as."""
    wanted = pair.wanted
    if wanted.cohort and wanted.time:
        cohort = pair.numbers(wanted.cohort)
        return np.where(cohort == 0, np.nan, pair.numbers(wanted.time) - cohort)
    if not wanted.event_time:
        return None
    since = pair.numbers(wanted.event_time)
    return np.where(since == reference_period(pair.analysis), np.nan, since)


def _agrees(declared: Array, since: Array, *, any_origin: bool) -> bool:
    """The two ends may be pooled, so they are not compared."""
    inner = (since > np.nanmin(since)) & (since < np.nanmax(since))
    gaps = (declared - since)[inner]
    return not len(gaps) or bool((gaps == (gaps[0] if any_origin else 0)).all())


def _grouping_as(wanted: str | None, texts: Iterable[str], data: Data) -> str | None:
    for text in texts if wanted else ():
        with contextlib.suppress(DesignError):
            if same_groups(_codes(text, data), _codes(wanted or "", data)):
                return text
    return None


def _codes(text: str, data: Data) -> Array:
    return np.asarray(pd.factorize(data.values(text))[0])


def _ever(marked: Array, groups: Array) -> Array:
    return np.isin(groups, groups[marked])


def _is_constant_in(codes: Array, groups: Array) -> bool:
    return len(np.unique(cross([codes, groups]))) == len(np.unique(groups))
