"""Properties of the twins' generator, and of its calibration to data whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from causalverify.references import Conventions, Data, Design, DesignError, canonical, fit
from causalverify.references.key import Key
from causalverify.scenarios.provenance import Calibration, Figures
from causalverify.scenarios.spec import TaskError, validate
from causalverify.scenarios.twins.calibration import recipe_for, tuned
from causalverify.scenarios.twins.figures import figures_of, ineligibility, mismatches
from causalverify.scenarios.twins.recipe import Recipe
from causalverify.scenarios.twins.simulation import Simulation
from causalverify.scenarios.twins.sketch import sketch
from causalverify.scenarios.twins.starter import METHODS, with_placeholders

EFFECT = 0.5
REGRESSION = canonical(Design(method="regression", outcome="y", treatment="d", covariates=("x",)))
COLUMNS = {
    "x": {"quantiles": [0, 1, 5]},
    "d": {"values": [0, 1], "shares": [0.7, 0.3], "on": {"x": 1}},
    "y": {"mean": 3, "on": {"x": 1}},
}


def sketched(method, **conventions):
    design, needed = with_placeholders(Design(method=method))
    reference = canonical(design, Conventions(**needed, **conventions))
    return sketch(reference, list(dict.fromkeys(text for _, text in design.texts())), ()), reference


def drawn(recipe, reference, seed=1):
    return Data(Simulation(recipe, reference, seed).frame())


def simple(rows=400, **columns):
    return Recipe.model_validate({"rows": rows, "effect": EFFECT, "columns": COLUMNS | columns})


def assert_unbiased(recipe, reference, seeds=12):
    misses = [fit(reference, drawn(recipe, reference, seed)).estimate - recipe.effect for seed in range(seeds)]
    assert abs(np.mean(misses)) < 3.5 * np.std(misses) / seeds**0.5 < abs(recipe.effect)


def calibrated(frame, **design):
    reference, data = canonical(Design(outcome="y", treatment="d", **design)), Data(frame)
    real = figures_of(reference, data)
    return tuned(recipe_for(Key(reference, {}, (), False, None), data), reference, real), reference, real


def panel(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame([(unit, year) for unit in range(40) for year in range(1990, 1998)], columns=["unit", "year"])
    start, level = random.choice([1993, 1995, 3000], 40)[frame.unit], random.normal(size=40)[frame.unit]
    frame = frame.assign(d=(frame.year >= start) * 1, unit=[f"State {each}" for each in frame.unit])
    drift = random.normal(size=(40, 8)).cumsum(axis=1).ravel() / 3
    return frame.assign(y=level + 0.1 * frame.year + 2 * frame.d + drift)


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_fixes_the_data(method):
    recipe, reference = sketched(method)
    first, again, other = (drawn(recipe, reference, seed).frame for seed in (5, 5, 6))
    assert first.equals(again) and not first.equals(other) and len(first) == recipe.rows


def test_a_new_column_leaves_the_others_as_they_were():
    before, after = (drawn(each, REGRESSION).frame for each in (simple(), simple(z={"values": 3, "on": {"y": 1}})))
    assert after.drop(columns="z").equals(before)


@pytest.mark.parametrize("method", [*(each for each in METHODS if each != "dml"), "fuzzy"])
def test_the_reference_recovers_the_effect(method):
    settings = {"rdd": {"bandwidth": 8}, "fuzzy": {"bandwidth": 8, "fuzzy": True}}
    assert_unbiased(*sketched(method.replace("fuzzy", "rdd"), **settings.get(method, {})))


def test_the_naive_comparison_does_not():
    recipe, reference = sketched("iv")
    naive = canonical(reference.design.but(method="regression", instruments=()))
    assert fit(naive, drawn(recipe, reference)).estimate > EFFECT + 0.3


@pytest.mark.parametrize("outcome", [{"mean": 0.5, "range": [0, 1], "step": 1}, {"mean": 1, "range": [0, np.inf]}])
def test_a_bounded_outcome_keeps_its_range_and_the_effect(outcome):
    recipe = simple(2000, y=outcome).but(effect=0.2)
    assert drawn(recipe, REGRESSION).frame.y.between(*outcome["range"]).all()
    assert_unbiased(recipe, REGRESSION)


def test_shares_gaps_and_groups_are_as_stated():
    extra = {"g": {"values": 10}, "w": {"quantiles": [2, 3], "per": "g"}, "h": {"formula": "2 * x", "gaps": 0.25}}
    frame = drawn(simple(**extra), REGRESSION).frame
    assert (frame.d.sum(), frame.g.nunique(), frame.groupby("g").w.nunique().max()) == (120, 10, 1)
    assert 0.18 < frame.h.isna().mean() < 0.32 and np.allclose(frame.h.fillna(2 * frame.x), 2 * frame.x)


@pytest.mark.parametrize("seed", range(2))
def test_calibration_keeps_a_panel_and_its_timing(seed):
    recipe, reference, real = calibrated(panel(seed), method="did", unit="unit", time="year", cluster=("unit",))
    twin = drawn(recipe, reference, recipe.seed)
    assert (len(twin), twin.levels["unit"], twin.levels["year"]) == (320, 40, 8)
    assert not twin.frame.duplicated(["unit", "year"]).any() and twin.frame.groupby("unit").d.diff().min() == 0
    assert list(mismatches(Calibration(real=real, twin=figures_of(reference, twin)))) == []
    assert_unbiased(recipe, reference)


def counties(ids):
    """The first 48 of 120 are treated from 2015, which raises a later wage."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame([(county, year) for county in ids for year in range(2010, 2020)], columns=["county", "year"])
    frame = frame.assign(group=(frame.county < ids[48]) * 1, post=(frame.year >= 2015) * 1)
    frame = frame.assign(d=frame.group * frame.post)
    return frame.assign(y=frame.d + random.normal(size=1200), wage=2 * frame.d + random.normal(size=1200))


@pytest.mark.parametrize("ids", [range(1000, 1120), range(1, 241, 2), range(1, 121), [f"c{n:03}" for n in range(120)]])
def test_units_that_are_treated_in_the_order_of_their_ids_keep_their_share(ids):
    frame = counties(ids).drop(columns=["group", "post"])
    recipe, reference, _ = calibrated(frame, method="did", unit="county", time="year", cluster=("county",))
    assert drawn(recipe, reference).frame.groupby("county").d.max().sum() == 48


def test_so_do_clusters_and_a_key_that_reads_the_ids():
    frame = counties(range(1000, 1120)).query("year >= 2015")[["county", "d", "y"]].reset_index(drop=True)
    recipe, reference, _ = calibrated(frame, method="experiment", cluster=("county",))
    assert drawn(recipe, reference).frame.groupby("county").d.max().sum() == 48
    recipe, reference, _ = calibrated(frame, method="experiment", cluster=("county",), sample="county < 1100")
    assert drawn(recipe, reference).frame.query("county < 1100").county.nunique() == 100


@pytest.mark.parametrize("timing", [{"cohort": "adopted"}, {}])
def test_a_cohort_with_gaps_and_its_dummy_agree_as_in_the_real_data(timing):
    frame = panel(0)
    frame["adopted"] = frame.year.where(frame.d == 1).groupby(frame.unit).transform("min")
    frame = frame.drop(frame.query("year == adopted").index[:3]).reset_index(drop=True)
    design = Design(method="staggered_did", outcome="y", unit="unit", time="year", **timing or {"treatment": "d"})
    reference = canonical(design)
    twin = drawn(recipe_for(Key(reference, {}, (), False, None), Data(frame)), reference).frame
    assert (twin.d == (twin.year >= twin.adopted)).all() and twin.adopted.hasnans and twin.adopted.min() == 1993
    assert twin.groupby("unit").adopted.nunique(dropna=False).max() == 1


def test_a_running_variable_in_whole_points_gets_no_heap():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"score": random.normal(55, 12, 8000).round()})
    frame = frame.assign(d=(frame.score >= 50) * 1, y=random.normal(size=8000))
    reference = canonical(Design(method="rdd", outcome="y", running="score", cutoff=50))
    twin = drawn(recipe_for(Key(reference, {}, (), False, None), Data(frame)), reference).frame
    assert twin.score.value_counts().max() < 1.2 * frame.score.value_counts().max() and not (twin.score % 1).any()


def test_a_treatment_that_is_a_product_moves_later_columns():
    design = Design(method="did", outcome="y", treatment="group * post", unit="county", time="year")
    reference, data = canonical(design), Data(counties(range(1, 121)).drop(columns="d"))
    twin = drawn(recipe_for(Key(reference, {}, (), False, None), data), reference)
    assert fit(reference.but(outcome="wage"), twin).estimate == pytest.approx(2, abs=0.5)


def test_rows_depend_over_time_only_where_the_key_clusters():
    keys = ({"cluster": ("unit",)}, {})
    recipes = [calibrated(panel(0), method="did", unit="unit", time="year", **each)[0] for each in keys]
    assert [recipe.outcome[1].persistence > 0 for recipe in recipes] == [True, False]


def test_periods_in_words_are_refused():
    with pytest.raises(DesignError, match="order of the periods"):
        calibrated(
            panel(0).assign(year=lambda frame: "Y" + frame.year.astype(str)), method="did", unit="unit", time="year"
        )


@pytest.mark.parametrize("strength", [0.15, 1])
def test_calibration_keeps_a_first_stage_and_firms_up_a_weak_one(strength):
    z, hidden, first, second = np.random.default_rng(1).normal(size=(4, 500))
    frame = pd.DataFrame({"z": z, "d": strength * z + hidden + first}).assign(
        y=lambda rows: 3 * rows.d + hidden + second
    )
    recipe, reference, real = calibrated(frame.assign(twice=2 * frame.y), method="iv", instruments=("z",))
    twin = drawn(recipe, reference, recipe.seed)
    assert 1 / 3 < figures_of(reference, twin).first_stage / max(real.first_stage, 30) < 3
    assert np.allclose(twin.frame.twice, 2 * twin.frame.y) and not twin.frame.y.isin(frame.y).all()
    assert_unbiased(recipe, reference)


def test_rows_without_an_outcome_are_left_out():
    frame = drawn(simple(y={"mean": 1, "range": [0, np.inf]}), REGRESSION).frame
    reference = REGRESSION.but(outcome="log(y)")
    recipe = recipe_for(Key(reference, {}, (), False, None), Data(frame))
    assert recipe.rows == (frame.y > 0).sum() < 400 and (drawn(recipe, reference).frame.y > 0).all()


@pytest.mark.parametrize(
    ("method", "column", "change", "fault"),
    [
        ("iv", "programme", {"on": {"distance": 0.01}}, "weak instrument"),
        ("did", "start", {"shares": (0.9, 0.1)}, "few treated clusters"),
        ("weighting", "programme", {"on": {"age": 30}}, "poor overlap"),
        ("synthetic_control", "result", {"misfit": 1e-12, "step": 1e-12}, "many sets of donor weights"),
    ],
)
def test_the_rule_for_eligible_seeds(method, column, change, fault):
    recipe, reference = sketched(method)
    assert ineligibility(reference, drawn(recipe, reference)) == []
    spoilt = recipe.with_column(column, recipe.columns[column].but(**change))
    assert fault in " ".join(ineligibility(reference, drawn(spoilt, reference)))


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"se": 0.25, "estimate": -0.05}, []),
        ({"rows": 30, "se": 0.4}, ["rows", "se"]),
        ({"estimate": -0.5}, ["estimate"]),
    ],
)
def test_figures_have_to_be_of_the_same_order(change, names):
    real = Figures(rows=100, estimate=0.1, se=0.1)
    found = mismatches(Calibration(real=real, twin=real.model_copy(update=change)))
    assert [each.split()[0] for each in found] == names


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rows": 5}, "rows: it should be greater"),
        ({"panel": ["d", "x"]}, "first two columns"),
        ({"x": {"quantiles": [2, 1]}}, "lowest to the highest"),
        ({"x": {"mean": 1}}, "exactly one column"),
        ({"x": {"on": {}}}, "one of the keys"),
        ({"x": {"values": 3, "share": [1]}}, "The nearest is 'share"),
        ({"d": {"values": [0, 1], "shares": [1]}}, "one number for each"),
        ({"d": {"values": [0, "yes"]}}, "all numbers or all text"),
        ({"y": {"mean": 3, "range": [0, 1]}}, "inside `range`"),
        ({"y": {"mean": 3, "shared": {"x": 0.5, "d": 0.5}}}, "less than 1"),
    ],
)
def test_a_bad_recipe_is_refused(change, message, tmp_path):
    table = {"columns": COLUMNS | change} if change.keys() <= COLUMNS.keys() else {"columns": COLUMNS} | change
    with pytest.raises(TaskError, match=message):
        validate(Recipe, table, tmp_path, "generator")


@pytest.mark.parametrize(
    ("equation", "message"),
    [({"formula": "y + 1"}, "only the columns above"), ({"quantiles": [0, 1], "persistence": 0.5}, "needs a `panel`")],
)
def test_an_equation_that_cannot_run_names_its_column(equation, message):
    with pytest.raises(DesignError, match=message) as caught:
        drawn(simple(x=equation), REGRESSION)
    assert caught.value.field == "x"
