"""Regressions with an effect for each period since treatment began: the event study, Sun and Abraham's, Wooldridge's.

Each reports a weighted mean of such effects. With the dummies centred on those weights, that mean is one coefficient.
"""

from dataclasses import replace

import numpy as np

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.data import Data, cross
from causalverify.references.design import DesignError
from causalverify.references.estimators.adoption import adoptions, caveats, check_never_treated, since_adoption
from causalverify.references.estimators.base import Estimator
from causalverify.references.estimators.linear import OLS, regress, without_singletons
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, check_size, recode, select_with


def reference_period(analysis: Analysis) -> int:
    return -1 if analysis.conventions.reference_period is None else analysis.conventions.reference_period


def event_time(analysis: Analysis) -> str:
    """The never treated have none, and count as in the reference period."""
    text = analysis.design.event_time
    return f"ifelse(isna({text}), {reference_period(analysis)}, {text})"


def _fit_event_study(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    design, target = analysis.design.but(treatment=None), analysis.conventions.target_period or 0
    whole, (periods,) = select_with(design.but(event_time=event_time(analysis)), data, "event_time")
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
    if analysis.conventions.estimator == "extended_twfe":
        own &= since >= 0
    else:
        base = reference_period(analysis)
        if base >= 0:
            raise DesignError("it has to be an untreated period; choose one below 0", "reference_period")
        for start in sorted(set(cohort[own]) - set(cohort[since == base])):
            problem = f"the units that start in {start:g} have no row at event time {base}"
            if not analysis.design.cohort:
                raise DesignError(f"it is missing, and gaps hide the true starts: {problem}; give it", "cohort")
            raise DesignError(f"{problem}; choose another, or leave them out with `sample`", "reference_period")
        own &= since != base
    check_never_treated(cohort)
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
    treated=lambda analysis: f"{event_time(analysis)} == {analysis.conventions.target_period or 0}",
)
SUN_ABRAHAM = replace(
    EVENT_STUDY,
    fit=_fit_by_cohort,
    methods=("staggered_did", "event_study"),
    needs=("outcome", "unit", "time"),
    keys=("reference_period",),
    treated=lambda analysis: since_adoption(analysis.design),
    caveats=caveats,
)
EXTENDED_TWO_WAY = replace(SUN_ABRAHAM, keys=())
