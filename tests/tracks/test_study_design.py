"""The track study-design: its keys, its rubric and its baselines."""

import hashlib
import itertools
import json
import re
from collections import Counter

import baselines
import networkx
import numpy as np
import pytest
from answering import failures, rows, score, shipped
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import invoke, write_files, write_task

from causalverify.verify.tracks import Catalogue
from causalverify.verify.tracks.study_design.generator import Settings
from causalverify.verify.tracks.study_design.items import Study
from causalverify.verify.tracks.study_design.solver import solve

pytest.importorskip("dowhy")

TRACK = "study-design"
GENERATED = shipped(TRACK, "generated")
SURVEY = Study(
    id="survey",
    setting="Schools could ask for tutors.",
    method="regression",
    confounding={
        "variables": "income: family income|hours: later hours of study|prize: prizes won|rank: an earlier rank|age",
        "arrows": "income -> treatment|income -> outcome|treatment -> hours -> outcome|treatment -> prize|"
        "outcome -> prize|drive -> treatment|drive -> rank|luck -> rank|luck -> outcome|age -> outcome",
        "hidden": "drive|luck",
    },
    counterfactual={
        "figures": "Means.",
        "without_policy": 50,
        "tolerance": 0.3,
        "mistakes": {"naive_comparison": 47},
        "effects": "town: gains|country: loses",
    },
)


def right(item):
    letters = {
        key: re.search(rf"\((\w)\) {re.escape(menu.right)}", item.prompt())[1] for key, menu in item._menus().items()
    }
    reasons = {f"{part}_reason": "Because it is so." for part in ("identification", "confounding", "counterfactual")}
    effects = {"town": "gains", "country": "loses"}
    return (
        {"method": item.method, "adjust_for": ["income"], "without_policy": 50, "effects": effects} | letters | reasons
    )


def parts(model, kind="generated"):
    answers = [each for each in baselines.answers_of(TRACK) if (each.model, each.entry.kind) == (model, kind)]
    return rows(TRACK, answers, "parts")[0] | rows(TRACK, answers, "identification")[0]


def test_the_catalogue_is_large_balanced_and_varied_in_structure():
    cells = Counter((item.domain, item.method) for item in GENERATED)
    assert len(GENERATED) == 910 and set(cells.values()) == {13} and len(cells) == 70
    assert {"medicine", "finance", "climate"} <= {item.domain for item in GENERATED}

    def shape(item):
        links = networkx.DiGraph(item.confounding.arrows)
        roles = {node: node if node in ("treatment", "outcome") else node in item.confounding.hidden for node in links}
        networkx.set_node_attributes(links, roles, "role")
        return networkx.weisfeiler_lehman_graph_hash(links, node_attr="role")

    with pytest.warns(UserWarning, match="hashes"):
        assert len(set(map(shape, GENERATED))) > 600
    assert len(shipped(TRACK, "context")) == 77


def test_the_shipped_items_never_change():
    whole = "".join(item.line() + item.prompt() for item in GENERATED)
    assert hashlib.sha256(whole.encode()).hexdigest()[:16] == "f8495f9b605aef68"


@pytest.mark.slow
def test_the_reference_solver_is_always_right_also_on_another_seed():
    found = parts("reference")
    assert (found["all"].count, found["confounding"].count, found["reasons"].value) == (910, 780, 1)
    assert [item.id for item in Settings(seed=5, each=2).items() if failures(item, solve(item.prompt()))] == []


@pytest.mark.slow
@pytest.mark.parametrize("model", ["guess", "commonest-method", "always-decline"])
def test_a_baseline_that_ignores_the_item_does_not_beat_chance(model):
    for check, chance in (("strategy", 1 / 7), ("assumption", 1 / 6), ("check", 1 / 6), ("groups", 1 / 3)):
        found = parts(model)[check]
        assert stats.binomtest(int(found.count), found.total, chance, "greater").pvalue > 0.2, check
    # The papers have five strategies, and a few of their keys accept a second.
    assert parts(model, "context")["strategy, balanced"] < 1 / 5 + 0.04


def test_no_letter_and_no_pattern_of_winners_is_a_good_bet():
    answers = [solve(item.prompt()) for item in GENERATED if item.method != "not_identified"]
    for key, options in (("groups", 9), ("assumption", 10), ("check", 10)):
        counts = Counter(each[key] for each in answers)
        assert len(counts) == options and stats.chisquare(list(counts.values())).pvalue > 0.001
    effects = Counter(effect for each in answers for effect in each["effects"].values())
    assert max(effects.values()) < 0.4 * effects.total()


@pytest.mark.slow
def test_habits_of_adjusting_and_comparing_fail():
    chance = parts("guess")["confounding"].value
    assert (
        parts("adjust-for-everything")["confounding"].value < chance > parts("adjust-for-nothing")["confounding"].value
    )
    assert 0.4 < parts("adjust-for-earlier")["confounding"].value < 0.7
    assert parts("raw-comparison")["counterfactual"].count == 0


@pytest.mark.slow
def test_the_docs_hold_the_baselines_figures():
    page, current = baselines.page_of(TRACK)
    assert page.read_bytes() == current, "run scripts/track-tables"


def linear_bias(graph, controls, seed):
    """Of least squares, or of two stages, in a linear model on the graph with random weights."""
    arrows = sorted({*graph.arrows, ("treatment", "outcome")})
    place = {node: at for at, node in enumerate(sorted({*itertools.chain(*arrows), *graph.variables}))}
    weights, random = np.zeros((len(place), len(place))), np.random.default_rng(seed)
    for cause, effect in arrows:
        weights[place[effect], place[cause]] = random.uniform(0.5, 1.5)
    total = np.linalg.inv(np.eye(len(place)) - weights)
    covariance, held = total @ total.T, [place[name] for name in controls]
    left, right = [place[graph.instrument or "treatment"], *held], [place["treatment"], *held]
    found = np.linalg.solve(covariance[np.ix_(left, right)], covariance[left, place["outcome"]])[0]
    return abs(found - total[place["outcome"], place["treatment"]])


def test_a_set_passes_just_when_it_is_unbiased_in_a_linear_model():
    random, seen = np.random.default_rng(0), Counter()
    for item in (each for each in GENERATED[:280] if each.method != "not_identified"):
        graph = item.confounding
        later = (
            networkx.descendants(networkx.DiGraph(graph.arrows), "treatment")
            if "treatment" in str(graph.arrows)
            else ()
        )
        for _ in range(4):
            controls = [name for name in graph.variables if name != graph.instrument and random.random() < 0.6]
            passed = "confounding" not in failures(item, {"method": item.method, "adjust_for": controls})
            is_unbiased = linear_bias(graph, controls, 1) < 1e-9
            seen[passed, is_unbiased, bool(set(controls) & set(later))] += 1
    assert min(seen[True, True, False], seen[False, False, False]) > 100
    assert not [case for case in seen if case[0] != case[1]], seen


def test_where_the_answer_is_to_decline_no_set_and_no_instrument_works():
    for item in (each for each in GENERATED[:350] if each.method == "not_identified"):
        links = networkx.DiGraph([*item.confounding.arrows, ("treatment", "outcome")])
        links.add_nodes_from(item.confounding.variables)
        free = set(item.confounding.variables) - networkx.descendants(links, "treatment")
        links.remove_edges_from(list(links.out_edges("treatment")))
        assert networkx.find_minimal_d_separator(links, "treatment", "outcome", restricted=free) is None
        for name in free:
            for size in range(len(free)):
                for held in map(set, itertools.combinations(free - {name}, size)):
                    excluded = networkx.is_d_separator(links, name, "outcome", held)
                    assert not excluded or networkx.is_d_separator(links, name, "treatment", held), (
                        item.id,
                        name,
                        held,
                    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"method": "Propensity score matching", "adjust_for": "Family income, AGE", "without_policy": "50.3"}, {}),
        ({"method": "did"}, {"strategy": "wrong_strategy"}),
        ({"method": "magic"}, {"strategy": "unknown_name"}),
        ({"adjust_for": []}, {"confounding": "omitted_controls"}),
        ({"adjust_for": "none"}, {"confounding": "omitted_controls"}),
        ({"adjust_for": ["income", "hours"]}, {"confounding": "bad_control"}),
        ({"adjust_for": ["income", "prize"]}, {"confounding": "bad_control"}),
        ({"adjust_for": ["income", "rank"]}, {"confounding": "bad_control"}),
        ({"adjust_for": ["income", "drive"]}, {"confounding": "unknown_name"}),
        ({"leave_alone": ["income"]}, {"confounding": "contradiction"}),
        ({"adjust_for": 3}, {"confounding": "not_a_list"}),
        ({"without_policy": 47.05}, {"counterfactual": "naive_comparison"}),
        ({"without_policy": 50.31}, {"counterfactual": "wrong_number"}),
        ({"without_policy": "49 to 51"}, {"counterfactual": "not_a_number"}),
        ({"without_policy": True}, {"counterfactual": "not_a_number"}),
        ({"effects": {"town": "gains", "country": "gains"}}, {"winners": "missed_differences"}),
        ({"effects": {"town": "loses", "country": "gains"}}, {"winners": "wrong_winners"}),
        ({"effects": {"town": "gains"}}, {"winners": "missing_field"}),
        ({"check": "A or B"}, {"check": "unknown_option"}),
        ({"check": "B-H"}, {"check": "unknown_option"}),
        ({"check": "(B) is wrong; I choose (H)"}, {"check": "unknown_option"}),
        ({"without_policy": "50 million"}, {"counterfactual": "not_a_number"}),
        ({"without_policy": "50 or more"}, {"counterfactual": "not_a_number"}),
        ({"effects": {"town": "gains (or loses)", "country": "loses"}}, {"winners": "unknown_name"}),
        ({"adjust_for": ["income: family income", "age"], "without_policy": "about 50% of pupils (weighted)"}, {}),
        (
            {
                "adjust_for": "age and income",
                "without_policy": {"value": 50, "unit": "%"},
                "method": ["stratification"],
            },
            {},
        ),
        ({"effects": {"town": {"effect": "gains", "size": 3}, "country": "loses, by 2", "overall": 1}}, {}),
        ({"effects": [{"subgroup": "town", "effect": "gains"}, {"subgroup": "country", "effect": "loses"}]}, {}),
        ({"check": "Z"}, {"check": "unknown_option"}),
        ({"confounding_reason": ""}, {"reasons": "no_reason"}),
    ],
)
def test_each_fault_fails_its_own_check_with_its_cause(change, expected):
    assert failures(SURVEY, right(SURVEY) | change) == expected


def test_declining_is_right_only_where_nothing_can_be_told():
    declines = {"method": "not_identified", "identification_reason": "All of it is confounded."}
    assert set(failures(SURVEY, declines).values()) == {"declined"}
    hopeless = next(item for item in GENERATED if item.method == "not_identified")
    assert failures(hopeless, declines) == {}
    assert failures(hopeless, declines | {"method": "iv"})["strategy"] == "overclaimed"


def test_the_last_whole_answer_counts_and_thinking_does_not():
    good, bad = json.dumps(right(SURVEY)), json.dumps(right(SURVEY) | {"method": "did"})
    assert failures(SURVEY, f'{bad}\nOn second thought:\n```json\n{good}\n```\nSo {{"adjust_for": []}} fails.') == {}
    assert score(SURVEY, f"<think>{good}</think>I give up.").cause == "no_json"
    assert score(SURVEY, SURVEY.prompt()).status == "invalid"


def test_a_letter_may_come_with_its_own_text_and_no_others():
    letter, menu = right(SURVEY)["check"], SURVEY._menus()["check"]
    for choice in (f"{letter} {menu.right}", f"({letter}): as it says", {"letter": letter}, menu.right, letter.lower()):
        assert failures(SURVEY, right(SURVEY) | {"check": choice}) == {}
    assert failures(SURVEY, right(SURVEY) | {"check": f"({letter}) {menu.wrong[0]}"}) == {"check": "unknown_option"}


def test_pieces_complete_or_correct_an_answer_unless_they_are_quoted():
    whole, pairs = json.dumps(right(SURVEY), indent=1), list(right(SURVEY).items())
    assert failures(SURVEY, "\n\n".join(json.dumps(dict(pairs[at : at + 3])) for at in (0, 3, 6))) == {}
    assert failures(SURVEY, whole + '\nI rejected {"method": "iv", "why": "none"} for this.') == {}
    assert failures(SURVEY, whole + '\nCorrection: {"without_policy": 47}') == {"counterfactual": "naive_comparison"}
    assert failures(SURVEY, re.sub(r'"([A-J])"', r"\1", whole).replace("\n", "\n> ")) == {}
    for broken in (whole.replace("50", "50 + 2"), whole[:60]):
        assert score(SURVEY, f"{whole}\nNo, this:\n{broken}").cause == "broken_json"


def test_a_papers_groups_are_its_keys_roles():
    card = next(item for item in shipped(TRACK, "context") if item.designs[0].method == "iv" and len(item.designs) == 1)
    key = card.designs[0]
    answer = {"method": "2SLS", "treatment": key.treatment, "instruments": list(key.instruments)}
    assert not {"strategy", "groups"} & failures(card, answer).keys()
    assert failures(card, answer | {"treatment": key.outcome})["groups"] == "wrong_groups"


def test_a_paper_is_scored_on_no_more_than_its_source_states(tmp_path):
    story = {"question": "Did it help?", "context": "Some towns got it first."}
    write_task(
        tmp_path / "guessed", None, {"method": "regression"}, **story, sources={"method": {"source": "unstated"}}
    )
    write_task(tmp_path / "labelled", None, {"method": "did"}, **story)
    entries = Catalogue(TRACK, tmp_path).entries
    assert "design-guessed" not in entries
    assert entries["design-labelled"].checks() == ("strategy", "assumption", "check", "reasons")
    assert "groups" not in failures(entries["design-labelled"], {"method": "did", "treatment": "early:after"})


def test_a_check_that_could_not_be_judged_is_counted_and_explained(tmp_path):
    hopeless = SURVEY.confounding.model_copy(update={"arrows": (*SURVEY.confounding.arrows, ("drive", "outcome"))})
    item = SURVEY.model_copy(update={"confounding": hopeless})
    write_files(tmp_path, {f"tasks/{TRACK}.items.jsonl": item.line(), "replies/m/survey.json": json.dumps(right(item))})
    done = invoke(
        "verify", tmp_path / "replies", "--track", TRACK, "--tasks", tmp_path / "tasks", "--out", tmp_path / "run"
    )
    assert done.exit_code == 3 and re.search(r"Could not judge .*\n +m, 1 of 1: ", done.stdout)
    assert "100.0% (1/1)" in invoke("report", tmp_path / "run", "--table", f"{TRACK}-answers").stdout


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["town", "name", ""]), inner),
    max_leaves=5,
)
KEYS = [*right(SURVEY), "groups", "leave_alone", "treatment", "instruments", "cutoff", "running", "treated_side"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(KEYS), JSON),
    st.sampled_from([SURVEY, GENERATED[0], *shipped(TRACK, "context")[:3]]),
)
def test_any_json_gets_a_score_that_can_be_stored(change, item):
    found = score(item, right(SURVEY) | change)
    assert set(item.checks()) <= found.marks.keys() and (found.status == "invalid") == bool(found.cause)
    assert type(found).model_validate_json(found.model_dump_json()) == found
