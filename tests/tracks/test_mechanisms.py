"""The track mechanisms: its language, replay, proof, generator and solver."""

import hashlib
import itertools
import json
import random
import statistics
from collections import Counter

import baselines
import pytest
import sympy
from answering import failures, rows, score, shipped
from hypothesis import given, settings
from hypothesis import strategies as st

from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.mechanisms import formulas
from causalverify.verify.tracks.mechanisms.alternatives import Alternative
from causalverify.verify.tracks.mechanisms.baselines import BASELINES
from causalverify.verify.tracks.mechanisms.formulas import call, parse, truth_table
from causalverify.verify.tracks.mechanisms.generator import CACHE, Settings, cached_lines
from causalverify.verify.tracks.mechanisms.items import Puzzle
from causalverify.verify.tracks.mechanisms.library import library
from causalverify.verify.tracks.mechanisms.proof import is_only_fit, rivals_of
from causalverify.verify.tracks.mechanisms.replay import World, world_of

TRACK = "mechanisms"
ITEMS = shipped(TRACK)
NAMES = ["A", "B", "C", "D"]
TRUTH = {"C": "(and A B)", "D": "(xor A C)"}
SMALL = {
    "id": "small",
    "variables": NAMES,
    "order": NAMES,
    "roots": 2,
    "mechanisms": TRUTH,
    "training": [([], ["0000", "1001", "1110"]), (["C"], ["0011"])],
    "held_out": [([], ["0100", "1110"]), (["C"], ["1101"])],
}
ORDERED = Puzzle(kind="ordered", blocks=[[name] for name in NAMES], **SMALL)
HIDDEN = Puzzle(kind="hidden-order", **SMALL)
OTHER = Alternative(**SMALL)
RIVAL = {
    "alternative": {"mechanisms": TRUTH | {"C": "B"}},
    "experiment": {"type": "hard_do", "assignments": {"A": 0}},
    "witness": {
        "rootAssignment": {"A": 0, "B": 1},
        "differences": [{"variable": "C", "reference": 0, "alternative": 1}],
    },
}
FORMULAS = st.recursive(
    st.sampled_from(NAMES),
    lambda inner: (
        inner.map(lambda each: call("not", each))
        | st.builds(
            lambda name, parts: call(name, *parts),
            st.sampled_from(["and", "or", "xor", "iff"]),
            st.lists(inner, min_size=2, max_size=4),
        )
    ),
    max_leaves=10,
)


def in_sympy(formula):
    if isinstance(formula, str):
        return sympy.Symbol(formula)
    kinds = {"not": sympy.Not, "and": sympy.And, "or": sympy.Or, "xor": sympy.Xor, "iff": sympy.Equivalent}
    return kinds[formula.operator](*map(in_sympy, formula.arguments))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(FORMULAS)
def test_a_formula_survives_its_text_and_means_what_sympy_says(formula):
    assert parse(formulas.text_of(formula), NAMES) == formula
    expression = in_sympy(formula)
    values = [bool(expression.subs({name: bool(row >> at & 1) for at, name in enumerate(NAMES)})) for row in range(16)]
    assert truth_table(formula, NAMES) == sum(value << row for row, value in enumerate(values))
    matters = [name for at, name in enumerate(NAMES) if any(values[row] != values[row ^ 1 << at] for row in range(16))]
    assert formulas.parents_of(formula) == matters


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"()()AB1", "and", "not", "iff", "é", "\0"]), max_size=12).map(" ".join))
def test_any_text_parses_or_is_invalid(text):
    try:
        assert truth_table(parse(text, NAMES), NAMES) in range(2**16)
    except Invalid as fault:
        assert fault.cause in ("bad_formula", "unknown_name")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("(not " * 101 + "A" + ")" * 101, "formula_too_large"),
        ("(" * 90_000, "formula_too_large"),
        ("(or " + "A " * 5000 + ")", "formula_too_large"),
        ("A" * 500_000, "formula_too_large"),
        ("__import__('os')", "unknown_name"),
        ("A and B", "bad_formula"),
        ("(and A)", "bad_formula"),
        ("(not A B)", "bad_formula"),
        ("(and A 1)", "bad_formula"),
        ("(if A B A)", "bad_formula"),
        ("(and A B", "bad_formula"),
        (["and", "A", "B"], "bad_formula"),
        ("(and A Z)", "unknown_name"),
        ("(and A D)", "against_the_order"),
        ("(and A C)", "cycle"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_formula_is_invalid_with_its_cause(formula, cause):
    found = score(ORDERED, {"mechanisms": TRUTH | {"C": formula}})
    assert (found.status, found.cause) == ("invalid", cause)


def test_replay_decides_and_not_the_text():
    same = {"D": "(NOT (iff c a))"}
    same["C"] = "(not (not " * 48 + "(not (or (not A) (not (B))))" + "))" * 48
    assert failures(ORDERED, {"mechanisms": same}) == {}
    assert failures(ORDERED, {"mechanisms": TRUTH | {"C": "B"}}) == {"heldout": "fits_training_only"}
    assert score(ORDERED, {"mechanisms": {"C": "B"}}).cause == "wrong_variables"
    assert score(ORDERED, {"mechanisms": TRUTH | {"A": "B"}}).cause == "wrong_variables"
    assert score(HIDDEN, {"mechanisms": TRUTH | {"C": "(and A D)"}}).cause == "cycle"


def test_a_fault_upstream_spreads_and_set_cells_do_not_count():
    found = score(ORDERED, {"mechanisms": TRUTH | {"C": "A"}})
    # In 1001, C becomes 1 and so D becomes 0: two of the seven cells, and one of the two worlds.
    assert [found.values[key] for key in ("train_cells", "train_worlds", "heldout_worlds")] == pytest.approx(
        [5 / 7, 0.5, 1]
    )
    assert found.marks["train"].reason == "in training world 1, row 2: it gives C=1, not 0"
    assert found.marks["heldout"].passed is False


def test_hidden_roots_are_named_and_replayed_as_named():
    item = Puzzle(kind="hidden-roots", **SMALL)
    assert "The roots are" not in item.prompt()
    assert failures(item, {"roots": ["b", "A"], "mechanisms": TRUTH}) == {}
    assert failures(item, {"roots": ["A", "C"], "mechanisms": {"B": "C", "D": TRUTH["D"]}})["roots"] == "wrong_roots"
    assert score(item, {"roots": ["A"], "mechanisms": TRUTH}).cause == "wrong_length"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"alternative": {"mechanisms": TRUTH | {"C": "(and B A A)"}}}, "same_model"),
        ({"alternative": {"mechanisms": TRUTH | {"C": "A"}}}, "misfit"),
        ({"experiment": {"assignments": {"A": 1}}}, "does_not_separate"),
        ({"experiment": {"assignments": {"C": 1}}}, "does_not_separate"),
        ({"experiment": {"assignments": {"A": 0, "B": 1}}}, "bad_experiment"),
        ({"experiment": {"assignments": {"A": 2}}}, "bad_experiment"),
        ({"witness": None}, "no_witness"),
        ({"witness": RIVAL["witness"] | {"rootAssignment": {"B": 1}}}, "no_witness"),
        ({"witness": RIVAL["witness"] | {"rootAssignment": {"A": 0, "B": 0}}}, "false_witness"),
        (
            {"witness": RIVAL["witness"] | {"differences": [{"variable": "C", "reference": 1, "alternative": 0}]}},
            "false_witness",
        ),
    ],
)
def test_an_alternative_fails_at_its_first_false_step(change, expected):
    found = failures(OTHER, RIVAL | change)
    assert next(iter(found.values()), {}) == expected and ("witness" in found) == bool(expected)


def test_a_quoted_model_or_form_is_not_the_answer():
    right, wrong = json.dumps({"mechanisms": TRUTH}), json.dumps({"mechanisms": TRUTH | {"C": "A"}})
    for after in (
        ORDERED.prompt().rpartition("\n")[2],
        'in the {"mechanisms": {...}} form',
        f"I rejected {wrong} as unfit.",
    ):
        assert failures(ORDERED, f"{right}\n{after}") == {}
    assert failures(ORDERED, f"{wrong}\nNo, my answer is {right}.") == {}
    assert failures(OTHER, {"reference": {"mechanisms": TRUTH}} | RIVAL) == {}
    assert failures(OTHER, f"{json.dumps(RIVAL)}\nThe reference:\n{right}\n{OTHER.prompt().splitlines()[-1]}") == {}
    assert score(OTHER, json.dumps(RIVAL)[:-1]).cause == "broken_json"


def test_an_experiments_worth_is_counted_over_the_roots():
    values = score(OTHER, RIVAL).values
    assert [values[key] for key in ("disagreement", "cell_difference", "optimality")] == [0.5, 0.5, 1]


def test_the_library_has_each_function_at_about_its_shortest():
    known = library(4)
    assert len(set(known.tables.tolist())) == 2**16 - 2
    for place in random.Random(0).sample(range(2**16 - 2), 300):
        formula = known.formula(place, NAMES)
        assert truth_table(formula, NAMES) == known.tables[place]
        assert known.ends[formulas.size_of(formula) - 1] <= place < known.ends[formulas.size_of(formula)]


def fitting_models(worlds, most):
    """By brute force: each acyclic pair of functions for C and D, as truth tables over all four variables."""

    def functions(name):
        at, found = NAMES.index(name), {}
        seen = [row for world in worlds if name not in world.targets for row in world.rows]
        for parents in itertools.combinations(set(range(4)) - {at}, most):
            patterns = list(itertools.product("01", repeat=most))
            for values in itertools.product("01", repeat=len(patterns)):
                table = dict(zip(patterns, values, strict=True))
                whole = {
                    "".join(row): table[tuple(row[each] for each in parents)]
                    for row in itertools.product("01", repeat=4)
                }
                if all(whole[row] == row[at] for row in seen):
                    other = 5 - at
                    flipped = {row: row[:other] + "10"[int(row[other])] + row[other + 1 :] for row in whole}
                    found[tuple(whole.values())] = any(whole[row] != whole[flipped[row]] for row in whole)
        return found.values()

    return sum(not (one and other) for one, other in itertools.product(functions("C"), functions("D")))


def test_the_proof_agrees_with_brute_force_and_its_rows_refute_rivals():
    chance, truth, seen = random.Random(1), ORDERED.truth, Counter()
    for _ in range(60):
        given = [
            World(tuple(chance.sample("CD", chance.randint(0, 1))), (f"{chance.getrandbits(4):04b}",))
            for _ in range(chance.randint(6, 30))
        ]
        worlds, most = [world_of(NAMES, truth, each) for each in given], chance.choice([2, 2, 3])
        count = fitting_models(worlds, most)
        seen[count == 1] += 1
        assert is_only_fit(NAMES, truth, worlds, most) == (count == 1)
        if state := rivals_of(NAMES, truth, worlds, most).separating("D", dict.fromkeys("ABC", True)):
            row = "".join("01"[state.get(name, False)] for name in NAMES)
            assert fitting_models([*worlds, world_of(NAMES, truth, World(("C",), (row,)))], most) < count
    assert min(seen[True], seen[False]) > 10


def test_the_catalogue_has_the_published_counts_and_sizes():
    counts = {"ordered": 250, "hidden-order": 250, "block-order": 100, "hidden-roots": 100}
    assert Counter(item.kind for item in ITEMS) == counts | dict.fromkeys(
        ("alternative", "extra-worlds", "counterexample-audit"), 200
    )
    assert Counter(Counter(item.model for item in ITEMS).values()) == {10: 100, 2: 150}
    base = [item for item in ITEMS if item.kind == "ordered"]
    mechanisms = [formula for item in base for formula in item.truth.values()]
    assert {len(item.variables) for item in base} == set(range(6, 11)) and {len(item.held_out) for item in base} == {8}
    assert {len(item.training) for item in base} <= {8, 9, 10} and set(map(formulas.size_of, mechanisms)) == set(
        range(4, 15)
    )
    assert {len(formulas.parents_of(each)) for each in mechanisms} == {2, 3, 4, 5}
    assert statistics.fmean(map(formulas.size_of, mechanisms)) > 6.2
    assert not [
        item.id for item in base if {each.targets for each in item.training} & {each.targets for each in item.held_out}
    ]
    assert (
        hashlib.sha256("".join(item.line() + item.prompt() for item in ITEMS).encode()).hexdigest()[:16]
        == "bc3c3fe9885d43fc"
    )


def test_the_cache_is_what_the_generator_makes_and_another_seed_differs():
    assert list(itertools.islice(cached_lines(), 8)) == CACHE.read_text().splitlines(keepends=True)[:8]
    own = list(Settings(seed=3, models=3).items())
    assert len(own) == 14 and own[0].mechanisms != ITEMS[0].mechanisms
    assert not failures(own[-5], BASELINES["reference"].reply(own[-5].prompt())) and own[-5].proved


def test_a_prompt_holds_nothing_that_is_held_out():
    for item in ITEMS[:20]:
        assert item.model_copy(update={"held_out": ITEMS[-1].held_out}).prompt() == item.prompt()
        assert any(formula in item.prompt() for formula in item.mechanisms.values()) == (item.kind == "alternative")


@pytest.mark.slow
def test_the_solver_meets_its_goals_at_the_published_coverage():
    answers = baselines.answers_of(TRACK)
    exact = {(row["model"], row["setting"]): row["HeldoutExact"].value for row in rows(TRACK, answers, "replay")}
    assert exact["reference", "ordered"] >= 0.70 and exact["reference", "hidden-order"] >= 0.65
    assert exact["lookup-table", "ordered"] < 0.02 and exact["copy-a-root", "ordered"] == 0
    proved = [each.passed("heldout") for each in answers if each.number("proved")]
    assert len(proved) == 200 and all(proved)
    assert {row["witness"].value for row in rows(TRACK, answers, "alternatives")} == {1}
    ladder = {row["setting"]: row["coverage"] for row in rows(TRACK, answers, "items")}
    assert [ladder[each] for each in ("ordered", "extra-worlds", "counterexample-audit")] == pytest.approx(
        [0.895, 0.982, 1], abs=0.007
    )


@pytest.mark.slow
def test_the_docs_hold_the_baselines_figures():
    page, current = baselines.page_of(TRACK)
    assert page.read_bytes() == current, "run scripts/track-tables"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.floats() | st.sampled_from([*NAMES, "(or A B)"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*NAMES, "variable", "assignments", "rootAssignment", "differences"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["mechanisms", "roots", "experiment", "witness"]), JSON))
def test_any_json_gets_a_score(change):
    for item in (OTHER, Puzzle(kind="hidden-roots", **SMALL)):
        assert set(score(item, json.dumps(RIVAL | change)).marks) == set(item.checks())
