"""The right fit, reported with the wrong sign or in the wrong unit."""

import math
from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.mistakes.base import Mistake, Rescale, Scope

_FACTORS = (100, 1000, 10, 1e4, 1e5, 1e6, 12, 52)
_UNITS = "Report it in the units that the question asks for"


def misreports(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    remedy = "Subtract the untreated from the treated"
    yield Mistake("sign_flipped", "the estimate with its sign reversed", remedy, analysis, rescale=_times(-1))
    what = "the estimate's absolute value, which hides its sign on other data"
    yield Mistake("sign_lost", what, "Report the sign too", analysis, rescale=lambda estimate, se: (abs(estimate), se))
    for factor in _FACTORS:
        yield Mistake("wrong_scale", f"the estimate times {factor:,.0f}", _UNITS, analysis, rescale=_times(factor))
        yield Mistake("wrong_scale", f"the estimate over {factor:,.0f}", _UNITS, analysis, rescale=_times(1 / factor))
    for code in ("sign_flipped", "wrong_scale"):
        yield Mistake(code, "the estimate times -100", f"{remedy}. {_UNITS}", analysis, rescale=_times(-100))
    for what, factor in (("exp(estimate) - 1", 1), ("100 (exp(estimate) - 1)", 100)):
        yield Mistake("wrong_scale", what, _UNITS, analysis, rescale=_as_growth(factor))


def _times(factor: float) -> Rescale:
    return lambda estimate, se: (factor * estimate, abs(factor) * se)


def _as_growth(factor: float) -> Rescale:
    """The standard error follows by the delta method."""

    def rescale(estimate: float, se: float) -> tuple[float, float]:
        growth = math.exp(min(estimate, 100))
        return factor * (growth - 1), factor * growth * se

    return rescale
