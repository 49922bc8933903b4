"""The functions of up to five inputs that have a short formula, shortest first."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from causalverify.verify.tracks.mechanisms.formulas import OPERATORS, Call, Formula, call, every_pattern

MOST_PARENTS = 5

Tables = NDArray[np.uint32]
_Places = NDArray[np.intp]

_NOT, _AND, _OR, _XOR, _IFF, _INPUT = range(6)
_LONGEST, _LONGEST_OF_FIVE = 14, 10  # with five inputs, each further node makes four times as many
_BESIDE = 3  # the nodes of the short side of a formula that is pieced together


class Library:
    """Each entry joins two earlier ones, or adds an argument to one. It keeps one formula for a function, so another
    may at times be a node shorter.
    """

    def __init__(self, inputs: int) -> None:
        columns, ones = every_pattern(inputs)
        self._ones = np.uint32(ones)
        self.tables: Tables = np.array(columns, dtype=np.uint32)
        self._steps = np.array([(_INPUT, 0, place, place) for place in range(inputs)])  # operator, extends, left, right
        self.ends = [0, inputs]  # how many have at most so many nodes
        for size in range(2, (_LONGEST_OF_FIVE if inputs == MOST_PARENTS else _LONGEST) + 1):
            self._grow(size)

    def first(self, seen: int, true: int, among: float = math.inf) -> int | None:
        """The place of the first function that gives `true` on the patterns `seen`."""
        start, stop = 0, int(min(among, len(self.tables)))
        while start < stop:
            end = min(stop, 8 * start + 4096)
            fits = self.tables[start:end] & np.uint32(seen) == np.uint32(true & seen)
            if fits[place := int(fits.argmax())]:
                return start + place
            start = end
        return None

    def pieced(self, seen: int, true: int, names: Sequence[str]) -> tuple[Formula, float] | None:
        """A fit beyond the library, as a short formula joined to a long one, with about the place it would have."""
        best, bound = None, math.inf
        for place, short in enumerate(map(int, self.tables[: self.ends[_BESIDE]])):
            ways = [("xor", seen, true ^ short)]
            ways += [("and", seen & short, true)] * (not true & ~short)
            ways += [("or", seen & ~short, true)] * (not seen & short & ~true)
            weight = len(OPERATORS) * (place + len(names))
            for name, left, wanted in ways:
                if (found := self.first(left, wanted, bound / weight)) is not None:
                    best, bound = call(name, self.formula(place, names), self.formula(found, names)), weight * found
        return (best, bound + len(self.tables)) if best else None

    def formula(self, place: int, names: Sequence[str]) -> Formula:
        operator, extends, left, right = self._steps[place].tolist()
        if operator == _INPUT:
            return str(names[left])
        first = self.formula(left, names)
        earlier = first.arguments if extends and isinstance(first, Call) else (first,)
        return call(OPERATORS[operator], *earlier, *([] if operator == _NOT else [self.formula(right, names)]))

    def _grow(self, size: int) -> None:
        known, tables, steps = np.sort(self.tables), [], []
        for operator, extends, left, right in self._joins(size):
            made = self._joined(operator, extends, left, right).ravel()
            fresh = np.flatnonzero(~np.isin(made, known) & (made != 0) & (made != self._ones))
            rows, columns = np.divmod(fresh, len(right))
            tables.append(made[fresh])
            steps.append(np.column_stack(np.broadcast_arrays(operator, extends, left[rows], right[columns])))
        new, firsts = np.unique(np.concatenate(tables), return_index=True)
        self.tables = np.concatenate([self.tables, new])
        self._steps = np.concatenate([self._steps, np.concatenate(steps)[firsts]])
        self.ends.append(len(self.tables))

    def _joins(self, size: int) -> Iterator[tuple[int, bool, _Places, _Places]]:
        def having(nodes: int) -> _Places:
            return np.arange(self.ends[nodes - 1], self.ends[nodes])

        for operator in (_AND, _OR, _XOR, _IFF):
            for nodes in range(1, size - 2):
                left = having(size - nodes)
                yield operator, True, left[self._steps[left, 0] == operator], having(nodes)
            for nodes in range(1, (size + 1) // 2):
                yield operator, False, having(size - 1 - nodes), having(nodes)
        yield _NOT, False, having(size - 1), np.arange(1)

    def _joined(self, operator: int, extends: bool, left: _Places, right: _Places) -> Tables:
        one, other = self.tables[left, None], self.tables[right]
        if operator == _IFF:
            last = self.tables[self._steps[left, 3], None] if extends else one
            return (self._ones ^ last ^ other) & (one if extends else self._ones)
        if operator == _NOT:
            return self._ones ^ one
        return one & other if operator == _AND else one | other if operator == _OR else one ^ other


@functools.cache
def library(inputs: int) -> Library:
    return Library(inputs)
