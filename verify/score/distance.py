"""How far stored results are from their references, so that any tolerance can be applied without running anything."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from causalverify.references.analysis import yardstick
from causalverify.verify.score.equality import band_slack, rounding
from causalverify.verify.verdict import DrawVerdict


class Distance(NamedTuple):
    """`gap` is that of the estimate, and `factor` the larger standard error over the smaller."""

    gap: float
    factor: float


NO_RESULT = Distance(math.inf, math.inf)


def has_result(draw: DrawVerdict, *, needs_se: bool = True) -> bool:
    has_se = draw.se is not None or draw.reference_se is None or not needs_se
    return draw.status in ("ok", None) and draw.estimate is not None and has_se


def in_standard_errors(draws: Sequence[DrawVerdict], *, needs_se: bool = True) -> Distance:
    """On the worst draw, with the band's own allowance for rounding."""
    if not (draws and all(has_result(draw, needs_se=needs_se) for draw in draws)):
        return NO_RESULT
    estimates, ses = [draw.estimate or 0 for draw in draws], [draw.se or 0 for draw in draws]
    gaps = map(_gap, draws, band_slack(estimates, rounding(estimates)))
    return Distance(max(gaps), max(map(_factor, draws, band_slack(ses, rounding(ses)))))


def as_a_share(draws: Sequence[DrawVerdict], *, needs_se: bool = True) -> Distance:
    """On the task's own data alone, as a share of the reference estimate."""
    if not (draws and has_result(own := draws[0], needs_se=needs_se)):
        return NO_RESULT
    return Distance(_over(abs((own.estimate or 0) - own.reference_estimate), own.reference_estimate), _factor(own, 0))


def _gap(draw: DrawVerdict, slack: float) -> float:
    gap = max(0, abs((draw.estimate or 0) - draw.reference_estimate) - slack)
    return _over(gap, yardstick(draw.reference_estimate, draw.reference_se))


def _factor(draw: DrawVerdict, slack: float) -> float:
    se, reference = draw.se or 0, draw.reference_se
    if reference is None:
        return 1
    return max(1, _over(reference, max(0, se + slack)), _over(max(0, se - slack), reference))


def _over(size: float, unit: float) -> float:
    return size / abs(unit) if unit else math.inf if size else 0
