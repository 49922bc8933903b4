"""Mistakes in a study of stock returns around an event."""

from collections.abc import Iterator

import numpy as np

from causalverify.references.analysis import Analysis
from causalverify.references.mistakes.base import Mistake, Scope

_BENCHMARKS = {
    "zero": ("naive_comparison", "the raw return"),
    "mean": ("wrong_convention", "the return less the stock's usual one"),
    "market": ("wrong_convention", "the return less the market's, as if every beta were 1"),
    "pooled": ("wrong_convention", "the estimate with one market model for all stocks"),
}
_USUAL_WINDOWS = ((0, 0), (0, 1), (-1, 1), (-2, 2), (-5, 5), (0, 5))


def stock_mistakes(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    conventions = analysis.conventions
    if not (conventions.event_window and conventions.estimation_window):
        return
    for benchmark, (code, what) in _BENCHMARKS.items():
        if benchmark != conventions.benchmark:
            yield Mistake(code, what, "Fit each stock to the market beforehand", analysis.but(benchmark=benchmark))
    (first, last), (start, end) = conventions.event_window, conventions.estimation_window
    length, days = last - first + 1, scope.data.numbers(str(analysis.design.event_time))
    earliest, latest = int(np.nanmin(days)), int(np.nanmax(days))
    remedy = f"Add up days {first} to {last}, both included"
    if length > 1:
        yield Mistake(
            "wrong_scale", "the mean for one day", remedy, analysis, rescale=lambda b, se: (b / length, se / length)
        )
    for window in dict.fromkeys([*_USUAL_WINDOWS, (first, last - 1), (first + 1, last), (0, latest)]):
        if window != (first, last):
            what = f"the sum over days {window[0]} to {window[1]}"
            yield Mistake("wrong_window", what, remedy, analysis.but(event_window=window))
    for window in dict.fromkeys(
        [(earliest, latest), (earliest, -1), (earliest, first - 1), (earliest, end), (start, end - 1)]
    ):
        if window != (start, end):
            what = f"the estimate with the market model fitted on days {window[0]} to {window[1]}"
            yield Mistake(
                "wrong_window", what, f"Fit it on days {start} to {end}", analysis.but(estimation_window=window)
            )
