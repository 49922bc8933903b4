"""A model's worlds: for training, held out, and the two rungs of the audit."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.mechanisms.formulas import names_in, size_of
from causalverify.verify.tracks.mechanisms.library import MOST_PARENTS, library
from causalverify.verify.tracks.mechanisms.models import windows
from causalverify.verify.tracks.mechanisms.proof import rivals_of
from causalverify.verify.tracks.mechanisms.replay import Mechanisms, Rows, World, coverage, fit_of, world_of

_ROWS, _WORLDS, _MOST_WORLDS, _MOST_EXTRA = 10, 8, 10, 5
_FEWEST_FREE = 3  # worlds of each split in which a variable is not set
_SHORTCUT = 5  # nodes
_CHANCES = (0.2, 0.35, 0.5, 0.65, 0.8)
_CANDIDATES = 150
_FEW_CANDIDATES = 16  # which gives the published coverage


class Ladder:
    def __init__(
        self, chance: Chance, variables: Sequence[str], order: Sequence[str], truth: Mechanisms, width: int
    ) -> None:
        self._windows = windows(order, width)
        self._chance, self._variables, self._order, self._truth = chance, variables, order, truth

    def training(self) -> list[World]:
        """Worlds are added until no shortcut fits."""
        while True:
            worlds = [self._world([])]
            while len(worlds) < _WORLDS:
                worlds.append(self._most_telling(worlds, _FEW_CANDIDATES))
            while (shortcuts := list(self._shortcuts(worlds))) and len(worlds) < _MOST_WORLDS:
                candidates = [self._random() for _ in range(_CANDIDATES)]
                worlds.append(min(candidates, key=lambda world: self._survivors(shortcuts, world)))
            if not shortcuts and self._scores_all(worlds):
                return worlds

    def held_out(self, training: Sequence[World]) -> list[World]:
        """Each has a set of targets that is new."""
        while True:
            taken, worlds = {each.targets for each in training}, list[World]()
            while len(worlds) < _WORLDS:
                if (world := self._random()).targets not in taken:
                    taken.add(world.targets)
                    worlds.append(world)
            if self._scores_all(worlds):
                return worlds

    def extra(self, training: Sequence[World]) -> list[World]:
        worlds: list[World] = []
        while len(worlds) < _MOST_EXTRA and (not worlds or self._coverage([*training, *worlds]) < 1):
            worlds.append(self._most_telling([*training, *worlds], _CANDIDATES))
        return worlds

    def counterexamples(self, training: Sequence[World]) -> list[World]:
        """Rows are added until the solver proves that no rival is left.

        First a variable's descendants stay free, so that its rows are evidence on them too.
        """
        rivals, worlds = rivals_of(self._variables, self._truth, training, MOST_PARENTS), list[World]()
        for spares, name in itertools.product((True, False), self._truth):
            below = self._descendants(name) if spares else []
            others = [each for each in self._variables if each != name and each not in below]
            targets, rows = tuple(each for each in others if each in self._truth), list[str]()
            while state := rivals.separating(name, self._wishes(others), below):
                rivals.learn(world := self._under(targets, [state]))
                rows += world.rows
            worlds += [World(targets, tuple(rows[at : at + _ROWS])) for at in range(0, len(rows), _ROWS)]
        return worlds

    def _most_telling(self, worlds: Sequence[World], among: int) -> World:
        return max((self._random() for _ in range(among)), key=lambda world: self._coverage([*worlds, world]))

    def _coverage(self, worlds: Sequence[World]) -> float:
        return coverage(self._windows, Rows(self._variables, worlds))

    def _wishes(self, others: Sequence[str]) -> dict[str, bool]:
        return {each: self._chance.happens() for each in self._chance.shuffled(others)}

    def _random(self) -> World:
        count = self._chance.one_of((1, 2, 2, 2, 3, 3, 3, 4))
        return self._world(self._chance.shuffled(self._variables)[:count])

    def _world(self, targets: Sequence[str]) -> World:
        """Targets are constant in a quarter of the worlds. Each root leans its own way."""
        chance, is_constant = self._chance, self._chance.happens(0.25)
        chances = {name: chance.one_of(_CHANCES) for name in self._variables}
        chances |= {name: chance.whole(0, 1) if is_constant else 0.5 for name in targets}
        states = [{name: chance.happens(each) for name, each in chances.items()} for _ in range(_ROWS)]
        return self._under(tuple(name for name in self._variables if name in targets), states)

    def _under(self, targets: tuple[str, ...], states: Sequence[Mapping[str, bool]]) -> World:
        rows = ("".join("01"[state.get(name, False)] for name in self._variables) for state in states)
        return world_of(self._variables, self._truth, World(targets, tuple(rows)))

    def _shortcuts(self, worlds: Sequence[World]) -> Iterator[Mechanisms]:
        """Small formulas that fit, and are shorter than the true one."""
        rows = Rows(self._variables, worlds)
        for name, formula in self._truth.items():
            earlier, nodes = self._order[: self._order.index(name)], min(_SHORTCUT, size_of(formula) - 1)
            known = library(count := min(len(earlier), _SHORTCUT - 1))
            for parents in itertools.combinations(earlier, count):
                patterns = rows.patterns(name, parents)
                if patterns and (place := known.first(*patterns, known.ends[nodes])) is not None:
                    yield {name: known.formula(place, parents)}

    def _survivors(self, shortcuts: Sequence[Mechanisms], world: World) -> int:
        rows = Rows(self._variables, [world])
        return sum(fit_of(each, rows).is_exact for each in shortcuts)

    def _scores_all(self, worlds: Sequence[World]) -> bool:
        return all(sum(name not in each.targets for each in worlds) >= _FEWEST_FREE for name in self._truth)

    def _descendants(self, name: str) -> list[str]:
        found = [name]
        for each, formula in self._truth.items():
            found += [each] * bool(set(found) & set(names_in(formula)))
        return found[1:]
