"""Find columns that take a changed column from other rows: lags, leads, changes, baselines and group means."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references import Data, Design
from causalverify.references.expressions import Array
from causalverify.scenarios.draws.formulas import FEWEST_ROWS, Columns

Elsewhere = Callable[[Array], Array]
Contrast = Callable[[Array, Array], Array]

_STEPS = (1, -1, 2, -2, 3)
_ROWS_TO_SCREEN = 300
# Of a column's values. The others may come from outside the file, as the lag in a unit's first period does.
_MATCHING = 0.45
_CONTRASTS: tuple[Contrast, ...] = (
    lambda own, other: other,
    lambda own, other: own - other,
    lambda own, other: np.log(own / other),
    lambda own, other: own / other - 1,
    lambda own, other: 100 * (own / other - 1),
)


@dataclass(frozen=True)
class AcrossRows:
    column: str
    source: str
    elsewhere: Elsewhere
    contrast: Contrast
    holds: Array

    def values(self, columns: Columns) -> Array:
        own = columns[self.source]
        with np.errstate(all="ignore"):
            return np.where(self.holds, self.contrast(own, self.elsewhere(own)), np.nan)


class Panel:
    """Any of the design's grouping columns may be the unit or the time, so each order by one or two is tried."""

    def __init__(self, design: Design, data: Data) -> None:
        texts = [*filter(None, (design.unit, design.time)), *design.fixed_effects, *design.cluster]
        names = list(dict.fromkeys(name for text in texts for name in sorted(data.columns_in(text))))[:3]
        keys = [pd.factorize(data.frame[name], sort=True)[0] for name in names]
        rows = np.arange(len(data))
        orders = [rows, *(np.lexsort((rows, key)) for key in keys), *map(np.lexsort, itertools.permutations(keys, 2))]
        distinct = {order.tobytes(): order for order in orders}.values()
        self._elsewheres: list[Elsewhere] = [
            *(functools.partial(_shifted, order, step) for order in distinct for step in _STEPS),
            *(functools.partial(_of_group, key, how) for key in keys for how in ("first", "mean")),
        ]

    def ties(self, columns: Columns, source: str, free: Sequence[str]) -> Iterator[AcrossRows]:
        own = columns[source]
        if not free:
            return
        screened = np.unique(np.random.default_rng(0).integers(len(own), size=_ROWS_TO_SCREEN))
        few = np.array([columns[name][screened] for name in free])
        for elsewhere in self._elsewheres:
            other = elsewhere(own)
            for contrast in _CONTRASTS:
                with np.errstate(all="ignore"):
                    expected = contrast(own, other)
                likely = _equal(few, expected[screened], own).sum(axis=1) > 0.5 * _MATCHING * (~np.isnan(few)).sum(
                    axis=1
                )
                for name in itertools.compress(free, likely):
                    holds = _equal(columns[name], expected, own)
                    if _is_no_chance(columns[name], holds):
                        yield AcrossRows(name, source, elsewhere, contrast, holds)


def _shifted(order: Array, step: int, values: Array) -> Array:
    shifted = np.empty_like(values)
    shifted[order] = np.roll(values[order], step)
    return shifted


def _of_group(groups: Array, how: str, values: Array) -> Array:
    return np.asarray(pd.Series(values).groupby(groups).transform(how))


def _equal(stored: Array, expected: Array, source: Array) -> Array:
    # A difference of single-precision numbers is only as exact as they are, but a dummy beside millions is exact.
    spread = np.ptp(np.nan_to_num(stored), axis=-1, keepdims=True)
    inherited = np.minimum(1e-6 * np.nanmedian(np.abs(source)), 1e-4 * spread)
    return np.asarray(np.abs(stored - expected) <= 1e-6 * np.abs(stored) + inherited)


def _is_no_chance(stored: Array, holds: Array) -> bool:
    """Columns with few values agree often by chance, so they have to agree in nearly every row, and at each value."""
    known = ~np.isnan(stored)
    if len(np.unique(stored[holds])) >= 3 * FEWEST_ROWS:
        return bool(holds.sum() > _MATCHING * known.sum())
    shares = pd.Series(holds[known]).groupby(stored[known]).agg(["mean", "size"])
    common = shares[shares["size"] >= 3]
    is_varied = len(shares) > 1 and known.sum() - shares["size"].max() >= FEWEST_ROWS
    return bool(is_varied and holds.sum() > 0.9 * known.sum() and (common["mean"] > 0.7).all())
