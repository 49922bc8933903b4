"""Find the columns that follow from the outcome, so that a draw can keep them in step with it."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from causalverify.references.expressions import Array

Columns = Mapping[str, Array]
# A column, and whether its logarithm is meant.
Scaled = tuple[str, bool]

_FEWEST_ROWS = 12
_UNEXPLAINED = 1e-4  # of the variance; it leaves room for a column that was stored rounded
_ROWS_TO_SEARCH = 2000
_MOST_LABELS = 12


class Tie(Protocol):
    @property
    def column(self) -> str: ...

    def values(self, columns: Columns) -> Array:
        """The column as it follows from the others. NaN where it does not."""


@dataclass(frozen=True)
class Lag:
    """`rows` says from which row of `source` each value comes, or is -1."""

    column: str
    source: str
    rows: Array

    def values(self, columns: Columns) -> Array:
        return np.where(self.rows >= 0, columns[self.source][self.rows], np.nan)


@dataclass(frozen=True)
class Formula:
    """A linear relation between columns or their logarithms: sums, differences, products, rates and changes of unit."""

    column: str
    in_logs: bool
    intercept: float
    slopes: Mapping[Scaled, float]

    def values(self, columns: Columns) -> Array:
        with np.errstate(all="ignore"):
            total = self.intercept + sum(slope * _scaled(columns, each) for each, slope in self.slopes.items())
            return np.asarray(np.exp(total) if self.in_logs else total)


def follows(column: pd.Series, outcome: Array) -> bool:
    """Whether the column rises or falls with the outcome in every row: a transform, a threshold or a set of bins."""
    known = column.notna().to_numpy()
    column, outcome = column[known], outcome[known]
    if len(column) < _FEWEST_ROWS or column.nunique() < 2 or np.ptp(outcome) == 0:
        return False
    if not pd.api.types.is_numeric_dtype(column):
        codes = pd.factorize(column)[0][np.argsort(outcome, kind="stable")]
        return bool(np.count_nonzero(np.diff(codes)) == codes.max() < _MOST_LABELS)
    values = column.to_numpy(dtype=float)
    is_row_number = bool((np.diff(values) > 0).all() and (values == np.round(values)).all())
    rises = (np.diff((sign * values)[np.lexsort((sign * values, outcome))]) >= 0 for sign in (1, -1))
    return not is_row_number and any(steps.all() for steps in rises)


def find_ties(
    columns: Columns, changed: Sequence[str], free: Sequence[str], orders: Sequence[Array], *, lags_only: bool = False
) -> list[Tie]:
    """Ties for the `free` columns, each after those that it builds on. `orders` are orders of rows to seek lags in."""
    ties: list[Tie] = []
    sources, left = list(changed), [name for name in free if name not in changed]
    # A lag comes first: beside its difference it would also fit a formula, the wrong way round.
    searches: list[Callable[[str], Iterator[Tie]]] = [
        lambda source: _lags(columns, source, left, orders),
        lambda source: _formulas(columns, source, left, with_third=False),
        lambda source: _formulas(columns, source, left, with_third=True),
    ]
    kinds = range(1 if lags_only else len(searches))
    tried: set[tuple[int, str]] = set()
    while untried := [pair for pair in itertools.product(kinds, sources) if pair not in tried]:
        search, source = untried[0]
        if tie := next(searches[search](source), None):
            ties.append(tie)
            sources.append(tie.column)
            left.remove(tie.column)
        else:
            tried.add(untried[0])
    return ties


def _lags(columns: Columns, source: str, free: Sequence[str], orders: Sequence[Array]) -> Iterator[Lag]:
    values = columns[source]
    if len(np.unique(values[~np.isnan(values)])) < _FEWEST_ROWS:
        return
    for order, step in itertools.product(orders, (1, -1, 2, -2, 3)):
        rows = np.empty(len(order), dtype=int)
        rows[order] = np.roll(order, step)
        for name in free:
            equal = np.isclose(columns[name], values[rows], rtol=1e-6, atol=0)
            if equal.sum() > 0.45 * (~np.isnan(columns[name])).sum() and len(set(values[rows][equal])) >= _FEWEST_ROWS:
                yield Lag(name, source, np.where(equal, rows, -1))


def _formulas(columns: Columns, source: str, free: Sequence[str], *, with_third: bool) -> Iterator[Formula]:
    others = [(name, logs) for name in columns if name != source for logs in (False, True)]
    for given in ((source, False), (source, True)):
        pairs = _candidates(columns, given, others) if with_third else [(each,) for each in others]
        # Later columns first: a derived column usually stands after what it is made from.
        for target, *third in reversed(pairs):
            if target[0] in free and (formula := _confirmed(columns, target, [given, *third])):
                yield formula


def _candidates(columns: Columns, given: Scaled, others: Sequence[Scaled]) -> list[tuple[Scaled, ...]]:
    """Pairs of columns that determine each other once `given` is known, from moments over the rows each pair has."""
    base = _scaled(columns, given)
    rows = np.flatnonzero(np.isfinite(base))
    rows = rows[:: len(rows) // _ROWS_TO_SEARCH + 1]
    if len(rows) < _FEWEST_ROWS or not others:
        return []
    frame = pd.DataFrame(np.column_stack([_scaled(columns, each)[rows] for each in (given, *others)]))
    frame = frame.where(np.isfinite(frame))
    standard = ((frame - frame.mean()) / frame.std()).to_numpy()
    base, known, values = standard[:, :1], 1.0 * ~np.isnan(standard[:, 1:]), np.nan_to_num(standard[:, 1:])
    with np.errstate(all="ignore"):
        count, total, base_total = known.T @ known, values.T @ known, (known * base).T @ known
        base_spread = (known * base**2).T @ known - base_total**2 / count
        along = (values * base).T @ known - total * base_total / count
        spread = (values**2).T @ known - total**2 / count - along**2 / base_spread
        shared = values.T @ values - total * total.T / count - along * along.T / base_spread
        close = (shared**2 / (spread * spread.T) > 1 - 100 * _UNEXPLAINED) & (count >= _FEWEST_ROWS)
    return [(others[i], others[j]) for i, j in np.argwhere(close) if others[i][0] != others[j][0]]


def _confirmed(columns: Columns, target: Scaled, inputs: Sequence[Scaled]) -> Formula | None:
    """The relation, if it holds on most of the target's rows and the first input is what makes it hold."""
    matrix = np.column_stack([_scaled(columns, each) for each in (target, *inputs)])
    matrix = matrix[np.isfinite(matrix).all(axis=1)]
    if len(matrix) < max(_FEWEST_ROWS, 0.3 * np.count_nonzero(np.nan_to_num(columns[target[0]]))):
        return None
    centred = matrix - matrix.mean(axis=0)
    sizes = np.linalg.norm(centred, axis=0)
    if (np.ptp(matrix, axis=0) == 0).any():
        return None
    scaled = centred / sizes
    left, without = (_least_squares(scaled[:, 0], scaled[:, first:])[1] for first in (1, 2))
    if without < 1e-6 or left > _UNEXPLAINED * without:
        return None
    slopes = _least_squares(scaled[:, 0], scaled[:, 1:])[0] * sizes[0] / sizes[1:]
    slopes = np.where(np.abs(np.abs(slopes) - 1) < min(1e-2, 30 * np.sqrt(left / without)), np.sign(slopes), slopes)
    intercept = float((matrix[:, 0] - matrix[:, 1:] @ slopes).mean())
    return Formula(*target, intercept, dict(zip(inputs, map(float, slopes), strict=True)))


def _least_squares(target: Array, inputs: Array) -> tuple[Array, float]:
    slopes = np.linalg.lstsq(inputs, target)[0]
    return slopes, float(((target - inputs @ slopes) ** 2).sum())


def _scaled(columns: Columns, which: Scaled) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.log(columns[which[0]]) if which[1] else columns[which[0]])
