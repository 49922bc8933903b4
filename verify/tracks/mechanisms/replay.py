"""Worlds of rows, and a Boolean causal model that is replayed on them."""

import functools
import graphlib
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.mechanisms.formulas import Formula, evaluate, names_in

Mechanisms = Mapping[str, Formula]  # each after its parents


class World(NamedTuple):
    """A row has a digit for each variable. The `targets` were set to the values that the rows show."""

    targets: tuple[str, ...]
    rows: tuple[str, ...]


class Rows:
    """Several worlds as columns of bits. `free` marks the rows in which a variable was not set."""

    def __init__(self, variables: Sequence[str], worlds: Sequence[World]) -> None:
        rows = [row for world in worlds for row in world.rows]
        digits = "".join(rows)
        self.ones = 2 ** len(rows) - 1
        self.columns = {name: int(digits[at :: len(variables)][::-1] or "0", 2) for at, name in enumerate(variables)}
        ends = itertools.accumulate((len(world.rows) for world in worlds), initial=0)
        self.spans = [2**end - 2**start for start, end in itertools.pairwise(ends)]
        spans = list(zip(worlds, self.spans, strict=True))
        self.free = {name: sum(span for world, span in spans if name not in world.targets) for name in variables}

    def replayed(self, mechanisms: Mechanisms) -> dict[str, int]:
        """Roots and targets come from the rows, and all else from the model's own values upstream."""
        values = dict(self.columns)
        for name, formula in mechanisms.items():
            values[name] ^= (evaluate(formula, values, self.ones) ^ values[name]) & self.free[name]
        return values

    def patterns(self, name: str, parents: Sequence[str]) -> tuple[int, int] | None:
        """The patterns of `parents` that its free rows show, and those that give 1. None if one gives both."""
        groups = [(0, self.free[name])]
        for place, parent in enumerate(parents):
            column = self.columns[parent]
            halves = [(at, rows & ~column) for at, rows in groups]
            groups = [each for each in halves + [(at | 1 << place, rows & column) for at, rows in groups] if each[1]]
        seen = true = 0
        for at, rows in groups:
            if (ones := rows & self.columns[name]) not in (0, rows):
                return None
            seen, true = seen | bool(rows) << at, true | bool(ones) << at
        return seen, true


@dataclass(frozen=True)
class Fit:
    """`wrong` has, for each variable with a mechanism, the rows in which its replay differs."""

    rows: Rows
    wrong: Mapping[str, int]

    @property
    def is_exact(self) -> bool:
        return not any(self.wrong.values())

    @property
    def cells(self) -> float:
        counted = sum(self.rows.free[name].bit_count() for name in self.wrong)
        return 1 - sum(each.bit_count() for each in self.wrong.values()) / counted if counted else 1

    @property
    def worlds(self) -> float:
        return sum(not self._anywhere & span for span in self.rows.spans) / len(self.rows.spans)

    def first_fault(self) -> str:
        """The variable is the one furthest upstream in that row."""
        row = self._anywhere & -self._anywhere
        name = next(name for name, rows in self.wrong.items() if rows & row)
        number, span = next(each for each in enumerate(self.rows.spans, start=1) if each[1] & row)
        true = int(bool(self.rows.columns[name] & row))
        return f"world {number}, row {(span & (2 * row - 1)).bit_count()}: it gives {name}={1 - true}, not {true}"

    @property
    def _anywhere(self) -> int:
        return functools.reduce(int.__or__, self.wrong.values(), 0)


def fit_of(mechanisms: Mechanisms, rows: Rows) -> Fit:
    values = rows.replayed(mechanisms)
    return Fit(rows, {name: values[name] ^ rows.columns[name] for name in mechanisms})


def in_order(mechanisms: Mechanisms) -> Mechanisms:
    try:
        order = graphlib.TopologicalSorter({name: names_in(each) for name, each in mechanisms.items()}).static_order()
        return {name: mechanisms[name] for name in order if name in mechanisms}
    except graphlib.CycleError as error:
        raise Invalid("cycle", f"its mechanisms form a cycle, {' -> '.join(error.args[1])}") from None


def world_of(variables: Sequence[str], mechanisms: Mechanisms, given: World) -> World:
    """Of the rows that are `given`, only the digits of roots and targets count."""
    values = Rows(variables, [given]).replayed(mechanisms)
    rows = ("".join(str(values[name] >> row & 1) for name in variables) for row in range(len(given.rows)))
    return World(given.targets, tuple(rows))


def coverage(inputs: Mapping[str, Sequence[str]], rows: Rows) -> float:
    """The share of the patterns of its `inputs` that a variable is seen under, as a mean over the variables."""
    shares = ((rows.patterns(name, own) or (0, 0))[0].bit_count() / 2 ** len(own) for name, own in inputs.items())
    return math.fsum(shares) / len(inputs)
