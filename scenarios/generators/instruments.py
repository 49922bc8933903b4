"""Worlds in which something unrecorded confounds, and something recorded shifts the treatment alone."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from causalverify.scenarios.generators.base import (
    HIDDEN,
    ROBUST,
    Background,
    Count,
    CrossSection,
    Dose,
    Exposure,
    Tables,
    Traps,
    blocks,
    clustered,
    draw_background,
    joined,
    pull,
    push,
)
from causalverify.scenarios.generators.panels import Panel
from causalverify.scenarios.generators.world import Column, Measure, World

_LINEAR = "Take all relations to be linear, with whatever you adjust for entered as it stands."


def _shifted(generator: Exposure, shifters: Sequence[Column], **roles: object) -> Tables:
    design = generator.design("iv", estimand="late", instruments=shifters, **roles)
    return {"design": design, "conventions": {"vcov": "CR1" if "cluster" in roles else "HC1"}}


def _exclusion(generator: Exposure, shifters: Sequence[Column]) -> str:
    return (
        f"{generator.treatment} and {generator.outcome} share causes that nobody recorded. "
        f"{joined(shifters)} can reach {generator.outcome} only by changing {generator.treatment}."
    )


class OfferLottery(CrossSection):
    """A random offer that some refuse and others do without. With `site`, the odds differ from one to the next."""

    always: ClassVar[Traps] = ("hidden confounding", "non-compliance")

    offer: Column
    site: Column | None = None
    baseline: Measure | None = None
    rows: Count = 2000

    def simulate(self, w: World) -> None:
        if self.site:
            w[self.site] = 1 + (w.uniform() * 8).astype(int)
        w[self.offer] = w.uniform() < (0.2 + 0.075 * (w[self.site] * 3 % 8) if self.site else 0.4)
        draw_background(w, [self.baseline] if self.baseline else [])
        w[self.treatment] = w[HIDDEN] + 1.7 * w[self.offer] > 1.2
        level = 0.2 * (w[self.site] * 3 % 8 - 3.5) if self.site else 0
        known = 0.7 * w[self.baseline] if self.baseline else 0
        untreated = self.bias * (0.8 * w[HIDDEN] + level) + known + w.noise() * (0.6 + 0.5 * w[self.treatment])
        self.respond(w, untreated, 1 + 0.3 * w[HIDDEN], (w[HIDDEN] > -0.5) & (w[HIDDEN] <= 1.2))

    def key(self) -> Tables:
        return _shifted(self, [self.offer], fixed_effects=[self.site])

    def facts(self) -> Iterator[str]:
        within = f", separately for each {self.site}, at odds that differ between them" if self.site else ""
        yield f"{self.offer} was settled by lot{within}. Some would take part whatever was drawn, and some never."
        yield "Nobody is put off by winning."
        yield _exclusion(self, [self.offer])
        if self.baseline:
            yield f"{self.baseline} was recorded before the draw."
        yield from self.later()
        yield f"Give the effect of {self.treatment} itself, for those whose choice the draw decides."
        yield _LINEAR if not self.site else f"Take all relations to be linear, with a level for each {self.site}."
        yield ROBUST


class NaturalShifter(Dose, CrossSection):
    """The shifter is valid only given the background. The `decoy` is stronger, and has an effect of its own."""

    always: ClassVar[Traps] = ("hidden confounding", "confounding")

    shifter: Measure
    background: Background
    decoy: Measure | None = None

    def simulate(self, w: World) -> None:
        draw_background(w, [*self.background, *filter(None, [self.decoy])])
        w.measure(self.shifter, 0.7 * w.noise() + 0.3 * pull(w, self.background))
        lure = w[self.decoy] if self.decoy else 0
        w[self.treatment] = (
            0.8 * w[self.shifter] + lure + 0.4 * pull(w, self.background) + 0.8 * w[HIDDEN] + 0.6 * w.noise()
        )
        direct = 0.4 * w[self.decoy] if self.decoy else 0
        noise = w.noise() * (0.6 + 0.25 * abs(w[self.treatment]))
        self.respond(w, self.bias * (0.8 * w[HIDDEN] + 0.6 * push(w, self.background) + direct) + noise)

    def key(self) -> Tables:
        return _shifted(self, [self.shifter], covariates=self.background)

    def facts(self) -> Iterator[str]:
        yield _exclusion(self, [self.shifter])
        yield (
            f"It varies with {joined(self.background)}, on which {self.treatment} and {self.outcome} also depend, "
            "and is otherwise as good as chance."
        )
        if self.decoy:
            yield f"{self.decoy} moves {self.treatment} even more, and also bears on {self.outcome} by itself."
        yield from self.later()
        yield from (_LINEAR, ROBUST)

    def traps(self) -> Traps:
        return (*super().traps(), *["invalid instrument"] * bool(self.decoy))


class TwoShifters(Dose, CrossSection):
    """An amount and a yes-or-no both shift the treatment. With `weight`, the rows are an unequal sample."""

    always: ClassVar[Traps] = ("hidden confounding",)

    shifter: Measure
    switch: Column
    background: Background
    weight: Measure | None = None

    def simulate(self, w: World) -> None:
        draw_background(w, [self.shifter, *self.background, *filter(None, [self.weight])])
        w[self.switch] = w.chance(0.6 * pull(w, self.background))
        shift = 0.5 * w[self.shifter] + w[self.switch] - 0.5
        w[self.treatment] = shift + 0.4 * pull(w, self.background) + 0.8 * w[HIDDEN] + 0.6 * w.noise()
        untreated = self.bias * (0.8 * w[HIDDEN] + 0.6 * push(w, self.background))
        untreated += w.noise() * (0.6 + 0.25 * abs(w[self.treatment]))
        gain = 1 + 0.5 * w[self.weight] if self.weight else 1
        self.respond(w, untreated, gain, w.recorded(self.weight) if self.weight else None)

    def key(self) -> Tables:
        return _shifted(self, [self.shifter, self.switch], covariates=self.background, weights=self.weight)

    def facts(self) -> Iterator[str]:
        yield _exclusion(self, [self.shifter, self.switch])
        yield (
            f"{self.shifter} is as good as chance. So is {self.switch}, among rows alike in "
            f"{joined(self.background)}, on which {self.treatment} and {self.outcome} also depend."
        )
        yield from self.later()
        yield f"{_LINEAR} Where you predict {self.treatment}, do so by least squares."
        if self.weight:
            yield f"Let each row count in proportion to {self.weight}."
        yield ROBUST

    def traps(self) -> Traps:
        return (*super().traps(), *["weights"] * bool(self.weight))


class AssignedExaminer(Exposure):
    """Within an office, cases fall to examiners by chance, and examiners differ in their `habit`."""

    always: ClassVar[Traps] = ("hidden confounding", "shared shocks")

    unit: Column
    office: Column
    habit: Measure
    offices: Count = 6
    examiners: Count = 20
    each: Count = 20

    def size(self) -> int:
        return self.offices * self.examiners * self.each

    def simulate(self, w: World) -> None:
        w[self.office] = blocks(self.offices, self.examiners * self.each)
        w.trait("its office's level", self.office)
        examiner = blocks(self.offices * self.examiners, self.each)
        w[self.unit] = examiner + 0 * w[self.office]
        w.measure(self.habit, 0.75 * w.shared(w[self.unit]) + 0.25 * w["its office's level"])
        w[self.treatment] = w[HIDDEN] + 0.9 * w[self.habit] + 0.5 * w.noise() > 0
        untreated = self.bias * (0.7 * w[HIDDEN] + 0.6 * w["its office's level"]) + 0.25 * w.shared(examiner)
        self.respond(w, untreated + 0.7 * w.noise())

    def key(self) -> Tables:
        return _shifted(self, [self.habit], fixed_effects=[self.office], cluster=self.unit)

    def facts(self) -> Iterator[str]:
        yield (
            f"Cases differ from one {self.office} to the next, and within each their {self.unit} is a matter of chance."
        )
        yield _exclusion(self, [self.habit])
        yield from self.later()
        yield f"Use {self.habit} as it stands. Take all relations to be linear, with a level for each {self.office}."
        yield clustered(self.unit)


class PanelShock(Panel, Dose):
    """A shock that is as good as chance once units and periods have their levels."""

    always: ClassVar[Traps] = ("hidden confounding", "serial correlation")

    shifter: Measure
    units: Count = 100

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        elapsed = self.elapsed(w)
        w.measure(self.shifter, 0.6 * w.lasting(self.periods) + 0.3 * w["its level"] + 0.6 * elapsed)
        w[HIDDEN] = w.lasting(self.periods)
        w[self.treatment] = 1.2 * w[self.shifter] + 0.5 * w["its level"] + 0.8 * w[HIDDEN] + 0.5 * w.noise()
        self.respond(w, self.course(w) + self.bias * 0.7 * w[HIDDEN])

    def key(self) -> Tables:
        return _shifted(self, [self.shifter], fixed_effects=[self.unit, self.time], cluster=self.unit)

    def facts(self) -> Iterator[str]:
        yield f"{self.time} runs from {self.first} to {self.last}."
        yield _exclusion(self, [self.shifter])
        yield (
            f"Those causes change over time. So does {self.shifter}, by chance, around levels that differ between "
            "units and between periods."
        )
        yield from self.later()
        yield f"Take all relations to be linear, with a level for each {self.unit} and each {self.time}."
        yield clustered(self.unit)
