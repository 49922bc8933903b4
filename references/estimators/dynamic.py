"""Regressions with an effect for each period since treatment began: the event study, Sun and Abraham's, and imputation.

Each reports a weighted mean of such effects. With the dummies centred on those weights, that mean is one coefficient.
"""

from dataclasses import replace

import numpy as np

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.data import Data, cross
from causalverify.references.design import Design, DesignError
from causalverify.references.estimators.base import Estimator
from causalverify.references.estimators.linear import OLS, regress, without_singletons
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, check_size, recode, select, select_with


def reference_period(analysis: Analysis) -> int:
    return -1 if analysis.conventions.reference_period is None else analysis.conventions.reference_period


def since_adoption(design: Design) -> str:
    """The expression for the rows under treatment."""
    if not design.cohort:
        return str(design.treatment)
    return f"(({design.cohort}) != 0) & (({design.time}) >= ({design.cohort}))"


def adoptions(design: Design, data: Data) -> tuple[Sample, Array, Array, Array]:
    """The sample, and each row's unit, period and first period under treatment, which is infinite for never.

    Units that are treated from the start have no period to compare with, and are dropped.
    """
    if not (design.cohort or design.treatment):
        raise DesignError("it is missing; give each unit's first treated period, with 0 for never", "cohort")
    read = design.but(treatment=None) if design.cohort else design
    sample, (unit, time, *stated) = select_with(read, data, "unit", "time", *["cohort"] * bool(design.cohort))
    starts = np.where(stated[0] == 0, np.inf, stated[0]) if stated else np.where(sample.treatment > 0, time, np.inf)
    first = np.full(unit.max() + 1, np.inf)
    np.minimum.at(first, unit, starts)
    if stated and (first[unit] != starts).any():
        raise DesignError("it changes within a unit; give the unit's first treated period in all its rows", "cohort")
    cohort = np.where(first[unit] > time.max(), np.inf, first[unit])
    kept = cohort > time.min()
    if not np.isfinite(cohort[kept]).any():
        raise DesignError("no unit starts treatment after the first period and within the data", "cohort")
    if not kept.all():
        rows = sample.rows.copy()
        rows[sample.rows] = kept
        sample = select(read, data, rows)
    return sample, recode(unit[kept]), time[kept], cohort[kept]


def _fit_event_study(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    design, target = analysis.design.but(treatment=None), analysis.conventions.target_period or 0
    whole, (periods,) = select_with(design, data, "event_time")
    for key, period in (("reference_period", reference_period(analysis)), ("target_period", target)):
        if period not in periods:
            raise DesignError(f"no row has the event time {period}; choose one that the data hold", key)
    if target == reference_period(analysis):
        raise DesignError("it is the reference period, whose effect is zero by definition", "target_period")
    cells = np.where(periods == reference_period(analysis), -1, recode(periods))
    return _mean_of_cells(analysis, data, whole, cells, periods == target, thorough)


def _fit_by_cohort(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    whole, _, time, cohort = adoptions(analysis.design, data)
    since, own = time - cohort, np.isfinite(cohort)
    if analysis.conventions.estimator == "imputation":
        own &= since >= 0
    else:
        base = reference_period(analysis)
        if base >= 0 or set(cohort[own]) != set(cohort[since == base]):
            raise DesignError(f"every cohort needs an untreated period at event time {base}", "reference_period")
        own &= since != base
    if np.isfinite(cohort).all():
        raise DesignError(
            "no unit stays untreated; with `sample`, end the data before the last cohort starts", "cohort"
        )
    cells = np.where(own, cross([recode(cohort), recode(time)]), -1)
    return _mean_of_cells(analysis, data, whole, cells, since >= 0, thorough)


def _mean_of_cells(analysis: Analysis, data: Data, whole: Sample, cells: Array, wanted: Array, thorough: bool) -> Fit:
    """`cells` numbers the dummies, with -1 for none. Those of the `wanted` rows count by their rows' weights."""
    sample = without_singletons(analysis.design.but(treatment=None), data, whole)
    cells, wanted = cells[sample.rows[whole.rows]], wanted[sample.rows[whole.rows]]
    levels = np.unique(cells[cells >= 0])
    check_size(len(sample), len(levels))
    if not wanted.any():
        raise DesignError("each treated row is alone in its fixed effect, so there is nothing to compare", "sample")
    dummies, weights = (cells[:, None] == levels) * 1.0, sample.weights * wanted
    shares = weights @ dummies / weights.sum()
    # The centred dummies add up to zero, so one of them goes.
    centred = np.delete(dummies - wanted[:, None] * shares, shares.argmax(), axis=1)
    expanded = replace(sample, treatment=wanted * 1.0, covariates=np.hstack([sample.covariates, centred]))
    return regress(expanded, analysis.conventions.vcov or "HC1", thorough, whole)


EVENT_STUDY = Estimator(
    fit=_fit_event_study,
    methods=("event_study",),
    needs=("outcome", "event_time"),
    reads=("treatment", *OLS.reads),
    vcovs=OLS.vcovs,
    clustered_vcovs=OLS.clustered_vcovs,
    keys=("reference_period", "target_period"),
    treated=lambda analysis: f"({analysis.design.event_time}) == {analysis.conventions.target_period or 0}",
)
SUN_ABRAHAM = replace(
    EVENT_STUDY,
    fit=_fit_by_cohort,
    methods=("staggered_did", "event_study"),
    needs=("outcome", "unit", "time"),
    keys=("reference_period",),
    treated=lambda analysis: since_adoption(analysis.design),
)
IMPUTATION = replace(SUN_ABRAHAM, keys=())
