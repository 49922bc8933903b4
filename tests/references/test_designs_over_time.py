"""Properties of the panel, weighting, donor and stock estimators on seeded data, and their errors on bad input."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from causalverify.references import Data, Design, DesignError, canonical
from causalverify.references.flags import flags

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
    "imputation with covariates": COHORTS | {"estimator": "imputation", "covariates": "x"},
    "extended two-way": COHORTS | {"estimator": "extended_twfe"},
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


@pytest.mark.slow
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


@pytest.mark.parametrize("name", ["cs", "cs with covariates", "sun-abraham", "imputation", "event study"])
def test_the_never_treated_may_be_left_empty(name, estimate):
    frame = rollout()
    empty = frame.assign(cohort=frame.cohort.where(frame.cohort > 0), since=frame.since.where(frame.cohort > 0))
    assert estimate(empty, **ALL[name]) == estimate(frame, **ALL[name])


@pytest.mark.parametrize("keys", [{}, {"covariates": "x"}, {"weights": "w"}])
def test_imputation_on_an_unbalanced_panel_is_what_its_name_says(keys, estimate):
    frame = rollout().query("time == 1 or x > -1").assign(w=lambda df: 1 + df.unit % 3 * ("weights" in keys))
    before, after = frame.query("d == 0"), frame.query("d == 1")
    model = smf.wls("y ~ C(unit) + C(time)" + " + x" * ("covariates" in keys), before, weights=before.w).fit()
    found = estimate(frame, **ALL["imputation"], **keys)
    assert found.estimate == pytest.approx(np.average(after.y - model.predict(after), weights=after.w), rel=1e-9)


@pytest.mark.filterwarnings("ignore")
def test_the_error_of_two_stage_did_is_accepted(estimate):
    import pyfixest

    frame = rollout().query("time == 1 or x > -1").reset_index(drop=True)
    theirs = pyfixest.did2s(frame, "y", "~ 0 | unit + time", "~ d", "d", "unit").se().iloc[0]
    accepted = estimate(frame, **ALL["imputation"]).errors["accepted"]
    assert accepted["CR0, two stages"] == pytest.approx(theirs, rel=1e-4)


@pytest.mark.parametrize("estimator", ["sun_abraham", "imputation", "extended_twfe"])
def test_an_estimator_for_panels_clusters_by_unit_unless_told_otherwise(estimator, estimate):
    frame, keys = rollout(), COHORTS | {"estimator": estimator}
    assert (
        estimate(frame, **keys).se
        == estimate(frame, **keys, cluster="unit").se
        != estimate(frame, **keys, vcov="HC1").se
    )


@pytest.mark.parametrize(
    ("keys", "flag"),
    [
        ({"cohort": "ifelse(unit < 3, -1, cohort)"}, "3 of 60 units count as treated from the first period"),
        ({"sample": "unit > 1 or time != 2"}, "2 of 60 units lack a period"),
        ({"treatment": "d * (time < 9)"}, "disagrees with cohort in 36 rows"),
    ],
)
def test_units_are_not_dropped_or_overruled_in_silence(keys, flag):
    found = flags(canonical(Design(**COHORTS | keys)), Data(rollout()))
    assert len(found) == 1 and flag in found[0]


BAD = [
    (COHORTS | {"cohort": None}, "cohort", "0 for never"),
    (COHORTS | {"cohort": "since"}, "cohort", "changes within a unit"),
    (COHORTS | {"sample": "cohort > 0"}, "cohort", "not_yet"),
    (COHORTS | {"cohort": "0"}, "cohort", "no unit starts"),
    (COHORTS | {"unit": "cohort"}, "unit", "several rows"),
    (COHORTS | {"cluster": "time"}, "cluster", "changes within a unit"),
    (COHORTS | {"cluster": ["unit", "time"]}, "cluster", "one grouping only"),
    (ALL["sun-abraham"] | {"sample": "cohort > 0"}, "cohort", "no unit stays untreated"),
    (ALL["sun-abraham"] | {"reference_period": -5}, "reference_period", "start in 4 have no row"),
    (ALL["sun-abraham"] | {"cohort": None, "treatment": "d", "sample": "time != 5"}, "cohort", "gaps hide"),
    (COHORTS | {"cohort": None, "treatment": "d * (time < 9)"}, "treatment", "switches off"),
    (ALL["imputation"] | {"covariates": "d * x"}, "covariates", "do not determine"),
    (ALL["imputation"] | {"covariates": "x", "vcov": "CR2"}, "vcov", "CR0 and CR1"),
    (ALL["imputation"] | {"cluster": "time > 0"}, "cluster", "at least two clusters"),
    (STOCKS | {"event_window": (0, 5)}, "event_window", "beyond the data"),
    (STOCKS | {"estimation_window": (-7, 0)}, "estimation_window", "shares days"),
    (STOCKS | {"covariates": ()}, "covariates", "the market's return"),
    (STOCKS | {"covariates": ["x", "y"]}, "covariates", "lists the outcome"),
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
