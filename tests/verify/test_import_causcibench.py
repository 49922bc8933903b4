"""CauSciBench, made up here with the quirks of its files."""

import pytest
import statsmodels.formula.api as smf
from made_sources import imported, notes, question, survey, write_causcibench

from causalverify.references import Data, fit
from causalverify.scenarios.listed import agrees
from causalverify.scenarios.task import load_task

FRAME = survey().rename(columns={"log wage": "y"})
DESIGN = {"method": "regression", "outcome": "log wage", "treatment": "training", "covariates": ["age"]}


def _effect(formula, term="training", model=smf.ols, **options):
    return round(model(formula, FRAME).fit(**options).params[term], 4)


OLS = _effect("y ~ training + age")
_DID = _effect("y ~ reformed * I(year - 2000)", "reformed:I(year - 2000)")
_PANEL = {"treatment_var": "reformed", "temporal_var": "year", "state_var": "state", "control_variables": None}
_MINUS = f"\N{MINUS SIGN}{-_effect('y ~ age + I(1 - training)', 'I(1 - training)')}"
QUESTIONS = {
    "plain": (question("OLS", OLS, std_error=-0.2), "reproduced"),
    "minus": (question("linear regression", _MINUS, treatment_var="1 - training"), "reproduced"),
    "power": (
        question("ols", _effect("y ~ training + age + I(age**2)"), control_variables="Age, age_sq"),
        "reproduced",
    ),
    "iv": (
        question(
            "IV",
            _effect("y ~ offer + age", "offer") / _effect("training ~ offer + age", "offer"),
            instrument_var="offer",
        ),
        "reproduced",
    ),
    "did": (question("DiD", _DID, **_PANEL), "reproduced"),
    "logit": (
        question("glm", _effect("employed ~ training + age", model=smf.logit, disp=0), outcome_var="employed"),
        "reproduced",
    ),
    "rdd": (
        question("rdd", _effect("y ~ won * I(margin - 50) + age", "won"), treatment_var="won", running_var="margin"),
        "reproduced",
    ),
    "swapped": (question("ols", OLS, outcome_var="training", treatment_var="log wage"), "reproduced_by_reading"),
    "effects": (question("ols", _effect("y ~ training + age + C(state) + C(year)")), "reproduced_by_reading"),
    "off": (question("ols", _effect("y ~ training + age + won") + 1), "not_reproduced"),
    "no column": (question("ols", 1, outcome_var="happiness"), "not_fitted"),
    "no file": (question("psm", 1, dataset_path="data/real_data/gone.csv", outcome_var="wage"), "no_data"),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("imported")


@pytest.fixture(scope="module")
def report(tmp_path_factory, out):
    questions = [*(each for each, _ in QUESTIONS.values()), question("astrology"), "junk"]
    return imported("causcibench", write_causcibench(tmp_path_factory.mktemp("source"), questions), out)


@pytest.fixture
def entries(report):
    return dict(zip(QUESTIONS, report["tasks"], strict=True))


@pytest.fixture
def folders(entries, out):
    return {name: out / "tasks" / each["id"] for name, each in entries.items()}


def _fitted(formula="Q('log wage') ~ training + age", cluster=None, times=1):
    def analysis(frame):
        errors = {"cov_type": "cluster", "cov_kwds": {"groups": frame[cluster]}} if cluster else {}
        found = smf.ols(formula, frame).fit(**errors)
        return found.params["training"], found.bse["training"] * times

    return analysis


def test_each_question_loads_and_says_how_its_refit_went(entries, folders, report):
    assert {name: each["refit"] for name, each in entries.items()} == {
        name: each[1] for name, each in QUESTIONS.items()
    }
    assert [name for name in folders if not load_task(folders[name]).problem] == ["logit", "no column", "no file"]
    assert list(notes(report, "skipped")) == ["real_data.json, question 13", "real_data.json, question 14"]


def test_whatever_is_not_plainly_reproduced_is_flagged(entries, report):
    flagged = {name for name, each in entries.items() if each["id"] in notes(report)}
    assert flagged >= {"swapped", "off", "no column", "logit"} and not flagged & {"plain", "iv", "did"}


def test_a_cutoff_is_found_in_the_data(folders):
    design = load_task(folders["rdd"]).spec.design
    assert (design.cutoff, design.treated_side) == (50, "above")


def test_a_value_that_is_not_reproduced_neither_passes_nor_fails_a_script(folders, entries, judge):
    right = judge(folders["off"], _fitted(), DESIGN)
    assert right.recovery.passed and not right.recovery.within_listed and "not reproduced" in right.flags[-1]
    gap = entries["off"]["listed"] - entries["off"]["estimate"]
    listed = judge(folders["off"], lambda frame: (_fitted()(frame)[0] + gap, _fitted()(frame)[1]), DESIGN).recovery
    assert (listed.passed, listed.within_listed) == (None, True)


def test_any_clustering_passes_but_not_any_error(folders, judge):
    verdict = judge(folders["plain"], _fitted(cluster="year"), DESIGN | {"cluster": ["year"]})
    assert verdict.design.passed and verdict.recovery.passed and not verdict.recovery.diagnosis
    assert judge(folders["plain"], _fitted(times=3), DESIGN).recovery.passed is False


@pytest.mark.parametrize("cluster", [[], ["state"]])
def test_a_declared_clustering_does_not_excuse_a_wrong_estimate(folders, judge, cluster):
    task = load_task(folders["rdd"])
    wrong = task.problem.key.reference.but(cutoff=41.0, cluster=tuple(cluster), vcov="CR1" if cluster else "HC1")

    def analysis(frame):
        found = fit(wrong, Data(frame))
        return found.estimate, found.se

    recovery = judge(folders["rdd"], analysis, wrong.design.model_dump(exclude_defaults=True)).recovery
    assert (recovery.passed, recovery.faithful, recovery.within_band) == (False, True, False)
    assert "wrong_cluster" not in recovery.diagnosis


@pytest.mark.parametrize(
    ("changes", "passed"),
    [
        ({}, True),
        ({"sample": "age > 30"}, None),
        ({"sample": "age > 30", "treatment": "region"}, False),
        ({"covariates": []}, False),
        ({"outcome": None}, False),
    ],
)
def test_a_text_only_design_is_judged_on_what_the_source_states(changes, passed, folders, judge):
    verdict = judge(folders["no file"], design=DESIGN | {"method": "matching", "outcome": "wage"} | changes)
    assert (verdict.recognition.passed, verdict.design.passed) == (True, passed)


@pytest.mark.parametrize(
    ("refitted", "listed", "se", "same"),
    [(0.134, 0.13, None, True), (0.136, 0.13, None, False), (0.14, 0.1, 0.02, False), (0.004, 0, 0.02, True)],
)
def test_a_refit_agrees_to_the_digits_that_are_listed(refitted, listed, se, same):
    assert agrees(refitted, listed, se) is same
