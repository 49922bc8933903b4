"""Sharp and fuzzy regression discontinuity, by rdrobust."""

import contextlib
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from causalverify.references.analysis import Analysis, ErrorClass, Fit
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError, TooLargeError
from causalverify.references.estimators.base import Estimator
from causalverify.references.estimators.linear import regress
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, recode, select
from causalverify.references.variance import Errors

_VCOVS = ("nn", "HC0", "HC1", "HC2", "HC3")
_CLUSTERED_VCOVS = ("CR1", "CR2", "CR3")
_CONVENTIONAL, _ROBUST = 0, 2
# rdrobust's nearest-neighbour variance is quadratic in the size of each tie.
_MOST_TIED_PAIRS = 2e9
# A tapered kernel weighs a row at u bandwidths by 1 - |u| to this power.
_TAPERS = {"triangular": 1, "epanechnikov": 2}
_BY_HAND = "one regression"
# rdrobust treats the sides as independent, so with clusters on both this right error can lie far from its own.
ACROSS_THE_CUTOFF = f"CR1, {_BY_HAND}"
EDGE = 1e-9  # bandwidths; a row this near to a window's end lies on it


def treated_rows(design: Design) -> str:
    """The expression for the treated side. A row exactly at the cutoff lies above it."""
    return f"({design.running}) {'<' if design.treated_side == 'below' else '>='} {design.cutoff or 0.0!r}"


def centred_running(design: Design) -> str:
    return f"(({design.running}) - {design.cutoff or 0.0!r})"


def kernel_weights(analysis: Analysis) -> str:
    """The expression for each row's weight, at a fixed bandwidth."""
    distance = f"abs({centred_running(analysis.design)} / {analysis.conventions.bandwidth!r})"
    power = _TAPERS.get(analysis.conventions.kernel or "triangular")
    return f"pmax({f'1 - {distance} ** {power}' if power else f'{distance} <= 1'}, 0)"


def bandwidths(analysis: Analysis, data: Data) -> dict[str, float]:
    """The bandwidths that the estimator uses on this data, as conventions."""
    return _bandwidths(_rdrobust(analysis, _select(analysis, data)))


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    sample, conventions = _select(analysis, data), analysis.conventions
    result = _rdrobust(analysis, sample)
    row, other = (_ROBUST, _CONVENTIONAL) if conventions.inference == "robust" else (_CONVENTIONAL, _ROBUST)
    held = analysis.but(**_bandwidths(result))
    results = {conventions.vcov or "nn": result, **(_other_variances(held, sample) if thorough else {})}
    errors: dict[ErrorClass, Errors] = {
        "accepted": {name: float(each.se.iloc[row, 0]) for name, each in results.items()},
        "mismatched": {name: float(each.se.iloc[other, 0]) for name, each in results.items()},
    }
    if row == _CONVENTIONAL:
        with contextlib.suppress(DesignError):
            for kind, found in _weighted_regression(held, sample, thorough).errors.items():
                errors.setdefault(kind, {}).update({f"{name}, {_BY_HAND}": se for name, se in found.items()})
    # rdrobust reports right minus left. A fuzzy estimate is a ratio of two such jumps.
    sign = -1 if analysis.design.treated_side == "below" and not conventions.fuzzy else 1
    return Fit(sign * float(result.coef.iloc[row, 0]), float(result.se.iloc[row, 0]), len(sample), errors)


def _select(analysis: Analysis, data: Data) -> Sample:
    if analysis.conventions.fuzzy and not analysis.design.treatment:
        raise DesignError("it is missing, and a fuzzy discontinuity needs it", "treatment")
    return select(analysis.design if analysis.conventions.fuzzy else analysis.design.but(treatment=None), data)


def _bandwidths(result: Any) -> dict[str, float]:
    return {"bandwidth": float(result.bws.iloc[0, 0]), "bias_bandwidth": float(result.bws.iloc[1, 0])}


def _rdrobust(analysis: Analysis, sample: Sample) -> Any:
    from rdrobust import rdrobust

    conventions, cutoff = analysis.conventions, analysis.design.cutoff or 0.0
    _check(sample, cutoff, conventions.vcov)
    sample.check_varies("outcome", *(["treatment"] if conventions.fuzzy else []))
    covariates, cluster = sample.covariates_and_dummies(), sample.single_cluster()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return rdrobust(
                sample.outcome,
                sample.running,
                c=cutoff,
                fuzzy=sample.treatment if conventions.fuzzy else None,
                p=conventions.order,
                h=conventions.bandwidth,
                b=conventions.bias_bandwidth if conventions.bandwidth else None,
                kernel=conventions.kernel or "triangular",
                vce=conventions.vcov or "nn",
                covs=covariates if covariates.size else None,
                cluster=cluster,
                weights=sample.weights if analysis.design.weights else None,
            )
    except Exception as error:  # rdrobust raises plain Exception
        field = "bandwidth" if conventions.bandwidth else "running"
        raise DesignError(f"rdrobust cannot fit it: {error}", field) from None


def _check(sample: Sample, cutoff: float, vcov: str | None) -> None:
    low, high = sample.running.min(), sample.running.max()
    if not low < cutoff < high:
        raise DesignError(f"{cutoff:g} must lie inside the running variable's range, {low:g} to {high:g}", "cutoff")
    if vcov == "nn" and (np.unique(sample.running, return_counts=True)[1] ** 2.0).sum() > _MOST_TIED_PAIRS:
        raise TooLargeError("the running variable has too many ties for 'nn'; choose 'HC0'", "vcov")


def _other_variances(held: Analysis, sample: Sample) -> dict[str, Any]:
    results = {}
    for variant in _with_other_vcovs(held):
        with contextlib.suppress(DesignError):
            results[str(variant.conventions.vcov)] = _rdrobust(variant, sample)
    return results


def _with_other_vcovs(analysis: Analysis) -> list[Analysis]:
    vcovs = _CLUSTERED_VCOVS if analysis.design.cluster else _VCOVS
    return [analysis.but(vcov=vcov) for vcov in vcovs if vcov != analysis.conventions.vcov]


def _weighted_regression(held: Analysis, sample: Sample, thorough: bool) -> Fit:
    """The conventional estimate as people compute it by hand: one kernel-weighted regression."""
    conventions = held.conventions
    distance = (sample.running - (held.design.cutoff or 0.0)) / (conventions.bandwidth or np.inf)
    weights = _kernel(conventions.kernel, np.abs(distance)) * sample.weights
    near = weights > 0
    above = (distance[near] >= 0).astype(float)
    powers = distance[near, None] ** np.arange(1, (1 if conventions.order is None else conventions.order) + 1)
    local = replace(
        sample,
        outcome=sample.outcome[near],
        treatment=sample.treatment[near] if conventions.fuzzy else above,
        instruments=above[:, None] if conventions.fuzzy else np.empty((near.sum(), 0)),
        covariates=np.hstack([powers, powers * above[:, None], sample.covariates_and_dummies()[near]]),
        weights=weights[near],
        effects=[],
        cluster=None if sample.cluster is None else recode(sample.cluster[near]),
    )
    return regress(local, "HC1" if sample.cluster is None else "CR1", thorough)


def _kernel(name: str | None, distance: Array) -> Array:
    power = _TAPERS.get(name or "triangular")
    return np.asarray(np.maximum(1 - distance**power if power else distance <= 1, 0), dtype=float)


def open_windows(analysis: Analysis) -> Iterator[Analysis]:
    """Without the rows exactly one bandwidth away, on one side or both."""
    if closed := _closed_window(analysis):
        distance, inside = centred_running(analysis.design), (analysis.conventions.bandwidth or 0) * (1 - EDGE)
        for rows in (f"abs({distance}) < {inside!r}", f"{distance} < {inside!r}", f"{distance} > {-inside!r}"):
            yield replace(closed, design=analysis.design.within(rows))


def _closed_window(analysis: Analysis) -> Analysis | None:
    """With every row at the edge, though in floating point 0.8 - 0.5 exceeds 0.3. Other kernels give it no weight."""
    width = analysis.conventions.bandwidth
    return analysis.but(bandwidth=width * (1 + EDGE)) if width and analysis.conventions.kernel == "uniform" else None


def _open_choices(analysis: Analysis) -> Iterator[Analysis]:
    """A data-driven bandwidth depends on the variance used to choose it, so each gives its own estimate."""
    variants = [] if analysis.conventions.bandwidth else _with_other_vcovs(analysis)
    if closed := _closed_window(analysis):
        variants.append(closed)
    if analysis.conventions.edges != "included":
        variants += open_windows(analysis)
    yield from variants
    if analysis.conventions.inference in (None, "either"):
        yield from (each.but(inference="robust") for each in [analysis, *variants])


LOCAL_POLYNOMIAL = Estimator(
    fit=_fit,
    methods=("rdd",),
    needs=("outcome", "running", "cutoff"),
    reads=("treatment", "covariates", "weights", "cluster"),
    vcovs=_VCOVS,
    clustered_vcovs=_CLUSTERED_VCOVS,
    keys=("kernel", "order", "bandwidth", "bias_bandwidth", "edges", "fuzzy", "inference"),
    has_closed_form=lambda conventions: conventions.bandwidth is not None,
    is_searched=lambda conventions: conventions.bandwidth is None,
    open_choices=_open_choices,
    treated=lambda analysis: None if analysis.conventions.fuzzy else treated_rows(analysis.design),
)
