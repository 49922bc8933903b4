"""Find the columns that follow from the outcome, so that a draw can keep them in step with it."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from causalverify.references.expressions import Array
from causalverify.scenarios.draws.formulas import FEWEST_ROWS, Columns, Formula, formulas
from causalverify.scenarios.draws.panel import AcrossRows, Panel

Tie = AcrossRows | Formula

_MOST_LABELS = 12


def follows(column: pd.Series, outcome: Array) -> bool:
    """Whether the column rises or falls with the outcome in every row: a transform, a threshold or a set of bins."""
    known = column.notna().to_numpy()
    column, outcome = column[known], outcome[known]
    if len(column) < FEWEST_ROWS or column.nunique() < 2 or np.ptp(outcome) == 0:
        return False
    if not pd.api.types.is_numeric_dtype(column):
        codes = pd.factorize(column)[0][np.argsort(outcome, kind="stable")]
        return bool(np.count_nonzero(np.diff(codes)) == codes.max() < _MOST_LABELS)
    values = column.to_numpy(dtype=float)
    is_row_number = bool((np.diff(values) > 0).all() and (values == np.round(values)).all())
    rises = (np.diff((sign * values)[np.lexsort((sign * values, outcome))]) >= 0 for sign in (1, -1))
    return not is_row_number and any(steps.all() for steps in rises)


def restates(column: pd.Series, other: Array) -> bool:
    """Whether the two are one variable on different scales."""
    known = ~np.isnan(other)
    mine, theirs = column[known].nunique(), len(np.unique(other[known]))
    return abs(mine - theirs) <= 0.05 * theirs and follows(column[known], other[known])


def find_ties(
    columns: Columns, changed: Sequence[str], free: Sequence[str], panel: Panel, *, with_formulas: bool = True
) -> list[Tie]:
    """Ties for the `free` columns, each after those that it builds on."""
    ties: list[Tie] = []
    sources, left = list(changed), [name for name in free if name not in changed]
    # A lag comes first: beside its difference it would also fit a formula, the wrong way round.
    searches: list[Callable[[str], Iterator[Tie]]] = [
        lambda source: panel.ties(columns, source, left),
        lambda source: formulas(columns, source, left, with_third=False),
        lambda source: formulas(columns, source, left, with_third=True),
    ]
    kinds = range(len(searches) if with_formulas else 1)
    tried: set[tuple[int, str]] = set()
    order = np.random.default_rng(0).permutation(len(columns[sources[0]]))
    shuffled = {**columns, **{name: columns[name][order] for name in sources}}
    while untried := [pair for pair in itertools.product(kinds, sources) if pair not in tried]:
        search, source = untried[0]
        tie = next(searches[search](source), None)
        if isinstance(tie, Formula) and _cancels(tie, source, columns, shuffled):
            left.remove(tie.column)
        elif tie:
            values = tie.values(shuffled)
            shuffled[tie.column] = np.where(np.isfinite(values), values, columns[tie.column])
            ties.append(tie)
            sources.append(tie.column)
            # What a formula reads must stay, or the same relation would be solved again for that column.
            settled = {tie.column, *(name for name, _ in (tie.slopes if isinstance(tie, Formula) else ()))}
            left[:] = [name for name in left if name not in settled]
        else:
            tried.add(untried[0])
    return ties


def _cancels(formula: Formula, source: str, columns: Columns, shuffled: Columns) -> bool:
    """A deflator is the nominal price over the real one, yet it stays as it is when both change."""
    before = formula.values(columns)
    together, alone = (formula.values(each) for each in (shuffled, {**columns, source: shuffled[source]}))
    moved = np.isfinite(before + together + alone) & (alone != before)
    return bool(moved.any() and np.median(np.abs((together - before)[moved] / (alone - before)[moved])) < 0.05)
