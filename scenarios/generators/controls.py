"""Worlds in which the hard part is what to hold fixed, and how."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from causalverify.scenarios.generators.base import (
    HIDDEN,
    LINEARLY,
    ROBUST,
    Background,
    Count,
    CrossSection,
    Dose,
    Exposure,
    Tables,
    Traps,
    blocks,
    draw_background,
    joined,
    pull,
    push,
)
from causalverify.scenarios.generators.selection import any_adjustment
from causalverify.scenarios.generators.world import Column, Measure, World


def _held_out(generator: Exposure) -> str:
    return (
        f"Predict {generator.treatment} and {generator.outcome} in five folds, each from the other four, and relate "
        "what is left of the one to what is left of the other."
    )


class TangledControls(CrossSection):
    """Either of two columns closes the back door. A third, the `echo`, looks like a confounder and opens one."""

    always: ClassVar[Traps] = ("confounding", "collider")

    root: Measure
    branch: Measure
    echo: Measure
    any_method: bool = False
    rows: Count = 2000

    def simulate(self, w: World) -> None:
        draw_background(w, [self.root])
        w[self.branch] = 1.2 * w[self.root] + w.noise()
        w[self.echo] = 1.2 * w["a taste"] + 1.2 * w["a circumstance"] + 0.4 * w.noise()
        # Bounded odds keep every estimator well behaved.
        w[self.treatment] = w.uniform() < 0.5 + 0.08 * w[self.root] + 0.2 * np.tanh(2 * w["a taste"])
        self.respond(
            w,
            self.bias * (0.7 * w[self.branch] + 0.9 * w["a circumstance"])
            + w.noise() * (0.3 + 0.4 * w[self.treatment]),
        )

    def key(self) -> Tables:
        design = self.design("regression", estimand="ate", covariates=[self.branch])
        return any_adjustment(design) if self.any_method else {"design": design, "conventions": {"vcov": "HC1"}}

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.root} sways {self.treatment}. It also shapes {self.branch}, and reaches {self.outcome} in no other "
            f"way. {self.echo} was recorded beforehand too, and has no effect on anything: it reflects two unrecorded "
            f"and unrelated things, of which one sways {self.treatment} alone and the other {self.outcome} alone. "
            f"Nothing else bears on both, and {self.treatment} leaves {self.branch} unchanged."
        )
        yield from self.later()
        yield "Give the mean effect over all cases, by any sound method." if self.any_method else f"{LINEARLY} {ROBUST}"


class CrossedPairs(Dose):
    """Every unit of one kind meets every unit of another, and both bring shocks of their own."""

    always: ClassVar[Traps] = ("shared shocks", "confounding")

    unit: Column
    second_unit: Column
    background: Background
    units: Count = 50

    def size(self) -> int:
        return self.units**2

    def simulate(self, w: World) -> None:
        first, second = blocks(self.units, self.units), np.tile(np.arange(1, self.units + 1), self.units)
        w[self.unit], w[self.second_unit] = first, second
        draw_background(w, self.background)
        w[self.treatment] = 0.6 * (w.shared(first) + w.shared(second) + pull(w, self.background)) + 0.8 * w.noise()
        shocks = 0.5 * (w.shared(first) + w.shared(second))
        self.respond(w, self.bias * 0.8 * push(w, self.background) + shocks + 0.8 * w.noise())

    def key(self) -> Tables:
        design = self.design(
            "regression", estimand="ate", covariates=self.background, cluster=[self.unit, self.second_unit]
        )
        return {"design": design, "conventions": {"vcov": "CR1"}}

    def facts(self) -> Iterator[str]:
        yield (
            f"Nothing bears on both {self.treatment} and {self.outcome} but {joined(self.background)}, fixed "
            "beforehand."
        )
        yield from self.later()
        yield f"{LINEARLY} Give neither {self.unit} nor {self.second_unit} levels of its own."
        yield (
            f"Two rows are not independent if they share their {self.unit} or their {self.second_unit}, and the "
            "standard error has to allow for both at once."
        )


class ManyControls(Dose, CrossSection):
    """`count` columns named after `family`, of which four matter."""

    always: ClassVar[Traps] = ("confounding",)

    family: Measure
    count: Annotated[int, Field(ge=8, le=99)] = 24
    rows: Count = 1000

    def members(self) -> list[Measure]:
        named = (
            {"name": f"{self.family.name}_{n:02}", "note": f"{self.family.note}, number {n}"}
            for n in range(1, self.count + 1)
        )
        return [self.family.model_copy(update=each) for each in named]

    def columns(self) -> list[Column]:
        return [*(column for column in super().columns() if column != self.family), *self.members()]

    def simulate(self, w: World) -> None:
        members = self.members()
        draw_background(w, members)
        chosen = members[2 :: self.count // 4 - 1][:4]
        w[self.treatment] = 0.8 * pull(w, chosen) + w.noise()
        self.respond(w, self.bias * 0.8 * push(w, chosen) + w.noise())

    def key(self) -> Tables:
        return {
            "design": self.design("dml", estimand="ate", covariates=self.members()),
            "conventions": {"learner": "lasso", "folds": 5},
            "alternatives": [{"name": "one regression", "design": {"method": "regression"}}],
        }

    def facts(self) -> Iterator[str]:
        members = self.members()
        yield (
            f"A few of the columns {members[0]} to {members[-1]}, all fixed beforehand, bear on both {self.treatment} "
            "and the outcome, in straight lines. Nobody knows which, and nothing else does."
        )
        yield from self.later()
        yield f"Use a sparse linear learner. {_held_out(self)}"


class CurvedConfounding(Dose, CrossSection):
    """The background works through squares and products, which straight lines miss."""

    always: ClassVar[Traps] = ("confounding", "curvature")

    background: Annotated[Background, Field(min_length=2)]

    def simulate(self, w: World) -> None:
        draw_background(w, self.background)
        w[self.treatment] = 0.4 * pull(w, self.background) + self._curve(w) + w.noise()
        self.respond(w, self.bias * (0.5 * push(w, self.background) + self._curve(w)) + w.noise())

    def key(self) -> Tables:
        plain = [column.name for column in self.background]
        products = [f"I({first} * {second})" for number, first in enumerate(plain) for second in plain[number:]]
        return {
            "design": self.design("dml", estimand="ate", covariates=self.background),
            "conventions": {"learner": "quadratic", "folds": 5},
            "alternatives": [
                {"name": "one regression", "design": {"method": "regression", "covariates": plain + products}}
            ],
        }

    def facts(self) -> Iterator[str]:
        yield (
            f"Nothing bears on both {self.treatment} and {self.outcome} but {joined(self.background)}, fixed "
            "beforehand. They act through their levels, squares and pairwise products, so use least squares on those."
        )
        yield from self.later()
        yield _held_out(self)

    def _curve(self, w: World) -> np.ndarray:
        first, second = (w[column] for column in self.background[:2])
        return np.asarray(0.4 * (first**2 - 1 + first * second))


class SingleChannel(Dose, CrossSection):
    """Something unrecorded confounds, but the whole effect passes through a column that it does not touch."""

    always: ClassVar[Traps] = ("hidden confounding",)

    channel: Measure
    background: Annotated[tuple[Measure, ...], Field(max_length=4)] = ()
    mediator: None = None
    aftermath: None = None

    def simulate(self, w: World) -> None:
        draw_background(w, self.background)
        w[self.treatment] = w[HIDDEN] + 0.4 * pull(w, self.background) + w.noise()
        w[self.channel] = 0.8 * w[self.treatment] + 0.5 * pull(w, self.background) + w.noise()
        noise = w.noise() * (0.6 + 0.2 * abs(w[self.channel]))
        untreated = self.bias * (w[HIDDEN] + 0.6 * push(w, self.background)) + noise
        self.record(w, untreated + w.effect / 0.8 * w[self.channel])

    def key(self) -> Tables:
        design = self.design("front_door", estimand="ate", mediator=self.channel, covariates=self.background)
        return {"design": design, "conventions": {"vcov": "HC1"}}

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} and {self.outcome} share causes that nobody recorded. {self.treatment} can reach "
            f"{self.outcome} only by changing {self.channel}, and those causes have no hold of their own on "
            f"{self.channel}."
        )
        if self.background:
            yield f"Fixed beforehand, and bearing on all three: {joined(self.background)}."
        yield f"Use straight lines throughout, with no products of columns. {ROBUST}"
