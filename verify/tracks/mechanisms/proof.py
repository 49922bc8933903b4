"""Ask a SAT solver whether any other model fits the training worlds, and if so, for a row that tells it apart.

The bounds: the same roots, no cycle, and any Boolean function of at most `most` parents for each other variable.
"""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence

from pysat.formula import IDPool
from pysat.solvers import Solver

from causalverify.verify.tracks.mechanisms.formulas import names_in, truth_table
from causalverify.verify.tracks.mechanisms.replay import Mechanisms, World


class Rivals:
    """The unknowns are a rival's arrows, and one state in which one of its mechanisms differs from the true one.

    Its truth tables need none: they exist just when rows with other values differ in a parent.
    """

    def __init__(self, variables: Sequence[str], truth: Mechanisms, most: int) -> None:
        self._variables, self._ids, self._solver = variables, IDPool(), Solver(name="minisat22")
        self._rows: dict[str, tuple[set[str], set[str]]] = {name: (set(), set()) for name in truth}
        self._state = {name: self._id("state", name) for name in variables}
        self._forbid_cycles()
        for name, formula in truth.items():
            others = [each for each in variables if each != name]
            for parents in itertools.combinations(others, most + 1):
                self._add(-self._id("arrow", parent, name) for parent in parents)
            for parent, digit in itertools.product(others, "01"):
                apart = self._id("apart", parent, name, digit)
                self._add([-apart, self._id("arrow", parent, name)])
                self._add([-apart, _signed(self._state[parent], digit == "0")])
            table = truth_table(formula, true_parents := names_in(formula))
            for pattern in range(2 ** len(true_parents)):
                elsewhere = (_signed(self._state[each], not pattern >> at & 1) for at, each in enumerate(true_parents))
                self._add([*elsewhere, _signed(self._id("true", name), table >> pattern & 1)])

    def learn(self, world: World) -> None:
        for (name, by_value), row in itertools.product(self._rows.items(), world.rows):
            value = int(row[self._variables.index(name)])
            if name in world.targets or row in by_value[value]:
                continue
            by_value[value].add(row)
            cells = [(at, each) for at, each in enumerate(self._variables) if each != name]
            arrows = [(at, self._id("arrow", each, name)) for at, each in cells]
            for other in by_value[1 - value]:
                self._add([arrow for at, arrow in arrows if row[at] != other[at]])
            unless = [-self._id("differs", name), _signed(self._id("true", name), not value)]
            self._add([*unless, *(self._id("apart", each, name, row[at]) for at, each in cells)])

    def separating(self, name: str, wished: Mapping[str, bool], barred: Collection[str] = ()) -> dict[str, bool] | None:
        """Values of the `wished` variables under which a rival gives `name` another value. None is a proof.

        It is the first in the order of the wishes, whatever the solver's version. `barred` are no parents of `name`.
        """
        fixed = [self._id("differs", name), *(-self._id("arrow", each, name) for each in barred)]
        if not self._solver.solve(fixed):
            return None
        found = self._solver.get_model()
        for variable, value in wished.items():
            wish = _signed(self._state[variable], value)
            if found[abs(wish) - 1] != wish and self._solver.solve([*fixed, wish]):
                found = self._solver.get_model()
            fixed.append(found[abs(wish) - 1])
        return {variable: found[self._state[variable] - 1] > 0 for variable in wished}

    def are_ruled_out(self) -> bool:
        return all(self.separating(name, {}) is None for name in self._rows)

    def _forbid_cycles(self) -> None:
        for one, other in itertools.permutations(self._rows, 2):
            self._add([-self._id("arrow", one, other), self._id("before", one, other)])
            self._add([-self._id("before", one, other), -self._id("before", other, one)])
        for one, middle, other in itertools.permutations(self._rows, 3):
            links = self._id("before", one, middle), self._id("before", middle, other)
            self._add([-links[0], -links[1], self._id("before", one, other)])

    def _id(self, *what: str) -> int:
        return int(self._ids.id(what))

    def _add(self, clause: Iterable[int]) -> None:
        self._solver.add_clause(list(clause))


def rivals_of(variables: Sequence[str], truth: Mechanisms, worlds: Iterable[World], most: int) -> Rivals:
    rivals = Rivals(variables, truth, most)
    for world in worlds:
        rivals.learn(world)
    return rivals


def is_only_fit(variables: Sequence[str], truth: Mechanisms, worlds: Iterable[World], most: int) -> bool:
    is_bounded = all(len(names_in(formula)) <= most for formula in truth.values())
    return is_bounded and rivals_of(variables, truth, worlds, most).are_ruled_out()


def _signed(unknown: int, is_true: object) -> int:
    return unknown if is_true else -unknown
