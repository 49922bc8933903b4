"""Expressions that a script may compute in place of a stored outcome: as right, though the stored one was rounded."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from causalverify.references.data import Data
from causalverify.references.design import DesignError
from causalverify.references.expressions import Array
from causalverify.references.syntax import quote

_TRANSFORMS = ("log", "log1p", "asinh", "exp", "sqrt", "scale")
_OF_TWO: dict[str, Callable[[Array, Array], Array]] = {"/": np.divide, "*": np.multiply, "-": np.subtract, "+": np.add}
_ROUNDING = 0.02  # standard deviations of the stored column
_ROWS_TO_SCREEN = 15
_MOST_COLUMNS = 300


def same_values(first: Array, second: Array) -> bool:
    """Equal but for the rounding of a stored column, which is small and has no drift."""
    gaps, spread = first - second, float(np.std(first))
    if not len(gaps) or np.isnan(gaps).any():
        return False
    largest = float(np.abs(gaps).max())
    unbiased = abs(gaps.mean()) <= 4 * gaps.std() / np.sqrt(len(np.unique(first)))
    return bool(largest <= 1e-6 * max(spread, np.abs(first).max()) or (largest <= _ROUNDING * spread and unbiased))


def restatements(outcome: str, data_sets: Sequence[Data]) -> tuple[str, ...]:
    """`log(wage)` for `lwage`, or `100 * cases / people` for a rate. They are sought in the first data set."""
    data, *others = data_sets
    stored = data.numbers(outcome)
    present, found = ~np.isnan(stored), []
    for text in dict.fromkeys([*_of_one_column(data), *_of_two_columns(stored, data.columns_in(outcome), data)]):
        with contextlib.suppress(DesignError), np.errstate(all="ignore"):
            values = data.numbers(text)
            # One that the other data sets leave as it is would let a constant pass.
            moves = (not np.array_equal(values, each.numbers(text), equal_nan=True) for each in others)
            if text != outcome and same_values(stored[present], values[present]) and all(moves):
                found.append(text)
    return tuple(found)


def _of_one_column(data: Data) -> Iterator[str]:
    for column in data.frame.select_dtypes("number"):
        yield from (f"{transform}({quote(column)})" for transform in _TRANSFORMS)
        # numpy and scikit-learn standardise by N, and pandas and R by N - 1.
        count = data.frame[column].count()
        yield f"scale({quote(column)}) * sqrt({count} / {max(count - 1, 1)})"


def _of_two_columns(stored: Array, own: frozenset[str], data: Data) -> Iterator[str]:
    """All pairs are screened on a few rows with different outcomes. A rate may be per any power of ten."""
    values, first = np.unique(stored, return_index=True)
    rows = first[np.isfinite(values) & (values != 0)]
    if len(rows) < _ROWS_TO_SCREEN:
        return
    rows = rows[np.linspace(0, len(rows) - 1, _ROWS_TO_SCREEN).astype(int)]
    frame = data.frame.iloc[rows].select_dtypes("number").drop(columns=list(own), errors="ignore")
    names, few = frame.columns[:_MOST_COLUMNS], frame.to_numpy(dtype=float).T[:_MOST_COLUMNS]
    for sign, combine in _OF_TWO.items():
        for in_logs in (False, True):
            with np.errstate(all="ignore"):
                pairs = combine(few[:, None], few[None])
                level = np.exp(stored[rows]) if in_logs else stored[rows]
                factors = 10 ** np.round(np.log10(np.median(level / pairs, axis=-1, keepdims=True)))
                gaps = (np.log(factors * pairs) if in_logs else factors * pairs) - stored[rows]
            for left, right in np.argwhere((np.abs(gaps) <= _ROUNDING * np.nanstd(stored)).all(axis=-1)):
                text = f"{factors[left, right, 0]:g} * ({quote(names[left])} {sign} {quote(names[right])})"
                if left < right or sign in "/-":
                    yield f"log({text})" if in_logs else text
