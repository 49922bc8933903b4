"""Mistakes in what is fitted, which any estimator allows: controls, effects, weights, rows and columns."""

import contextlib
import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalverify.references.analysis import INTERCEPT, Analysis
from causalverify.references.conventions import Conventions
from causalverify.references.design import DesignError
from causalverify.references.estimators import canonical, estimator_of, is_fixed, with_treatment
from causalverify.references.mistakes.base import Mistake, Scope, listed
from causalverify.references.syntax import quote

_MOST_COMBINED = 5
_LARGEST_LOG = 5  # beyond it, adding one to the level changes nothing
_LINEAR = ("ols", "2sls")


def as_regression(analysis: Analysis, **changes: object) -> Analysis:
    """Plain least squares of the same outcome on the same treatment and controls."""
    unused = dict.fromkeys(("running", "unit", "time", "cohort", "event_time", "mediator"))
    plain = with_treatment(analysis).but(method="regression", instruments=(), **unused).but(**changes)
    return canonical(plain, Conventions())


def naive_comparisons(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    remedy = "It mixes the effect with how the groups differ anyway"
    # Without instruments, a bare regression is also the naive comparison; `ols_not_iv` says that better.
    if design.instruments and not (design.covariates or design.fixed_effects):
        return
    for weights in dict.fromkeys((design.weights, None)):
        bare = as_regression(analysis, covariates=(), fixed_effects=(), weights=weights)
        yield Mistake("naive_comparison", "the raw comparison of treated and untreated", remedy, bare)
        for text in design.covariates if design.method == "did" else ():
            if set(scope.data.frame[min(scope.data.columns_in(text))].dropna()) == {0, 1}:
                single = Analysis(bare.design.within(f"({text}) == 1"), bare.conventions)
                yield Mistake("naive_comparison", f"a single difference, where {text} is 1", remedy, single)


def omissions(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    unnamed = tuple(text for text in design.covariates if not scope.data.columns_in(text) <= scope.mentioned)
    for dropped in _some_of(design.covariates, unnamed):
        kept = tuple(text for text in design.covariates if text not in dropped)
        what = f"the estimate without {listed(dropped)}"
        # With nothing left to match, weight or learn on, what remains is the naive comparison.
        if kept or "covariates" not in estimator_of(analysis).needs:
            yield Mistake("omitted_controls", what, f"Control for {listed(dropped)}", analysis.but(covariates=kept))
    for dropped in _some_of(design.fixed_effects):
        kept = tuple(text for text in design.fixed_effects if text not in dropped)
        what, remedy = f"the estimate without fixed effects for {listed(dropped)}", "Add them"
        yield Mistake("omitted_fixed_effects", what, remedy, analysis.but(fixed_effects=kept))
    for text in (text for text in design.fixed_effects if scope.is_numeric(text)):
        as_slope = analysis.but(
            fixed_effects=tuple(other for other in design.fixed_effects if other != text),
            covariates=(*design.covariates, text),
        )
        what = f"the estimate with {text} as a straight line"
        yield Mistake("omitted_fixed_effects", what, f"Give each value of {text} an effect of its own", as_slope)


def pooled_groups(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    """The 2x2 regression in place of two-way effects: one dummy for the treated units and one for the later periods."""
    design = analysis.design
    if design.method != "did" or len(design.fixed_effects) != 2 or not design.treatment:
        return
    treated = scope.data.numbers(design.treatment) > 0
    dummies = {text: _ever_treated(text, treated, scope) for text in design.fixed_effects}
    for pooled in _some_of(design.fixed_effects):
        kept = tuple(text for text in design.fixed_effects if text not in pooled)
        coarse = analysis.but(fixed_effects=kept, covariates=(*design.covariates, *(dummies[text] for text in pooled)))
        what = f"the estimate with {'one dummy' if kept else 'two dummies'} in place of effects for {listed(pooled)}"
        yield Mistake("omitted_fixed_effects", what, "Give each value an effect of its own", coarse)


def _ever_treated(groups: str, treated: np.ndarray, scope: Scope) -> str:
    """A column that marks those groups if there is one, since a long list of them does not parse."""
    with contextlib.suppress(DesignError):
        labels = pd.Series(scope.data.values(groups))
        ever = labels[treated].dropna().unique().tolist()
        marked = labels.isin(ever)
        columns = (name for name in scope.number_columns() if (scope.data.frame[name].to_numpy() == marked).all())
        return next(map(quote, columns), f"I(({groups}) in {ever!r})")
    return groups


def extra_controls(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    estimator = estimator_of(analysis)
    if "covariates" not in estimator.needs + estimator.reads:
        return
    spare = scope.number_columns(but=scope.used(analysis))
    named = [name for name in spare if name in scope.mentioned]
    groups = (itertools.combinations(named[:_MOST_COMBINED], size) for size in range(2, _MOST_COMBINED + 1))
    for added in dict.fromkeys([*zip(spare), *itertools.chain(*groups), tuple(named), tuple(spare)]):
        wider = analysis.but(covariates=(*analysis.design.covariates, *map(quote, added)))
        if harmful := tuple(name for name in added if name not in scope.allowed):
            remedy = f"Leave {listed(harmful)} out: the task does not count that as a harmless control"
            yield Mistake("bad_control", f"the estimate with {listed(added)} held fixed", remedy, wider)
        elif added and is_fixed(analysis):
            remedy = "That control is harmless, but counts only if the declared design lists it"
            yield Mistake("undeclared_control", f"the estimate with {listed(added)} held fixed", remedy, wider)


def wrong_weights(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    if weights := analysis.design.weights:
        yield Mistake("unweighted", "the unweighted estimate", f"Weight by {weights}", analysis.but(weights=None))
        for wrong in (f"sqrt({weights})", f"({weights}) ** 2", f"1 / ({weights})"):
            what = f"the estimate weighted by {wrong}"
            yield Mistake("wrong_weights", what, f"Weight by {weights}", analysis.but(weights=wrong))
    if "weights" in estimator_of(analysis).reads:
        remedy = f"Weight by {weights}" if weights else "Count each row once"
        for name in scope.number_columns(but=scope.used(analysis)):
            if name in scope.mentioned:
                yield Mistake(
                    "wrong_weights", f"the estimate weighted by {name}", remedy, analysis.but(weights=quote(name))
                )


def wrong_samples(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    if design.sample:
        remedy = f"Keep the rows where {design.sample}"
        yield Mistake("wrong_sample", "the estimate on all rows", remedy, analysis.but(sample=None))
        if design.method == "experiment":
            others = analysis.but(sample=f"not ({design.sample})")
            yield Mistake("wrong_sample", "the estimate on the rows outside the experiment", remedy, others)
    gappy = [name for name in scope.data.columns if scope.data.frame[name].isna().any()]
    spare = [name for name in scope.columns(but=scope.used(analysis)) if name in gappy]
    named = tuple(name for name in spare if name in scope.mentioned)
    for names in filter(None, dict.fromkeys([tuple(gappy[:50]), named, *zip(spare)])) if spare else ():
        complete = design.within(" and ".join(f"notna({quote(name)})" for name in names))
        needless = tuple(name for name in names if name in spare)
        what = f"the estimate after dropping rows that lack {listed(needless or names)}"
        remedy = "Drop only rows that lack a column which the analysis uses"
        yield Mistake("wrong_sample", what, remedy, Analysis(complete, analysis.conventions))


def wrong_columns(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    others = [quote(name) for name in scope.number_columns(but=scope.used(analysis))]
    remedy = f"The outcome is {design.outcome}"
    for text in (*others, *(f"{transform}({design.outcome})" for transform in ("log", "log1p", "exp"))):
        yield Mistake("wrong_outcome", f"the effect on {text}", remedy, analysis.but(outcome=text))
    if np.nanmin(scope.data.numbers(design.outcome or "")) < _LARGEST_LOG:
        what = "the effect on the log of one plus the level"
        yield Mistake("wrong_outcome", what, remedy, analysis.but(outcome=f"log1p(exp({design.outcome}))"))
    for text in others if design.treatment and not estimator_of(analysis).treated(analysis) else ():
        remedy = f"The treatment is {design.treatment}"
        yield Mistake(
            "wrong_treatment", f"the coefficient with {text} as treatment", remedy, analysis.but(treatment=text)
        )


def wrong_terms(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    if analysis.conventions.estimator in ("ols", "lin") and design.covariates and design.method != "did":
        products = tuple(f"({design.treatment}):({text})" for text in design.covariates)
        raw = as_regression(analysis, covariates=design.covariates + products)
        remedy = "Centre the controls before they are interacted with the treatment"
        yield Mistake("wrong_term", "the effect where every control is 0", remedy, raw)
    if analysis.conventions.estimator not in _LINEAR:
        return
    for term in (*design.covariates, *([] if design.fixed_effects else [INTERCEPT])):
        what = "the intercept" if term == INTERCEPT else f"the coefficient on {term}"
        remedy = f"Pick the coefficient on {design.treatment} by name"
        yield Mistake("wrong_term", what, remedy, Analysis(design, analysis.conventions, term))


def _some_of(texts: tuple[str, ...], *also: tuple[str, ...]) -> list[tuple[str, ...]]:
    """All of them, the given sets, and each alone."""
    return list(filter(None, dict.fromkeys([texts, *also, *zip(texts)])))
