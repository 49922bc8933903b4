"""Summaries of one real column: its values, its slopes on other terms, and how groups share what is left."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from causalverify.references.expressions import Array
from causalverify.scenarios.twins.calibration.layout import Layout
from causalverify.scenarios.twins.chance import as_pull
from causalverify.scenarios.twins.figures import significant
from causalverify.scenarios.twins.simulation import standardised

Terms = Mapping[str, Array]

_FEW_VALUES = 25
_POINTS, _FINE_POINTS = 11, 41
_MOST_LABELS, _MOST_UNITS = 60, 100
_MOST_OUTCOME_STEPS = 12
_RIDGE = 0.002
_LEAST_NOISE = 0.3
_LEAST_SHARE, _MOST_SHARED, _MOST_PERSISTENT = 0.005, 0.98, 0.95
_FEWEST_PERIODS = 4
_PILE, _FEWEST_AT_A_CEILING = 0.03, 5
_WITHIN_REACH = 5  # standard deviations


def marginal_of(name: str, layout: Layout, *, is_running: bool = False) -> dict[str, Any]:
    """The keys of a `Choice` or an `Amount`. Many labels are given as their count, unless the key needs them."""
    column = layout.frame[name].dropna()
    if name not in (layout.panel or ()):
        return _marginal(column, name in layout.groups, name in layout.read_by_value, is_running)
    labels = _labels(column.value_counts().sort_index())
    is_many = name == layout.unit and len(labels) > _MOST_UNITS and name not in layout.read_by_value
    return {"values": len(labels) if is_many else labels}


def is_renumbered(name: str, layout: Layout) -> bool:
    """Whether the twin has other labels for it, so that no equation may read their values."""
    column = layout.frame[name].dropna()
    if column.nunique() <= _FEW_VALUES or not isinstance(count := marginal_of(name, layout).get("values"), int):
        return False
    return set(column) != set(range(1, count + 1))


def _labels(counts: pd.Series) -> list[Any]:
    return [each if isinstance(each, str) or each % 1 else int(each) for each in counts.index.tolist()]


def _marginal(column: pd.Series, is_group: bool, keeps_labels: bool, is_running: bool) -> dict[str, Any]:
    """The extreme hundredth at each end is left out, and with it any outlier."""
    counts, is_text = column.value_counts().sort_index(), not pd.api.types.is_numeric_dtype(column)
    labels = _labels(counts)
    # Such as the years of elections, between which no value may fall.
    is_spaced = not is_text and len(counts) <= _MOST_LABELS and counts.min() > 1 and (np.diff(labels) >= 2).all()
    if len(counts) <= _FEW_VALUES or (is_spaced and not is_group):
        return {"values": labels, "shares": [significant(each / counts.sum()) for each in counts]}
    is_id = len(counts) == len(column) and not is_text and np.ptp(labels) == len(labels) - 1
    if is_group or is_text or is_id:
        values = labels if keeps_labels or (len(counts) <= _MOST_LABELS and not is_id) else len(counts)
        return {"values": values, "uneven": round(min(1, float(np.log(counts).std())), 2)}
    decimals = _decimals(column)
    places = np.clip(np.linspace(0, 1, _FINE_POINTS if is_running else _POINTS), 0.01, 0.99)
    if is_running:  # two equal quantiles would make a heap, which looks like manipulation
        within = (column.groupby(column).cumcount() + 0.5) / column.map(counts) - 0.5
        column = column + within * 10.0**-decimals
    return {"quantiles": column.quantile(places).round(decimals + 2 * is_running).tolist(), "decimals": decimals}


def outcome_values(column: pd.Series) -> dict[str, Any]:
    """The `range` and `step` of an `Outcome`."""
    distinct, mean, reach = np.unique(column), column.mean(), _WITHIN_REACH * column.std()
    step = significant(float(np.diff(distinct).min()), 6)
    if len(distinct) == 2 or (np.ptp(distinct) <= _MOST_OUTCOME_STEPS * step and np.allclose(distinct % step, 0)):
        return {
            "range": (float(distinct[0]), float(distinct[-1])),
            "step": max(step, np.ptp(distinct) * (len(distinct) == 2)),
        }
    low = significant(distinct[0] / 2, 1) if distinct[0] >= 0 and mean < reach else -math.inf
    tops = [top for top in (1, 100) if distinct[0] >= 0 and top / 2 < distinct[-1] <= top < mean + reach]
    is_capped = (column == distinct[-1]).sum() >= max(_FEWEST_AT_A_CEILING, _PILE * len(column))
    high = float(distinct[-1]) if is_capped else min(tops, default=math.inf)
    return {"range": (low, high), "step": float(f"1e-{_decimals(column)}")}


def slopes(target: Array, terms: Terms) -> tuple[dict[str, float], Array]:
    """For one standard deviation of each term, and the residuals. A small penalty tames terms that are nearly alike."""
    centred = target - target.mean()
    if not terms:
        return {}, centred
    matrix = np.column_stack([standardised(each) for each in terms.values()])
    found = np.linalg.solve(matrix.T @ matrix + _RIDGE * len(target) * np.eye(len(terms)), matrix.T @ centred)
    return dict(zip(terms, found.tolist(), strict=True)), centred - matrix @ found


def scores(column: pd.Series) -> Array:
    """Its ranks, on a normal scale."""
    return standardised(special.ndtri((stats.rankdata(pd.factorize(column, sort=True)[0]) - 0.5) / len(column)))


def pulls(column: pd.Series, terms: Terms) -> tuple[dict[str, float], Array]:
    """The `on` of a ranked column, and its residuals."""
    found, left = slopes(scores(column), terms)
    if column.nunique() != 2 or not terms:
        return {text: slope / max(float(left.std()), _LEAST_NOISE) for text, slope in found.items()}, left
    from sklearn.linear_model import LogisticRegression

    matrix = np.column_stack([standardised(each) for each in terms.values()])
    logit = LogisticRegression(C=1, max_iter=1000).fit(matrix, column == column.max())
    return dict(zip(terms, as_pull(logit.coef_[0]).tolist(), strict=True)), left


def dependence(residuals: Array, layout: Layout, rows: Array, groups: list[str]) -> dict[str, Any]:
    """`shared` and `persistence`. The coarsest groups go first, so that a nested one gets only what is its own."""
    left, total, shared = pd.Series(residuals), float(residuals.var()) or 1, {}
    for name in sorted(groups, key=layout.data.levels.__getitem__):
        labels = layout.frame[name].to_numpy()[rows]
        means, count = left.groupby(labels, dropna=False).transform("mean"), len(pd.unique(labels))
        if count < len(left):
            by_chance = (count - 1) * float(((left - means) ** 2).sum()) / (len(left) - count)
            if (share := (float((means**2).sum()) - by_chance) / len(left) / total) >= _LEAST_SHARE:
                shared[name], left = share, left - means
    scale = min(1, _MOST_SHARED / (sum(shared.values()) or 1))
    found: dict[str, Any] = {
        "shared": {name: math.floor(1000 * share * scale) / 1000 for name, share in shared.items()}
    }
    if layout.panel and (periods := layout.data.levels[layout.panel[1]]) >= _FEWEST_PERIODS and left.std():
        indices = layout.frame[list(layout.panel)][rows].reset_index(drop=True).sort_values(layout.panel[1])
        before = left[indices.index].groupby(indices[layout.panel[0]]).shift()
        seen = float(np.nan_to_num(left.corr(before)))
        # Taking out each unit's mean hides about this much of it.
        found["persistence"] = round(min(max(seen + (1 + seen) / (periods - 1), 0), _MOST_PERSISTENT), 2)
    return found


def _decimals(column: pd.Series) -> int:
    """As many as it has, or as give about a thousand steps to a standard deviation."""
    known = column.dropna().to_numpy(dtype=float)
    enough = min(12, max(0, 3 - math.floor(math.log10(known.std()))))
    return next(
        (places for places in range(enough) if np.allclose(known.round(places), known, rtol=1e-6, atol=0)), enough
    )
