"""Validity on a graph, against the textbook cases and against what regressions on simulated data give."""

import itertools

import numpy as np
import pytest

from causalverify.references import DesignError
from causalverify.references.graph import Graph, Roles, subsets


def graph(arrows):
    """Capitals are unobserved."""
    edges = tuple(tuple(arrow) for arrow in arrows.split())
    return Graph(edges, frozenset(name for name in arrows if name.islower()), "t", "y")


@pytest.mark.parametrize(
    ("arrows", "valid", "invalid"),
    [
        ("xt xy ty", ["x"], [""]),
        ("at ab by ty", ["a", "b", "ab"], [""]),
        ("tm my", [""], ["m"]),
        ("tm my mc", [""], ["c"]),
        ("ty tc yc", [""], ["c"]),
        ("ty tc", ["", "c"], []),
        ("Ut Uc Vc Vy ty", [""], ["c"]),
        ("Ut Uy Up ty", [], ["", "p"]),
    ],
)
def test_controls(arrows, valid, invalid):
    found = [controls for controls in valid + invalid if graph(arrows).identifies(Roles(frozenset(controls)))]
    assert found == valid


@pytest.mark.parametrize(
    ("arrows", "controls", "is_valid"),
    [
        ("zt ty Ut Uy", "", True),
        ("zt ty Ut Uy zy", "", False),
        ("zt ty Ut Uy xz xy", "", False),
        ("zt ty Ut Uy xz xy", "x", True),
        ("zt ty Ut Uy zx xy", "x", True),
        ("zt ty Ut Uy tc", "c", False),
        ("ty Ut Uy zx", "", False),
        ("tz ty Ut Uy", "", False),
        ("Wz Wt ty Ut Uy", "", True),
    ],
)
def test_an_instrument(arrows, controls, is_valid):
    assert graph(arrows).identifies(Roles(frozenset(controls), instruments=frozenset("z"))) is is_valid


@pytest.mark.parametrize(
    ("extra", "controls", "is_valid"),
    [
        ("", "", True),
        ("ty", "", False),
        ("Um", "", False),
        ("Vm Vy", "", False),
        ("xm xy", "", False),
        ("xm xy", "x", True),
    ],
)
def test_a_front_door(extra, controls, is_valid):
    roles = Roles(frozenset(controls), mediators=frozenset("m"))
    assert graph(f"tm my Ut Uy {extra}").identifies(roles) is is_valid


def test_a_cycle_is_refused():
    with pytest.raises(DesignError, match="cycle"):
        graph("ty ya at")


@pytest.mark.parametrize("seed", range(12))
def test_a_set_is_valid_exactly_when_its_regression_gives_the_total_effect(seed):
    random = np.random.default_rng(seed)
    order = list(random.permutation(list("abcU")))
    order.insert(random.integers(4), "t")
    order.insert(random.integers(order.index("t") + 1, 6), "y")
    arrows = [a + b for a, b in itertools.combinations(order, 2) if a + b == "ty" or random.random() < 0.45]
    slopes = np.zeros((6, 6))
    for cause, effect in arrows:
        slopes[order.index(effect), order.index(cause)] = random.uniform(0.4, 1.3)
    total = np.linalg.inv(np.eye(6) - slopes)
    covariance, world, outcome = total @ total.T, graph(" ".join(arrows)), order.index("y")
    for controls in subsets(world.others):
        used = [order.index(name) for name in ("t", *controls)]
        slope = np.linalg.solve(covariance[np.ix_(used, used)], covariance[used, outcome])[0]
        assert world.identifies(Roles(controls)) == np.isclose(slope, total[outcome, used[0]], atol=1e-9), (
            arrows,
            controls,
        )
