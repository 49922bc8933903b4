"""The method that a model's words stand for."""

import pytest

from causalverify.references.methods import STRATEGIES, method_named

# fmt: off
NAMES = {
    "experiment": [
        "RCT", "RCT / difference in means", "randomized controlled trial", "Randomised experiment", "A/B test",
        "difference-in-means", "OLS on experimental data", "cluster-randomized trial, OLS with clustered SEs",
        "ITT", "Intent-to-treat (OLS)", "RCT: difference in means or OLS", "two-stage cluster randomized trial",
        "RCT with two-way fixed effects", "Lin regression adjustment in a randomized experiment", "two-sample t-test",
        "matched-pair randomized experiment", "no-controls difference in means", "staggered rollout RCT",
        "OLS without covariates on RCT data", "ITT with survey weighting", "RCT (ITT, not IV)", "random assignment",
    ],
    "regression": [
        "OLS", "OLS with controls", "multiple linear regression", "Regression adjustment", "WLS", "ANCOVA", "LPM",
        "backdoor.linear_regression", "selection on observables", "OLS (not IV)", "OLS rather than 2SLS",
        "OLS on non-experimental data", "OLS with controls (non-randomized)", "fixed effects", "unconfoundedness",
        "OLS; treatment as good as randomly assigned given X", "OLS with randomization inference", "LinearRegression",
        "OLS, no instrument needed", "no-intercept OLS", "logistic regression", "OLS or WLS",
    ],
    "matching": [
        "PSM", "propensity score matching", "nearest-neighbor matching", "1:1 Mahalanobis matching", "CEM",
        "backdoor.propensity_score_matching", "PropensityScoreMatching", "matching with regression adjustment",
        "matching without replacement", "matching or IPW", "bias-corrected nearest neighbour",
    ],
    "weighting": ["IPW", "IPTW", "AIPW", "inverse-probability weighting", "doubly robust", "entropy balancing", "TMLE"],
    "dml": ["DML", "double machine learning", "Double/debiased ML", "causal forest", "backdoor.econml.dml.LinearDML"],
    "did": [
        "DiD", "DID", "DD", "DDD", "diff-in-diff", "Diff-n-Diff", "D-in-D", "difference in differences", "TWFE",
        "Difference\N{EN DASH}in\N{EN DASH}Differences", "differences_in_differences", "DifferenceInDifferences",
        "Two-way fixed effects (TWFE) difference-in-differences", "2x2 DiD via OLS", "DiD with matching",
        "natural experiment, DiD", "triple differences", "two-way fixed effects regression", "DiD by OLS or WLS",
        "two-stage DiD", "doubly robust DiD", "DiD instead of synthetic control", "DiD (treated vs matched controls)",
    ],
    "event_study": ["event study", "Event-study DiD", "TWFE event study", "EventStudy"],
    "staggered_did": [
        "staggered DiD", "Callaway & Sant'Anna", "Sun & Abraham event study", "DiD with staggered adoption",
        "not-yet-treated Callaway-Sant'Anna",
    ],
    "synthetic_control": ["synthetic control", "Synthetic Control Method (SCM)", "SyntheticControl"],
    "abnormal_returns": ["event study (market model)", "cumulative abnormal returns"],
    "iv": [
        "IV", "2SLS", "TSLS", "IV (2SLS)", "IV (not OLS)", "not OLS but IV", "instrumental variables", "LIML",
        "two-stage least squares", "2-stage least squares", "IV-2SLS", "iv.instrumental_variable", "Wald estimator",
        "just-identified IV", "over-identified 2SLS", "RCT with assignment as an instrument", "TWFE 2SLS",
        "IV regression (2SLS or LIML)", "InstrumentalVariables", "\uff29\uff36", "IV (OLS does not identify it)",
    ],
    "rdd": [
        "RD", "RDD", "sharp RD", "fuzzy RDD via 2SLS", "Regression Discontinuity Design", "IV (fuzzy RD)", "rdrobust",
        "sharp RD (local linear or quadratic regression)", "local randomization RD", "RegressionDiscontinuity",
        "iv.regression_discontinuity", "SharpRD", "regression kink design",
    ],
    "front_door": ["front-door adjustment", "frontdoor.two_stage_regression"],
    "not_identified": [
        "not identified", "Not identifiable", "unidentified", "none", "no valid identification strategy", "decline",
        "not causally identified", "cannot be identified", "no causal identification", "not-identified",
        "identification is not possible", "No valid instrument; not identified",
    ],
    None: [
        "", "?", "causal inference", "natural experiment", "quasi-experimental", "IV or OLS", "DiD or RDD",
        "RD (or IV)", "OLS (or 2SLS)", "IV (or OLS)", "not IV", "derivative", "candid", "x" * 1_000_000,
    ],
}
# fmt: on


@pytest.mark.parametrize(
    ("text", "method"), [pytest.param(text, method, id=text[:60]) for method in NAMES for text in NAMES[method]]
)
def test_spellings(text, method):
    assert method_named(text) == method


@pytest.mark.parametrize("method", STRATEGIES)
def test_each_method_is_its_own_name(method):
    assert {method_named(text) for text in (method, method.upper(), method.replace("_", "-"))} == {method}
