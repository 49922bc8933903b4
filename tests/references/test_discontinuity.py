"""Regression discontinuity against live rdrobust, and against the regression that people write by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels import IV2SLS
from rdrobust import rdrobust

from causalverify.references import Conventions, Data, Design, canonical, fit
from causalverify.references.estimators import estimator_of, is_fixed
from causalverify.references.estimators.discontinuity import bandwidths, treated_rows

pytestmark = pytest.mark.filterwarnings("ignore")
KEYS = {"method": "rdd", "outcome": "y", "running": "score", "cutoff": 2}


def _frame(rows=400):
    rng = np.random.default_rng(1)
    score, x = rng.uniform(1, 3, rows), rng.normal(size=rows)
    d = (rng.random(rows) < 0.15 + 0.7 * (score >= 2)).astype(float)
    y = d + np.sin(2 * score) + x + rng.normal(size=rows) * np.abs(score - 1.5)
    columns = {"y": y, "score": score, "d": d, "x": x, "g": rng.integers(30, size=rows), "w": rng.uniform(1, 2, rows)}
    return pd.DataFrame(columns).assign(above=(score >= 2) * 1, distance=score - 2)


FRAME = _frame()
VARIANTS = {
    "sharp": ({}, {}),
    "fuzzy": ({"fuzzy": True, "treatment": "d"}, {"fuzzy": FRAME.d}),
    "controls": ({"covariates": "x", "weights": "w"}, {"covs": FRAME[["x"]], "weights": FRAME.w}),
    "quadratic": ({"order": 2, "kernel": "epanechnikov"}, {"p": 2, "kernel": "epa"}),
    "constant": ({"order": 0, "kernel": "uniform"}, {"p": 0, "kernel": "uni"}),
    "clustered": ({"cluster": "g"}, {"cluster": FRAME.g}),
}


def among(errors):
    return [pytest.approx(se, rel=1e-6) for se in errors.values()]


@pytest.mark.parametrize("name", VARIANTS)
def test_each_vce_is_accepted_in_its_own_pair_only(name, estimate):
    keys, options = VARIANTS[name]
    keys = {**KEYS, **keys, "bandwidth": 0.5, "bias_bandwidth": 0.8, "thorough": True}
    ours = {row: estimate(FRAME, inference=row.lower(), **keys) for row in ("Conventional", "Robust")}
    for vce in ("cr1", "cr2", "cr3") if "cluster" in keys else ("nn", "hc0", "hc1", "hc2", "hc3"):
        theirs = rdrobust(FRAME.y, FRAME.score, c=2, h=0.5, b=0.8, vce=vce, **options)
        for row, other in (("Conventional", "Robust"), ("Robust", "Conventional")):
            assert ours[row].estimate == pytest.approx(theirs.coef.loc[row].item(), rel=1e-6)
            assert theirs.se.loc[row].item() in among(ours[row].errors["accepted"])
            assert theirs.se.loc[other].item() in among(ours[row].errors["mismatched"])
            assert theirs.se.loc[other].item() not in among(ours[row].errors["accepted"])


def test_each_vce_with_its_own_bandwidth_is_an_open_choice():
    analysis = canonical(Design(**KEYS))
    fits = [fit(each, Data(FRAME)) for each in (analysis, *estimator_of(analysis).open_choices(analysis))]
    ours = [pytest.approx((each.estimate, each.se), rel=1e-6) for each in fits]
    for vce in ("nn", "hc0", "hc3"):
        theirs = rdrobust(FRAME.y, FRAME.score, c=2, vce=vce)
        assert all((theirs.coef.iloc[row, 0], theirs.se.iloc[row, 0]) in ours for row in (0, 2))


@pytest.mark.parametrize("cov_type", ["HC0", "HC1", "HC3", "cluster", "nonrobust"])
def test_a_weighted_regression_is_accepted_unless_its_errors_are_classical(cov_type, estimate):
    near, clustered = FRAME[FRAME.distance.abs() < 0.5], cov_type == "cluster"
    regression = smf.wls("y ~ above * distance + x", near, weights=1 - near.distance.abs() / 0.5)
    theirs = regression.fit(cov_type=cov_type, cov_kwds={"groups": near.g} if clustered else None)
    ours = estimate(FRAME, **KEYS, covariates="x", bandwidth=0.5, cluster=["g"] * clustered, thorough=True)
    assert ours.estimate == pytest.approx(theirs.params["above"], rel=1e-6)
    classes = [kind for kind, errors in ours.errors.items() if theirs.bse["above"] in among(errors)]
    assert classes == ["classical" if cov_type == "nonrobust" else "accepted"]


def test_two_stage_least_squares_is_accepted_for_a_fuzzy_design(estimate):
    near = FRAME[FRAME.distance.abs() <= 0.5]
    theirs = IV2SLS.from_formula("y ~ 1 + distance + above:distance + [d ~ above]", near).fit()
    ours = estimate(FRAME, **KEYS, treatment="d", fuzzy=True, bandwidth=0.5, kernel="uniform")
    assert ours.estimate == pytest.approx(theirs.params["d"], rel=1e-6)
    assert theirs.std_errors["d"] in among(ours.errors["accepted"])


@pytest.mark.parametrize("keys", [{}, {"fuzzy": True, "treatment": "d"}], ids=["sharp", "fuzzy"])
def test_mirroring_the_running_variable_and_the_side_changes_nothing(keys, estimate):
    above = estimate(FRAME, **KEYS, **keys, bandwidth=0.5)
    mirrored = {**KEYS, "running": "-score", "cutoff": -2, "treated_side": "below"}
    below = estimate(FRAME, **mirrored, **keys, bandwidth=0.5)
    assert (below.estimate, below.se) == pytest.approx((above.estimate, above.se))


def test_the_chosen_bandwidths_reproduce_the_fit_and_fix_it():
    analysis, data = canonical(Design(**KEYS)), Data(FRAME)
    held = canonical(analysis.design, Conventions(**bandwidths(analysis, data)))
    assert fit(held, data).estimate == pytest.approx(fit(analysis, data).estimate)
    assert (is_fixed(analysis), is_fixed(held)) == (False, True)


@pytest.mark.parametrize(("side", "expected"), [(None, [0, 1, 1]), ("below", [1, 0, 0])])
def test_a_row_at_the_cutoff_lies_above_it(side, expected):
    design = Design(method="rdd", running="e", cutoff=-1e-5, treated_side=side)
    assert Data(pd.DataFrame({"e": [-1, -1e-5, 0]})).numbers(treated_rows(design)).tolist() == expected
