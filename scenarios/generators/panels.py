"""Panels in which the treated units all start at once."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from causalverify.references.expressions import Array
from causalverify.scenarios.generators.base import Count, Exposure, Generator, Tables, Traps, blocks, clustered, joined
from causalverify.scenarios.generators.world import Column, Measure, World


class Panel(Generator):
    unit: Column
    time: Column
    units: Count = 80
    periods: Annotated[int, Field(ge=2, le=500)] = 10
    first: Annotated[int, Field(ge=1, le=10**6)]

    @property
    def last(self) -> int:
        return self.first + self.periods - 1

    def size(self) -> int:
        return self.units * self.periods

    def lay_out(self, w: World) -> None:
        """Sets the indices, and each unit's lasting `level`, which is not recorded."""
        w[self.unit] = blocks(self.units, self.size() // self.units)
        w[self.time] = np.tile(np.arange(self.first, self.last + 1), self.size() // self.periods)
        w.trait("its level", self.unit)

    def elapsed(self, w: World) -> Array:
        """The time, from -0.5 to nearly 0.5."""
        return np.asarray((w[self.time] - self.first) / self.periods - 0.5)

    def course(self, w: World) -> Array:
        """The untreated outcome: a level, a common course, and a disturbance that carries over."""
        common = self.bias * self.elapsed(w) + 0.3 * w.shared(w[self.time])
        return np.asarray(self.bias * w["its level"] + common + 0.7 * w.lasting(self.periods))


class CommonStart(Panel, Exposure):
    group: Column
    start: int

    def assign(self, w: World) -> None:
        self.lay_out(w)
        w[self.group] = w["its level"] + w.shared(w[self.unit]) > 0
        w[self.treatment] = w[self.group] * (w[self.time] >= self.start)

    def history(self) -> str:
        return (
            f"{self.time} runs from {self.first} to {self.last}. Where {self.group} is 1, {self.treatment} is 1 from "
            f"{self.start} on; elsewhere it is always 0. The two sets differ in level"
        )

    @model_validator(mode="after")
    def _starts_inside(self) -> Self:
        if not self.first < self.start <= self.last:
            raise ValueError(f"start must lie after {self.first} and no later than {self.last}")
        return self


class PanelPolicy(CommonStart):
    """Two-way effects, perhaps with a drifting confounder, weights, or units that come and go."""

    always: ClassVar[Traps] = ("serial correlation",)

    drifting: Measure | None = None
    weight: Measure | None = None
    unbalanced: bool = False

    def simulate(self, w: World) -> None:
        self.assign(w)
        if self.drifting:
            w[self.drifting] = 3 * w[self.group] * (w[self.time] - self.first) / self.periods + w.noise()
        if self.weight:
            w.measure(self.weight, w.shared(w[self.unit]))
        gain = 1 + 0.5 * w[self.weight] if self.weight else 1
        target = w.recorded(self.weight) if self.weight else None
        self.respond(w, self.course(w) + (0.4 * w[self.drifting] if self.drifting else 0), gain, target)
        if self.unbalanced:
            # High units of the group leave early and low ones come late, so that group means drift by themselves.
            level = w["its level"] * (2 * w[self.group] - 1) + 0.5 * w.shared(w[self.unit])
            elapsed = (w[self.time] - self.first) / (self.periods - 1)
            w.keep(~((level > 1) & (elapsed > 0.75)) & ~((level < 0) & (elapsed < 0.25)))

    def key(self) -> Tables:
        roles = {"covariates": [self.drifting], "fixed_effects": [self.unit, self.time], "weights": self.weight}
        return {
            "design": self.design("did", estimand="att", cluster=self.unit, **roles),
            "conventions": {"vcov": "CR1"},
        }

    def facts(self) -> Iterator[str]:
        yield f"{self.history()}, but would have changed alike" + (
            f", were it not that {self.drifting} drifted apart for reasons of its own and moves {self.outcome} in "
            "proportion."
            if self.drifting
            else "."
        )
        if self.unbalanced:
            yield "Some enter the records late or leave early; keep them."
        yield from self.later()
        yield f"Fit one linear equation to all periods, with a level for each {self.unit} and each {self.time}."
        if self.weight:
            yield f"Let each row count in proportion to {self.weight}."
        yield clustered(self.unit)

    def traps(self) -> Traps:
        found = {"unbalanced panel": self.unbalanced, "weights": self.weight, "confounding": self.drifting}
        return (*super().traps(), *(trap for trap, present in found.items() if present))


class DynamicPath(CommonStart):
    """The effect builds up, and the question is about one period. With `announced`, it begins a period early."""

    always: ClassVar[Traps] = ("serial correlation", "changing effects")

    horizon: Annotated[int, Field(ge=0)] = 2
    announced: bool = False

    @property
    def base(self) -> int:
        return self.start - 1 - self.announced

    def simulate(self, w: World) -> None:
        self.assign(w)
        since = w[self.time] - self.start
        early = -0.6 * w.effect * w[self.treatment].reshape(self.units, -1).max(axis=1).repeat(self.periods)
        gain = (since + 1) / (self.horizon + 1)
        self.respond(w, self.course(w) + early * (since == -1) * self.announced, gain, since == self.horizon)

    def key(self) -> Tables:
        base, target = self.base - self.start, self.start + self.horizon
        since = f"ifelse({self.group.name} == 1, {self.time.name} - {self.start}, {base})"
        panel = {"fixed_effects": [self.unit, self.time], "cluster": self.unit}
        two_periods = {"method": "did", "event_time": "", "sample": f"{self.time.name} in [{self.base}, {target}]"}
        return {
            "design": self.design("event_study", estimand="att", event_time=since, **panel),
            "conventions": {"vcov": "CR1", "reference_period": base, "target_period": self.horizon},
            "alternatives": [{"name": "the two periods alone", "design": two_periods}],
        }

    def facts(self) -> Iterator[str]:
        yield f"{self.history()}, but would have changed alike."
        if self.announced:
            yield f"The step was announced in {self.start - 1}, and {self.outcome} already reacted then."
        yield from self.later()
        yield (
            f"The effect changes with time. Give the one in {self.start + self.horizon}, measured against "
            f"{self.base} alone, the last {self.time} that was untouched."
        )
        yield f"Allow a level for each {self.unit} and each {self.time}."
        yield clustered(self.unit)

    @model_validator(mode="after")
    def _periods_are_inside(self) -> Self:
        if self.base < self.first or self.start + self.horizon > self.last:
            raise ValueError(f"the untouched period and the horizon must lie from {self.first} to {self.last}")
        return self


class ThirdGroup(CommonStart):
    """Adopters have shocks of their own. A second group in the same units shares them, but is never treated."""

    always: ClassVar[Traps] = ("diverging trends", "serial correlation")

    reached: Column
    units: Count = 60
    periods: Annotated[int, Field(ge=2, le=500)] = 6

    def size(self) -> int:
        return 2 * self.units * self.periods

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        w[self.reached] = blocks(2 * self.units, self.periods) % 2
        w[self.group] = w["its level"] + w.shared(w[self.unit]) > 0
        w[self.treatment] = w[self.group] * w[self.reached] * (w[self.time] >= self.start)
        elapsed = self.elapsed(w)
        local = self.bias * 1.5 * w[self.group] * elapsed + 0.5 * w.shared(w[self.unit] * 10**7 + w[self.time])
        own = w[self.reached] * (0.5 - 1.2 * elapsed) + 0.5 * w.shared(2 * w[self.unit] + w[self.reached])
        self.respond(w, self.course(w) + local + own)

    def key(self) -> Tables:
        unit, time, reached = self.unit.name, self.time.name, self.reached.name
        effects = [f"{unit}^{reached}", f"{unit}^{time}", f"{reached}^{time}"]
        group, later = self.group.name, f"I({time} >= {self.start})"
        dummies = [group, reached, later, f"{group}:{reached}", f"{group}:{later}", f"{reached}:{later}"]
        return {
            "design": self.design("did", estimand="att", fixed_effects=effects, cluster=self.unit),
            "conventions": {"vcov": "CR1"},
            "alternatives": [
                {"name": "dummies and their products", "design": {"fixed_effects": [], "covariates": dummies}}
            ],
        }

    def facts(self) -> Iterator[str]:
        yield (
            f"Each {self.unit} has two rows for each {self.time} from {self.first} to {self.last}. {self.treatment} "
            f"is 1 from {self.start} on in rows where {joined([self.group, self.reached])} are both 1, and does not "
            f"touch the other rows. Where {self.group} is 1, {self.outcome} was on a course of its own, for both "
            "kinds of row alike. The two kinds also drift apart, but by as much in one place as in another."
        )
        yield from self.later()
        yield "Give the mean effect over all treated periods, against all earlier ones."
        yield clustered(self.unit)


class TwoWaves(Exposure):
    """Two surveys of different people in the same places, whose mix changes between them."""

    always: ClassVar[Traps] = ("shared shocks", "confounding")

    unit: Column
    time: Column
    group: Column
    mix: Measure
    before: int
    after: int
    units: Count = 60
    each: Count = 15

    def size(self) -> int:
        return 2 * self.units * self.each

    def simulate(self, w: World) -> None:
        w[self.unit] = blocks(self.units, 2 * self.each)
        w[self.time] = np.where(blocks(2 * self.units, self.each) % 2, self.before, self.after)
        w.trait("its level", self.unit)
        w[self.group] = w["its level"] + w.shared(w[self.unit]) > 0
        w[self.treatment] = w[self.group] * (w[self.time] == self.after)
        w.measure(self.mix, 0.8 * w.noise() + 0.6 * w[self.group] * (w[self.time] == self.after) - 0.15)
        shock = 0.3 * w.shared(2 * w[self.unit] + (w[self.time] == self.after))
        course = 0.6 * w["its level"] + 0.4 * (w[self.time] == self.after) + 0.7 * w[self.mix]
        self.respond(w, self.bias * course + shock + w.noise())

    def key(self) -> Tables:
        levels = {"fixed_effects": [self.unit.name], "covariates": [self.time.name, self.mix.name]}
        return {
            "design": self.design(
                "did", estimand="att", covariates=[self.group, self.time, self.mix], cluster=self.unit
            ),
            "conventions": {"vcov": "CR1"},
            "alternatives": [{"name": "a level for each place", "design": levels}],
        }

    def facts(self) -> Iterator[str]:
        yield (
            f"The rows of {self.before} and of {self.after} are different cases from the same places. {self.treatment} "
            f"is 1 in {self.after} where {self.group} is 1. Those places differ in level, but {self.outcome} would "
            f"have changed alike in both sets, were it not that the mix of {self.mix} shifted, for reasons of its own."
        )
        yield from self.later()
        yield "Fit one linear equation to the rows, with whatever you adjust for entered as it stands."
        yield clustered(self.unit)
