"""Give the outcome new values in a way that no correct script can trip over.

Unless any number in its range will do, each row takes the value that some other row has, its donor. So the type is
kept, and any column that is a function of the outcome alone, or a part of it, follows by copying the donor's cell.
"""

from collections.abc import Mapping

import numpy as np

from causalverify.references import Data, DesignError
from causalverify.references.expressions import Array
from causalverify.references.key import Key
from causalverify.references.sample import Sample
from causalverify.scenarios.draws.dependents import Dependents, is_whole
from causalverify.scenarios.table import Table

_FEW_VALUES = 20
_PILE = 0.05  # the share of rows at the lowest value from which it means something, as zero earnings do


class Rewriter:
    """`values` are those that a draw steers in `rows`, the rows that may change."""

    def __init__(self, table: Table, key: Key, sample: Sample, stated_ties: Mapping[str, str]) -> None:
        self._table, self._stated_ties = table, stated_ties
        data = table.data
        self._numbers = table.numbers
        self._column = _outcome_column(key, data)
        outcome = _steered(key, table, sample, self._column)
        lowest = outcome[sample.rows].min()
        self.is_discrete = _has_few_values(outcome[sample.rows])
        self.floor = float(lowest) if (outcome[sample.rows] == lowest).mean() >= max(_PILE, 3 / len(sample)) else None
        rows = sample.rows & (self.is_discrete | (outcome != self.floor))

        found = Dependents(table, key, sample, self._column, rows, stated_ties)
        self._copied, self._ties = found.copied, found.ties
        self.changed = list(dict.fromkeys([*found.changed, *stated_ties]))
        rows &= data.frame[found.parts].notna().all(axis=1).to_numpy()
        self._mirrors = _mirrors(table, self._column, self._copied, rows)
        donated = [name for name in self._copied if name not in self._mirrors]
        if not len(donors := np.flatnonzero(rows & data.frame[donated].notna().all(axis=1).to_numpy())):
            raise DesignError(f"no row has all the columns that follow it: {', '.join(donated)}", "outcome")
        self.support, first = np.unique(outcome[donors], return_index=True)
        self._donors = donors[first]
        self.rows = rows & (outcome >= self.support[0]) & (outcome <= self.support[-1])
        self.values = outcome[self.rows]
        self._low, self._high = self._bounds()

    def rewrite(self, targets: Array, random: np.random.Generator) -> Table:
        """The table in which `rows` come as near to these values as they may."""
        numbers, cells = dict(self._numbers), {}
        if self._copied or self.is_discrete or is_whole(numbers[self._column]):
            donors = self._donors_near(targets, random)
            for name in (self._column, *self._copied):
                source = self._column if name in self._mirrors else name
                stays = self._table.data.frame[name].isna().to_numpy() | (donors == np.arange(len(donors)))
                cells[name] = np.where(stays, self._table.cells[name], self._table.cells[source].to_numpy()[donors])
                if name in numbers:
                    numbers[name] = np.where(stays, self._numbers[name], self._numbers[source][donors])
        else:
            values = np.full(len(self.rows), np.nan)
            values[self.rows] = np.clip(targets, self.support[self._low], self.support[self._high])
            numbers[self._column], cells[self._column] = self._written(self._column, values)
        for tie in self._ties:
            numbers[tie.column], cells[tie.column] = self._written(tie.column, tie.values(numbers))
        table = self._table.with_cells(cells)
        for name, formula in self._stated_ties.items():
            table = table.with_cells({name: self._written(name, table.data.numbers(formula))[1]})
        return table

    def _donors_near(self, targets: Array, random: np.random.Generator) -> Array:
        between = np.interp(targets, self.support, np.arange(len(self.support)))
        # Rounding by chance keeps the mean, which is all that a yes-or-no outcome has.
        places = np.floor(between + (random.random(len(between)) if self.is_discrete else 0.5)).astype(int)
        donors = np.arange(len(self.rows))
        places = np.clip(places, self._low, self._high)
        donors[self.rows] = np.where(self.support[places] == self.values, donors[self.rows], self._donors[places])
        return donors

    def _bounds(self) -> tuple[Array, Array]:
        """Each row's first and last place in the support, so that a part stays below its whole."""
        low, high = np.full(len(self.values), -np.inf), np.full(len(self.values), np.inf)
        for name in self._numbers.keys() - set(self.changed):
            other = self._numbers[name][self.rows]
            # Chance does not give an inequality that many shuffled rows would break.
            if not (self.values > other).any() and _breaks(other, self.values) > 5:
                high = np.fmin(high, other)
            if not (self.values < other).any() and _breaks(-other, -self.values) > 5:
                low = np.fmax(low, other)
        return np.searchsorted(self.support, low), np.searchsorted(self.support, high, side="right") - 1

    def _written(self, name: str, values: Array) -> tuple[Array, Array]:
        """The column's numbers and cells. Missing values stay, and so do whole numbers."""
        old, cells = self._numbers[name], self._table.cells[name].to_numpy().copy()
        if is_whole(old):
            values = np.round(values)
            values = np.maximum(values, 1) if np.nanmin(old) > 0 else values
        moved = np.isfinite(values) & ~np.isnan(old) & ~np.isclose(values, old, rtol=1e-9, atol=0)
        plain = is_whole(old) and not any("." in cell for cell in cells)
        cells[moved] = [str(int(value)) if plain else repr(float(value)) for value in values[moved]]
        return np.where(moved, values, old), cells


def _mirrors(table: Table, column: str, copied: list[str], rows: Array) -> list[str]:
    """An outcome may be merged from one column for each arm. No row has them all, so they take the outcome's cell."""
    if table.data.frame[copied][rows].notna().all(axis=1).any():
        return []
    gaps = {name: (table.numbers[name] - table.numbers[column])[rows] for name in copied if name in table.numbers}
    return [name for name, gap in gaps.items() if not np.nan_to_num(gap).any()]


def _outcome_column(key: Key, data: Data) -> str:
    """Of an outcome such as `log(sales / staff)`, the first column that has no other role."""
    design = key.reference.design
    others = [text for role, text in design.texts() if role not in ("outcome", "sample")]
    columns = data.columns_in(design.outcome or "").difference(*map(data.columns_in, others))
    for name in sorted(columns, key=lambda name: (design.outcome or "").casefold().find(name.casefold())):
        if name in data.frame.select_dtypes("number"):
            return name
    raise DesignError("it needs a column of numbers that has no other role, which hidden draws can alter", "outcome")


def _steered(key: Key, table: Table, sample: Sample, column: str) -> Array:
    """The column, unless the outcome puts it in classes: no scaling of `earnings` moves `earnings > 0`."""
    text, data, values = key.reference.design.outcome or "", table.data, table.numbers[column]
    is_coarser = len(np.unique(sample.outcome)) < len(np.unique(values[sample.rows]))
    is_classed = data.columns_in(text) == {column} and is_coarser and _has_few_values(sample.outcome)
    return data.numbers(text) if is_classed else values


def _has_few_values(values: Array) -> bool:
    return len(np.unique(values)) <= min(_FEW_VALUES, len(values) / 5)


def _breaks(ceilings: Array, values: Array) -> float:
    """How many rows would lie above their ceiling if the values were shuffled."""
    known = np.sort(ceilings[~np.isnan(ceilings)])
    return float(np.searchsorted(known, values).sum() / len(values))
