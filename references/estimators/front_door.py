"""The front-door estimate by dowhy: the treatment's slope on the mediator, times the mediator's on the outcome.

dowhy offers no standard error but a bootstrap, so the delta method's is computed here.
"""

import functools
import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.data import Data
from causalverify.references.design import DesignError
from causalverify.references.estimators.base import Estimator
from causalverify.references.estimators.linear import OLS, regress
from causalverify.references.graph import dowhy_module
from causalverify.references.projection import Projection
from causalverify.references.sample import select_with


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    sample, (mediator,) = select_with(analysis.design, data, "mediator")
    vcov, span = analysis.conventions.vcov or "HC1", Projection(sample.weights, sample.effects, sample.covariates)
    held = np.column_stack([sample.covariates, sample.treatment])
    if Projection(sample.weights, sample.effects, held).contains(mediator):
        raise DesignError("it has no variation left once the treatment and controls are removed", "mediator")
    first = regress(replace(sample, outcome=mediator), vcov, thorough)
    holds = analysis.conventions.holds_treatment is not False
    second = regress(
        replace(sample, treatment=mediator, covariates=held if holds else sample.covariates), vcov, thorough
    )
    columns = {"t": sample.treatment, "m": mediator, "y": sample.outcome}
    frame = pd.DataFrame({name: span.residuals(values) for name, values in columns.items()})
    estimate = _product(frame) if holds else first.estimate * second.estimate
    errors = {
        kind: {
            name: math.hypot(second.estimate * se, first.estimate * second.errors[kind][name])
            for name, se in found.items()
            if name in second.errors[kind]
        }
        for kind, found in first.errors.items()
    }
    return Fit(estimate, errors["accepted"][vcov], len(sample), errors)


def _product(frame: pd.DataFrame) -> float:
    """The controls are partialled out already, so one graph of three columns serves every design."""
    module = dowhy_module("causal_estimators.two_stage_regression_estimator")
    linear = dowhy_module("causal_estimators.linear_regression_estimator").LinearRegressionEstimator
    estimator = module.TwoStageRegressionEstimator(_estimand(), first_stage_model=linear, second_stage_model=linear)
    return float(estimator.fit(frame, effect_modifier_names=[]).estimate_effect(frame, target_units="ate").value)


@functools.cache
def _estimand() -> Any:
    graph = dowhy_module("graph").build_graph_from_str("digraph {t -> m; m -> y; u -> t; u -> y}")
    identifier = dowhy_module("causal_identifier")
    estimand = identifier.identify_effect_auto(
        graph, ["t"], ["y"], ["t", "m", "y"], identifier.EstimandType.NONPARAMETRIC_ATE
    )
    estimand.set_identifier_method("frontdoor")
    return estimand


FRONT_DOOR = Estimator(
    fit=_fit,
    methods=("front_door",),
    needs=("outcome", "treatment", "mediator"),
    reads=("covariates", "fixed_effects", "cluster"),
    vcovs=OLS.vcovs,
    clustered_vcovs=OLS.clustered_vcovs,
    keys=("holds_treatment",),
)
