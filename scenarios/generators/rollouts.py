"""Panels in which units start at different times, or one unit alone."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from causalverify.references.expressions import Array
from causalverify.scenarios.generators.base import Count, Exposure, Tables, Traps, clustered, names
from causalverify.scenarios.generators.panels import Panel
from causalverify.scenarios.generators.world import Column, Measure, World

_MEANS = {
    "simple": "Give the mean effect over all treated rows, each counting once.",
    "group": "Take each unit's mean effect over its treated periods, and give the mean of those over treated units.",
}
_CONTROLS = {
    "never": "that are never treated",
    "not_yet": "that are still untreated by the later period, never-treated ones included",
}


class Rollout(Panel, Exposure):
    always: ClassVar[Traps] = ("staggered adoption", "changing effects", "serial correlation")

    cohort: Column
    starts: Annotated[tuple[int, ...], Field(min_length=2, max_length=8)]
    aggregation: Literal["simple", "group"] = "simple"

    def adopt(self, w: World, adopts: Array, eagerness: Array) -> None:
        """The more eager start earlier."""
        order = np.clip(((0.5 - eagerness / 3.2) * len(self.starts)).astype(int), 0, len(self.starts) - 1)
        w[self.cohort] = adopts * np.array(self.starts)[order]
        w[self.treatment] = (w[self.cohort] > 0) & (w[self.time] >= w[self.cohort])

    def unfold(self, w: World, untreated: Array) -> None:
        """The effect grows with exposure, and is larger for those who start early."""
        cohort, treated = w[self.cohort], w[self.treatment]
        gain = (0.3 + 0.3 * (w[self.time] - cohort)) * np.where(cohort == self.starts[0], 1.2, 0.8) * treated
        spell = self.last + 1 - cohort if self.aggregation == "group" else 1
        self.respond(w, untreated, gain, treated / spell)

    def staggered(self, **roles: object) -> Tables:
        panel = {"unit": self.unit, "time": self.time, "cohort": self.cohort, "cluster": self.unit}
        return self.design("staggered_did", estimand="att", **panel, **roles)

    def history(self) -> str:
        starts = ", ".join(map(str, self.starts[:-1]))
        return (
            f"{self.time} runs from {self.first} to {self.last}. {self.cohort} is the first period in which "
            f"{self.treatment} is 1 ({starts} or {self.starts[-1]}), and 0 where that never happens. Once on, it stays "
            "on; nobody reacts ahead of it; and its effect changes with time and with the date of the start."
        )

    @model_validator(mode="after")
    def _start_inside(self) -> Self:
        if (
            list(self.starts) != sorted(set(self.starts))
            or not self.first < self.starts[0] < self.starts[-1] <= self.last
        ):
            raise ValueError(f"starts must rise, from after {self.first} to no later than {self.last}")
        return self


class StaggeredRollout(Rollout):
    """Without `control_group`, the story leaves the estimator open."""

    units: Count = 150
    control_group: Literal["never", "not_yet"] | None = None

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        self.adopt(w, w["its level"] + w.shared(w[self.unit]) > -0.8, w.shared(w[self.unit]))
        self.unfold(w, self.course(w))

    def key(self) -> Tables:
        conventions = {"adjustment": "regression", "aggregation": self.aggregation, "control_group": self.control_group}
        same = ["sun_abraham"] * (self.control_group != "not_yet") + ["imputation"] * (not self.control_group)
        others = [{"name": name.replace("_", " and "), "conventions": {"estimator": name}} for name in same]
        others = others if self.aggregation == "simple" else []
        if not self.control_group:
            conventions["rule"] = "band"
            others.append({"name": "those not yet treated", "conventions": {"control_group": "not_yet"}})
        return {"design": self.staggered(), "conventions": conventions, "alternatives": others}

    def facts(self) -> Iterator[str]:
        yield self.history()
        yield "Starters differ in level from the others, but untreated they would all have changed alike."
        yield from self.later()
        if self.control_group:
            yield (
                "For each starting date and each treated period, take the change since the last period before that "
                f"date, less the same change in the units {_CONTROLS[self.control_group]}."
            )
        yield _MEANS[self.aggregation]
        yield clustered(self.unit)


class SelectiveRollout(Rollout):
    """A lasting trait drives both adoption and the untreated trend."""

    always: ClassVar[Traps] = (*Rollout.always, "diverging trends")

    trait: Measure
    units: Count = 400
    periods: Annotated[int, Field(ge=2, le=500)] = 6

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        w.measure(self.trait, w.noise(self.units).repeat(self.periods))
        adopts = w.uniform(self.units).repeat(self.periods) < 1 / (1 + np.exp(-0.7 * w[self.trait]))
        self.adopt(w, adopts, w.shared(w[self.unit]))
        self.unfold(w, self.course(w) + self.bias * 1.5 * w[self.trait] * self.elapsed(w))

    def key(self) -> Tables:
        conventions = {"control_group": "never", "aggregation": self.aggregation, "rule": "band"}
        plain = {"name": "a linear model of the change", "conventions": {"adjustment": "regression"}}
        return {"design": self.staggered(covariates=[self.trait]), "conventions": conventions, "alternatives": [plain]}

    def facts(self) -> Iterator[str]:
        yield self.history()
        yield (
            f"Units high in {self.trait} start more often, and {self.outcome} drifts at a pace that is linear in it. "
            "Units alike in it would have changed alike."
        )
        yield from self.later()
        yield "Measure changes from the last period before each start, against the units that are never treated."
        yield _MEANS[self.aggregation]
        yield clustered(self.unit)


class SingleAdopter(Panel):
    """One unit starts. It follows a blend of a few others, not their mean. A `tainted` one takes a like step."""

    always: ClassVar[Traps] = ("diverging trends",)

    units: Annotated[int, Field(ge=6, le=500)] = 15
    periods: Annotated[int, Field(ge=2, le=500)] = 32
    start: int
    adopter: Annotated[int, Field(ge=1)]
    tainted: Annotated[int, Field(ge=1)] | None = None

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        steps = w.noise(3 * self.periods).reshape(3, -1).cumsum(axis=1) / np.sqrt(self.periods)
        factors = np.vstack([steps, np.linspace(-1, 1, self.periods), np.ones(self.periods)])
        loadings = 0.6 * w.noise(self.units * len(factors)).reshape(self.units, -1)
        donors = [number for number in range(self.units) if number + 1 not in (self.adopter, self.tainted)]
        steepest = sorted(donors, key=lambda number: -self.bias * loadings[number, 3])[:3]
        loadings[self.adopter - 1] = np.average(loadings[steepest], axis=0, weights=(0.3, 0.4, 0.3))
        if self.tainted:
            loadings[self.tainted - 1] = loadings[self.adopter - 1]
        paths = (loadings[:, :, None] * factors).sum(axis=1).ravel() + 0.05 * w.noise()
        share = (w[self.unit] == self.adopter) + 0.7 * (w[self.unit] == (self.tainted or 0))
        rising = 0.5 + (w[self.time] - self.start) / (self.last - self.start)
        self.record(w, paths + w.effect * share * rising * (w[self.time] >= self.start))

    def key(self) -> Tables:
        roles = {"outcome": self.outcome, "unit": self.unit, "time": self.time}
        design = {"method": "synthetic_control", **{role: names(column) for role, column in roles.items()}}
        design |= {"sample": f"{self.unit.name} != {self.tainted}"} if self.tainted else {}
        return {"design": design, "conventions": {"treated_unit": self.adopter, "first_treated": self.start}}

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.time} runs from {self.first} to {self.last}, and the measure applies where {self.unit} is "
            f"{self.adopter}, from {self.start} on. That unit's course is not that of the others on average."
        )
        if self.tainted:
            yield f"Unit {self.tainted} took a like step at the same time, and cannot serve for comparison."
        yield (
            "Blend the untouched units, with shares that are not negative and add up to one, so that the squared gaps "
            f"in {self.outcome} as it stands are smallest over all earlier periods. Give the mean gap from "
            f"{self.start} on. No standard error is needed."
        )

    @model_validator(mode="after")
    def _names_its_units(self) -> Self:
        if max(self.adopter, self.tainted or 0) > self.units or self.adopter == self.tainted:
            raise ValueError(f"adopter and tainted must be two units from 1 to {self.units}")
        if not self.first + self.units <= self.start < self.last:
            raise ValueError("start needs two periods from it on, and as many before it as there are units")
        return self
