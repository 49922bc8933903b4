"""Callaway and Sant'Anna's effects by cohort and period, and their means, as R's did package computes them.

Written by hand: the libraries that scripts can import do not have it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from causalverify.references.analysis import Analysis, ErrorClass, Fit
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError, TooLargeError
from causalverify.references.estimators.adoption import adoptions, caveats, since_adoption
from causalverify.references.estimators.base import Estimator, unset_choices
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
from causalverify.references.sample import recode
from causalverify.references.variance import Errors

_MOST_CELLS = 2000


@dataclass(frozen=True)
class _Panel:
    """By unit and period, for the units that are seen in every period."""

    periods: Array
    cohort: Array
    outcome: Array
    covariates: Array
    cluster: Array | None


@dataclass(frozen=True)
class _Cell:
    cohort: float
    period: float
    effect: float
    influence: Array


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    panel = _balanced(analysis.design, data)
    cells = list(_cells(analysis, panel))
    if not cells:
        remedy = "Code the never treated as 0, or set control_group = 'not_yet'"
        raise DesignError(f"no treated cohort has units to be compared with. {remedy}", "cohort")
    weights, by_shares = _aggregate(cells, panel.cohort, analysis.conventions.aggregation or "simple")
    influences = np.array([cell.influence for cell in cells])
    accepted = errors_of("influence", weights @ influences + by_shares, panel.cluster)
    accepted |= errors_of("influence, cohort shares known", weights @ influences, panel.cluster)
    errors: dict[ErrorClass, Errors] = {"accepted": accepted}
    if len(cells) > 1:
        errors["independent_cells"] = {"summed variances": float(np.linalg.norm(weights[:, None] * influences))}
    return Fit(float(weights @ [cell.effect for cell in cells]), accepted["influence"], panel.outcome.size, errors)


def _balanced(design: Design, data: Data) -> _Panel:
    sample, unit, time, cohort = adoptions(design, data)
    periods, period = np.unique(time, return_inverse=True)
    if len(np.unique(unit * len(periods) + period)) < len(unit):
        raise DesignError("a unit has several rows in one period; give a finer unit, or average the rows", "unit")
    complete = np.flatnonzero(np.bincount(unit)[unit] == len(periods))
    if not len(complete):
        raise DesignError("none is seen in every period, and this estimator keeps only those; use `sample`", "unit")
    rows = complete[np.lexsort((period[complete], unit[complete]))].reshape(-1, len(periods))
    cluster = sample.single_cluster()
    if cluster is not None and np.ptp(cluster[rows], axis=1).any():
        raise DesignError("it changes within a unit; cluster by the unit or by a group of units", "cluster")
    clusters = None if cluster is None else recode(cluster[rows[:, 0]])
    return _Panel(periods, cohort[rows[:, 0]], sample.outcome[rows], sample.covariates_and_dummies()[rows], clusters)


def _cells(analysis: Analysis, panel: _Panel) -> Iterator[_Cell]:
    """Each compares changes since the cohort's last untreated period, whichever `base_period` the earlier ones take."""
    starts, conventions = np.unique(panel.cohort[np.isfinite(panel.cohort)]), analysis.conventions
    if (panel.periods >= starts[:, None]).sum() > _MOST_CELLS:
        raise TooLargeError(f"there are over {_MOST_CELLS} pairs of a cohort and a period; use longer periods", "time")
    for start in starts:
        base, treated = np.flatnonzero(panel.periods < start)[-1], panel.cohort == start
        for column in np.flatnonzero(panel.periods >= start):
            period = panel.periods[column]
            others = panel.cohort > period if conventions.control_group == "not_yet" else np.isinf(panel.cohort)
            if others.any():
                used, influence = treated | others, np.zeros(len(treated))
                change, covariates = (
                    panel.outcome[used, column] - panel.outcome[used, base],
                    panel.covariates[used, base],
                )
                effect, influence[used] = _compare(change, treated[used], covariates, conventions.adjustment)
                yield _Cell(start, period, effect, influence)


def _compare(change: Array, treated: Array, covariates: Array, adjustment: str | None) -> tuple[float, Array]:
    target, weights, model = treated * 1.0, None, None
    if not covariates.size:
        weights = Weights(1 - target)
    else:
        regressors = with_constant(covariates)
        model = Outcome(regressors, change, ~treated)
        if adjustment != "regression":
            score = Score(regressors, treated)
            weights = odds_weights(1 - target, score.chance, score)
    effect = mean_outcome(change, target, Weights(target), None) - mean_outcome(change, target, weights, model)
    return effect.value, effect.direct + effect.indirect


def _aggregate(cells: list[_Cell], cohort: Array, aggregation: str) -> tuple[Array, Array]:
    """Each cell's weight, and each unit's influence through the cohorts' sizes, which are estimates too."""
    starts, periods = np.array([(cell.cohort, cell.period) for cell in cells]).T
    effects, members = np.array([cell.effect for cell in cells]), cohort == starts[:, None]
    if aggregation == "cells":
        return np.full(len(cells), 1 / len(cells)), np.zeros(len(cohort))
    each = 1 / (starts == starts[:, None]).sum(axis=1) if aggregation == "group" else np.ones(len(cells))
    pools = recode({"dynamic": periods - starts, "calendar": periods}.get(aggregation, np.zeros(len(cells))))
    sizes = each * members.sum(axis=1)
    totals = np.bincount(pools, sizes)[pools]
    means = np.bincount(pools, sizes * effects)[pools] / totals
    scale = totals * (pools.max() + 1)
    return sizes / scale, (each * (effects - means) / scale) @ members


def _caveats(analysis: Analysis, data: Data) -> Iterator[str]:
    yield from caveats(analysis, data)
    units = adoptions(analysis.design, data)[1].max() + 1
    if dropped := units - len(_balanced(analysis.design, data).cohort):
        yield f"{dropped} of {units} units lack a period, and are dropped"


def _open_choices(analysis: Analysis) -> Iterator[Analysis]:
    adjustments = ("doubly_robust", "regression")[: 1 + bool(analysis.design.covariates)]
    aggregations = ("simple", "group", "dynamic", "calendar")
    yield from unset_choices(control_group=("never", "not_yet"), adjustment=adjustments, aggregation=aggregations)(
        analysis
    )


CALLAWAY_SANTANNA = Estimator(
    fit=_fit,
    methods=("staggered_did",),
    needs=("outcome", "unit", "time"),
    reads=("treatment", "covariates", "cluster"),
    vcovs=("influence",),
    clustered_vcovs=("influence",),
    keys=("control_group", "adjustment", "aggregation", "base_period"),
    open_choices=_open_choices,
    caveats=_caveats,
    is_searched=lambda conventions: conventions.adjustment != "regression",
    treated=lambda analysis: since_adoption(analysis.design),
    complete=lambda design: design.but(
        cluster=design.cluster or tuple(filter(None, [design.unit])),
        # Comparing changes within units removes these two.
        fixed_effects=tuple(text for text in design.fixed_effects if text not in (design.unit, design.time)),
    ),
)
