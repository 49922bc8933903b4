"""The chance of a pass among several samples, and how well stated chances foretell passes."""

import math
from collections import defaultdict
from collections.abc import Sequence

from scipy import stats

BINS = 10

Forecast = tuple[float, bool]


def pass_at(k: int, samples: int, passes: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a pass."""
    return 1 - math.comb(samples - passes, k) / math.comb(samples, k)


def bin_of(chance: float) -> int:
    return min(BINS - 1, int(round(chance * BINS, 9)))


def brier(forecasts: Sequence[Forecast]) -> float:
    return math.fsum((chance - passed) ** 2 for chance, passed in forecasts) / len(forecasts)


def calibration_error(forecasts: Sequence[Forecast]) -> float:
    """The gap between stated chance and pass rate, averaged over bins by their size."""
    gaps = defaultdict(list)
    for chance, passed in forecasts:
        gaps[bin_of(chance)].append(chance - passed)
    return math.fsum(abs(math.fsum(each)) for each in gaps.values()) / len(forecasts)


def area_under_roc(forecasts: Sequence[Forecast]) -> float | None:
    right, wrong = ([chance for chance, passed in forecasts if passed is side] for side in (True, False))
    if not (right and wrong):
        return None
    return float(stats.mannwhitneyu(right, wrong, method="asymptotic").statistic) / (len(right) * len(wrong))
