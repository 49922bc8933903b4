"""A reference analysis in words that are enough to compute it, for the arm that is handed the design."""

from collections.abc import Callable, Iterator

from causalverify.references import Analysis, Data, fit
from causalverify.references.choices import spelt_out
from causalverify.references.estimators import with_treatment
from causalverify.references.sample import select

Sentences = Callable[[Analysis], Iterator[str]]

_VCOVS = {
    "iid": "the classical one, which assumes equal variances",
    "CR0": "clustered, with no small-sample factor",
    "CR1": "clustered (CR1)",
    "CR2": "clustered (CR2)",
    "CR3": "clustered (CR3)",
    "nn": "rdrobust's nearest-neighbour one (vce nn)",
    "abadie_imbens": "Abadie and Imbens's (2006) for the population effect, which allows for matches that are reused",
    "influence": "from the influence function",
    "m_estimation": "from the stacked estimating equations, so that it allows for the fitted models",
}
_WHOM = {"ate": "all rows", "att": "the treated rows"}
_METRICS = {
    "inverse_variance": "Euclidean distance, after each covariate is divided by its standard deviation over all rows",
    "mahalanobis": "Mahalanobis distance, with the covariance over all rows",
    "propensity": "gap in the probability of treatment, from an unpenalised logit on the covariates",
}
_TIES = {
    "all": "Rows exactly as near as the last of them are averaged in too.",
    "near": "Rows within 0.00001 of the last of them in squared distance are averaged in too.",
    "first": "Of equally near rows, take those that come first in the file.",
    "scikit_learn": "Of equally near rows, take those that scikit-learn's NearestNeighbors returns.",
}
_MEANS = {
    "simple": "all treated cohort-periods, weighted by the cohorts' sizes",
    "group": "each cohort's treated periods, and then over cohorts by their sizes",
    "dynamic": "the cohorts at each time since adoption by their sizes, and then equally over those times",
    "calendar": "the treated cohorts of each period by their sizes, and then equally over periods",
    "cells": "all treated cohort-periods, equally",
}
_DONOR_WEIGHTS = {
    "convex": "weights that are not negative and add up to one",
    "equal": "equal weights",
    "non_negative": "weights that are not negative",
    "free": "unrestricted weights",
}


def drops_units(reference: Analysis, data: Data) -> bool:
    """Whether the estimator needs a balanced panel, and the data are none."""
    is_balancing = reference.conventions.estimator == "callaway_santanna"
    return is_balancing and fit(reference, data).nobs < len(select(with_treatment(reference), data))


def instructions(reference: Analysis, *, balanced: bool = False) -> str:
    analysis = spelt_out(reference)
    vcov = str(analysis.conventions.vcov)
    error = f"The standard error is {_VCOVS.get(vcov, f'the heteroskedasticity-robust {vcov}')}."
    last = "Report no standard error." if vcov == "none" else error
    rows = "Use every row of the sample that has the values which the design needs."
    rows = "Use only the units that have the values which the design needs in every period." if balanced else rows
    return " ".join([*SENTENCES[str(analysis.conventions.estimator)](analysis), rows, last])


def _least_squares(analysis: Analysis) -> Iterator[str]:
    design = analysis.design
    how = "two-stage least squares" if design.instruments else "least squares"
    yield f"Fit one linear equation by {'weighted ' * bool(design.weights)}{how}, with a constant or the fixed effects."
    yield "Covariates enter as listed. Report the coefficient of the treatment."


def _lin(analysis: Analysis) -> Iterator[str]:
    whom = _WHOM.get(str(analysis.design.estimand), _WHOM["ate"])
    yield f"Centre the covariates on their means over {whom}."
    yield "Regress the outcome on the treatment, the covariates and their products with it, and report its coefficient."


def _matching(analysis: Analysis) -> Iterator[str]:
    told, whom = analysis.conventions, _WHOM["ate" if analysis.design.estimand == "ate" else "att"]
    yield f"Match each of {whom} to its {told.neighbours} nearest in the other arm, with replacement and no caliper."
    yield f"Nearness is the {_METRICS[str(told.metric)]}. {_TIES[str(told.ties)]}"
    yield "Correct the bias by a linear regression among the matches." if told.bias_adjust else "Correct for nothing."
    yield "Report the mean gap."
    yield "Take the conditional variance to be one number: half the variance of the gaps in all matched pairs."
    if told.metric == "propensity":
        yield "Take the probabilities as known."


def _weighting(analysis: Analysis) -> Iterator[str]:
    told, whom = analysis.conventions, _WHOM["att" if analysis.design.estimand == "att" else "ate"]
    yield f"Fit an unpenalised {told.link} of the treatment on the covariates, and weight for the effect on {whom}."
    yield "Scale each arm's weights to add up to one." if told.normalise else "Do not rescale the weights."
    if told.trim:
        yield f"Drop rows whose probability is within {told.trim:g} of 0 or 1, and do not fit it again."
    if told.clip:
        yield f"Cap the probability at {told.clip:g} from 0 and from 1."
    if not (told.trim or told.clip):
        yield "Trim and cap nothing."
    if told.estimator == "aipw":
        terms = ", ".join(told.outcome_covariates or ()) or "the covariates"
        yield f"Augment it with a least-squares model of the outcome on {terms}, fitted in each arm apart."


def _discontinuity(analysis: Analysis) -> Iterator[str]:
    told = analysis.conventions
    yield f"Fit a polynomial of order {told.order} on each side of the cutoff, with the {told.kernel} kernel."
    if told.bandwidth:
        yield f"The bandwidth is {told.bandwidth!r}, ends included; a row at the cutoff lies above it."
    else:
        yield "The bandwidth is rdrobust's default, the MSE-optimal one, chosen with the same settings as the fit."
    if told.bias_bandwidth:
        yield f"The bandwidth for the bias is {told.bias_bandwidth!r}."
    jump = "the jump in the outcome over the jump in the treatment" if told.fuzzy else "the treated side less the other"
    pair = (
        "with bias correction, and its robust standard error"
        if told.inference == "robust"
        else "with no bias correction"
    )
    yield f"Report {jump}, {pair}."


def _event_study(analysis: Analysis) -> Iterator[str]:
    told = analysis.conventions
    yield f"Regress the outcome on a dummy for each event time but {told.reference_period}, and on the listed controls."
    yield f"Units that are never treated have no dummy on. Report the coefficient of event time {told.target_period}."


def _cohorts(analysis: Analysis) -> Iterator[str]:
    told = analysis.conventions
    controls = "never treated" if told.control_group == "never" else "not yet treated"
    yield "Use Callaway and Sant'Anna's estimator."
    yield f"Take each cohort's change since its last untreated period, less that of the units {controls}."
    if analysis.design.covariates:
        yield f"Adjust for the covariates as they stood in that period, by the {told.adjustment} method."
    yield f"Average over {_MEANS[str(told.aggregation)]}."


def _by_cohort(analysis: Analysis) -> Iterator[str]:
    period = analysis.conventions.reference_period
    which = "under treatment" if period is None else f"but that at event time {period}"
    yield f"Regress the outcome on the listed controls and a dummy for each cohort in each period {which}."
    yield "Units that are never treated have no dummy on. Report the mean of those coefficients over all treated rows."


def _imputation(analysis: Analysis) -> Iterator[str]:
    yield "Fit the fixed effects and the covariates to the untreated rows alone, by least squares."
    yield "Report the mean over all treated rows of the outcome less its prediction."
    yield "The standard error has to allow for the first step."


def _synthetic(analysis: Analysis) -> Iterator[str]:
    told, design = analysis.conventions, analysis.design
    yield f"The treated unit has {design.unit} = {told.treated_unit!r}, from {design.time} = {told.first_treated} on."
    yield f"Give all other units {_DONOR_WEIGHTS[str(told.donor_weights)]}, with no constant."
    if told.donor_weights != "equal":
        yield "Choose them for the least sum of squared gaps in the outcome over all earlier periods."
    yield "Report the mean gap, the treated unit less the weighted others, over all periods under treatment."


def _learners(analysis: Analysis) -> Iterator[str]:
    told = analysis.conventions
    yield f"Use double machine learning for a partially linear model, with {told.folds} folds."
    yield f"The learner of the outcome and of the treatment is: {told.learner}."


# The estimators that a pair may have.
SENTENCES: dict[str, Sentences] = {
    "ols": _least_squares,
    "2sls": _least_squares,
    "lin": _lin,
    "nn_match": _matching,
    "ipw": _weighting,
    "aipw": _weighting,
    "dml": _learners,
    "local_polynomial": _discontinuity,
    "event_study": _event_study,
    "callaway_santanna": _cohorts,
    "sun_abraham": _by_cohort,
    "extended_twfe": _by_cohort,
    "imputation": _imputation,
    "synth": _synthetic,
}
