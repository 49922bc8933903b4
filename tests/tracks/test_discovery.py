"""The track discovery: its systems, actions, blame and baselines."""

import hashlib
import json

import baselines
import numpy as np
import pytest
import statsmodels.api as sm
from answering import rows, score, shipped
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.power import NormalIndPower

from causalverify.verify.tracks.discovery.baselines import BASELINES
from causalverify.verify.tracks.discovery.generator import Settings
from causalverify.verify.tracks.discovery.items import Quest
from causalverify.verify.tracks.discovery.system import stream

TRACK = "discovery"
ITEMS = {item.id: item for item in shipped(TRACK)}
# A acts through M alone, C is a child, and K shares a hidden cause with Y.
ARROWS = [("A", "M", 1), ("M", "Y", 1), ("Y", "C", 1), ("H", "K", 1), ("H", "Y", 0.5)]
SYSTEM = {"variables": ["A", "C", "K", "M", "Y"], "hidden": ["H"], "arrows": ARROWS}
QUEST = Quest(id="q", system=SYSTEM, rules={"budget": 2000, "most_set": 4, "tools": "advanced"})


def vary(*names, n=80, **more):
    return {"action": "experiment", "vary": names, "n": n, **more}


def submit(**effects):
    return {"action": "submit", "effects": effects}


def log(*actions):
    return "\n".join(map(json.dumps, actions))


def results(*actions, item=QUEST):
    episode = item.start()
    return [json.loads(episode.act(json.dumps(each))) for each in actions]


def test_the_shipped_items_never_change_and_span_the_sizes():
    sizes = {len(item.system.variables) for item in ITEMS.values()}
    assert (len(ITEMS), min(sizes), max(sizes)) == (1000, 6, 18)
    assert (
        hashlib.sha256("".join(item.line() + item.prompt() for item in ITEMS.values()).encode()).hexdigest()[:16]
        == "47c7a347f110ee96"
    )
    assert results({"action": "observe", "n": 4})[0]["rows"][0] == [-0.57, -0.79, 2.8, -1.16, -1.41]


def test_a_prompt_tells_nothing_of_the_graph_unless_it_is_given():
    other = QUEST.model_copy(
        update={"system": QUEST.system.model_copy(update={"arrows": (("K", "Y", 2),), "hidden": ()})}
    )
    assert other.prompt() == QUEST.prompt() and other.script_files() == QUEST.script_files()
    assert '"parents":["M"]' in QUEST.model_copy(update={"given": "graph"}).prompt()


@pytest.mark.parametrize(
    "options", [{}, {"mechanism": "saturating", "noise": "laplace"}, {"noise": "uniform", "noise_sd": 0.5}]
)
def test_varying_all_at_once_shows_the_direct_effects(options):
    for item in Settings(worlds=1, tools="none", **options).items():
        system, random = item.system, stream("test")
        data = system.sample(random, 20_000, {name: random.choice([-2.0, 2.0], 20_000) for name in system.candidates})
        fit = sm.OLS(data["Y"], np.column_stack([data[name] for name in system.candidates])).fit()
        assert fit.params == pytest.approx([system.effects.get(name, 0) for name in system.candidates], abs=0.04)
        hidden = sum(weight**2 for cause, effect, weight in system.arrows if cause in system.hidden and effect == "Y")
        assert fit.scale == pytest.approx(system.noise_sd**2 * (1 + hidden), rel=0.06)


def test_a_conflicting_world_has_a_cancelled_parent_and_a_reversed_one():
    for number in range(1, 26):
        system, random = ITEMS[f"discovery-basic-conflicting-{number:02}"].system, stream(number)
        seen = system.sample(random, 40_000, {})
        assert any(np.cov(seen[name], seen["Y"])[0, 1] * effect < 0 for name, effect in system.effects.items())
        totals = [system.sample(random, 40_000, {name: np.full(40_000, 2.0)})["Y"].mean() for name in system.effects]
        assert min(map(abs, totals)) < 0.06


def test_an_experiment_sets_balances_and_charges():
    first, left = results(vary("a", "K", hold="M", values=[0, 1], n=10), {"action": "budget"})
    columns = dict(zip(first["columns"], np.array(first["rows"]).T, strict=True))
    assert sorted(columns["A"]) == sorted(columns["K"]) == [0] * 5 + [1] * 5 and not columns["M"].any()
    assert left == {"budget_left": 2000 - 10 * (2 + 3)}


def test_the_tools_are_scipys_and_statsmodels():
    asked = (
        {"action": "compare", "data": 1},
        {"action": "describe", "data": 1},
        {"action": "regress", "data": [1], "on": ["A", "M"]},
    )
    data, compared, described, fitted, power = results(
        vary("A", n=30), *asked, {"action": "power", "effect": 0.25, "sd": 2}
    )
    a, _, _, m, y = np.array(data["rows"]).T
    test, fit = stats.ttest_ind(y[a > 0], y[a < 0]), sm.OLS(y, sm.add_constant(np.column_stack([a, m]))).fit()
    assert compared["A"]["estimate"] / compared["A"]["se"] == pytest.approx(test.statistic, rel=0.01)
    assert list(described["M"].values()) == pytest.approx([m.mean(), m.std(ddof=1), stats.pearsonr(m, y)[0]], abs=1e-3)
    assert list(fitted["A"].values()) == pytest.approx([fit.params[1], fit.bse[1], fit.pvalues[1]], abs=1e-3)
    assert power["rows"] == pytest.approx(2 * NormalIndPower().solve_power(4 * 0.25 / 2, power=0.8, alpha=0.05), abs=1)


@pytest.mark.parametrize(("tools", "allowed"), [("none", 0), ("basic", 1), ("advanced", 2)])
def test_only_the_tools_on_offer_answer(tools, allowed):
    item = QUEST.model_copy(update={"rules": QUEST.rules.model_copy(update={"tools": tools})})
    found = results(vary("A"), {"action": "compare", "data": 1}, {"action": "regress", "data": 1, "on": "A"}, item=item)
    assert (
        sum("error" not in each for each in found[1:])
        == allowed
        == sum(f'"{name}"' in item.prompt() for name in ("compare", "regress"))
    )


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([vary("M")], None),
        ([vary("M"), {"action": "observe", "n": 500}], "never_tested"),
        ([vary("M"), vary("A")], "uncontrolled"),
        ([vary("M"), vary("A", hold=["M"], n=6, values=[0, 0.5])], "underpowered"),
        ([vary("M"), vary("A", hold=["M"])], "misread"),
        ([vary("A", "M")], "misread"),
    ],
)
def test_a_false_parent_is_charged_by_the_state_of_its_evidence(actions, cause):
    found = score(QUEST, log(*actions, submit(M=1, A=1 if cause else 0)))
    assert found.marks["parents"].code == cause and found.values["edges_misread"] == (cause == "misread")
    assert found.values["stopped_early"] == (cause not in (None, "misread"))


def test_a_powered_test_that_was_unlucky_is_unresolved():
    weak = SYSTEM | {"arrows": [("M", "Y", 0.5)]}
    quests = (Quest(id=f"q{seed}", system=weak, rules={"budget": 100}) for seed in range(300))
    codes = [score(quest, log(vary("M", n=12), submit())).marks["parents"].code for quest in quests]
    assert 0.03 < codes.count("unresolved") / 300 < 0.15 and codes.count("misread") / 300 > 0.8


def test_structure_effects_and_cost_are_scored_apart():
    found = score(QUEST, log(vary("A", "C", "K", "M"), vary("M", n=100), submit(M=1.3)))
    assert (found.marks["parents"].passed, found.marks["effects"].code) == (True, "wrong_size")
    expected = {"f1": 1, "effect_error": 0.3, "spent": 780, "rows": 180, "resolved": 1, "spent_after_resolved": 0.15}
    assert {key: found.values[key] for key in expected} == pytest.approx(expected)
    assert score(QUEST, log(submit(M=1.25))).marks["effects"].passed
    assert score(QUEST, log(submit(M=-1))).marks["effects"].code == "wrong_sign"
    assert score(QUEST, log(submit(M=1, K=1))).values["precision"] == 0.5


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([vary("A")], "no_submission"),
        ([vary("Y")], "illegal_action"),
        ([vary("A", hold=["A"])], "illegal_action"),
        ([vary("A", values=[0, 9])], "illegal_action"),
        ([vary("A", held=["M"])], "illegal_action"),
        ([vary("A", n=-5)], "illegal_action"),
        ([{"action": "peek"}] * 3 + [submit(M=1)], "illegal_action"),
        ([submit(M=float("nan"))], "illegal_action"),
        ([submit(H=1)], "illegal_action"),
        ([vary("A", n=700)], "overspent"),
        ([{"action": "budget"}] * 60 + [submit(M=1)], "step_limit"),
        ([vary("A", n=700), {"action": "peek"}, submit(M=1), submit(A=1)], None),
    ],
)
def test_a_bad_episode_ends_in_a_recorded_status(actions, cause):
    found = score(QUEST, log(*actions))
    assert (found.cause, bool(found.marks["parents"].passed)) == (cause, not cause) and found.values["spent"] <= 240


def test_the_first_level_allows_one_experiment():
    item = ITEMS["discovery-basic-one-experiment-01"]
    first, second = results(*[vary(item.system.candidates[0], n=4)] * 2, item=item)
    assert "rows" in first and "no more than 1" in second["error"]


@pytest.mark.parametrize(
    "reply",
    [
        'I will look.\n```json\n{"action": "Observe", "n": "5", "why": "to see"}\n```',
        '{"name": "observe", "arguments": "{\\"n\\": 5}"}',
        '<tool_call>{"name": "observe", "arguments": {"n": 5}}</tool_call>',
        '{"call": {"action": "observe", "n": 5}}',
        '{"type": "function", "function": {"name": "observe", "arguments": "{\\"n\\": 5}"}}',
        '{"action": "experiment", "params": {"vary": "A", "hold": {"M": 0}, "values": null, "n": 5}}',
        '<think>{"name": "observe", "arguments": {"n": 9}}</think>{"action": "observe", "n": 5}',
        'I could {"action": "observe", "n": 9} but:\n{"action": "observe", "n": 5}\nResult: ...\n{"action": "budget"}',
    ],
)
def test_an_action_is_read_as_models_write_it(reply):
    assert len(json.loads(QUEST.start().act(reply))["rows"]) == 5


def test_thinking_that_never_ends_holds_no_action():
    assert not QUEST.start().holds_an_action('<think>maybe\n{"action": "observe", "n": 50} or')


def test_effects_may_be_listed_and_have_units():
    assert (
        score(QUEST, log({"action": "submit", "effects": [{"parent": "M", "effect": "~1 unit"}]}))
        .marks["effects"]
        .passed
    )


def test_a_tiny_experiment_does_not_outweigh_a_clear_one():
    for seed in range(100):
        quest = QUEST.model_copy(update={"seed": str(seed)})
        assert score(quest, log(vary("M"), vary("M", "A", n=4), submit())).marks["parents"].code == "misread"


VALUES = st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.sampled_from(["A", "M", "Y", "\ud800"])
ACTIONS = st.fixed_dictionaries(
    {
        "action": st.sampled_from(
            ["observe", "experiment", "submit", "describe", "compare", "regress", "power", "budget"]
        )
    },
    optional={
        key: VALUES | st.lists(VALUES, max_size=2) | st.just(good)
        for key, good in {
            "n": 4,
            "vary": "A",
            "hold": "M",
            "values": [1, 2],
            "data": 1,
            "on": "A",
            "sd": 1,
            "effect": 1,
            "effects": {"M": 1},
        }.items()
    },
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        ACTIONS.map(json.dumps) | st.text(max_size=20) | st.just(log(vary("A", hold="M", n=4))), min_size=1, max_size=6
    )
)
def test_any_replies_give_a_log_that_replays_to_the_same_episode(replies):
    episode = QUEST.start()
    for reply in replies:
        if not episode.is_over:
            assert "\n" not in episode.act(reply)
    assert QUEST.answer(episode.log()).steps == episode.steps
    found = score(QUEST, episode.log())
    assert found == QUEST.score(episode) == type(found).model_validate_json(found.model_dump_json())


@pytest.mark.slow
def test_the_baselines_meet_their_goals_and_are_charged_as_built():
    answers = baselines.answers_of(TRACK)
    found = {(row["model"], row["condition"]): row for row in rows(TRACK, answers, "recovery")}
    exact = {
        model: row["exact parents"].value for (model, condition), row in found.items() if condition == "basic tools"
    }
    assert exact["reference"] >= 0.9 > exact["random"] and exact["observe-only"] < 0.3
    assert found["reference", "advanced tools, graph given"]["effects right"].value > 0.95
    assert found["reference", "advanced tools, evidence given"]["exact parents"].value > 0.95
    blame = {row["model"]: row for row in rows(TRACK, answers, "blame")}
    assert blame["errs-in-design"]["design"].value == 1 and blame["errs-in-inference"]["inference"].value > 0.95
    curve = [row["exact parents"].value for row in rows(TRACK, answers, "budget") if row["model"] == "reference"]
    assert len(curve) == 5 and curve == sorted(curve) and curve[0] < 0.3


def test_the_reference_is_as_good_on_another_seed():
    answers = baselines.answered("reference", BASELINES["reference"].reply, Settings(seed=8, tools="none").items())
    assert rows(TRACK, answers, "recovery")[0]["exact parents"].value >= 0.9


@pytest.mark.slow
def test_the_docs_hold_the_baselines_figures():
    page, current = baselines.page_of(TRACK)
    assert page.read_bytes() == current, "run scripts/track-tables"
