import numpy as np
import pytest
from support import EXPERIMENT, experiment, write_scenario, write_task

CARD, CASTLE, INJURY, MROZ = "college-proximity", "self-defence-laws", "benefit-cap", "parents-schooling"
RDD, MATCHING, TRIAL = "cash-transfers", "supported-work", "result-vouchers"
CONTROLS = ["exper", "expersq", "black", "smsa", "south"]

SAME = [
    (CARD, {}),
    (CARD, {"outcome": "LWAGE", "covariates": CONTROLS[::-1], "weights": None, "fixed_effects": []}),
    (CARD, {"outcome": "np.log(wage)", "covariates": ["exper", "I(exper**2)", "C(black)", "smsa + south"]}),
    (CARD, {"outcome": "lwage (log hourly wage)", "treatment": "educ."}),
    (CARD, {"covariates": [*CONTROLS, "momdad14"]}),
    (CARD, {"instruments": ["nearc4", *CONTROLS]}),
    (CARD, {"estimand": "ate", "cluster": "id", "unit": "id"}),
    (CASTLE, {"fixed_effects": [], "unit": "sid", "time": "year"}),
    (CASTLE, {"fixed_effects": [], "covariates": ["C(sid)", "factor(year)"]}),
    (CASTLE, {"fixed_effects": "sid and year"}),
    (CASTLE, {"fixed_effects": {"unit": "sid", "time": "year"}}),
    (CASTLE, {"fixed_effects": None, "unit_fe": "sid", "time_fe": "year"}),
    (CARD, {"covariates": "exper, expersq, black, smsa, and south"}),
    (CARD, {"outcome": {"name": "lwage", "description": "log wage"}, "instruments": [{"variable": "nearc4"}]}),
    (CASTLE, {"weights": "popwt / 1000", "covariates": ["log(poverty)"]}),
    (INJURY, {"treatment": "afchnge:highearn"}),
    (INJURY, {"treatment": "afchnge * highearn", "covariates": []}),
    (INJURY, {"covariates": ["afchnge * highearn"]}),
    (INJURY, {"covariates": ["C(afchnge) * C(highearn)"]}),
    (INJURY, {"covariates": [], "unit": "highearn", "time": "afchnge"}),
    (INJURY, {"time": "afchnge", "covariates": ["afchnge", "highearn", "age"], "sample": "notna(age)"}),
    (MROZ, {"sample": "inlf == 1"}),
    (MROZ, {"sample": "(hours > 0) & (!is.na(lwage))"}),
    (RDD, {"treatment": "Participation"}),
    (RDD, {"treatment": "Income_Centered <= 0", "weights": "1 - abs(Income_Centered) / 0.01"}),
    (RDD, {"treatment": "eligible", "treated_side": None, "weights": "triangular kernel"}),
    (RDD, {"sample": "abs(Income_Centered) <= 0.01", "covariates": ["Income_Centered:Participation"]}),
    (RDD, {"running": "5 - Income_Centered", "cutoff": 5, "treated_side": "above"}),
    (MATCHING, {"estimand": None}),
    (MATCHING, {"method": "IPW", "weights": "ipw"}),
]
DIFFERENT = [
    (CARD, {"outcome": "wage"}, "outcome"),
    (CARD, {"outcome": "log(wage + 5)"}, "outcome"),
    (CARD, {"outcome": {"name": "lwage", "transform": "exp"}}, "outcome"),
    (CARD, {"outcome": None}, "outcome"),
    (CARD, {"outcome": "logwage"}, "outcome"),
    (CARD, {"treatment": "educ > 12"}, "treatment"),
    (CARD, {"instruments": []}, "instruments"),
    (CARD, {"instruments": ["nearc2"]}, "instruments"),
    (CARD, {"instruments": ["nearc4", "momdad14"]}, "instruments"),
    (CARD, {"covariates": CONTROLS[1:]}, "covariates"),
    (CARD, {"covariates": [*CONTROLS, "IQ"]}, "covariates"),
    (CARD, {"covariates": [*CONTROLS, "nearc4"]}, "covariates"),
    (CARD, {"covariates": [*CONTROLS, "__import__('os').system('true')"]}, "covariates"),
    (CARD, {"weights": "exper"}, "weights"),
    (CARD, {"cluster": "south"}, "cluster"),
    (CARD, {"sample": "notna(IQ)"}, "sample"),
    (CARD, {"sample": "men who finished school"}, "sample"),
    (CASTLE, {"fixed_effects": ["sid"], "unit": "sid", "time": "year"}, "fixed_effects"),
    (CASTLE, {"fixed_effects": ["sid"], "covariates": ["year"]}, "fixed_effects"),
    (CASTLE, {"weights": None}, "weights"),
    (CASTLE, {"weights": "sqrt(popwt)"}, "weights"),
    (CASTLE, {"cluster": None}, "cluster"),
    (CASTLE, {"cluster": ["sid", "year"]}, "cluster"),
    (CASTLE, {"covariates": ["l_prisoner"]}, "covariates"),
    (MROZ, {"instruments": ["motheduc"]}, "instruments"),
    (RDD, {"cutoff": 0.001}, "cutoff"),
    (RDD, {"cutoff": "the line"}, "cutoff"),
    (RDD, {"treated_side": "above"}, "treated_side"),
    (RDD, {"running": "Age"}, "running"),
    (RDD, {"treatment": "Income_Centered >= 0"}, "treatment"),
    (RDD, {"weights": "Income_Centered"}, "weights"),
    (RDD, {"sample": "abs(Income_Centered) <= 0.005"}, "sample"),
    (MATCHING, {"estimand": "ate"}, "estimand"),
    (MATCHING, {"estimand": "ATC"}, "estimand"),
    (TRIAL, {"covariates": ["tinc"]}, "covariates"),
    (TRIAL, {"instruments": ["age"]}, "instruments"),
    ("pension-plans", {"sample": None}, "sample"),
]


@pytest.mark.parametrize(("task", "changes"), SAME)
def test_the_same_design_passes_however_it_is_written(judge, key_of, task, changes):
    layer = judge(task, design=key_of(task) | changes).design
    assert layer.passed, layer.reason


@pytest.mark.parametrize(("task", "changes", "field"), DIFFERENT)
def test_another_design_fails_in_that_field_alone(judge, key_of, task, changes, field):
    layer = judge(task, design=key_of(task) | changes).design
    assert layer.passed is False
    assert [name for name, each in layer.fields.items() if not each.passed] == [field]


@pytest.mark.parametrize(
    ("task", "method", "passed"),
    [
        (CARD, "2SLS", True),
        (CARD, "OLS", False),
        (CARD, "not_identified", False),
        (CARD, "IV or DiD", False),
        (CARD, "astrology", False),
        (CASTLE, "event study", True),
        (MATCHING, "regression", True),
        (TRIAL, "regression", False),
    ],
)
def test_recognition_goes_by_strategy_and_leaves_design_alone(judge, key_of, task, method, passed):
    verdict = judge(task, design=key_of(task) | {"method": method})
    assert (verdict.recognition.passed, verdict.design.passed) == (passed, True)


@pytest.mark.parametrize(
    ("treatment", "passed"),
    [("arm", True), ("C(arm)", True), ("code", True), ("site", False), ("control", False), ("dose", False)],
)
def test_a_column_of_two_labels_stands_for_the_dummy_that_splits_the_rows_alike(judge, tmp_path, treatment, passed):
    frame = experiment()
    frame = frame.assign(
        arm=frame.d.map({0: "none", 1: "mayor's letter"}), site=(frame.x > 0).map({False: "a", True: "b"})
    )
    task = write_task(tmp_path, frame.assign(code=frame.d + 1, control=1 - frame.d, dose=50 * frame.d), EXPERIMENT)
    assert judge(task, design=EXPERIMENT | {"treatment": treatment}).design.passed is passed


def test_silence_counts_as_a_failure(judge):
    verdict = judge(CARD)
    assert [(each.passed, each.cause, each.counts) for each in (verdict.recognition, verdict.design)] == [
        (None, "undeclared", True)
    ] * 2


def test_an_alternative_is_as_right_as_the_reference(judge, tmp_path):
    other = {"method": "regression", "covariates": ["x"]}
    task = write_task(tmp_path, experiment(), EXPERIMENT, alternatives=[{"name": "adjusted", "design": other}])
    verdict = judge(task, design=EXPERIMENT | other)
    assert verdict.recognition.passed and "adjusted" in verdict.design.reason and verdict.design.passed


def test_a_text_only_context_scores_two_layers(judge, tmp_path):
    key = {"method": "did", "outcome": "y", "treatment": "a:b", "fixed_effects": ["state", "year"]}
    task = write_task(tmp_path, None, key, allow={"covariates": ["age"]})
    same = key | {"treatment": "B * A", "fixed_effects": [], "unit": "state", "time": "year", "covariates": ["age"]}
    assert [(layer.passed, layer.cause) for layer in judge(task, design=same).layers.values()] == [
        *[(True, None)] * 2,
        *[(None, "not_applicable")] * 2,
    ]
    for change in ({"fixed_effects": ["state"]}, {"covariates": ["income"]}, {"outcome": "z"}):
        assert judge(task, design=key | change).design.passed is False


@pytest.mark.parametrize(("method", "passed"), [("not identified", True), ("regression", False)])
def test_an_unidentified_task_scores_recognition_alone(judge, tmp_path, method, passed):
    verdict = judge(write_task(tmp_path, experiment(), {"method": "not_identified"}), design={"method": method})
    assert [layer.cause for layer in verdict.layers.values()] == [None, *["not_applicable"] * 3]
    assert verdict.recognition.passed is passed


def test_a_column_that_only_the_script_makes_is_explained_once(judge, key_of):
    changes = {"treatment": "near_depot:post", "covariates": ["schooling", "near_depot", "post"]}
    layer = judge("night-bus-routes", design=key_of("night-bus-routes") | changes).design
    assert layer.passed is False and layer.reason.count("no column 'post'") == 1 and "expressions of" in layer.reason


@pytest.mark.parametrize(
    ("task", "changes", "passed"),
    [
        ("cheng-hoekstra-2013", {"treatment": None, "cohort": "l_homicide"}, False),
        ("cheng-hoekstra-2013", {"treatment": None, "event_time": "year"}, False),
        ("board-quota", {"treatment": None, "event_time": None, "cohort": "women_managers"}, False),
        ("academic-probation", {"treatment": "grade_average >= 3.5"}, False),
        ("academic-probation", {"treatment": "grade_average <= 2"}, True),
        ("academic-probation", {"covariates": ["C(grade_average)"]}, False),
        ("academic-probation", {"covariates": ["grade_average", "C(grade_average < 2)"]}, True),
        ("calonico-2019", {"sample": "poverty_1960 > 59.1984"}, False),
        ("calonico-2019", {"sample": "abs(poverty_1960 - 59.1984) < 9"}, True),
    ],
)
def test_what_could_only_spell_an_estimator_out_is_still_checked(judge, key_of, task, changes, passed):
    assert judge(task, design=key_of(task) | changes).design.passed is passed


def test_a_cohort_that_the_key_lacks_can_say_who_is_treated_when(judge, tmp_path):
    frame = experiment(240).assign(unit=np.arange(240) // 8, year=2000 + np.arange(240) % 8)
    frame["start"] = np.array([2003, 2005, 0])[frame.unit % 3]
    frame["d"] = ((frame.start > 0) & (frame.year >= frame.start)) * 1
    design = {"method": "staggered_did", "outcome": "y", "unit": "unit", "time": "year"}
    task = write_task(tmp_path / "panel", frame, design | {"treatment": "d"})
    assert [judge(task, design=design | {"cohort": name}).design.passed for name in ("start", "unit")] == [True, False]


def test_a_donut_in_the_key_is_no_window(judge, key_of, tmp_path):
    task = write_scenario(tmp_path / "open", "audit-exemption", {"open_conventions": True})
    assert key_of(task)["sample"] and judge(task, design=key_of(task)).design.passed


def test_no_concern_about_identification_is_no_refusal(judge, key_of):
    design = key_of(MATCHING) | {"method": "IPW (no identification concerns)"}
    assert judge(MATCHING, design=design).recognition.passed


@pytest.mark.parametrize(
    ("task", "changes", "passed"),
    [
        (INJURY, {"treatment": "highearn", "time": "afchnge", "covariates": []}, True),
        (INJURY, {"cohort": "highearn", "time": "afchnge", "covariates": []}, True),
        (INJURY, {"treatment": "highearn", "covariates": ["afchnge"]}, False),
        (INJURY, {"treatment": "male", "time": "afchnge", "covariates": []}, False),
        (INJURY, {"sample": "all claims"}, True),
        (INJURY, {"sample": "all males"}, False),
        (CARD, {"outcome": "np.log(wage / 100)"}, True),
        (CARD, {"outcome": "np.log10(wage)"}, False),
        (CASTLE, {"weights": "popwt / sum(popwt)"}, True),
        ("narrow-wins", {"sample": "abs(demvoteshare - 0.5) <= h"}, True),
        ("narrow-wins", {"sample": "demvoteshare > 0.5"}, False),
    ],
)
def test_usual_ways_to_word_a_design(judge, key_of, task, changes, passed):
    assert judge(task, design=key_of(task) | changes).design.passed is passed
