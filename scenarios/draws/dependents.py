"""Every column that has to change with the outcome: by copying a cell from the same donor, or by a tie."""

from collections.abc import Collection

import numpy as np

from causalverify.references.expressions import Array
from causalverify.references.key import Key
from causalverify.references.sample import Sample
from causalverify.scenarios.draws.formulas import Formula
from causalverify.scenarios.draws.panel import Panel
from causalverify.scenarios.draws.parts import MOST_ROWS, parts_of
from causalverify.scenarios.draws.ties import Tie, find_ties, follows, restates
from causalverify.scenarios.table import Table


class Dependents:
    """Of `column`, in the `rows` that may change. `parts` are among the `copied`, and `stated` are left to the task."""

    def __init__(
        self, table: Table, key: Key, sample: Sample, column: str, rows: Array, stated: Collection[str]
    ) -> None:
        self._table, self._key, self._sample, self._column, self._rows = table, key, sample, column, rows
        self._numbers = table.numbers
        self._read = key.columns(table.data)
        self._free = [name for name in table.data.columns if name not in self._read and name not in stated]
        self.copied = self._followers([column])
        self.ties = self._ties()
        self.parts = self._parts()
        if self.parts:
            self.copied = [*self.parts, *self._followers([column, *self.parts])]
            self.ties = self._ties()

    @property
    def changed(self) -> list[str]:
        return list(dict.fromkeys([self._column, *self.copied, *(tie.column for tie in self.ties)]))

    def _followers(self, sources: list[str]) -> list[str]:
        """Columns that rise or fall with a source, or with one that does, such as the labels of a finer scale."""
        sample = self._sample
        frame, cells = self._table.data.frame[self._rows], self._table.cells[sample.rows]
        groupings = [sample.treatment, *sample.effects, *([] if sample.cluster is None else [sample.cluster])]
        found = list(sources)
        for source in (name for name in found if name in self._numbers):
            values = self._numbers[source][self._rows]
            known = ~np.isnan(values)
            names = [name for name in self._free if name not in found and follows(frame[name][known], values[known])]
            if source not in sources:
                names = [name for name in names if frame[name].nunique() <= frame[source].nunique()]
            # A group's dummy can follow a column by chance, when that group has all the highest values.
            for groups in groupings if names else ():
                if not _is_constant_within(cells[source].to_numpy(), groups):
                    names = [name for name in names if not _is_constant_within(cells[name].to_numpy(), groups)]
            found += names
        return found[len(sources) :]

    def _parts(self) -> list[str]:
        spare = [name for name in self._free if name in self._numbers and name not in self.changed]
        known = self._table.data.frame[~np.isnan(self._numbers[self._column])].notna()
        for total in self._sources():
            if (parts := parts_of(self._numbers, total, spare)) and known[parts].all(axis=1).mean() > MOST_ROWS:
                return parts
        return []

    def _ties(self) -> list[Tie]:
        design, data, numbers = self._key.reference.design, self._table.data, self._numbers
        panel = Panel(design, data)
        # A control or an instrument may be a lag of the outcome, which a script may then rebuild.
        controls = [*design.covariates, *design.instruments, *self._key.allowed]
        lagged = data.columns_of(controls)
        lags = find_ties(numbers, self._sources(), sorted(lagged & set(numbers)), panel, with_formulas=False)
        sources = [*self._sources(), *(lag.column for lag in lags)]
        # A script may read `pop` where the key reads its logarithm, so that has to stay as well.
        kept = [numbers[name] for name in self._read if name in numbers and name not in sources]
        free = [name for name in self._free if name in numbers]
        free = [name for name in free if not any(restates(data.frame[name], other) for other in kept)]
        ties = [*lags, *find_ties(numbers, sources, free, panel)]
        # A count behind a rate has to be rounded, and then the rate has to follow the count.
        for count in [tie for tie in ties if isinstance(tie, Formula) and is_whole(numbers[tie.column])][:1]:
            changed = dict.fromkeys([*self._sources(), *(tie.column for tie in ties)])
            ties += find_ties(numbers, [count.column], [name for name in changed if not is_whole(numbers[name])], panel)
        return ties

    def _sources(self) -> list[str]:
        return [name for name in (self._column, *self.copied) if name in self._numbers]


def is_whole(values: Array) -> bool:
    return not np.nan_to_num(values % 1).any()


def _is_constant_within(values: Array, groups: Array) -> bool:
    pairs, levels = set(zip(groups, values, strict=True)), set(groups)
    return len(pairs) == len(levels) < len(groups) / 1.5
