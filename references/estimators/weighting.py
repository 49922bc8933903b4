"""Inverse probability weighting, plain and augmented by an outcome model in each arm."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from causalverify.references.analysis import Analysis, ErrorClass, Fit
from causalverify.references.data import Data
from causalverify.references.design import DesignError
from causalverify.references.estimators.base import Estimator, Play, unset_choices
from causalverify.references.estimators.linear import regress
from causalverify.references.estimators.nuisance import (
    Outcome,
    Score,
    Weights,
    errors_of,
    mean_outcome,
    odds_weights,
    with_constant,
)
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, recode, select
from causalverify.references.variance import Errors


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    conventions, is_augmented = analysis.conventions, analysis.conventions.estimator == "aipw"
    sample, predictors = _select(analysis, data)
    treated, outcome, cluster = sample.arms(), sample.outcome, sample.single_cluster()
    score = Score(with_constant(sample.covariates_and_dummies()), treated, conventions.link)
    kept = np.abs(score.chance - 0.5) <= 0.5 - (conventions.trim or 0)
    if len(set(treated[kept])) < 2:
        raise DesignError("it leaves no treated or no untreated rows; lower it", "trim")
    normalised = not is_augmented if conventions.normalise is None else conventions.normalise
    target, with_it, without = _weights(analysis, score, treated, kept, normalised)
    regressors = with_constant(predictors) if is_augmented else None
    models = [None if regressors is None else Outcome(regressors, outcome, arm) for arm in (treated, ~treated)]
    effect = mean_outcome(outcome, target, with_it, models[0]) - mean_outcome(outcome, target, without, models[1])
    known = errors_of("known models", effect.direct, cluster)
    accepted = errors_of("m_estimation", effect.direct + effect.indirect, cluster) | known
    errors: dict[ErrorClass, Errors] = {"accepted": accepted | {"influence": known["known models * n/(n-1)"]}}
    if normalised and not is_augmented:
        with contextlib.suppress(DesignError):
            for kind, found in _weighted_regression(sample, with_it.values + without.values, thorough).errors.items():
                errors.setdefault(kind, {}).update({f"{name}, weights known": se for name, se in found.items()})
    return Fit(effect.value, errors["accepted"][conventions.vcov or "m_estimation"], int(kept.sum()), errors)


def _select(analysis: Analysis, data: Data) -> tuple[Sample, Array]:
    """The sample, and the covariates of the outcome models."""
    design, own = analysis.design, analysis.conventions.outcome_covariates
    if design.estimand == "late":
        raise DesignError("weighting estimates 'ate' or 'att'", "estimand")
    sample = predicting = select(design, data)
    if own is not None:
        try:
            predicting = select(design.but(covariates=own), data, sample.rows)
        except DesignError as error:
            raise type(error)(str(error), "outcome_covariates") from None
        sample = select(design, data, predicting.rows)
    sample.check_varies("outcome")
    return sample, predicting.covariates_and_dummies()


def _weights(
    analysis: Analysis, score: Score, treated: Array, kept: Array, normalised: bool
) -> tuple[Array, Weights, Weights]:
    """The rows whose effect is wanted, and the weights of the treated and of the untreated."""
    floor = analysis.conventions.clip or 0
    chance = np.clip(score.chance, floor, 1 - floor)
    ones, zeros, moves = (treated & kept) * 1.0, (~treated & kept) * 1.0, chance == score.chance
    if analysis.design.estimand == "att":
        return ones, Weights(ones), odds_weights(zeros, chance, score, normalised=normalised)
    return (
        kept * 1.0,
        Weights(ones / chance, -ones * moves / chance**2, score, normalised),
        Weights(zeros / (1 - chance), zeros * moves / (1 - chance) ** 2, score, normalised),
    )


def _weighted_regression(sample: Sample, weights: Array, thorough: bool) -> Fit:
    """The same estimate as most scripts get it."""
    used, none = weights > 0, np.empty(((weights > 0).sum(), 0))
    rows = replace(
        sample,
        outcome=sample.outcome[used],
        treatment=sample.treatment[used],
        weights=weights[used],
        covariates=none,
        instruments=none,
        effects=[],
        cluster=None if sample.cluster is None else recode(sample.cluster[used]),
    )
    return regress(rows, "HC1" if sample.cluster is None else "CR1", thorough)


def _other_errors(analysis: Analysis) -> Iterator[Analysis]:
    """Where covariates predict the outcome well, taking the weights as known can double the standard error."""
    yield analysis.but(vcov="m_estimation" if analysis.conventions.vcov == "influence" else "influence")


_VCOVS = ("m_estimation", "influence")
INVERSE_PROBABILITY = Estimator(
    fit=_fit,
    methods=("weighting",),
    needs=("outcome", "treatment", "covariates"),
    reads=("cluster", "estimand"),
    vcovs=_VCOVS,
    clustered_vcovs=_VCOVS,
    keys=("link", "normalise", "trim", "clip"),
    has_closed_form=lambda conventions: conventions.rule == "strict",
    open_choices=unset_choices(link=("logit", "probit"), normalise=(True, False)),
    is_searched=lambda conventions: True,
    play=Play(0.03, 0.01),
    other_bands=_other_errors,
)
AUGMENTED = replace(
    INVERSE_PROBABILITY,
    keys=(*INVERSE_PROBABILITY.keys, "outcome_covariates"),
    open_choices=unset_choices(link=("logit", "probit"), normalise=(False, True)),
)
