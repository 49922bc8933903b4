"""A discontinuity whose source lists neither its cutoff nor its bandwidth."""

import math
import re
from collections.abc import Iterator

import numpy as np

from causalverify.references import Analysis, Conventions, Data, Design, DesignError
from causalverify.references.expressions import Array

_STRAY = 0.01  # the share of rows on the wrong side of a sharp cutoff
_MOST_LEVELS = 60  # rdrobust fits a dummy for each, many times over
_HIGHEST = 4
_STATED = re.compile(
    r"\b(?:(less than|lower than|below|under)|greater than|more than|higher than|above|over|at least"
    r"|(?:cut-?off|threshold)(?: (?:of|is|was|at))?:?) +(-?\d+(?:\.\d+)?)(?![\d,]*\d|%|\w)",
    re.IGNORECASE,
)


def discontinuities(design: Design, data: Data, description: str) -> Iterator[tuple[str, Analysis]]:
    if not design.running:
        raise DesignError("the source names no running variable")
    running = data.numbers(design.running)
    if design.treatment:
        cutoff, side, is_fuzzy = _where_it_jumps(running, data.numbers(design.treatment))
    else:
        (cutoff, side), is_fuzzy = _as_described(running, description), False
    distance = running - cutoff
    orders = {text: _order(text, distance, data) for text in design.covariates}
    controls = tuple(text for text, order in orders.items() if order is None and _is_small(text, data))
    design = design.but(cutoff=cutoff, treated_side=side, covariates=controls, unit=None, time=None)
    usual = Analysis(design, Conventions(fuzzy=is_fuzzy or None))
    yield "rdrobust's defaults", usual
    if controls:
        yield "rdrobust's defaults, without the controls", usual.but(covariates=())
    yield "rdrobust's bias-corrected estimate", usual.but(inference="robust")
    whole = {"bandwidth": float(f"{np.nanmax(np.abs(distance)) * 1.01:.4g}"), "kernel": "uniform", "vcov": "HC1"}
    for order in sorted({1, 2, max(filter(None, orders.values()), default=1)}):
        yield f"a polynomial of order {order} on all the data", usual.but(order=order, **whole)


def _where_it_jumps(running: Array, treatment: Array) -> tuple[float, str, bool]:
    """The roundest number that parts the treated from the others about as well as any does."""
    known = ~np.isnan(running + treatment)
    order = np.argsort(running[known])
    values, treated = running[known][order], treatment[known][order]
    if set(treated) != {0, 1} or np.ptp(values) == 0:
        raise DesignError("the treatment is not 0 or 1 on the two sides of a cutoff")
    is_above = treated[values > values.mean()].mean() > treated[values <= values.mean()].mean()
    upper = treated if is_above else 1 - treated
    # The rows on the wrong side, if the upper side starts at each row.
    wrong = np.cumsum(np.r_[0, upper]) + np.cumsum(np.r_[0, 1 - upper[::-1]])[::-1]
    best = min(np.searchsorted(values, np.unique(values)[1:]), key=wrong.__getitem__)
    bearable = wrong[best] + max(len(values) * _STRAY / 5, wrong[best] / 4)
    rounded = (round(float(values[best]), digits) + 0.0 for digits in range(-9, 16))
    inside = (each for each in rounded if values[0] < each < values[-1])
    cutoff = next((each for each in inside if wrong[np.searchsorted(values, each)] <= bearable), float(values[best]))
    return cutoff, "above" if is_above else "below", bool(wrong[best] > _STRAY * len(values))


def _as_described(running: Array, description: str) -> tuple[float, str]:
    """Zero for a variable that is centred; otherwise the one bound in its range that the description gives."""
    low, high = np.nanmin(running), np.nanmax(running)
    if low < 0 < high:
        return 0.0, "above"
    stated = {float(value): below for below, value in _STATED.findall(description) if low < float(value) < high}
    if len(stated) != 1:
        raise DesignError("the source lists no treatment, and its description gives no one cutoff")
    ((cutoff, below),) = stated.items()
    return cutoff, "below" if below else "above"


def _order(text: str, distance: Array, data: Data) -> int | None:
    """Of a control that only spells out the polynomial on each side."""
    values = data.terms([text])[0].values
    if values is None or data.terms([text])[0].groups is not None:
        return None
    rows = ~np.isnan(values + distance)
    scaled, values = distance[rows] / np.abs(distance[rows]).max(initial=math.ulp(1)), values[rows]
    for order in range(_HIGHEST + 1):
        powers = scaled[:, None] ** np.arange(order + 1)
        basis = np.hstack([powers, powers * (scaled >= 0)[:, None]])
        if np.linalg.norm(values - basis @ np.linalg.lstsq(basis, values)[0]) <= 1e-5 * np.linalg.norm(values):
            return order
    return None


def _is_small(text: str, data: Data) -> bool:
    return all(term.groups is None or term.groups.max() < _MOST_LEVELS for term in data.terms([text]))
