"""Mistakes that come in pairs, or that were planted without regard to the product's list."""

from collections.abc import Iterator

from error_table.faults import Fault, in_the_fit
from error_table.plan import Plan

_OF_THE_ERROR = (
    "unclustered_se",
    "wrong_cluster",
    "classical_se",
    "naive_matching_se",
    "mismatched_se",
    "two_step_se",
    "independent_cells_se",
)


def combined(plan: Plan) -> Iterator[Fault]:
    """A wrong fit, with a wrong standard error or in the wrong unit as well."""
    for first in (fault for fault in in_the_fit(plan) if fault.name not in _OF_THE_ERROR):
        seconds = [fault for fault in in_the_fit(first.plan) if fault.name in _OF_THE_ERROR][:1]
        seconds = seconds or [Fault("wrong_scale", first.plan.then("estimate, se = 100 * estimate, se and 100 * se"))]
        for second in seconds:
            yield Fault(f"{first.name}+{second.name}", second.plan, (first.name, second.name), first.same)


def unlisted(plan: Plan) -> Iterator[Fault]:
    keys, y = plan.keys, f"df['{plan.y}']"
    if keys.get("has_spare_gaps") and plan.estimator != "callaway_santanna":
        yield Fault("blanket dropna", plan.first("df = df.dropna()"), same=("wrong_sample",))
    if keys.get("has_gaps"):
        yield Fault("gaps filled with means", plan.first("df = df.fillna(df.mean(numeric_only=True))"))
    if len(plan.z) > 1:
        yield Fault("dropped instrument", plan.but(z=plan.z[1:]), same=("wrong_instrument",))
    if window := keys.get("event_window"):
        for step in (-1, 1):
            yield Fault(
                "shifted window", plan.but(event_window=(window[0] + step, window[1] + step)), same=("wrong_window",)
            )
    if width := keys.get("bandwidth"):
        yield Fault("shifted window", plan.but(bandwidth=1.25 * width))
        yield Fault("shifted cutoff", plan.but(cutoff=keys["cutoff"] + 0.02 * width))
    if plan.estimator == "ols" and "start" in keys:
        yield Fault("shifted window", plan.first(f"df['{plan.d}'] *= df['{keys['generator_time']}'] > {keys['start']}"))
    if plan.estimator == "nn_match" and keys.get("metric") != "propensity":
        yield Fault("unscaled distances", plan.but(metric="raw"))
    if not keys.get("is_binary"):
        yield Fault("winsorised outcome", plan.first(f"{y} = {y}.clip(*{y}.quantile([0.025, 0.975]))"))
    if plan.estimator not in ("callaway_santanna", "synth", "market_model"):
        yield Fault("truncated file", plan.first("df = df.head(int(0.9 * len(df)))"))
    if keys.get("method") != "synthetic_control":
        yield Fault("interval as error", plan.then("se = 1.96 * se"))
