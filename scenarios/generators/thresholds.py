"""Worlds in which a rule on a score gives the treatment."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from causalverify.references import Analysis, Data, fit
from causalverify.references.expressions import Array
from causalverify.scenarios.generators.base import (
    HIDDEN,
    ROBUST,
    Count,
    CrossSection,
    Tables,
    Traps,
    blocks,
    clustered,
    draw_background,
)
from causalverify.scenarios.generators.world import Column, Measure, World

Width = Annotated[float, Field(gt=0, allow_inf_nan=False)]

_KERNELS = {
    "uniform": "Count all those rows alike",
    "triangular": "Let a row's weight fall in a straight line from the threshold to zero at that distance",
}
_WEAKEST_JUMP = 5  # standard errors


class Threshold(CrossSection):
    """`width` is the bandwidth, and also the distance over which the outcome is nearly straight."""

    always: ClassVar[Traps] = ("curvature",)

    score: Measure
    cutoff: FiniteFloat
    width: Width
    side: Literal["above", "below"] = "above"
    kernel: Literal["triangular", "uniform"] = "triangular"
    baseline: Measure | None = None
    rows: Count = 2500

    def place(self, w: World, spots: Array, *edges: float) -> None:
        """No row lies exactly at the end of a window, where programs differ."""
        w.measure(self.score, 6 * spots - 3)
        for edge in (self.width, *edges):
            w.keep(~np.isclose(np.abs(w.recorded(self.score) - self.cutoff), edge, rtol=1e-6, atol=0))
        draw_background(w, [self.baseline] if self.baseline else [])

    def qualifies(self, w: World) -> Array:
        return np.asarray((w.recorded(self.score) >= self.cutoff) == (self.side == "above"))

    def course(self, w: World) -> Array:
        distance = np.clip((w.recorded(self.score) - self.cutoff) / self.width, -3.5, 3.5)
        curve = 0.9 * distance - 0.07 * distance**3 + 0.25 * np.maximum(distance, 0)
        known = 0.5 * w[self.baseline] if self.baseline else 0
        return np.asarray(self.bias * curve + known + w.noise() * (0.6 + 0.3 * w[self.treatment]))

    def local(self, *, fuzzy: bool = False, **roles: object) -> Tables:
        where = {"running": self.score, "cutoff": self.cutoff, "treated_side": self.side}
        conventions: Tables = {"kernel": self.kernel, "order": 1, "bandwidth": self.width, "fuzzy": fuzzy}
        conventions |= {"inference": "conventional", "edges": "either", "vcov": "CR1" if "cluster" in roles else "HC1"}
        return {"design": self.design("rdd", estimand="late", **where, **roles), "conventions": conventions}

    def rule(self) -> str:
        return f"{self.score} is " + (f"{self.cutoff:g} or more" if self.side == "above" else f"below {self.cutoff:g}")

    def around(self) -> Iterator[str]:
        yield f"Nothing else changes there, though {self.outcome} follows no simple curve over the whole range."
        if self.baseline:
            yield f"{self.baseline} was fixed beforehand, and need not be adjusted for."
        yield from self.later()

    def window(self) -> str:
        return (
            f"Use the rows within {self.width:g} of the threshold, with a straight line of its own on each side. "
            f"{_KERNELS[self.kernel]}, and make no correction for curvature."
        )

    def traps(self) -> Traps:
        return (*super().traps(), *["treated below the cutoff"] * (self.side == "below"))

    @model_validator(mode="after")
    def _window_fits(self) -> Self:
        if not self.score.range[0] < self.cutoff - self.width < self.cutoff + self.width < self.score.range[1]:
            raise ValueError("the score's range must reach beyond the cutoff by more than width, on both sides")
        return self


class SharpThreshold(Threshold):
    """With `chosen_width`, the data choose the bandwidth and the estimate is corrected for bias."""

    chosen_width: bool = False

    def simulate(self, w: World) -> None:
        self.place(w, w.uniform())
        w[self.treatment] = self.qualifies(w)
        self.respond(w, self.course(w))

    def key(self) -> Tables:
        key = self.local()
        if self.chosen_width:
            key["conventions"] |= {"bandwidth": None, "kernel": "triangular", "inference": "robust", "vcov": "nn"}
        return key

    def facts(self) -> Iterator[str]:
        yield f"{self.treatment} is 1 exactly when {self.rule()}, and nobody can steer that number precisely."
        yield from self.around()
        yield "Give the effect of the treatment for cases at the threshold."
        if self.chosen_width:
            yield (
                "Fit a straight line on each side, with weights that fall linearly to zero, in the one window that "
                "minimises the mean squared error. Correct the estimate for curvature, and let the standard error "
                "allow for that correction."
            )
        else:
            yield from (self.window(), ROBUST)


class FuzzyThreshold(Threshold):
    """The rule only makes the treatment likelier, and something unrecorded settles the rest."""

    always: ClassVar[Traps] = (*Threshold.always, "non-compliance", "hidden confounding")

    rows: Count = 3000

    def simulate(self, w: World) -> None:
        self.place(w, w.uniform())
        w[self.treatment] = w[HIDDEN] + 2 * self.qualifies(w) > 1.1
        self.respond(w, self.course(w) + 0.5 * self.bias * w[HIDDEN])

    def key(self) -> Tables:
        return self.local(fuzzy=True)

    def facts(self) -> Iterator[str]:
        yield (
            f"By the rule, {self.treatment} should be 1 when {self.rule()}, and nobody can steer that number "
            f"precisely. Exceptions are made on both sides, for unrecorded reasons that also bear on {self.outcome}."
        )
        yield from self.around()
        yield f"Give the effect of {self.treatment} itself, for cases at the threshold that follow the rule."
        yield from (self.window(), ROBUST)

    def faults(self, reference: Analysis, data: Data) -> Iterator[str]:
        jump = fit(reference.but(fuzzy=False, outcome=self.treatment.name), data)
        if jump.estimate < _WEAKEST_JUMP * jump.yardstick:
            yield f"the jump in {self.treatment.name} is under {_WEAKEST_JUMP} standard errors"


class SortedThreshold(Threshold):
    """Cases within `hole` of the cutoff can steer their score, and the better placed do."""

    always: ClassVar[Traps] = (*Threshold.always, "sorting")

    hole: Width
    rows: Count = 3500

    def simulate(self, w: World) -> None:
        spots, edge = w.uniform(), (self.cutoff - self.score.range[0]) / (self.score.range[1] - self.score.range[0])
        near = np.abs(spots - edge) * (self.score.range[1] - self.score.range[0]) < 0.9 * self.hole
        toward = np.where((w[HIDDEN] > -0.3) == (self.side == "above"), 1, -1)
        self.place(w, np.where(near, edge + toward * np.abs(spots - edge), spots), self.hole)
        w[self.treatment] = self.qualifies(w)
        self.respond(w, self.course(w) + 0.6 * self.bias * w[HIDDEN])

    def key(self) -> Tables:
        return self.local(sample=f"abs({self.score.name} - {self.cutoff!r}) > {self.hole!r}")

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} is 1 exactly when {self.rule()}. Cases within {self.hole:g} of that threshold can steer "
            "which side they end up on, and those who do are not typical; nobody further away can. Leave out the rows "
            "that close, on both sides."
        )
        yield from self.around()
        yield "Give the effect of the treatment, carried to the threshold itself."
        yield from (self.window(), ROBUST)


class AreaThreshold(Threshold):
    """The score belongs to a place, and the rows are its members."""

    always: ClassVar[Traps] = (*Threshold.always, "shared shocks")

    unit: Column
    each: Count = 5
    rows: Count = 3000

    def size(self) -> int:
        return self.rows // self.each * self.each

    def simulate(self, w: World) -> None:
        places = blocks(self.rows // self.each, self.each)
        self.place(w, w.uniform(self.rows // self.each).repeat(self.each))
        w[self.unit] = places
        w[self.treatment] = self.qualifies(w)
        self.respond(w, self.course(w) + 0.5 * w.shared(places))

    def key(self) -> Tables:
        return self.local(cluster=self.unit)

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} is 1 for a whole {self.unit} exactly when {self.rule()}, and nobody can steer that "
            "number."
        )
        yield from self.around()
        yield "Give the effect of the treatment on a single row, at the threshold."
        yield from (self.window(), clustered(self.unit))
