"""Random Boolean models, of the sizes that ReplaySCM's own generator is set to."""

from collections.abc import Sequence
from typing import NamedTuple

from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.mechanisms.formulas import (
    OPERATORS,
    Formula,
    call,
    every_pattern,
    parents_of,
    truth_table,
)
from causalverify.verify.tracks.mechanisms.library import library
from causalverify.verify.tracks.mechanisms.replay import Mechanisms

ROOTS = 3
_MOST_OF_TWO = 4  # no function of two parents needs more nodes
_TRIES = 100  # for one size, which few parents may not allow


class Size(NamedTuple):
    """`parents` is the most that one mechanism has, and `nodes` the range of its size."""

    variables: int
    parents: int
    nodes: tuple[int, int]


SIZES = (
    Size(6, 2, (4, 8)),
    Size(7, 3, (5, 10)),
    Size(8, 4, (6, 11)),
    Size(8, 5, (6, 12)),
    Size(9, 4, (6, 12)),
    Size(9, 5, (7, 13)),
    Size(10, 4, (7, 13)),
    Size(10, 5, (8, 14)),
)


def draw_model(chance: Chance, size: Size) -> tuple[list[str], Mechanisms]:
    """The variables in a causal order, which their names do not tell, and the mechanisms."""
    order = chance.shuffled(f"X{number}" for number in range(1, size.variables + 1))
    mechanisms = {}
    for name, before in windows(order, size.parents).items():
        parents = chance.shuffled(before)[: chance.whole(2, len(before))]
        mechanisms[name] = _mechanism(chance, sorted(parents), size.nodes)
    return order, mechanisms


def windows(order: Sequence[str], width: int, roots: int = ROOTS) -> dict[str, Sequence[str]]:
    """The variables just before each one that is no root. As in the original, its parents are among them."""
    return {name: order[max(0, place - width) : place] for place, name in enumerate(order) if place >= roots}


def _mechanism(chance: Chance, parents: Sequence[str], sizes: tuple[int, int]) -> Formula:
    """Every parent matters, and the library knows no shorter form, so its size is not padding."""
    known, ones = library(len(parents)), every_pattern(len(parents))[1]
    while True:
        nodes = chance.whole(*sizes) if len(parents) > 2 else _MOST_OF_TWO
        for _ in range(_TRIES):
            formula = _random(chance, parents, nodes)
            if len(parents_of(formula)) == len(parents):
                shorter = known.ends[min(nodes - 1, len(known.ends) - 1)]
                if known.first(ones, truth_table(formula, parents), shorter) is None:
                    return formula


def _random(chance: Chance, names: Sequence[str], nodes: int) -> Formula:
    if nodes == 1:
        return chance.one_of(names)
    if nodes == 2 or (name := chance.one_of(OPERATORS)) == "not":
        return call("not", _random(chance, names, nodes - 1))
    cuts = sorted(chance.shuffled(range(1, nodes - 1))[: chance.whole(1, 3)])
    parts = (end - start for start, end in zip([0, *cuts], [*cuts, nodes - 1], strict=True))
    return call(name, *(_random(chance, names, each) for each in parts))
