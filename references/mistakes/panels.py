"""Mistakes about who is compared with whom, and when: staggered starts, event time, third groups and donors."""

import contextlib
from collections.abc import Iterator

import numpy as np

from causalverify.references.analysis import Analysis
from causalverify.references.conventions import Conventions
from causalverify.references.design import DesignError
from causalverify.references.estimators import canonical, estimator_of
from causalverify.references.estimators.dynamic import event_time, reference_period
from causalverify.references.mistakes.base import Mistake, Scope, ruled_out
from causalverify.references.mistakes.specification import as_regression
from causalverify.references.syntax import quote

_MEANS = {
    "simple": "the mean over treated units and periods",
    "group": "the mean over cohorts of each one's mean effect",
    "dynamic": "the mean over lengths of exposure",
    "calendar": "the mean over calendar periods",
    "cells": "the mean over cohorts and periods, whatever their sizes",
}
_MOST_PERIODS = 12
_TRIPLE_TERMS = 6


def staggering_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design, conventions = analysis.design, analysis.conventions
    if "staggered_did" not in estimator_of(analysis).methods:
        return
    remedy = "It compares late starters with units whose effect is still changing. Compare with untreated units only"
    for covariates in dict.fromkeys([design.covariates, ()]):
        pooled = as_regression(analysis, fixed_effects=(design.unit, design.time), covariates=covariates)
        yield Mistake("twfe_under_staggering", "the coefficient of one two-way regression", remedy, pooled)
    if conventions.estimator != "callaway_santanna":
        with contextlib.suppress(DesignError):
            # Without covariates, Sun and Abraham's estimate is this one.
            same = Conventions(control_group="never", aggregation="simple")
            yield from _wrong_means(canonical(design.but(method="staggered_did"), same))
        return
    yield from _wrong_means(analysis)
    yield from ruled_out(analysis, "control_group", ("never", "not_yet"))
    if design.covariates:
        yield from ruled_out(analysis, "adjustment", ("regression", "doubly_robust"))
    elif conventions.control_group:
        with contextlib.suppress(DesignError):
            what, remedy = "the estimate against all untreated periods", "Measure changes from the last untreated one"
            yield Mistake("wrong_estimator", what, remedy, canonical(design, Conventions(estimator="imputation")))


def _wrong_means(analysis: Analysis) -> Iterator[Mistake]:
    stated = analysis.conventions.aggregation
    for other in [name for name in _MEANS if name != stated] if stated else ["cells"]:
        remedy = f"The question asks for {_MEANS[stated or 'simple']}"
        yield Mistake("wrong_estimand", _MEANS[other], remedy, analysis.but(aggregation=other))


def event_study_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    if analysis.conventions.estimator != "event_study":
        return
    since, base, target = event_time(analysis), reference_period(analysis), analysis.conventions.target_period or 0
    periods = [int(each) for each in np.unique(scope.data.numbers(since)) if each % 1 == 0]
    periods = sorted(set(periods) - {base, target}, key=lambda each: abs(each - target))[:_MOST_PERIODS]
    remedy = f"The question asks for period {target}, against period {base}"
    for period in periods:
        yield Mistake("wrong_term", f"the effect in period {period}", remedy, analysis.but(target_period=period))
    for period in (each for each in periods if each <= 0):
        what = f"the effect against period {period}"
        yield Mistake("wrong_convention", what, remedy, analysis.but(reference_period=period))
    pooled = analysis.but(event_time=f"ifelse(({since}) < 0, {base}, {since})")
    yield Mistake("wrong_convention", "the effect against all earlier periods", remedy, pooled)
    static = as_regression(analysis, treatment=f"({since}) >= 0")
    yield Mistake("wrong_estimand", "the mean effect over all later periods", remedy, static)


def double_differences(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    """Of a triple difference, whether it is written with crossed effects or with dummies and their products."""
    design, data = analysis.design, scope.data
    crossed = [text for text in design.fixed_effects if len(data.columns_in(text)) > 1]
    if design.method != "did" or (len(crossed) < 2 and len(design.covariates) < _TRIPLE_TERMS):
        return
    products = [text for text in (*crossed, *design.covariates) if len(data.columns_in(text)) > 1]
    remedy = "Subtract the same difference among those whom the treatment could not reach"
    for name in sorted(data.columns_of(products)):
        if set(data.frame[name].dropna()) == {0, 1}:
            effects = tuple(text for text in design.fixed_effects if name in data.columns_in(text))
            part = Analysis(design.within(f"{quote(name)} == 1").but(fixed_effects=effects), analysis.conventions)
            yield Mistake("double_difference", f"a double difference, where {name} is 1", remedy, part)


def donor_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design, first = analysis.design, analysis.conventions.first_treated
    if analysis.conventions.estimator != "synth" or first is None:
        return
    remedy = "Choose weights that are not negative, add up to one, and fit the earlier periods best"
    yield Mistake("naive_comparison", "the gap to the donors' plain mean", remedy, analysis.but(donor_weights="equal"))
    two_way = as_regression(analysis, fixed_effects=(design.unit, design.time))
    yield Mistake("wrong_estimator", "the difference in differences against all donors", remedy, two_way)
    for kind, what in (("free", "may be negative"), ("non_negative", "need not add up to one")):
        yield Mistake(
            "wrong_convention", f"the estimate with weights that {what}", remedy, analysis.but(donor_weights=kind)
        )
    periods = np.unique(scope.data.numbers(str(design.time)))
    later, remedy = periods[periods >= first].tolist(), "The question asks for the mean gap over all treated periods"
    last = Analysis(
        design.within(f"({design.time}) < {first!r} or ({design.time}) == {later[-1]!r}"), analysis.conventions
    )
    yield Mistake("wrong_estimand", "the gap in the last period", remedy, last)
    yield Mistake(
        "wrong_scale", "the sum of the gaps", remedy, analysis, rescale=lambda b, se: (b * len(later), se * len(later))
    )
    for period in later[1:2]:
        what = f"the estimate if treatment began in {period:g}"
        yield Mistake("wrong_window", what, f"It began in {first:g}", analysis.but(first_treated=period))
