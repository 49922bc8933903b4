"""The mean cumulative abnormal return over a window of days, from a market model fitted to each stock beforehand."""

import math
from collections.abc import Iterator

import numpy as np

from causalverify.references.analysis import Analysis, ErrorClass, Fit
from causalverify.references.data import Data
from causalverify.references.design import DesignError
from causalverify.references.estimators.base import Estimator
from causalverify.references.expressions import Array
from causalverify.references.sample import recode, select_with
from causalverify.references.variance import Errors

_SPARE_DAYS = 3


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    conventions = analysis.conventions
    sample, (stock, day) = select_with(analysis.design.but(treatment=None), data, "unit", "event_time")
    if len(np.unique(stock * (len(day) + 1) + recode(day))) < len(day):
        raise DesignError("it has several rows for one day; give each event a unit of its own", "unit")
    event = _inside(day, conventions.event_window, "event_window")
    if overhang := _overhang(day, conventions.event_window):
        raise DesignError(f"it {overhang}; shorten it", "event_window")
    fitting = _inside(day, conventions.estimation_window, "estimation_window")
    factors, days = sample.covariates_and_dummies(), len(np.unique(day[event]))
    enough = np.bincount(stock, fitting) > factors.shape[1] + _SPARE_DAYS
    used = (enough & (np.bincount(stock, event) == days))[stock] & (event | fitting)
    if len(np.unique(stock[used])) < 2:
        raise DesignError("fewer than two stocks have every day of it, and enough days to fit on", "event_window")
    stock, day, event, fitting, factors = recode(stock[used]), day[used], event[used], fitting[used], factors[used]
    regressors = np.column_stack([np.ones(len(stock)), factors])
    inverses = np.linalg.pinv(_sums(stock, regressors[:, :, None] * regressors[:, None] * fitting[:, None, None]))
    abnormal = sample.outcome[used]
    abnormal = abnormal - _normal_returns(conventions.benchmark, abnormal, regressors, stock, fitting, inverses)
    totals = np.bincount(stock, abnormal * event)
    across = {"cross_section": totals.std(ddof=1), "cross_section, divisor n": totals.std()}
    across = {name: float(spread) / math.sqrt(len(totals)) for name, spread in across.items()}
    exposure = _sums(stock, regressors * event[:, None])
    forecast = np.einsum("si,sij,sj->s", exposure, inverses, exposure)
    before = _from_the_fit(abnormal[fitting], stock[fitting], day[fitting], days, regressors.shape[1], forecast)
    is_across = conventions.vcov != "time_series"
    errors: dict[ErrorClass, Errors] = (
        {"accepted": across, "classical": before} if is_across else {"accepted": across | before}
    )
    return Fit(float(totals.mean()), (across | before)[conventions.vcov or "cross_section"], len(stock), errors)


def _inside(day: Array, window: tuple[int, int] | None, key: str) -> Array:
    first, last = window or (0, 0)
    if not (inside := (first <= day) & (day <= last)).any():
        raise DesignError(f"no row lies from day {first} to day {last}; give the first day and then the last", key)
    return np.asarray(inside)


def _overhang(day: Array, window: tuple[int, int] | None) -> str | None:
    first, last = window or (0, 0)
    is_inside = day.min() <= first and last <= day.max()
    return None if is_inside else f"reaches beyond the data, which run from day {day.min():g} to day {day.max():g}"


def _sums(stock: Array, values: Array) -> Array:
    columns = values.reshape(len(stock), -1).T
    return np.column_stack([np.bincount(stock, column) for column in columns]).reshape(-1, *values.shape[1:])


def _normal_returns(
    benchmark: str | None, returns: Array, regressors: Array, stock: Array, fitting: Array, inverses: Array
) -> Array:
    match benchmark:
        case "zero":
            return np.zeros(len(returns))
        case "mean":
            return np.asarray((np.bincount(stock, returns * fitting) / np.bincount(stock, fitting))[stock])
        case "market":
            return regressors[:, min(1, regressors.shape[1] - 1)]
        case "pooled":
            return np.asarray(regressors @ np.linalg.lstsq(regressors[fitting], returns[fitting])[0])
    slopes = np.einsum("sij,sj->si", inverses, _sums(stock, regressors * (returns * fitting)[:, None]))
    return np.asarray((regressors * slopes[stock]).sum(axis=1))


def _from_the_fit(residuals: Array, stock: Array, day: Array, days: int, parameters: int, forecast: Array) -> Errors:
    """These take the event to leave the variance as it was. `forecast` is what the fitted slopes add to it."""
    counts = np.bincount(stock)
    squares = np.bincount(stock, residuals**2) - np.bincount(stock, residuals) ** 2 / counts
    variances = {
        "time_series": days * squares / (counts - parameters),
        "time_series, divisor T-1": days * squares / (counts - 1),
        "time_series, divisor T": days * squares / counts,
        "time_series, with forecast error": (days + forecast) * squares / (counts - parameters),
    }
    portfolio = np.bincount(recode(day), residuals) / np.bincount(recode(day))
    errors = {name: math.sqrt(each.sum()) / len(counts) for name, each in variances.items()}
    return errors | {"time_series of the portfolio": float(portfolio.std(ddof=1)) * math.sqrt(days)}


def _in_window(analysis: Analysis) -> str:
    first, last = analysis.conventions.event_window or (0, 0)
    return f"between({analysis.design.event_time}, {first}, {last})"


def _check(analysis: Analysis) -> None:
    conventions = analysis.conventions
    (first, last), (start, end) = conventions.estimation_window or (0, 0), conventions.event_window or (0, 0)
    if first <= end and start <= last:
        raise DesignError(
            "it shares days with the event window, whose returns are not normal; end it earlier", "estimation_window"
        )
    if not analysis.design.covariates and conventions.benchmark not in ("mean", "zero"):
        raise DesignError("it is missing; give the market's return, or set benchmark = 'mean'", "covariates")


def _caveats(analysis: Analysis, data: Data) -> Iterator[str]:
    day = select_with(analysis.design.but(treatment=None), data, "event_time")[1][0]
    if overhang := _overhang(day, analysis.conventions.estimation_window):
        yield f"the estimation window {overhang}"


MARKET_MODEL = Estimator(
    fit=_fit,
    methods=("abnormal_returns",),
    needs=("outcome", "unit", "event_time"),
    reads=("covariates", "treatment"),
    vcovs=("cross_section", "time_series"),
    keys=("event_window", "estimation_window", "benchmark"),
    needed_keys=("event_window", "estimation_window"),
    treated=_in_window,
    check=_check,
    caveats=_caveats,
    # Each stock's total is one observation, so the error is clustered by stock as it stands.
    complete=lambda design: design.but(cluster=tuple(text for text in design.cluster if text != design.unit)),
)
