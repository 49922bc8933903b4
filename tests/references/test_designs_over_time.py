"""Properties of the panel, weighting, donor and stock estimators on seeded data, and their errors on bad input."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from causalverify.references import DesignError

COHORTS = {"method": "staggered_did", "outcome": "y", "unit": "unit", "time": "time", "cohort": "cohort"}
EVENT = {"method": "event_study", "outcome": "y", "unit": "unit", "time": "time", "event_time": "since"}
DONORS = {"method": "synthetic_control", "outcome": "y", "unit": "unit", "time": "time"}
DONORS |= {"treated_unit": 3, "first_treated": 7}
STOCKS = {"method": "abnormal_returns", "outcome": "y", "unit": "unit", "event_time": "time - 8", "covariates": "x"}
STOCKS |= {"event_window": (0, 1), "estimation_window": (-7, -1)}
WEIGHTS = {"method": "weighting", "outcome": "y", "treatment": "pick", "covariates": ["x", "trait"]}
FRONT = {"method": "front_door", "outcome": "y", "treatment": "pick", "mediator": "x"}
ALL = {
    "cs": COHORTS,
    "cs with covariates": COHORTS | {"covariates": "trait", "control_group": "not_yet"},
    "sun-abraham": COHORTS | {"estimator": "sun_abraham", "cluster": "unit"},
    "imputation": COHORTS | {"estimator": "imputation", "cluster": "unit"},
    "event study": EVENT | {"target_period": 1},
    "donors": DONORS | {"sample": "unit < 6"},
    "stocks": STOCKS,
    "ipw": WEIGHTS | {"trim": 0.2, "cluster": "unit"},
    "aipw": WEIGHTS | {"estimator": "aipw", "estimand": "att"},
    "front door": FRONT,
}


def rollout(seed=0, units=60):
    random = np.random.default_rng(seed)
    unit, time = np.divmod(np.arange(units * 9), 9)
    frame = pd.DataFrame({"unit": unit, "time": time + 1, "cohort": np.array([0, 4, 6, 0, 7])[unit % 5]})
    frame["d"] = 1 * ((frame.cohort > 0) & (frame.time >= frame.cohort))
    frame["since"] = (frame.time - frame.cohort).where(frame.cohort > 0, -1)
    frame["trait"], frame["x"] = random.normal(size=units)[unit], random.normal(size=len(unit))
    frame["pick"] = 1 * (frame.x + random.logistic(size=len(unit)) > 0)
    return frame.assign(y=frame.trait + frame.x + frame.d * (1 + frame.since) + random.normal(size=len(unit)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ALL)
def test_row_order_and_origin_do_not_matter_and_units_scale(name, seed, estimate):
    frame = rollout(seed)
    first = estimate(frame, **ALL[name])
    second = estimate(frame.sample(frac=1, random_state=seed).assign(y=lambda df: 50 - 3 * df.y), **ALL[name])
    assert second.estimate == pytest.approx(-3 * first.estimate, rel=1e-7)
    assert second.yardstick == pytest.approx(3 * first.yardstick, rel=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_three_ways_to_the_same_staggered_estimate(seed, estimate):
    frame = rollout(seed)
    from_treatment = COHORTS | {"cohort": None, "treatment": "d"}
    found = [estimate(frame, **keys).estimate for keys in (COHORTS, ALL["sun-abraham"], from_treatment)]
    assert found == pytest.approx([found[0]] * 3)


def test_units_with_a_gap_or_no_earlier_period_are_left_out(estimate):
    frame = rollout()
    spoilt = frame.drop(index=12).assign(cohort=lambda df: df.cohort.where(df.unit != 2, 1))
    kept, found = estimate(frame[~frame.unit.isin([1, 2])], **COHORTS), estimate(spoilt, **COHORTS)
    assert (found.estimate, found.se, found.nobs) == pytest.approx((kept.estimate, kept.se, kept.nobs))


@pytest.mark.parametrize("keys", [{}, {"estimand": "att"}, {"normalise": False}, {"link": "probit"}, {"clip": 0.2}])
@pytest.mark.parametrize("name", ["ipw", "aipw"])
def test_m_estimation_agrees_with_the_jackknife(name, keys, estimate):
    frame, keys = rollout(units=20), WEIGHTS | keys | {"estimator": name}
    left_out = np.array([estimate(frame.drop(index=row), **keys).estimate for row in frame.index])
    assert estimate(frame, **keys).se == pytest.approx(left_out.std() * np.sqrt(len(frame) - 1), rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_blend_of_donors_gives_the_exact_effect(seed, estimate):
    paths = np.random.default_rng(seed).normal(size=(6, 9))
    paths[3] = 0.2 * paths[0] + 0.8 * paths[5] + 2.5 * (np.arange(1, 10) >= 7)
    assert estimate(rollout(units=6).assign(y=paths.ravel()), **DONORS).estimate == pytest.approx(2.5)


def test_two_way_clustering_in_statsmodels_and_pyfixest_is_accepted(estimate):
    import pyfixest

    frame = rollout()
    accepted = estimate(frame, outcome="y", treatment="d", covariates="x", cluster=["unit", "time"]).errors["accepted"]
    groups = {"groups": frame[["unit", "time"]].to_numpy()}
    theirs = [smf.ols("y ~ d + x", frame).fit(cov_type="cluster", cov_kwds=groups).bse["d"]]
    theirs.append(pyfixest.feols("y ~ d + x", frame, vcov={"CRV1": "unit+time"}).se()["d"])
    assert [min(abs(se / each - 1) for each in accepted.values()) for se in theirs] == pytest.approx([0, 0], abs=1e-9)


def test_double_machine_learning_finds_what_straight_lines_miss(estimate):
    x, noise, shock = np.random.default_rng(0).normal(size=(3, 600))
    frame = pd.DataFrame({"x": x, "d": x**2 + shock, "y": 0.5 * (x**2 + shock) + 2 * x**2 + noise})
    keys = {"outcome": "y", "treatment": "d", "covariates": "x"}
    oracle, learned = smf.ols("y ~ d + x + I(x**2)", frame).fit(), estimate(frame, "dml", learner="quadratic", **keys)
    assert learned.estimate == pytest.approx(oracle.params["d"], abs=0.3 * oracle.bse["d"])
    assert learned.se == pytest.approx(oracle.bse["d"], rel=0.15)
    assert estimate(frame, "dml", learner="linear", **keys).estimate > 1.5


BAD = [
    (COHORTS | {"cohort": None}, "cohort", "0 for never"),
    (COHORTS | {"cohort": "since"}, "cohort", "changes within a unit"),
    (COHORTS | {"sample": "cohort > 0"}, "cohort", "not_yet"),
    (COHORTS | {"cohort": "0"}, "cohort", "no unit starts"),
    (COHORTS | {"unit": "cohort"}, "unit", "several rows"),
    (COHORTS | {"cluster": "time"}, "cluster", "changes within a unit"),
    (COHORTS | {"cluster": ["unit", "time"]}, "cluster", "one grouping only"),
    (ALL["sun-abraham"] | {"sample": "cohort > 0"}, "cohort", "no unit stays untreated"),
    (ALL["sun-abraham"] | {"reference_period": -5}, "reference_period", "every cohort needs"),
    (EVENT | {"target_period": 30}, "target_period", "no row has"),
    (EVENT | {"target_period": -1}, "target_period", "zero by definition"),
    (DONORS | {"treated_unit": 999}, "treated_unit", "spell it"),
    (DONORS | {"treated_unit": "Ohio"}, "treated_unit", "text"),
    (DONORS | {"first_treated": 2}, "first_treated", "two periods before"),
    (DONORS | {"first_treated": None}, "first_treated", "missing"),
    (STOCKS | {"event_window": (3, 1)}, "event_window", "first day and then the last"),
    (STOCKS | {"estimation_window": (-3, -1)}, "event_window", "enough days"),
    (STOCKS | {"unit": "cohort"}, "unit", "several rows"),
    (WEIGHTS | {"treatment": "x"}, "treatment", "0 or 1"),
    (WEIGHTS | {"covariates": "pick"}, "covariates", "separate"),
    (WEIGHTS | {"estimand": "late"}, "estimand", "'ate' or 'att'"),
    (WEIGHTS | {"estimator": "aipw", "outcome_covariates": "nope"}, "outcome_covariates", "no column"),
    (FRONT | {"mediator": "2 * pick"}, "mediator", "no variation"),
    ({"outcome": "y", "treatment": "d", "cluster": ["unit", "time"], "vcov": "CR2"}, "vcov", "two groupings"),
]


@pytest.mark.parametrize(("keys", "field", "cause"), BAD, ids=[f"{field}: {cause}" for _, field, cause in BAD])
def test_cause_and_field(keys, field, cause, estimate):
    with pytest.raises(DesignError, match=cause) as caught:
        estimate(rollout(), **keys)
    assert caught.value.field == field
