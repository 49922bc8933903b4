"""Random systems in which observation misleads."""

from typing import NamedTuple

import numpy as np

from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.discovery.system import OUTCOME, System

Arrows = dict[tuple[str, str], float]

_CONSONANTS, _VOWELS = "BDFGKLMNPRSTVZ", "aeiou"
_REVERSING = 2.0  # the weight on Y of a hidden cause that turns a parent's correlation round


class Shape(NamedTuple):
    """`density` is the mean number of arrows into a variable. `confounding` is the chance of a hidden common cause."""

    variables: int
    parents: int
    smallest_effect: float
    density: float
    confounding: float
    conflicts: bool


def draw_system(chance: Chance, shape: Shape) -> System:
    """If it `conflicts`, one parent's paths cancel, and another correlates with Y against its effect."""
    while True:
        names = _names(chance, shape.variables - 1)
        place = max(shape.parents, len(names) - chance.whole(0, 3))
        order, parents = [*names[:place], OUTCOME, *names[place:]], chance.shuffled(names[:place])[: shape.parents]
        arrows = _arrows(chance, order, shape.density)
        arrows |= {
            (name, OUTCOME): _weight(chance, shape.smallest_effect, 2.5 * shape.smallest_effect) for name in parents
        }
        others = [name for name in names if name not in parents]
        if others and chance.happens(shape.confounding):
            arrows |= {("H1", name): _weight(chance, 0.9, 1.2) for name in (OUTCOME, chance.one_of(others))}
        if not shape.conflicts or _add_conflicts(arrows, order, sorted(parents, key=order.index)):
            hidden = tuple(name for name in ("H1", "H2") if (name, OUTCOME) in arrows)
            listed = tuple((cause, effect, weight) for (cause, effect), weight in sorted(arrows.items()))
            return System(variables=(*sorted(names), OUTCOME), hidden=hidden, arrows=listed)


def total_effects(arrows: Arrows, names: list[str]) -> np.ndarray:
    """Of each column on each row, in a linear system."""
    weights = np.zeros((len(names), len(names)))
    for (cause, effect), weight in arrows.items():
        weights[names.index(effect), names.index(cause)] = weight
    return np.linalg.inv(np.eye(len(names)) - weights)


def _names(chance: Chance, count: int) -> list[str]:
    names: dict[str, None] = {}
    while len(names) < count:
        names[chance.one_of(_CONSONANTS) + chance.one_of(_VOWELS) + chance.one_of(_CONSONANTS).lower()] = None
    return list(names)


def _arrows(chance: Chance, order: list[str], density: float) -> Arrows:
    return {
        (cause, effect): _weight(chance, 0.4, 0.9)
        for place, effect in enumerate(order)
        for cause in order[:place]
        if effect != OUTCOME and chance.happens(0.7 if cause == OUTCOME else min(0.6, density / place))
    }


def _add_conflicts(arrows: Arrows, order: list[str], parents: list[str]) -> bool:
    """Whether it worked. The last parent mediates the first, and the hidden cause sits on the last."""
    first, last, names = parents[0], parents[-1], ["H1", "H2", *order]
    outcome, arrows[first, last] = names.index(OUTCOME), 0
    arrows |= {("H2", last): 1.5, ("H2", OUTCOME): -_REVERSING * float(np.sign(arrows[last, OUTCOME]))}
    total = total_effects(arrows, names)[outcome]
    arrows[first, last] = round(float(-total[names.index(first)] / total[names.index(last)]), 3)
    total = total_effects(arrows, names)
    return abs(arrows[first, last]) < 1.5 and total[outcome] @ total[names.index(last)] * arrows[last, OUTCOME] < -0.2


def _weight(chance: Chance, low: float, high: float) -> float:
    return chance.sign() * max(low, round(chance.between(low, high), 2))
