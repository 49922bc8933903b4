"""Worlds in which the treatment is assigned by chance."""

from collections.abc import Iterator
from typing import ClassVar

from causalverify.scenarios.generators.base import (
    LINEARLY,
    ROBUST,
    Background,
    Count,
    CrossSection,
    Exposure,
    Tables,
    Traps,
    blocks,
    clustered,
    draw_background,
    joined,
    push,
)
from causalverify.scenarios.generators.world import Column, Measure, World


class BlockedTrial(Exposure):
    """The share that is treated differs between blocks, and so does the outcome."""

    always: ClassVar[Traps] = ("confounding",)

    unit: Column
    units: Count = 12
    each: Count = 100

    def size(self) -> int:
        return self.units * self.each

    def simulate(self, w: World) -> None:
        w[self.unit] = blocks(self.units, self.each)
        w.trait("its level", self.unit)
        w[self.treatment] = w.uniform() < 0.5 + 0.25 * (w["its level"] > 0) - 0.25 * (w["its level"] <= 0)
        self.respond(w, self.bias * w["its level"] + w.noise() * (0.7 + 0.5 * w[self.treatment]))

    def key(self) -> Tables:
        return {
            "design": self.design("experiment", estimand="ate", fixed_effects=[self.unit]),
            "conventions": {"vcov": "HC1"},
        }

    def facts(self) -> Iterator[str]:
        yield (
            f"Within each {self.unit}, {self.treatment} was drawn by lot for single cases, at odds that differ "
            "between them."
        )
        yield from self.later()
        yield from (f"Fit one linear equation, with a level for each {self.unit}.", ROBUST)


class ClusterTrial(Exposure):
    """Whole groups are assigned together."""

    always: ClassVar[Traps] = ("shared shocks",)

    unit: Column
    baseline: Measure
    units: Count = 80
    each: Count = 20

    def size(self) -> int:
        return self.units * self.each

    def simulate(self, w: World) -> None:
        groups = blocks(self.units, self.each)
        w[self.unit] = groups
        draw_background(w, [self.baseline])
        w[self.treatment] = w.shared(groups) > 0
        self.respond(w, self.bias * 0.7 * w[self.baseline] + 0.5 * w.shared(groups) + w.noise())

    def key(self) -> Tables:
        return {"design": self.design("experiment", estimand="ate", cluster=self.unit), "conventions": {"vcov": "CR1"}}

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} was drawn by lot for each {self.unit} as a whole, and {self.baseline} was recorded "
            "before."
        )
        yield from self.later()
        yield from (f"Count each row once. {LINEARLY}", clustered(self.unit))


class UnevenTrial(CrossSection):
    """Few are treated, and the effect varies with the background, so one slope for both arms wastes precision."""

    always: ClassVar[Traps] = ("changing effects",)

    background: Background
    rows: Count = 1200

    def simulate(self, w: World) -> None:
        draw_background(w, self.background)
        w[self.treatment] = w.uniform() < 0.25
        slope = self.bias * (0.7 + 0.4 * w[self.treatment])
        self.respond(w, slope * push(w, self.background) + w.noise() * (0.7 + 0.5 * w[self.treatment]))

    def key(self) -> Tables:
        design = self.design("experiment", estimand="ate", covariates=self.background)
        return {"design": design, "conventions": {"estimator": "lin", "vcov": "HC2"}}

    def facts(self) -> Iterator[str]:
        yield f"{self.treatment} was drawn by lot, for about a quarter of the cases."
        yield from self.later()
        yield (
            f"The plan, laid down in advance, is to adjust for {joined(self.background)} with straight lines whose "
            f"slopes differ between the arms, and to give the mean effect over all cases. {ROBUST}"
        )
