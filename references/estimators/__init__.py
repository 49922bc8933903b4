"""The table of canonical estimators. A new one is a file and a line here."""

import math
import warnings

import numpy as np

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.conventions import Conventions
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError
from causalverify.references.estimators import (
    abnormal_returns,
    cohorts,
    discontinuity,
    dynamic,
    front_door,
    imputation,
    linear,
    machine_learning,
    matching,
    synthetic,
    weighting,
)
from causalverify.references.estimators.base import Estimator
from causalverify.references.methods import method_named

# The first that lists a method is its default.
ESTIMATORS: dict[str, Estimator] = {
    "ols": linear.OLS,
    "lin": linear.LIN,
    "2sls": linear.TWO_STAGE,
    "nn_match": matching.NEAREST_NEIGHBOURS,
    "local_polynomial": discontinuity.LOCAL_POLYNOMIAL,
    "event_study": dynamic.EVENT_STUDY,
    "callaway_santanna": cohorts.CALLAWAY_SANTANNA,
    "sun_abraham": dynamic.SUN_ABRAHAM,
    "imputation": imputation.IMPUTATION,
    "extended_twfe": dynamic.EXTENDED_TWO_WAY,
    "ipw": weighting.INVERSE_PROBABILITY,
    "aipw": weighting.AUGMENTED,
    "synth": synthetic.SYNTHETIC_CONTROL,
    "market_model": abnormal_returns.MARKET_MODEL,
    "dml": machine_learning.PARTIALLY_LINEAR,
    "front_door": front_door.FRONT_DOOR,
}
_SHARED_KEYS = ("estimator", "vcov", "rule")
_FITTED_ROLES = ("treatment", "covariates", "fixed_effects", "instruments", "weights", "cluster", "running", "mediator")


def canonical(design: Design, conventions: Conventions | None = None) -> Analysis:
    """Fill in the default estimator and variance, and check that design and conventions suit each other."""
    conventions = conventions or Conventions()
    name = conventions.estimator or default_estimator(design.method)
    if name not in ESTIMATORS:
        raise DesignError(f"this version has no estimator {name!r}; choose from {', '.join(ESTIMATORS)}", "estimator")
    estimator = ESTIMATORS[name]
    if "fixed_effects" in estimator.reads:
        design = design.with_panel_effects()
    design = estimator.complete(design)
    _check_roles(name, design)
    _check_keys(name, conventions)
    design = _with_units_clustered(design, estimator, conventions.vcov)
    analysis = Analysis(design, conventions.but(estimator=name, vcov=_vcov(name, design, conventions.vcov)))
    estimator.check(analysis)
    return analysis


def default_estimator(method: str) -> str:
    for name, estimator in ESTIMATORS.items():
        if method_named(method) in estimator.methods:
            return name
    known = ", ".join(dict.fromkeys(method for estimator in ESTIMATORS.values() for method in estimator.methods))
    raise DesignError(f"this version has no estimator for {method[:60]!r}; it has them for {known}", "method")


def estimator_of(analysis: Analysis) -> Estimator:
    return ESTIMATORS[analysis.conventions.estimator or default_estimator(analysis.design.method)]


def vcovs_for(estimator: Estimator, design: Design) -> tuple[str, ...]:
    return estimator.clustered_vcovs if design.cluster else estimator.vcovs


def unread_roles(estimator: Estimator, design: Design) -> list[str]:
    return [role for role in _FITTED_ROLES if getattr(design, role) and role not in estimator.needs + estimator.reads]


def with_treatment(analysis: Analysis) -> Design:
    """Its design, where `treatment` marks the rows whose effect is reported, though it may follow from other roles."""
    return analysis.design.but(treatment=estimator_of(analysis).treated(analysis) or analysis.design.treatment)


def is_fixed(analysis: Analysis) -> bool:
    """Whether every right script gets the same estimate. If not, the band decides."""
    return analysis.conventions.rule != "band" and estimator_of(analysis).has_closed_form(analysis.conventions)


def fit(analysis: Analysis, data: Data, *, thorough: bool = False) -> Fit:
    """`thorough` adds the standard errors that are costly and seldom used."""
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            result = estimator_of(analysis).fit(analysis, data, thorough)
    except np.linalg.LinAlgError as error:
        raise DesignError(f"the data do not determine the estimate ({error})") from None
    if not (math.isfinite(result.estimate) and 0 < result.yardstick < math.inf):
        raise DesignError("the estimate or its standard error is not a finite, positive number", "outcome")
    return result


def _with_units_clustered(design: Design, estimator: Estimator, vcov: str | None) -> Design:
    """An estimator that is made for panels clusters by unit, unless the key asks for another variance."""
    is_plain = vcov and vcov.casefold() in map(str.casefold, estimator.vcovs)
    is_panel = "unit" in estimator.needs and "cluster" in estimator.reads
    return design.but(cluster=(design.unit,)) if is_panel and not (design.cluster or is_plain) else design


def _check_roles(name: str, design: Design) -> None:
    for role in ESTIMATORS[name].needs:
        if getattr(design, role) in (None, (), ""):
            raise DesignError(f"it is missing, and the estimator {name!r} needs it", role)
    if design.outcome in design.covariates:
        raise DesignError("it lists the outcome, which cannot explain itself; remove that", "covariates")
    for role in unread_roles(ESTIMATORS[name], design):
        raise DesignError(f"the estimator {name!r} does not use it; remove it or choose another estimator", role)


def _check_keys(name: str, conventions: Conventions) -> None:
    allowed = _SHARED_KEYS + ESTIMATORS[name].keys
    for key in conventions.model_dump(exclude_none=True):
        if key not in allowed:
            raise DesignError(f"the estimator {name!r} does not use it; its keys are {', '.join(allowed)}", key)
    for key in (key for key in ESTIMATORS[name].needed_keys if getattr(conventions, key) is None):
        raise DesignError(f"it is missing, and the estimator {name!r} needs it", key)
    if conventions.bias_bandwidth and not conventions.bandwidth:
        raise DesignError("it has no effect unless `bandwidth` is set too", "bias_bandwidth")


def _vcov(name: str, design: Design, stated: str | None) -> str:
    choices = vcovs_for(ESTIMATORS[name], design)
    for choice in choices:
        if stated is None or stated.casefold() == choice.casefold():
            return choice
    context = f"{name!r} {'with' if design.cluster else 'without'} a cluster"
    raise DesignError(f"{stated!r} does not go with {context}; choose from {', '.join(choices)}", "vcov")
