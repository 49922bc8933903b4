import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from support import EXPERIMENT, SCENARIOS, causalverify, experiment, write_scenario, write_task

from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.task import load_task
from causalverify.verify.audit import audit_task
from causalverify.verify.audit.truth import coverage_of
from causalverify.verify.audit.wording import leaked_names

ASKED = {"question": "What is the effect of `d` on `y`?"}


def problems(folder):
    return " | ".join(audit_task(folder).problems)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["buyback-news", "congestion-charge", "cool-roofs", "fish-landings"])
def test_a_shipped_scenario_is_certified(name):
    found = audit_task(find_tasks()[name])
    assert found.problems == () and found.accepted and found.mistakes > 20 and found.constants > 10
    assert found.coverage.seeds >= 200


@pytest.mark.parametrize("name", [name for name, spec in SCENARIOS.items() if spec.design.method == "not_identified"])
def test_no_design_is_valid_where_the_key_declines(name):
    assert problems(find_tasks()[name]) == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "why"), [({"cluster": (), "vcov": "iid"}, "spread 1."), ({"fixed_effects": ("year",)}, "bias")]
)
def test_coverage_catches_a_key_that_is_too_sure_or_biased(changes, why):
    task = load_task(find_tasks()["plastic-bag-levy"])
    generator = task.spec.generator.model_copy(update={"units": 30})
    found = coverage_of(generator, task.problem.key.reference.but(**changes))
    assert found.share < 0.9 and why in found.problem


def test_a_false_claim_of_simpsons_paradox(tmp_path):
    assert "raw comparison has the wrong sign" in problems(
        write_scenario(tmp_path, "cool-roofs", bias=-1, simpson=True)
    )


def test_a_prompt_that_leaks_or_invents(tmp_path):
    story = {"question": "Use difference-in-differences on `y` and `wage`.", "context": "See treat_group in data.csv."}
    found = problems(write_task(tmp_path, experiment().assign(pscore=0.5), EXPERIMENT, **story))
    assert all(part in found for part in ("'difference in differences'", "'wage'", "'treat_group'", "'pscore'"))
    assert "'y'" not in found and "data.csv" not in found


@pytest.mark.parametrize(
    "text",
    [
        "Build a synthetic New York.",
        "a DiD",
        "Diff-in-diff",
        "by 2SLS",
        "use an IV",
        "a regression\N{HYPHEN}discontinuity design",
        "Propensity-score weights",
    ],
)
def test_names_of_methods_are_found(text):
    assert leaked_names(text)


@pytest.mark.parametrize(
    "text",
    ["She did not go.", "stage IV cancer", "an IV drip", "a football match", "a matching grant", "a synthetic opioid"],
)
def test_plain_words_are_not(text):
    assert leaked_names(text) == []


def test_what_the_data_cannot_separate_is_said_and_still_certified(tmp_path):
    found = audit_task(write_task(tmp_path, experiment().assign(w=2), EXPERIMENT | {"weights": "w"}, **ASKED))
    assert found.certified and "unweighted (the unweighted estimate)" in found.inseparable


def test_an_alternative_that_lets_a_mistake_through(tmp_path):
    frame = experiment().assign(z=lambda df: df.d + np.random.default_rng(1).normal(size=len(df)))
    lax = [{"name": "lax", "design": {"method": "regression", "instruments": []}}]
    design = EXPERIMENT | {"method": "iv", "instruments": "z"}
    assert "ols_not_iv" in problems(write_task(tmp_path, frame, design, alternatives=lax, **ASKED))


def test_an_allowed_control_that_the_graph_forbids(tmp_path):
    tables = {"graph": {"edges": ["d -> x -> y"]}, "allow": {"covariates": ["x"]}}
    assert "holding x fixed biases" in problems(write_task(tmp_path, experiment(), EXPERIMENT, **tables, **ASKED))


@pytest.mark.slow
def test_a_learner_that_misses_the_confounding_lends_no_band(tmp_path, judge):
    x, noise, shock = np.random.default_rng(0).normal(size=(3, 200))
    frame = pd.DataFrame({"x": x, "d": abs(x) + shock, "y": shock + 5 * abs(x) + noise})
    design = {"method": "dml", "outcome": "y", "treatment": "d", "covariates": ["x"]}
    task = write_task(tmp_path, frame, design, conventions={"folds": 2}, **ASKED)

    def straight(frame):
        fit = smf.ols("y ~ d + x", frame).fit(cov_type="HC1")
        return fit.params["d"], fit.bse["d"]

    assert not judge(task, straight).recovery.passed
    assert "learner = 'lasso', so the choice cannot be left open" in problems(task)


@pytest.mark.parametrize(("method", "estimator"), [("AIPW", "aipw"), ("doubly robust", "aipw"), ("IPW", "ipw")])
def test_the_name_of_an_estimator_chooses_it(tmp_path, method, estimator):
    task = load_task(write_task(tmp_path, experiment(), EXPERIMENT | {"method": method, "covariates": ["x"]}))
    assert task.problem.key.reference.conventions.estimator == estimator


def test_an_effect_beyond_the_outcomes_range(tmp_path):
    assert "out of its range" in problems(write_scenario(tmp_path, "cool-roofs", effect=1e6))


def test_a_key_that_its_graph_contradicts(tmp_path):
    graph = {"edges": ["x -> d -> y", "x -> y"]}
    assert "not valid on the causal graph" in problems(
        write_task(tmp_path / "a", experiment(), EXPERIMENT, graph=graph, **ASKED)
    )
    declining = write_task(
        tmp_path / "b", experiment(), EXPERIMENT | {"method": "not_identified"}, graph=graph, **ASKED
    )
    assert "is identified (controls: x)" in problems(declining)


@pytest.mark.slow
def test_the_command_exits_with_1_and_says_why(tmp_path):
    write_task(tmp_path / "good", experiment(), EXPERIMENT, **ASKED)
    write_task(tmp_path / "broken", experiment(), EXPERIMENT | {"outcome": "\x1b[2Jy"}, **ASKED)
    done = causalverify("audit", "--tasks", tmp_path, "--json", "--jobs", 2)
    assert done.returncode == 1 and "\x1b" not in done.stdout + done.stderr
    assert {each["task"]: each["certified"] for each in json.loads(done.stdout)} == {"broken": False, "good": True}
    assert "broken: NOT CERTIFIED" in done.stderr and "design.outcome" in done.stderr
    assert causalverify("audit", tmp_path / "good").returncode == 0
    assert causalverify("audit", "no-such-task").returncode == 2
