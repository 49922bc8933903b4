"""The ways to write each estimator."""

import functools
from collections.abc import Callable

from error_table import adjustments, panels, regressions
from error_table.plan import Plan, Style


def styles_for(plan: Plan) -> dict[str, Style]:
    keys = plan.keys
    match plan.estimator:
        case "ols" | "2sls":
            return regressions.styles(regressions.as_it_is, instrumented=bool(plan.z))
        case "two_step":
            return {"statsmodels": regressions.by_statsmodels}
        case "lin":
            return regressions.styles(regressions.interacted)
        case "event_study":
            return regressions.styles(regressions.by_period)
        case "by_hand":
            return regressions.styles(regressions.in_a_window, instrumented=keys.get("fuzzy", False))
        case "local_polynomial" if (
            keys.get("bandwidth") and keys.get("inference") != "robust" and not keys.get("mismatched")
        ):
            return {"rdrobust": regressions.by_rdrobust} | styles_for(plan.but(estimator="by_hand"))
        case "local_polynomial":
            variances = ("nn",) if plan.cluster else ("nn", "hc1", "hc3")
            return {f"rdrobust-{vce}": functools.partial(regressions.by_rdrobust, vce=vce) for vce in variances}
        case "callaway_santanna":
            return _staggered(plan)
    write, libraries = _BY_LIBRARY[plan.estimator]
    # These two mistakes cannot be made in a bootstrap, or in dowhy.
    unfit = {"numpy"} if not plan.robust and plan.estimator != "market_model" else set()
    unfit |= {"dowhy"} if keys.get("holds_treatment") is False else set()
    return {name: functools.partial(write, library=name) for name in libraries if name not in unfit}


def _staggered(plan: Plan) -> dict[str, Style]:
    keys, found = plan.keys, dict[str, Style](pandas=panels.cohorts_by_pandas)
    if keys.get("independent"):
        return found
    found |= {"bootstrap": panels.cohorts_by_bootstrap, "statsmodels": panels.cohorts_by_stacking}
    if not plan.x and keys.get("aggregation") == "simple" and keys.get("control_group") != "not_yet":
        found |= {"pyfixest": panels.cohorts_by_pyfixest}
        found |= {} if keys.get("control_group") else {"did2s": panels.cohorts_by_did2s}
    return found


_BY_LIBRARY: dict[str, tuple[Callable[..., str], tuple[str, ...]]] = {
    "nn_match": (adjustments.matching, ("scipy", "sklearn", "statsmodels")),
    "ipw": (adjustments.weighting, ("statsmodels", "sklearn", "numpy")),
    "aipw": (adjustments.augmented, ("statsmodels", "sklearn", "numpy")),
    "dml": (adjustments.learning, ("econml", "statsmodels", "numpy")),
    "front_door": (adjustments.front_door, ("statsmodels", "numpy", "dowhy")),
    "synth": (panels.donors, ("scipy", "cvxpy", "sklearn")),
    "market_model": (panels.stocks, ("statsmodels", "sklearn", "numpy")),
}
