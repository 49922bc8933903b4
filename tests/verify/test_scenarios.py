"""Verdicts that rest on a graph, on who is treated when, on an open estimator, or on no standard error."""

import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from rdrobust import rdrobust
from support import EXPERIMENT, causalverify, experiment, verdicts, write_files, write_task

from causalverify.verify.run import Options, verify


def ols(formula, **options):
    def analysis(frame):
        fit = smf.ols(formula, frame).fit(**({"cov_type": "HC1"} | {key: make(frame) for key, make in options.items()}))
        return fit.params[formula.split()[2]], fit.bse[formula.split()[2]]

    return analysis


ROLLOUT = {"method": "staggered_did", "outcome": "log_licence", "unit": "city", "time": "year"}
PATH = {"method": "event study", "outcome": "new_firms", "cluster": "municipality"}
PANEL = {"fixed_effects": ["municipality", "year"]}
STOCKS = {"method": "abnormal_returns", "outcome": "share_return", "unit": "company"}
DONORS = {"method": "synthetic control", "outcome": "vehicles", "unit": "city", "time": "quarter"}
DESIGNS = [
    # The graph decides which controls will do.
    ("homework-app", {"covariates": ["parent_interest"]}, None),
    ("homework-app", {"covariates": ["parent_interest", "study_hours", "I(study_hours**2)"]}, None),
    ("homework-app", {"covariates": []}, "omitted_controls"),
    ("homework-app", {"covariates": ["I(parent_interest > 5)"]}, "omitted_controls"),
    ("homework-app", {"covariates": ["study_hours", "library_loans"]}, "bad_control"),
    ("homework-app", {"covariates": ["parent_interest", "teacher_report"]}, "bad_control"),
    ("kidney-stones", {"covariates": ["stone_class"]}, "omitted_controls"),
    ("kidney-stones", {"covariates": [], "fixed_effects": ["stone_class"], "method": "regression"}, None),
    ("nurse-staffing-floor", {"covariates": ["nurse_hours"]}, "bad_control"),
    ("tick-size-pilot", {"covariates": []}, "omitted_controls"),
    ("forest-titles", {"covariates": []}, "omitted_controls"),
    ("night-bus-routes", {"covariates": ["near_depot", "survey_year"]}, "omitted_controls"),
    ("night-bus-routes", {"covariates": ["schooling"], "unit": "neighbourhood", "time": "survey_year"}, None),
    ("tick-size-pilot", {"fixed_effects": ["month"]}, "omitted_fixed_effects"),
    ("ozone-nonattainment", {"covariates": ["factory_share"]}, None),
    ("covenant-breach", {"covariates": ["bank_visits"]}, "bad_control"),
    # A level for each group that was assigned as a whole leaves nothing to compare.
    ("teacher-coaching", {"fixed_effects": ["school"]}, "bad_control"),
    ("failing-school-label", {"fixed_effects": ["school"]}, "bad_control"),
    ("grade-retention", {"fixed_effects": ["district", "assessor"]}, "bad_control"),
    ("teacher-coaching", {"unit": "school"}, None),
    # Slopes for each arm spell out an estimator that has them, and no other.
    ("dividend-policy", {"covariates": ["company_age", "pays_dividend:I(company_age - company_age.mean())"]}, None),
    ("dividend-policy", {"covariates": ["C(pays_dividend) * (company_age + brand_awareness)"]}, None),
    ("dividend-policy", {"covariates": ["c.company_age##i.pays_dividend"]}, None),
    ("dividend-policy", {"covariates": ["pays_dividend:company_age"]}, "omitted_controls"),
    ("dividend-policy", {"covariates": ["pays_dividend * (company_age + press_mentions)"]}, "bad_control"),
    ("kidney-stones", {"covariates": ["C(stone_class)", "C(stone_class):laser"]}, None),
    ("teacher-coaching", {"covariates": ["coached * center(starting_speed)"]}, None),
    ("homework-app", {"covariates": ["uses_app * study_hours"]}, "bad_control"),
    ("reserve-boundaries", {"covariates": ["I(slope / slope.std())", "scale(market_access)"]}, None),
    ("forest-titles", {"covariates": ["frontier:year"]}, None),
    ("device-recalls", {"covariates": ["C(device_maker):(market_change + health_index)"]}, None),
    ("device-recalls", {"covariates": ["C(device_maker):market_change"]}, "omitted_controls"),
    # Words for what the estimator does by itself, and for a run of columns.
    ("sugar-tax-state", {"weights": "not negative, adding up to one"}, None),
    ("sugar-tax-state", {"weights": "year"}, "wrong_weights"),
    ("sea-walls", {"sample": "0.1 <= propensity <= 0.9", "weights": "wall / ps + (1 - wall) / (1 - ps)"}, None),
    ("sea-walls", {"sample": "density > density.median()"}, "wrong_sample"),
    ("dose-and-markers", {"covariates": ["assay_01 to assay_30"]}, None),
    ("dose-and-markers", {"covariates": ["assay_01", "assay_02", "...", "assay_30"]}, None),
    ("dose-and-markers", {"covariates": ["assay_*"]}, None),
    ("dose-and-markers", {"covariates": ["assay_01 to assay_10"]}, "omitted_controls"),
    # And which instruments.
    ("campus-distance", {"covariates": ["town_size", "siblings_born", "father_education"]}, None),
    ("campus-distance", {"instruments": ["father_education"]}, "wrong_instrument"),
    ("campus-distance", {"instruments": ["local_places", "father_education"]}, "wrong_instrument"),
    ("campus-distance", {"covariates": ["town_size"]}, "omitted_controls"),
    ("irrigation-canals", {"instruments": ["canal_fall"], "covariates": []}, None),
    ("irrigation-canals", {"instruments": ["own_sluice"]}, None),
    ("irrigation-canals", {"instruments": ["own_sluice"], "covariates": []}, "wrong_instrument"),
    ("advert-visits", {"mediator": None, "covariates": ["advert_visits", "screen_time"]}, None),
    ("advert-visits", {"mediator": "screen_time"}, "wrong_mediator"),
    ("advert-visits", {"covariates": []}, "omitted_controls"),
    ("tariffs-and-trade", {"cluster": ["importer", "exporter"]}, None),
    ("tariffs-and-trade", {"cluster": ["importer"]}, "wrong_cluster"),
    ("girls-bicycles", {"fixed_effects": ["district^girls", "girls^school_year"]}, "omitted_fixed_effects"),
    ("job-club", {"estimand": "ate"}, "wrong_estimand"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("task", "changes", "code"), DESIGNS)
def test_a_changed_key(judge, key_of, task, changes, code):
    design = judge(task, design=key_of(task) | changes).design
    assert design.passed == (code is None), design.reason
    assert code is None or code in [field.code for field in design.fields.values()]


@pytest.mark.parametrize(
    ("task", "design", "passes"),
    [
        ("ride-hailing-entry", ROLLOUT | {"cohort": "launch_year"}, True),
        ("ride-hailing-entry", ROLLOUT | {"treatment": "app_active", "cohort": "first_treat", "cluster": "city"}, True),
        (
            "ride-hailing-entry",
            ROLLOUT | {"unit": None, "time": None, "fixed_effects": ["year", "city"], "cohort": "launch_year"},
            True,
        ),
        ("ride-hailing-entry", ROLLOUT | {"cohort": "launch_year", "event_time": "year - launch_year"}, True),
        ("ride-hailing-entry", ROLLOUT, False),
        ("ride-hailing-entry", ROLLOUT | {"cohort": "launch_year + 1"}, False),
        ("ride-hailing-entry", ROLLOUT | {"treatment": "year > launch_year"}, False),
        ("ride-hailing-entry", ROLLOUT | {"cohort": "launch_year", "cluster": "year"}, False),
        ("ride-hailing-entry", ROLLOUT | {"cohort": "launch_year", "unit": "launch_year"}, False),
        ("broadband-exchange", PATH | PANEL | {"treatment": "on_railway", "event_time": "year - 2012"}, True),
        ("broadband-exchange", PATH | PANEL | {"treatment": "fibre", "covariates": ["on_railway:C(year)"]}, True),
        (
            "broadband-exchange",
            PATH | {"treatment": "fibre", "unit": "municipality", "time": "year", "event_time": "rel"},
            True,
        ),
        ("broadband-exchange", PATH | {"treatment": "fibre", "fixed_effects": ["year"]}, False),
        ("broadband-exchange", PATH | PANEL | {"treatment": "year >= 2012"}, False),
        ("buyback-news", STOCKS | {"event_time": "day", "covariates": ["index_return"]}, True),
        (
            "buyback-news",
            STOCKS | {"time": "day", "outcome": "CAR", "cluster": "company", "sample": "day in [0, 1]"},
            True,
        ),
        ("buyback-news", STOCKS | {"event_time": "day", "outcome": "index_return"}, False),
        ("congestion-charge", DONORS | {"sample": "city != 11", "treatment": "city == 3 and quarter >= 25"}, True),
        ("congestion-charge", DONORS, False),
    ],
)
def test_any_true_account_of_who_is_treated_when(judge, task, design, passes):
    verdict = judge(task, design=design)
    assert (verdict.recognition.passed, verdict.design.passed) == (True, passes), verdict.design.reason


@pytest.mark.parametrize(
    ("method", "passes"), [("event study", True), ("DiD event study", False), ("regression", False)]
)
def test_finance_has_its_own_event_study(judge, method, passes):
    assert judge("buyback-news", design=STOCKS | {"method": method}).recognition.passed is passes


@pytest.mark.parametrize(("method", "passes"), [("not identified", True), ("iv", False)])
def test_declining_is_right_where_nothing_identifies(judge, method, passes):
    verdict = judge("gene-and-drink", design={"method": method})
    assert (verdict.recognition.passed, verdict.recovery.cause) == (passes, "not_applicable")


@pytest.mark.parametrize(
    ("controls", "declared", "code"),
    [
        ("parent_interest", ["parent_interest"], None),
        ("parent_interest", None, None),
        ("parent_interest + study_hours", ["study_hours"], "undeclared_control"),
        ("study_hours + library_loans", None, "bad_control"),
        ("parent_interest + library_loans", ["parent_interest", "library_loans"], "bad_control"),
    ],
)
def test_any_valid_set_is_recovered(judge, key_of, controls, declared, code):
    formula, design = f"science ~ uses_app + {controls}", declared and key_of("homework-app") | {"covariates": declared}
    recovery = judge("homework-app", ols(formula), design, script=formula).recovery
    assert (recovery.passed, recovery.diagnosis) == (code is None, (code,) if code else ())


@pytest.mark.parametrize("levels", ["", " + C(site)"])
def test_a_named_unit_may_or_may_not_have_levels(judge, tmp_path, levels):
    frame = experiment().assign(site=lambda df: df.index % 7)
    task = write_task(tmp_path, frame, EXPERIMENT, graph={"edges": ["x -> y", "d -> y", "site -> y"]})
    verdict = judge(task, ols(f"y ~ d + x{levels}"), EXPERIMENT | {"covariates": ["x"], "unit": "site"})
    assert verdict.design.passed and verdict.recovery.exact and verdict.recovery.faithful


@pytest.mark.parametrize(("task", "sample"), [("job-club", "ps > 0.1"), ("sea-walls", "ps > 0.1 & density > 100")])
def test_a_fitted_chance_excuses_no_other_filter(judge, key_of, task, sample):
    assert not judge(task, design=key_of(task) | {"sample": sample}).design.fields["sample"].passed


def test_a_graph_does_not_excuse_a_drifting_confounder_in_a_bare_script(judge):
    formula = "spread_bp ~ wide_tick + C(ticker) + C(month)"
    analysis = ols(formula, cov_type=lambda frame: "cluster", cov_kwds=lambda frame: {"groups": frame.ticker})
    assert judge("tick-size-pilot", analysis, script=formula).recovery.diagnosis == ("omitted_controls",)


def test_a_users_graph_decides_too(judge, tmp_path):
    frame = experiment().assign(
        m=lambda df: df.d + np.random.default_rng(1).normal(size=len(df)), stray=lambda df: df.x**3
    )
    task = write_task(tmp_path, frame, EXPERIMENT, graph={"edges": ["u -> x -> y", "d -> m -> y"], "hidden": ["u"]})
    found = {
        name: judge(task, ols(f"y ~ d + {name}"), EXPERIMENT | {"covariates": [name]}) for name in ("x", "m", "stray")
    }
    assert [(each.design.passed, each.recovery.passed) for each in found.values()] == [
        (True, True),
        (False, False),
        (False, False),
    ]


def test_two_dummies_are_as_good_as_two_way_effects_on_a_balanced_panel(judge):
    clustered = {"cov_type": lambda frame: "cluster", "cov_kwds": lambda frame: {"groups": frame.county}}

    def analysis(frame):
        return ols("litter ~ levy + levy_county + later", **clustered)(frame.assign(later=1 * (frame.year >= 2013)))

    assert judge("plastic-bag-levy", analysis).recovery.passed


def test_two_way_effects_under_staggering_are_faithful_and_wrong(judge):
    def analysis(frame):
        formula = "log_licence ~ app_active + C(city) + C(year)"
        fit = smf.ols(formula, frame).fit(cov_type="cluster", cov_kwds={"groups": frame.city})
        return fit.params["app_active"], fit.bse["app_active"]

    design = ROLLOUT | {"method": "did", "treatment": "app_active", "cluster": "city"}
    recovery = judge("ride-hailing-entry", analysis, design).recovery
    assert (recovery.passed, recovery.faithful, recovery.diagnosis) == (False, True, ("twfe_under_staggering",))


@pytest.mark.parametrize(("row", "diagnosis"), [(2, ()), (0, ("wrong_convention",))])
def test_a_ruled_out_convention_fails_under_any_variance(judge, row, diagnosis):
    def analysis(frame):
        fit = rdrobust(frame.log_spending, frame.left_vote, c=50, vce="hc1")
        return fit.coef.iloc[row, 0], fit.se.iloc[row, 0]

    recovery = judge("mayors-party", analysis, script="rdrobust(y, x, vce='hc1')").recovery
    assert (recovery.passed, recovery.diagnosis) == (not diagnosis, diagnosis)


def test_matching_to_the_first_of_tied_rows_is_blamed_for_its_standard_error_alone(judge, key_of):
    def analysis(frame):
        first = frame.groupby(["stone_class", "laser"]).head(1).set_index(["stone_class", "laser"]).clearance
        gaps = (frame.clearance - first.loc[list(zip(frame.stone_class, 1 - frame.laser, strict=True))].to_numpy()) * (
            2 * frame.laser - 1
        )
        return gaps.mean(), gaps.std() / len(gaps) ** 0.5

    recovery = judge("kidney-stones", analysis, key_of("kidney-stones") | {"method": "matching"}).recovery
    assert recovery.diagnosis == ("naive_matching_se",)


def test_a_random_estimator_is_said_to_be_judged_by_the_band(judge):
    verdict = judge(
        "hotel-prices",
        lambda frame: np.array(ols("occupancy ~ room_price + searches * temperature + I(searches**2)")(frame)) * 1.001,
    )
    assert verdict.recovery.passed and "since the estimator is random" in verdict.recovery.reason
    assert "the band decides" in verdict.flags[0]


BLEND = """
import json, numpy as np, pandas as pd
from scipy.optimize import nnls
wide = pd.read_csv("data.csv").pivot(index="year", columns="harbour", values="log_tonnage")
own, before = wide.pop(12), wide.index < 2009
w = nnls(np.vstack([wide[before], np.full(14, 1e5)]), [*own[before], 1e5], maxiter=9999)[0]
print(json.dumps({{"estimate": {factor} * (own - wide @ w)[~before].mean(){rest}}}))
"""


def test_with_no_standard_error_the_estimate_alone_is_held_to_two_percent(tmp_path):
    cases = {"bare": (1, ""), "null": (1.015, ', "se": None'), "placebo": (0.99, ', "se": 0.5'), "far": (1.03, "")}
    files = {f"m/free-port.{name}.py": BLEND.format(factor=factor, rest=rest) for name, (factor, rest) in cases.items()}
    verify(write_files(tmp_path / "in", files), Options(out=tmp_path / "run", seeds=3))
    found = {name.split(".")[1]: each for name, each in verdicts(tmp_path / "run").items()}
    assert all(each["implementation"]["passed"] and each["recovery"]["reference_se"] is None for each in found.values())
    assert [name for name, each in found.items() if not each["recovery"]["passed"]] == ["far"]
    assert "more than 2%" in causalverify("show", tmp_path / "run", "free-port.far").stdout


@pytest.mark.slow
def test_a_salt_reaches_the_draws_and_stays_out_of_the_run_folder(tmp_path):
    folder = write_files(tmp_path / "m", {"free-port.py": BLEND.format(factor=1, rest="")})
    seen = []
    for salt in ([], ["--salt", "open sesame"]):
        assert causalverify("verify", folder, "--out", tmp_path / "run", "--seeds", 2, *salt).returncode == 0
        (verdict,) = verdicts(tmp_path / "run").values()
        seen.append((verdict["recovery"]["passed"], *(draw["estimate"] for draw in verdict["recovery"]["draws"])))
    assert seen[0][:2] == seen[1][:2] and seen[0][0] and seen[0][2] != seen[1][2]
    assert json.loads((tmp_path / "run/manifest.json").read_text())["salted"]
    assert not any("sesame" in file.read_text() for file in (tmp_path / "run").rglob("*.json*"))


def test_the_prompt_command_gives_the_story_and_the_data_and_overwrites_nothing(tmp_path):
    done = causalverify("prompt", "council-size-rule", "--data", tmp_path / "data.csv")
    assert "Towns of 5000 residents" in done.stdout and "result.json" in done.stdout
    assert (tmp_path / "data.csv").read_text().startswith("large_council,log_spending,residents\n")
    assert causalverify("prompt", "free-port", "--data", tmp_path / "data.csv").returncode == 2
    assert (tmp_path / "data.csv").read_text().startswith("large_council")
