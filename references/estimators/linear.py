"""Least squares, Lin's interacted regression and two-stage least squares, with effects, weights and clusters."""

from dataclasses import replace

import numpy as np

from causalverify.references.analysis import INTERCEPT, Analysis, ErrorClass, Fit
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError, TooLargeError
from causalverify.references.estimators.base import Estimator
from causalverify.references.expressions import Array
from causalverify.references.projection import Projection
from causalverify.references.sample import Sample, select
from causalverify.references.variance import Coefficient, Counts, Errors, count

_LEVERAGED = ("HC2", "HC3", "CR2")
_EXACT = 1e-11
_FEW_EFFECTS = 0.05  # for each row


def regress(sample: Sample, vcov: str, thorough: bool, whole: Sample | None = None) -> Fit:
    """Two-stage if the sample has instruments. `whole` is the sample before its singletons were dropped."""
    span = Projection(sample.weights, sample.effects, sample.covariates)
    _check_variation(sample, span)
    outcome, treatment = span.residuals(sample.outcome), span.residuals(sample.treatment)
    if sample.instruments.size:
        instruments = span.new_directions(sample.instruments)
        estimate, fitted = _two_stage(outcome, treatment, instruments)
        first_stage = np.column_stack([treatment, instruments])
    else:
        estimate, fitted, first_stage = _least_squares(outcome, treatment), treatment, None
    size = np.linalg.norm(fitted)
    residuals, counts = outcome - estimate * treatment, _counts(sample, whole, span)
    if np.linalg.norm(residuals) < _EXACT * np.linalg.norm(outcome):
        raise DesignError("the treatment and controls fit it exactly, which leaves no standard error", "outcome")
    coefficient = Coefficient(
        fitted / size**2, residuals, span, fitted / size, sample.cluster, counts, first_stage, sample.second_cluster
    )
    thorough = thorough or vcov in _LEVERAGED
    errors = _errors(coefficient, vcov, thorough)
    if sample.instruments.size:
        second_stage = replace(coefficient, residuals=outcome - estimate * fitted, first_stage=None)
        errors["two_step"] = second_stage.classical() | second_stage.sandwich(thorough=thorough)
    if vcov == "CR2" and sample.second_cluster is not None:
        raise DesignError("CR2 is not defined for two groupings; choose CR1", "vcov")
    if vcov not in errors["accepted"]:
        raise TooLargeError(f"{vcov} cannot be computed with so many parameters; choose another", "vcov")
    return Fit(estimate, errors["accepted"][vcov], len(sample), errors)


def _least_squares(outcome: Array, treatment: Array) -> float:
    from statsmodels.regression.linear_model import OLS

    return float(OLS(outcome, treatment, hasconst=False).fit().params[0])


def _two_stage(outcome: Array, treatment: Array, instruments: Array) -> tuple[float, Array]:
    """The estimate and the first stage's fitted values. The instruments are orthonormal."""
    from linearmodels.iv import IV2SLS

    fitted = instruments @ (instruments.T @ treatment)
    if np.linalg.norm(fitted) < 1e-9 * np.linalg.norm(treatment):
        raise DesignError("given the controls, they do not move the treatment at all", "instruments")
    estimate = IV2SLS.estimate_parameters(treatment[:, None], outcome[:, None], instruments, kappa=1)
    return float(estimate.item()), fitted


def _errors(coefficient: Coefficient, vcov: str, thorough: bool) -> dict[ErrorClass, Errors]:
    if vcov != "iid":
        return {"accepted": coefficient.sandwich(thorough=thorough), "classical": coefficient.classical()}
    # Leaving many effects out of the count is a mistake here; leaving out slopes or a few dummies is a convention.
    counts, ways = coefficient.counts[0], ["all", "rank", "effects", "effects, no constant"]
    if counts.parameters.get("effects, no constant", 0) <= _FEW_EFFECTS * counts.rows:
        ways += ["none", "constant", "slopes"]
    return {"accepted": coefficient.classical(ways)}


def _check_variation(sample: Sample, span: Projection) -> None:
    sample.check_varies("treatment")
    if len(sample) <= span.rank + 1:
        raise DesignError(f"{len(sample)} rows are too few for {span.rank + 1} parameters", "sample")
    if span.contains(sample.treatment):
        raise DesignError("it has no variation left once controls and fixed effects are removed", "treatment")
    if span.contains(sample.outcome):
        raise DesignError("it has no variation left once controls and fixed effects are removed", "outcome")
    if any(each is not None and each.max() == 0 for each in (sample.cluster, sample.second_cluster)):
        raise DesignError("it has one value only, and at least two clusters are needed", "cluster")


def _counts(sample: Sample, whole: Sample | None, span: Projection) -> list[Counts]:
    counted = {"": sample, **({", singletons kept": whole} if whole and len(whole) > len(sample) else {})}
    others, redundant = span.rank + 1 - len(sample), sample.covariates.shape[1] - span.slopes
    return [count(label, span.slopes + 1, others + len(rows), rows, redundant) for label, rows in counted.items()]


def _not_alone(whole: Sample) -> Array:
    """A row alone in its level is fitted exactly. It moves no estimate, and fixest does not count it."""
    kept = np.ones(len(whole), dtype=bool)
    while True:
        alone = [kept & (np.bincount(groups, kept)[groups] == 1) for groups in whole.effects]
        if not np.any(alone):
            rows = whole.rows.copy()
            rows[whole.rows] = kept
            return rows
        kept &= ~np.any(alone, axis=0)


def without_singletons(design: Design, data: Data, whole: Sample) -> Sample:
    rows = _not_alone(whole)
    if not rows.any():
        role = "fixed_effects" if design.fixed_effects else "covariates"
        raise DesignError("their levels fit every row exactly, so there is nothing to compare", role)
    return whole if rows.sum() == len(whole) else select(design, data, rows)


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    whole = select(analysis.design, data)
    sample = without_singletons(analysis.design, data, whole)
    if analysis.term:
        return _other_term(analysis, data, sample)
    return regress(sample, analysis.conventions.vcov or "HC1", thorough, whole)


def _other_term(analysis: Analysis, data: Data, sample: Sample) -> Fit:
    """The same regression, read in the wrong row."""
    span = Projection(sample.weights, sample.effects, sample.covariates)
    effect = regress(sample, "iid", thorough=False).estimate
    residuals, regressor = span.residuals(sample.outcome - effect * sample.treatment), sample.treatment
    if sample.instruments.size:
        first_stage = Projection(sample.weights, sample.effects, np.hstack([sample.covariates, sample.instruments]))
        regressor = regressor - first_stage.residuals(regressor) / span.root
    values = data.numbers(analysis.term or INTERCEPT)[sample.rows]
    others = np.column_stack([regressor, *(column for column in sample.covariates.T if (column != values).any())])
    rest = Projection(sample.weights, sample.effects, others, intercept=analysis.term != INTERCEPT)
    if rest.contains(values):
        raise DesignError("the term has no coefficient of its own", "covariates")
    left = rest.residuals(values)
    size = np.linalg.norm(left)
    counts = _counts(sample, None, span)
    coefficient = Coefficient(
        left / size**2, residuals, rest, left / size, sample.cluster, counts, second_cluster=sample.second_cluster
    )
    errors = coefficient.classical() | coefficient.sandwich(thorough=False)
    estimate = float(coefficient.influence @ (sample.outcome * span.root))
    return Fit(estimate, errors.get(analysis.conventions.vcov or "", errors["iid"]), len(sample), {"accepted": errors})


def _fit_lin(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    sample = select(analysis.design, data)
    covariates = sample.covariates_and_dummies()
    # Centring leaves a constant as rounding error, and that times the treatment would stand in for the treatment.
    covariates = covariates[:, np.ptp(covariates, axis=0) > 0]
    target = sample.weights * (sample.treatment != 0 if analysis.design.estimand == "att" else 1)
    centred = covariates - target @ covariates / target.sum()
    interacted = replace(sample, covariates=np.hstack([centred, centred * sample.treatment[:, None]]), effects=[])
    return regress(interacted, analysis.conventions.vcov or "HC1", thorough)


_ROLES = ("covariates", "fixed_effects", "weights", "cluster")
OLS = Estimator(
    fit=_fit,
    methods=("regression", "experiment", "did"),
    needs=("outcome", "treatment"),
    reads=_ROLES,
    vcovs=("HC1", "HC0", "HC2", "HC3", "iid"),
    clustered_vcovs=("CR1", "CR0", "CR2"),
)
LIN = replace(
    OLS, fit=_fit_lin, methods=("regression", "experiment"), reads=("covariates", "weights", "cluster", "estimand")
)
TWO_STAGE = replace(OLS, methods=("iv",), needs=("outcome", "treatment", "instruments"))
