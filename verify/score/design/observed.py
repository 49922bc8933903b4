"""The design of the fit behind a script's result, where none was declared. What cannot be read is never guessed."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references import Design, DesignError, canonical
from causalverify.references.methods import STRATEGIES
from causalverify.references.syntax import quote
from causalverify.verify.read.headline.record import Headline
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design.fitted import Unreadable, controls_of, design_of
from causalverify.verify.score.equality import Result

# The methods that a script which made such a fit may be using, if its result is no coefficient that can be read.
_HINTS = {
    "iv": ("iv", "rdd"),
    "threshold": ("rdd",),
    "cohorts": ("staggered_did",),
    "matching": ("matching",),
    "learning": ("dml",),
    "binary": ("weighting",),
    "means": ("experiment", "regression"),
}
_CERTAIN = ("threshold", "cohorts", "matching", "means")
_MOST_GROUPINGS = 8


@dataclass(frozen=True)
class Observed:
    """`method` is None if the fits do not show one. Without a `design`, `gap` says why."""

    method: str | None = None
    design: Design | None = None
    gap: str = ""


def observed_design(headline: Headline, result: Result | None, script: str, answers: Answers) -> Observed:
    """A regression is many methods' tool. Of those that it can be, the task's own is taken."""
    wanted = [analysis.design.method for analysis in answers.key.stated().values()]

    def fitting(methods: tuple[str, ...]) -> str | None:
        return next((own for own in wanted if STRATEGIES[own] in map(STRATEGIES.get, methods)), None)

    if (fit := headline.fit) is None:
        hinted = tuple(method for kind in headline.kinds for method in _HINTS.get(kind, ()))
        hinted += ("abnormal_returns",) * headline.has_fit_per_unit
        return Observed(fitting(hinted), gap="its result is no coefficient of a recorded fit")
    search = answers.search(script)
    try:
        design = design_of(fit, headline.term, headline.first_stage, search)
    except Unreadable as gap:
        kind = "iv" if headline.first_stage else fit.kind
        is_plain = kind in ("linear", "errors", "other", "binary")
        methods = ("regression", "experiment") if is_plain else _HINTS.get(kind, ())
        is_certain = kind in _CERTAIN or kind == "iv"
        return Observed(fitting(methods) or (methods[0] if is_certain else None), gap=str(gap))
    methods = tuple(_methods(design, answers))
    method = fitting(methods) or methods[0]
    cluster = _cluster(design, headline, result, search.mentioned, answers)
    if cluster is None:
        return Observed(method, gap="the clusters behind its standard error could not be told")
    return Observed(method, design.but(method=method, cluster=cluster))


def design_by_propensity(headline: Headline, script: str, answers: Answers) -> Design | None:
    """The key's, with the controls of the script's model of the treatment."""
    wanted = answers.key.reference.design
    if headline.propensity and STRATEGIES[wanted.method] == STRATEGIES["weighting"]:
        with contextlib.suppress(Unreadable):
            return wanted.but(covariates=controls_of(headline.propensity, answers.search(script)))
    return None


def _methods(design: Design, answers: Answers) -> Iterator[str]:
    if design.running or design.instruments:
        yield "rdd" if design.running else "iv"
        return
    data, wanted = answers.data, answers.key.reference.design
    if _compares_two_ways(design, answers):
        yield "did"
    yield from ("regression", "experiment")
    if wanted.method == "abnormal_returns" and data.columns_of(wanted.covariates) & data.columns_of(design.covariates):
        yield wanted.method


def _compares_two_ways(design: Design, answers: Answers) -> bool:
    """Whether it holds two groupings fixed that settle the treatment together, and neither of which does alone."""
    data = answers.data
    terms = [*data.terms(design.fixed_effects, as_groups=True), *data.terms(design.covariates)]
    codes = [term.groups if term.groups is not None else term.values for term in terms]
    groupings = [
        each for each, term in zip(codes, terms, strict=True) if term.values is None or len(set(term.values)) < 4
    ]
    treatment = pd.Series(data.numbers(design.treatment or "1"))
    pairs = itertools.combinations(groupings[:_MOST_GROUPINGS], 2)
    return any(treatment.groupby([np.asarray(each) for each in pair]).nunique().max() == 1 for pair in pairs)


def _cluster(
    design: Design, headline: Headline, result: Result | None, mentioned: list[str], answers: Answers
) -> tuple[str, ...] | None:
    """Found by refitting, so that it does not matter which library or formula gave the standard error."""
    if headline.robust is False:
        return ()
    wanted = answers.key.reference.design.cluster
    own = (
        Result(headline.fit_estimates, headline.fit_ses, answers)
        if headline.fit_estimates and headline.fit_ses
        else result
    )
    levels = answers.data.levels
    groupings = [(quote(name),) for name in mentioned if 1 < levels[name] <= len(answers.data) / 2]
    if own and answers.has_se:
        for cluster in dict.fromkeys([wanted, (), *groupings[:_MOST_GROUPINGS]]):
            with contextlib.suppress(DesignError):
                method = "iv" if design.instruments else "regression"
                plain = canonical(design.but(method=method, cluster=cluster, running=None, cutoff=None))
                # A discontinuity's window and kernel are in no design, so the reference lends its own.
                for each in (plain, *[answers.key.reference.but(cluster=cluster)] * bool(design.running)):
                    if own.has_estimate(each) and (own.convention(each) or own.convention(each, "classical")):
                        return cluster
    if not wanted:
        return ()
    # A bootstrap, or a library's own kind. Only the band can speak for it.
    return wanted if result and all(result.in_band(answers.key.reference)) else None
