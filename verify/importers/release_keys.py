"""The key of each family of the release: its canonical estimator, and the other analyses that its prompts allow."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from causalverify.references import Data
from causalverify.scenarios.listed import UNSTATED
from causalverify.verify.importers.tasks import Keys

METHODS = {"DID": "did", "EVENT_STUDY": "abnormal_returns", "IV": "iv", "RDD": "rdd"}

_CUTOFF, _BANDWIDTH = 0.5, 0.3
_BANDWIDTHS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)
_HALF_A_DIGIT = 0.00005  # its running variable is stored to four places
_WINDOWS = (
    *((-days, days) for days in (1, 2, 3, 5, 10)),
    *((0, last) for last in (0, 1, 2, 3, 4, 5, 10)),
    *((-1, last) for last in (0, 2, 3, 5, 10)),
)
_AVERAGED = ((-1, 1), (0, 1), (0, 5))
_ENDS_OF_ESTIMATION = (-2, -6)
_FEWEST_DAYS = 5  # on which the market model is fitted
_DAY = r"([-+]?\d{1,3})"
_NAMED_WINDOW = re.compile(rf"[\[(] *{_DAY} *(?:,|;|to) *{_DAY} *[\])]|days? {_DAY} (?:to|through) (?:day )?{_DAY}")
_NAMED_PERIOD = re.compile(r"\bperiod *(?:>=|\N{GREATER-THAN OR EQUAL TO}|=)? *(\d{1,3})(?!\w| *[-\N{EN DASH}])", re.I)
_AFTER = "event_day >= 0"
# What is taken from each return, where nothing has to be fitted.
_GIVEN_BETA, _MARKET = ("the given beta", "beta * mkt_ret"), ("the market itself", "mkt_ret")

Window = tuple[int, int]


def key_of(family: str, data: Data, story: str) -> Keys:
    match family:
        case "DID":
            return _two_groups(other_starts(data, story), _start(data))
        case "IV":
            return _instrument(data)
        case "RDD":
            return _threshold(data)
    return _stocks(data, story)


def _other(name: str, design: Keys | None = None, **conventions: object) -> Keys:
    return {"name": name, "design": design or {}, "conventions": conventions}


def other_starts(data: Data, story: str) -> list[int]:
    """Periods that a story names and in which its data start no treatment. A script may follow either."""
    periods = data.numbers("period")
    named = sorted({int(each) for each in _NAMED_PERIOD.findall(story)})
    return [each for each in named if periods.min() < each <= periods.max() and each != _start(data)]


def _start(data: Data) -> int:
    periods = data.numbers("period")
    return int(np.nanmin(periods[data.numbers("treat_x_post") == 1], initial=np.nanmax(periods, initial=0) + 1))


def _two_groups(starts: list[int], treated_from: int) -> Keys:
    design = {"method": "did", "outcome": "y", "treatment": "treat_x_post", "unit": "unit_id", "time": "period"}
    forms: dict[str, Keys] = {
        "two-way effects": {},
        "2x2": {"unit": "", "time": "", "covariates": ["treated", "post"]},
        "effects for units": {"unit": "", "time": "", "covariates": ["post"], "fixed_effects": ["unit_id"]},
        "effects for periods": {"unit": "", "time": "", "covariates": ["treated"], "fixed_effects": ["period"]},
    }
    for start in starts:
        after, name = f"I(period >= {start})", f"from period {start}, as its story says"
        forms[name] = {"treatment": f"treated * (period >= {start})"}
        forms[f"2x2 {name}"] = forms["2x2"] | forms[name] | {"covariates": ["treated", after]}
    forms.update(_anticipations(starts, treated_from))
    others = [
        *(_other(name, form) for name, form in forms.items() if form),
        *(_other(f"{name}, robust errors", form, vcov="HC1") for name, form in forms.items()),
        *(_other(f"{name}, clustered by unit", form | {"cluster": ["unit_id"]}) for name, form in forms.items()),
        _other("two-way effects, clustered by unit and period", {"cluster": ["unit_id", "period"]}),
        _other("changes since the last untreated period", {"method": "staggered_did"}),
    ]
    # In a balanced panel, a straight line in either index leaves the estimate as it is.
    allow = {"covariates": ["period", "unit_id"]}
    return {"design": design, "conventions": {"vcov": "iid"}, "alternatives": others, "allow": allow}


def _anticipations(starts: list[int], start: int) -> Iterator[tuple[str, Keys]]:
    """A story may name an announcement before the start. The periods between are then no clean baseline."""
    for told, begun in itertools.combinations(sorted({*starts, start}), 2):
        if told == start:
            continue
        form: Keys = {} if begun == start else {"treatment": f"treated * (period >= {begun})"}
        name = f"from period {begun}, announced in {told}"
        between = f"I(treated * (period >= {told}) * (period < {begun}))"
        yield f"{name}, against the periods before that", form | {"covariates": [between]}
        yield f"{name}, on top of the announcement", form | {"covariates": [f"I(treated * (period >= {told}))"]}
        yield f"{name}, without the periods between", form | {"sample": f"(period < {told}) | (period >= {begun})"}


def _instrument(data: Data) -> Keys:
    controls = ["controls"] * ("controls" in data.columns)
    design = {"method": "iv", "outcome": "y", "treatment": "x", "instruments": ["z"], "covariates": controls}
    others = [_other("without the controls", {"covariates": []})] * len(controls)
    return {"design": design, "conventions": {"vcov": "HC0"}, "alternatives": others}


def _threshold(data: Data) -> Keys:
    design = {"method": "rdd", "outcome": "y", "treatment": "treated", "running": "running_var", "cutoff": _CUTOFF}
    rounded, window = _as_before_rounding(data)
    usual = {key: design.get(key, "") for key in rounded}
    whole = float(np.ceil(np.nanmax(np.abs(data.numbers("running_var") - _CUTOFF)) * 100 + 0.5) / 100)
    widths = {**{f"within {width:g}": width for width in _BANDWIDTHS}, "on all the data": whole}
    others = [
        _other("rdrobust's defaults", usual, estimator="local_polynomial"),
        *(
            _other(f"local linear {name}, {kernel}", usual, bandwidth=width, kernel=kernel, vcov="HC1")
            for (name, width), kernel in itertools.product(widths.items(), ("uniform", "triangular"))
        ),
        _other("quadratic on all the data", usual, bandwidth=whole, order=2, vcov="HC1"),
    ]
    if "near_cutoff" in data.columns:
        # On fewer rows it chooses a narrower bandwidth.
        near = usual | {"sample": "near_cutoff == 1"}
        others.append(_other("rdrobust's defaults near the cutoff", near, estimator="local_polynomial"))
    conventions = {"kernel": "uniform", "bandwidth": window, "vcov": "HC3"}
    return {"design": design | rounded, "conventions": conventions, "alternatives": others}


def _as_before_rounding(data: Data) -> tuple[Keys, float]:
    """The release fits on two flags that it set before rounding, so a row on an edge may lie on either side of it."""
    running, treated = data.numbers("running_var"), data.numbers("treated")
    changes: Keys = {}
    if set(treated[running == _CUTOFF]) == {0}:
        changes["cutoff"] = _CUTOFF + _HALF_A_DIGIT
    if "near_cutoff" in data.columns:
        near = data.numbers("near_cutoff") == 1
        if (near != (np.abs(running - changes.get("cutoff", _CUTOFF)) <= _BANDWIDTH)).any():
            reach = float(np.abs(running[near] - _CUTOFF).max(initial=_BANDWIDTH))
            return changes | {"sample": "near_cutoff == 1"}, round(reach + 2 * _HALF_A_DIGIT, 6)
    return changes, _BANDWIDTH


def _stocks(data: Data, story: str) -> Keys:
    design = {"method": "abnormal_returns", "outcome": "ret", "treatment": _AFTER}
    days = data.numbers("event_day")
    span = int(np.nanmin(days)), int(np.nanmax(days))
    named = [each for each in _windows_in(story) if span[0] <= each[0] <= each[1] <= span[1]]
    usual = [each for each in _WINDOWS if span[0] <= each[0] and each[1] <= span[1]]
    stated = [each for each in named if each[1] < -1]
    others = [
        _other("the shift in returns less the given beta's", {"outcome": "ret - beta * mkt_ret", "covariates": []}),
        *_daily_means(span),
    ]
    for window in dict.fromkeys([*(each for each in named if each[1] >= 0), *usual]):
        fitted_on = _estimation_windows(window, span, stated)
        others += _sums(window, fitted_on)
        others += _means(window, fitted_on[0]) if fitted_on and window in (*named, *_AVERAGED) else ()
    reference = design | {"covariates": ["mkt_ret"], "cluster": ["stock_id"]}
    # Its days are independent, so an error over all rows is as right as one over stocks.
    unstated = {"cluster": {"source": UNSTATED}}
    return {"design": reference, "conventions": {"estimator": "ols"}, "alternatives": others, "sources": unstated}


def _windows_in(story: str) -> Iterator[Window]:
    for found in _NAMED_WINDOW.findall(re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", story)):
        first, last = map(int, filter(None, found))
        yield first, last


def _estimation_windows(event: Window, span: Window, stated: list[Window]) -> list[Window]:
    usual = [(span[0], end) for end in (*_ENDS_OF_ESTIMATION, event[0] - 1 if event[0] < 0 else -1)]
    windows = dict.fromkeys([*stated, *usual])
    return [(first, last) for first, last in windows if last < event[0] and last - first + 1 >= _FEWEST_DAYS]


def _sums(window: Window, fitted_on: list[Window]) -> Iterator[Keys]:
    """The mean over stocks of the abnormal returns that are summed over a window."""
    title = f"CAR over [{window[0]}, {window[1]}]"
    for name, normal in (_GIVEN_BETA, _MARKET):
        if fitted_on:
            yield _market_model(f"{title}, {name}", window, fitted_on[0], "market", covariates=[f"I({normal})"])
        elif window[0] < 0:
            yield _as_regression(f"{title}, {name}", normal, window, -window[0], window[1] + 1)
    for first, last in fitted_on:
        yield _market_model(f"{title}, fitted on [{first}, {last}]", window, (first, last), "fitted")
    for days in fitted_on[:1]:
        yield _market_model(f"{title}, one model for all stocks", window, days, "pooled")
        name = f"{title}, the given beta and a fitted alpha"
        yield _market_model(name, window, days, "mean", outcome="ret - beta * mkt_ret", covariates=[])


def _means(window: Window, fitted_on: Window) -> Iterator[Keys]:
    """The release's own number is for one day, so a window's mean is as right as its sum."""
    title, days = f"mean abnormal return over [{window[0]}, {window[1]}]", window[1] - window[0] + 1
    given = {"outcome": f"(ret - beta * mkt_ret) / {days}", "covariates": []}
    yield _market_model(f"{title}, the given beta", window, fitted_on, "zero", **given)
    yield _market_model(f"{title}, fitted", window, fitted_on, "fitted", outcome=f"ret / {days}")


def _daily_means(span: Window) -> Iterator[Keys]:
    """The mean abnormal return of a day from the event on, which is what the release's coefficient stands for."""
    after, title = (0, span[1]), "mean daily abnormal return after the event"
    for name, normal in (_GIVEN_BETA, _MARKET):
        yield _as_regression(f"{title}, {name}", normal, span, 0, 1)
    for first, last in _estimation_windows(after, span, []):
        name = f"{title}, fitted on [{first}, {last}]"
        yield _market_model(name, after, (first, last), "fitted", outcome=f"ret / {span[1] + 1}")


def _market_model(name: str, event: Window, fitted_on: Window, benchmark: str, **roles: object) -> Keys:
    design = {"treatment": "", "cluster": [], "unit": "stock_id", "event_time": "event_day", **roles}
    windows = {"event_window": list(event), "estimation_window": list(fitted_on)}
    return _other(name, design, estimator="market_model", benchmark=benchmark, **windows)


def _as_regression(name: str, normal: str, window: Window, before: int, after: int) -> Keys:
    """`before` times the mean abnormal return before the event, plus `after` times that from then on.

    The market model needs days outside its window. This difference in means does not, and clustered by stock it has
    the same standard error.
    """
    outcome = f"(ret - {normal}) * ifelse({_AFTER}, {after}, {-before})"
    return _other(name, {"outcome": outcome, "covariates": [], "sample": f"{window[0]} <= event_day <= {window[1]}"})
