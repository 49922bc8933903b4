"""Whether two scores put models in the same order."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

# By model and cluster: passes, then trials.
Counts = tuple[NDArray[np.float64], NDArray[np.float64]]
Span = tuple[float, float] | None


@dataclass(frozen=True)
class Agreement:
    """Kendall's tau-b, and its least and greatest value with one model or one cluster left out. All tied gives None."""

    tau: float | None
    p: float | None
    without_a_model: Span
    without_a_cluster: Span


def agreement(first: Counts, second: Counts) -> Agreement:
    """Every model has a trial in every cluster."""
    whole = [passes.sum(1) / trials.sum(1) for passes, trials in (first, second)]
    models, clusters = first[0].shape
    fewer_models = (_kendall(*(np.delete(rates, model) for rates in whole))[0] for model in range(models))
    rates_without = zip(_without_each(first).T, _without_each(second).T, strict=True) if clusters > 1 else ()
    fewer_clusters = (_kendall(*rates)[0] for rates in rates_without)
    return Agreement(*_kendall(*whole), _span(fewer_models), _span(fewer_clusters))


def _without_each(counts: Counts) -> NDArray[np.float64]:
    passes, trials = (each.sum(1, keepdims=True) - each for each in counts)
    return np.asarray(passes / trials)


def _kendall(*rates: NDArray[np.float64]) -> tuple[float | None, float | None]:
    return _kendall_of_ranks(*(tuple(np.unique(each, return_inverse=True)[1].tolist()) for each in rates))


@functools.lru_cache(1024)  # leaving out one of many clusters seldom changes an order
def _kendall_of_ranks(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[float | None, float | None]:
    if min(len(set(first)), len(set(second))) < 2:
        return None, None
    found = stats.kendalltau(first, second)
    return float(found.statistic), None if math.isnan(found.pvalue) else float(found.pvalue)


def _span(values: Iterable[float | None]) -> Span:
    defined = [value for value in values if value is not None]
    return (min(defined), max(defined)) if defined else None
