"""A simulation that notes what each column was made from, so that its causal graph cannot disagree with its data.

Equations work on a standard scale, and a column's range turns that into its own units.
"""

import math
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from causalverify.references.expressions import Array
from causalverify.scenarios.table import Table

# How far the ends of a range lie from its middle on the standard scale, and the fewest steps between them.
_GIVEN, _DERIVED = (3, 200), (10, 1000)


class Column(BaseModel):
    """Whole numbers as they stand: an id, a period or a yes-or-no. `gaps` is the share of cells left empty."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,59}$")]
    note: str
    gaps: Annotated[float, Field(ge=0, le=0.5)] = 0

    def __str__(self) -> str:
        return f"`{self.name}`"


class Measure(Column):
    range: tuple[FiniteFloat, FiniteFloat]

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if not 1e-6 <= self.range[1] - self.range[0] <= 1e12:
            raise ValueError("its range needs the lower end and then the upper, from 0.000001 to 1e12 apart")
        return self

    @property
    def middle(self) -> float:
        return (self.range[0] + self.range[1]) / 2

    def unit(self, *, derived: bool) -> float:
        """One step of the standard scale, in its own units."""
        return (self.range[1] - self.middle) / (_DERIVED if derived else _GIVEN)[0]

    def decimals(self, *, derived: bool) -> int:
        steps = (_DERIVED if derived else _GIVEN)[1]
        return next(places for places in range(12) if (self.range[1] - self.range[0]) * 10**places >= steps * 0.999)


class World:
    """`effect` is on the standard scale, and `spread` shrinks the outcome. Whatever is read causes what is next set."""

    def __init__(self, seed: int, rows: int, effect: float, spread: float = 1) -> None:
        # numpy promises that this generator's stream, unlike its successor's, never changes.
        self._random = np.random.RandomState([seed % 2**32, seed // 2**32 % 2**32])
        self.rows, self.effect, self.spread = rows, effect, spread
        self.gain = 1.0  # the estimand, as a multiple of `effect`
        self.edges: list[tuple[str, str]] = []
        self._reads: list[str] = []
        self._owners: dict[str, str] = {}
        self._standard: dict[str, Array] = {}
        self._stored: dict[Column, tuple[Array, int]] = {}
        self._kept = np.ones(rows, dtype=bool)

    def __getitem__(self, node: Column | str) -> Array:
        """A text names something that is not recorded. Unless it was set, it is noise."""
        name = node if isinstance(node, str) else node.name
        if isinstance(node, str) and name not in self._standard:
            self._standard[name] = self.noise()
        self._reads.append(self._owners.get(name, name))
        return self._standard[name]

    def __setitem__(self, node: Column | str, values: Array) -> None:
        if isinstance(node, Measure):
            self.measure(node, values, derived=True)
        else:
            self._note(node if isinstance(node, str) else node.name, values * 1)
            self._stored |= {} if isinstance(node, str) else {node: (values * 1.0, 0)}

    def measure(
        self, column: Measure, values: Array, *, derived: bool = False, spread: float = 1, finer: int = 0
    ) -> None:
        """Later equations see it as it is recorded, so rounding is no measurement error."""
        unit, decimals = column.unit(derived=derived) * spread, column.decimals(derived=derived) + finer
        recorded = np.round(np.clip(column.middle + unit * values, *column.range), decimals)
        self._stored[column] = (recorded, decimals)
        self._note(column.name, (recorded - column.middle) / unit)

    def trait(self, name: str, owner: Column) -> None:
        """Noise that is fixed for each value of `owner`. To hold that fixed is to hold this, so they are one node."""
        self._standard[name], self._owners[name] = self.shared(self._standard[owner.name]), owner.name

    def recorded(self, column: Column) -> Array:
        self._reads.append(column.name)
        return self._stored[column][0]

    def take_reads(self) -> list[str]:
        reads, self._reads = self._reads, []
        return reads

    def reread(self, names: list[str]) -> None:
        self._reads += names

    def uniform(self, size: int | None = None) -> Array:
        return np.asarray(self._random.random_sample(size or self.rows))

    def noise(self, size: int | None = None) -> Array:
        """Bell-shaped with variance 1, but never beyond 3, and the same to the last bit on every machine."""
        return np.asarray(2 * (self.uniform(size) + self.uniform(size) + self.uniform(size)) - 3)

    def shared(self, groups: Array) -> Array:
        """Noise with one value for each group."""
        codes = np.unique(groups, return_inverse=True)[1]
        return np.asarray(self.noise(codes.max() + 1)[codes])

    def lasting(self, periods: int, persistence: float = 0.7) -> Array:
        """Noise that carries over within each run of `periods` rows."""
        paths = self.noise().reshape(-1, periods)
        for period in range(1, periods):
            paths[:, period] = persistence * paths[:, period - 1] + math.sqrt(1 - persistence**2) * paths[:, period]
        return paths.ravel()

    def chance(self, log_odds: Array) -> Array:
        return np.asarray(self.uniform() < 1 / (1 + np.exp(-log_odds)))

    def keep(self, rows: Array) -> None:
        self._kept &= rows
        self.take_reads()

    def finish(self) -> None:
        """Empties the cells that are to be missing."""
        for column, (values, decimals) in self._stored.items():
            if column.gaps:
                self._stored[column] = (np.where(self.uniform() < column.gaps, np.nan, values), decimals)

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({column.name: values[self._kept] + 0.0 for column, (values, _) in self._stored.items()})

    def table(self, order: list[Column]) -> Table:
        cells = {}
        for column in order:
            values, decimals = self._stored[column]
            cells[column.name] = [
                "" if math.isnan(value) else f"{value + 0.0:.{decimals}f}" for value in values[self._kept].tolist()
            ]
        return Table(pd.DataFrame(cells, dtype=object))

    def _note(self, name: str, values: Array) -> None:
        self._standard[name] = values
        self.edges += [(cause, name) for cause in dict.fromkeys(self.take_reads()) if cause != name]
