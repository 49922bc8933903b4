"""Mistakes in matching, weighting and other ways to adjust for what is observed."""

from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.estimators import estimator_of, is_fixed
from causalverify.references.mistakes.base import Mistake, Scope, ruled_out
from causalverify.references.mistakes.specification import as_regression

_ASKED = {
    "nn_match": "Match, as the task asks",
    "lin": "Interact the treatment with the centred controls",
    "ipw": "Weight, as the task asks",
    "aipw": "Combine weights with a model of each arm, as the task asks",
}
_TAILS = (0, 0.01, 0.05, 0.1)


def wrong_estimands(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    name = analysis.conventions.estimator
    if "estimand" not in estimator_of(analysis).reads:
        return
    wanted = analysis.design.estimand or ("att" if name == "nn_match" else "ate")
    remedy = f"The question asks for the {wanted.upper()}"
    other = "ate" if wanted == "att" else "att"
    yield Mistake("wrong_estimand", f"the {other.upper()}", remedy, analysis.but(estimand=other))
    what = "the coefficient of one regression on the controls"
    yield Mistake("wrong_estimator", what, _ASKED[str(name)], as_regression(analysis))
    if name != "lin":
        swapped = analysis.but(estimand="att", treatment=f"1 - ({analysis.design.treatment})")
        yield Mistake("wrong_estimand", "the effect on the untreated", remedy, swapped, rescale=lambda b, se: (-b, se))


def wrong_settings(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    conventions = analysis.conventions
    yield from ruled_out(analysis, "neighbours", (1, 2, 3, 4, 5, 10))
    yield from ruled_out(analysis, "metric", ("inverse_variance", "mahalanobis", "propensity"))
    yield from ruled_out(analysis, "bias_adjust", (False, True))
    yield from ruled_out(analysis, "link", ("logit", "probit"))
    yield from ruled_out(analysis, "normalise", (False, True))
    yield from ruled_out(analysis, "trim", _TAILS)
    yield from ruled_out(analysis, "clip", _TAILS)
    if conventions.trim:
        what, remedy = "the estimate with extreme chances capped and their rows kept", "Drop those rows"
        yield Mistake("wrong_convention", what, remedy, analysis.but(trim=0, clip=conventions.trim))
    if conventions.estimator == "aipw" and is_fixed(analysis):
        plain = analysis.but(estimator="ipw", outcome_covariates=None, normalise=None)
        yield Mistake("wrong_estimator", "the estimate from the weights alone", _ASKED["aipw"], plain)
    if conventions.estimator == "ipw" and is_fixed(analysis):
        augmented = analysis.but(estimator="aipw", normalise=None)
        yield Mistake("wrong_estimator", "the estimate with outcome models added", _ASKED["ipw"], augmented)
    if conventions.learner in ("quadratic", "forest", "boosting"):
        what, remedy = "the coefficient with straight lines in the controls", "Let the controls' effects curve"
        yield Mistake("wrong_estimator", what, remedy, as_regression(analysis))


def front_door_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design = analysis.design
    if not design.mediator:
        return
    remedy = (
        f"Multiply the slope of {design.mediator} on {design.treatment} by that of the outcome on {design.mediator}"
    )
    yield Mistake(
        "wrong_estimator", "the coefficient of one regression, which is confounded", remedy, as_regression(analysis)
    )
    yield Mistake(
        "first_stage", f"the effect on {design.mediator}", remedy, as_regression(analysis, outcome=design.mediator)
    )
    second = as_regression(analysis, treatment=design.mediator, covariates=(*design.covariates, design.treatment))
    yield Mistake("wrong_term", f"the slope on {design.mediator} alone", remedy, second)
    held = as_regression(analysis, covariates=(*design.covariates, design.mediator))
    yield Mistake("bad_control", f"the coefficient with {design.mediator} held fixed", remedy, held)
    if analysis.conventions.holds_treatment is not False:
        what, remedy = f"the product without {design.treatment} in the second fit", "Hold it fixed there"
        yield Mistake("omitted_controls", what, remedy, analysis.but(holds_treatment=False))
