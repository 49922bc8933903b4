"""Find columns that are a formula of a changed column and at most one other, within each row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references.expressions import Array

Columns = Mapping[str, Array]
# A column, and whether its logarithm is meant.
Scaled = tuple[str, bool]

FEWEST_ROWS = 12
UNEXPLAINED = 1e-4  # of the variance; it leaves room for a column that was stored rounded
_EXACT = 1e-9
_ROWS_TO_SEARCH = 2000


@dataclass(frozen=True)
class Formula:
    """A linear relation between columns or their logarithms: sums, differences, products, rates and changes of unit."""

    column: str
    in_logs: bool
    intercept: float
    slopes: Mapping[Scaled, float]
    unexplained: float

    def values(self, columns: Columns) -> Array:
        with np.errstate(all="ignore"):
            total = self.intercept + sum(slope * _scaled(columns, each) for each, slope in self.slopes.items())
            return np.asarray(np.exp(total) if self.in_logs else total)


def formulas(columns: Columns, source: str, free: Sequence[str], *, with_third: bool) -> Iterator[Formula]:
    """The closest for each column, since over a narrow range a logarithm is nearly a straight line."""
    found = list(_all_formulas(columns, source, free, with_third=with_third))
    for name in dict.fromkeys(each.column for each in found):
        yield min((each for each in found if each.column == name), key=lambda each: max(each.unexplained, _EXACT))


def _all_formulas(columns: Columns, source: str, free: Sequence[str], *, with_third: bool) -> Iterator[Formula]:
    others = [(name, logs) for name in columns if name != source for logs in (False, True)]
    for given in ((source, False), (source, True)):
        pairs = _candidates(columns, given, others) if with_third else [(each,) for each in others]
        # Either column of a pair could give way. The one that moves with the source is the one made from it.
        pairs = sorted(
            (pair for pair in pairs if pair[0][0] in free), key=lambda pair: -_kinship(columns, given, pair[0])
        )
        for target, *third in pairs:
            if formula := _confirmed(columns, target, [given, *third]):
                yield formula


def _kinship(columns: Columns, first: Scaled, second: Scaled) -> float:
    both = np.array([_scaled(columns, first), _scaled(columns, second)])
    both = both[:, np.isfinite(both).all(axis=0)]
    if both.shape[1] < FEWEST_ROWS or not np.ptp(both, axis=1).all():
        return 0
    return round(abs(float(np.corrcoef(both)[0, 1])), 6)


def _candidates(columns: Columns, given: Scaled, others: Sequence[Scaled]) -> list[tuple[Scaled, ...]]:
    """Pairs of columns that determine each other once `given` is known, from moments over the rows each pair has."""
    base = _scaled(columns, given)
    rows = np.flatnonzero(np.isfinite(base))
    rows = rows[:: len(rows) // _ROWS_TO_SEARCH + 1]
    if len(rows) < FEWEST_ROWS or not others:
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
        close = (shared**2 / (spread * spread.T) > 1 - 100 * UNEXPLAINED) & (count >= FEWEST_ROWS)
    return [(others[i], others[j]) for i, j in np.argwhere(close) if others[i][0] != others[j][0]]


def _confirmed(columns: Columns, target: Scaled, inputs: Sequence[Scaled]) -> Formula | None:
    """The relation, if it holds on most of the target's rows and the first input is what makes it hold."""
    matrix = np.column_stack([_scaled(columns, each) for each in (target, *inputs)])
    matrix = matrix[np.isfinite(matrix).all(axis=1)]
    if len(matrix) < max(FEWEST_ROWS, 0.3 * np.count_nonzero(np.nan_to_num(columns[target[0]]))):
        return None
    centred = matrix - matrix.mean(axis=0)
    sizes = np.linalg.norm(centred, axis=0)
    if (np.ptp(matrix, axis=0) == 0).any():
        return None
    scaled = centred / sizes
    left, without = (_least_squares(scaled[:, 0], scaled[:, first:])[1] for first in (1, 2))
    if without < 1e-6 or left > UNEXPLAINED * without:
        return None
    slopes = _least_squares(scaled[:, 0], scaled[:, 1:])[0] * sizes[0] / sizes[1:]
    slopes = np.where(np.abs(np.abs(slopes) - 1) < min(1e-2, 30 * np.sqrt(left / without)), np.sign(slopes), slopes)
    intercept = float((matrix[:, 0] - matrix[:, 1:] @ slopes).mean())
    return Formula(*target, intercept, dict(zip(inputs, map(float, slopes), strict=True)), left / without)


def _least_squares(target: Array, inputs: Array) -> tuple[Array, float]:
    slopes = np.linalg.lstsq(inputs, target)[0]
    return slopes, float(((target - inputs @ slopes) ** 2).sum())


def _scaled(columns: Columns, which: Scaled) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.log(columns[which[0]]) if which[1] else columns[which[0]])
