"""Whether a script's numbers are those of some analysis on every draw, up to the rounding of what it printed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from causalverify.references import Analysis, Fit
from causalverify.references.analysis import ErrorClass
from causalverify.references.estimators import estimator_of
from causalverify.references.estimators.base import Play
from causalverify.references.estimators.discontinuity import ACROSS_THE_CUTOFF
from causalverify.references.mistakes.base import Rescale
from causalverify.verify.score.answers import Answers

BAND_ESTIMATE = 0.5  # reference standard errors
BAND_SE = (0.8, 1.25)

# In standard errors. The looser one is for estimates that a logit or a bandwidth search goes into.
_CLOSED_FORM, _SEARCHED = 1e-4, 1e-3
# Relative. The looser one is for a rounded number or, again, a search.
_FULL_SE, _ROUNDED_SE = 1e-4, 1e-3
_NOTHING = 1e-7
_FULL_DIGITS = 7
_ENOUGH_FOR_TENS = 3  # fewer whole numbers than this end in zero too often by chance


def _unchanged(estimate: float, se: float) -> tuple[float, float]:
    return estimate, se


class Result:
    """A script's estimate and standard error on each draw. If `loose`, it equals all within an estimator's play.

    One that was `picked` from a printed table may have other digits on each draw, as the numbers beside it need.
    """

    def __init__(
        self,
        estimates: Sequence[float],
        ses: Sequence[float],
        answers: Answers,
        *,
        loose: bool = False,
        picked: bool = False,
    ) -> None:
        self.estimates, self.ses, self._answers, self.loose = estimates, ses, answers, loose
        self._draws, self.picked = range(len(estimates)), picked
        read = _rounding_apart if picked else rounding
        self._estimate_slack, self._se_slack = read(estimates), read(ses)
        self._band_slack = band_slack(estimates, self._estimate_slack), band_slack(ses, self._se_slack)
        self._se_is_rounded = max(map(_digits, ses)) < _FULL_DIGITS

    def has_estimate(self, analysis: Analysis, rescale: Rescale | None = None) -> bool:
        play = self.play(analysis)
        tolerance = play.estimate if play else _SEARCHED if _is_searched(analysis) else _CLOSED_FORM
        for draw in self._draws:
            if (found := self._answers.fit(analysis, draw)) is None:
                return False
            estimate, se = (rescale or _unchanged)(found.estimate, found.yardstick)
            # However it is rounded, a number that is half a standard error off on the task's data is another number.
            slack = self._estimate_slack[draw] if draw else min(self._estimate_slack[0], BAND_ESTIMATE * se)
            if abs(self.estimates[draw] - estimate) > tolerance * se + slack:
                return False
        return True

    def convention(
        self, analysis: Analysis, kind: ErrorClass = "accepted", rescale: Rescale | None = None
    ) -> str | None:
        """The name of one convention of this class that gives the standard error on every draw."""
        if not self._answers.has_se:
            return "no standard error" if kind == "accepted" else None
        quick = self._convention(analysis, kind, rescale or _unchanged, thorough=False)
        return quick or self._convention(analysis, kind, rescale or _unchanged, thorough=True)

    def play(self, analysis: Analysis) -> Play | None:
        return estimator_of(analysis).play if self.loose else None

    def in_band(self, analysis: Analysis) -> list[bool]:
        fits = (self._answers.fit(analysis, draw) for draw in self._draws)
        return [
            fit is not None and self.is_near(draw, fit) and self.is_as_wide(draw, fit) for draw, fit in enumerate(fits)
        ]

    def in_band_across_the_cutoff(self, analysis: Analysis) -> bool:
        for draw in self._draws:
            fit = self._answers.fit(analysis, draw)
            if not fit or not (se := fit.errors.get("accepted", {}).get(ACROSS_THE_CUTOFF)):
                return False
            if not (self.is_near(draw, fit) and self.is_as_wide(draw, replace(fit, se=se))):
                return False
        return True

    def is_near(self, draw: int, fit: Fit) -> bool:
        slack = self._band_slack[0][draw]
        return abs(self.estimates[draw] - fit.estimate) <= BAND_ESTIMATE * fit.yardstick + slack

    def is_as_wide(self, draw: int, fit: Fit) -> bool:
        slack = self._band_slack[1][draw]
        if fit.se is None or not self._answers.has_se:
            return True
        return BAND_SE[0] * fit.se - slack <= self.ses[draw] <= BAND_SE[1] * fit.se + slack

    @property
    def is_frozen(self) -> bool:
        return len(self.estimates) > 1 and len(set(self.estimates)) == 1

    @property
    def estimate_is_coarse(self) -> bool:
        """So roughly rounded that it could equal a wrong estimate by chance."""
        return all(
            self._estimate_slack[draw] > 0.01 * self._answers.draws[draw].reference.yardstick for draw in self._draws
        )

    @property
    def se_is_coarse(self) -> bool:
        return self._answers.has_se and all(self._se_slack[draw] > _ROUNDED_SE * self.ses[draw] for draw in self._draws)

    def _convention(self, analysis: Analysis, kind: ErrorClass, rescale: Rescale, *, thorough: bool) -> str | None:
        tolerance = _ROUNDED_SE if self._se_is_rounded or _is_searched(analysis) else _FULL_SE
        tolerance = play.se if (play := self.play(analysis)) else tolerance
        gaps: dict[str, float] = {}
        for draw in self._draws:
            if (found := self._answers.fit(analysis, draw, thorough=thorough)) is None:
                return None
            errors = {name: rescale(found.estimate, se)[1] for name, se in found.errors.get(kind, {}).items()}
            # An error that is zero but for rounding, as clustering by period can make it, has no digits to compare.
            zero = _NOTHING * self._answers.draws[draw].reference.yardstick * (rescale is _unchanged)
            gaps = {
                name: gaps.get(name, 0) + abs(self.ses[draw] - se) / se
                for name, se in errors.items()
                if (not draw or name in gaps)
                and se > 0
                and abs(self.ses[draw] - se) <= tolerance * se + self._se_slack[draw] + zero
            }
            if not gaps:
                return None
        # The closest and, among equals, the one with the plainest name.
        return min(gaps, key=lambda name: (round(gaps[name], 7), len(name)))


def rounding(values: Sequence[float]) -> list[float]:
    """Half a unit of the last digit printed, whether to fixed decimals or to significant digits.

    It is read from all draws together, since one value can end in zeros by chance.
    """
    decimals = max(-int(_decimal(value).as_tuple().exponent) for value in values)
    if len(set(values)) < _ENOUGH_FOR_TENS:
        decimals = max(0, decimals)
    digits = max(map(_digits, values))
    places = (max(-decimals, math.floor(math.log10(abs(value))) + 1 - digits if value else -400) for value in values)
    return [0.5000001 * 10.0**place for place in places]


def _rounding_apart(values: Sequence[float]) -> list[float]:
    """Up to ten times as much, where a value has fewer digits than the others."""
    pairs = zip(rounding(values), (rounding([value])[0] for value in values), strict=True)
    return [max(together, min(alone, 10 * together)) for together, alone in pairs]


def band_slack(values: Sequence[float], rounded: Sequence[float]) -> list[float]:
    """Hidden draws shrink the numbers, so it is our doing if rounding weighs more there. A constant is not rounded."""
    return [0, *rounded[1:]] if len(set(values)) > 1 else [0] * len(values)


def _is_searched(analysis: Analysis) -> bool:
    return estimator_of(analysis).is_searched(analysis.conventions)


def _decimal(value: float) -> Decimal:
    # Twelve digits, so that round(x, 4) * 100 still counts as rounded.
    return Decimal(f"{value:.12g}").normalize()


def _digits(value: float) -> int:
    return len(_decimal(value).as_tuple().digits)
