"""Find the columns of which a changed column is a weighted sum, as full-time equivalents are of three head counts."""

import itertools
from collections.abc import Sequence

import numpy as np

from causalverify.references.expressions import Array
from causalverify.scenarios.draws.formulas import FEWEST_ROWS, UNEXPLAINED, Columns

MOST_ROWS = 0.8
_MOST_COLUMNS = 200
_ROWS_PER_COLUMN = 3
_ROWS_TO_SEARCH = 5000
_SMALLEST_PART = 5e-3  # in standard deviations of the sum


def parts_of(columns: Columns, total: str, free: Sequence[str]) -> list[str]:
    """Among the columns that most rows have, since a row that lacks a part has to stay as it is."""
    known = np.isfinite(columns[total])
    free = [name for name in free if np.isfinite(columns[name][known]).mean() > MOST_ROWS]
    complete = np.all([known, *(np.isfinite(columns[name]) for name in free)], axis=0)
    # First a missing part counts as zero, as it does when pandas or Stata add up a row.
    parts = _parts(columns, total, free, np.flatnonzero(known))
    return parts if parts or np.array_equal(complete, known) else _parts(columns, total, free, np.flatnonzero(complete))


def _parts(columns: Columns, total: str, free: Sequence[str], rows: Array) -> list[str]:
    if len(rows) < FEWEST_ROWS:
        return []
    rows = rows[:: len(rows) // _ROWS_TO_SEARCH + 1]
    target = _standard(columns[total][rows])
    values = {name: _standard(columns[name][rows]) for name in free}
    closest = sorted(free, key=lambda name: -abs(values[name] @ target))
    names = closest[: min(_MOST_COLUMNS, (len(rows) - FEWEST_ROWS) // _ROWS_PER_COLUMN)]
    while names:
        matrix = np.column_stack([values[name] for name in names])
        weights = np.linalg.lstsq(matrix, target, rcond=1e-6)[0]
        if (left := ((target - matrix @ weights) ** 2).mean()) > UNEXPLAINED:
            return []
        # Many small terms can approximate anything. A true part is far larger than what is left over.
        matters = np.abs(weights) > max(_SMALLEST_PART, 10 * np.sqrt(left))
        if matters.all():
            break
        names = list(itertools.compress(names, matters))
    return [name for name in free if name in names]


def _standard(values: Array) -> Array:
    known = np.nan_to_num(values, posinf=0, neginf=0)
    return np.asarray((known - known.mean()) / (known.std() or 1))
