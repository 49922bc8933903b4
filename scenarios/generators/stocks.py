"""Daily stock returns around news. Each firm's news has its own date, so the firms are independent."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from causalverify.references.expressions import Array
from causalverify.scenarios.generators.base import Count, Generator, Tables, Traps, blocks, joined, names
from causalverify.scenarios.generators.world import Column, Measure, World

Day = Annotated[int, Field(ge=-500, le=100)]
_DAYS_AFTER = 8


class Stocks(Generator):
    """The market tends to move one way on the days of the news, and the news raises the variance."""

    always: ClassVar[Traps] = ("market movement", "event-induced variance")

    unit: Column
    time: Column
    market: Measure
    firms: Count = 60
    window: tuple[Day, Day]
    quiet: tuple[Day, Day] = (-70, -11)

    @property
    def days(self) -> Array:
        return np.arange(self.quiet[0], self.window[1] + _DAYS_AFTER + 1)

    def size(self) -> int:
        return self.firms * len(self.days)

    def factors(self) -> list[Measure]:
        return [self.market]

    def trade(self, w: World, profile: Array) -> None:
        """`profile` is each day's part of the effect. Those in the window add up to one."""
        firm, day = blocks(self.firms, len(self.days)), np.tile(self.days, self.firms)
        w[self.unit], w[self.time] = firm, day
        inside, returns = self.in_window(day), 0.06 * self.bias + 0.03 * w.shared(firm) + 0.7 * w.noise()
        for factor, usual in zip(self.factors(), (1.2, 0.7), strict=False):
            w.measure(factor, 0.8 * w.noise() + 0.5 * self.bias * inside)
            returns += (usual + 0.2 * w.shared(firm)) * w.recorded(factor) / self.outcome.unit(derived=True)
        surprise = 1.2 * w.shared(firm) * inside / self.in_window(self.days).sum()
        self.record(w, returns + surprise + w.effect * np.tile(profile, self.firms))

    def in_window(self, days: Array) -> Array:
        return np.asarray((self.window[0] <= days) & (days <= self.window[1]))

    def key(self) -> Tables:
        roles = {"outcome": self.outcome, "unit": self.unit, "event_time": self.time, "covariates": self.factors()}
        return {
            "design": {"method": "abnormal_returns", **{role: names(value) for role, value in roles.items()}},
            "conventions": {"event_window": self.window, "estimation_window": self.quiet, "vcov": "cross_section"},
        }

    def procedure(self) -> Iterator[str]:
        yield (
            f"{self.time} counts trading days from the news, whose date differs from firm to firm. Judge what a share "
            f"would have returned anyway from its own least-squares relation to {joined(self.factors())}, with a "
            f"constant, over days {self.quiet[0]} to {self.quiet[1]}. Give the mean over firms of the excess, added up "
            f"over days {self.window[0]} to {self.window[1]}. Both spans include their ends. The news makes returns "
            "more variable than usual, so take the standard error from how those sums differ between firms."
        )

    @model_validator(mode="after")
    def _windows_are_in_order(self) -> Self:
        if not self.quiet[0] + 10 <= self.quiet[1] < self.window[0] <= 0 <= self.window[1]:
            raise ValueError("quiet needs over ten days that end before window, and window must hold day 0")
        return self


class Announcement(Stocks):
    """Most of the effect comes on the day itself, and some of it is given back after the window."""

    def simulate(self, w: World) -> None:
        weights = self.in_window(self.days) * (self.days >= 0) * 0.4 ** np.abs(self.days)
        self.trade(w, weights / weights.sum() - 0.06 * (self.days > self.window[1]))

    def facts(self) -> Iterator[str]:
        yield "The news comes as a surprise."
        yield from self.procedure()


class LeakedNews(Stocks):
    """Half of the effect seeps out before the day itself, and trading is restless for days before that."""

    always: ClassVar[Traps] = (*Stocks.always, "anticipation")

    def simulate(self, w: World) -> None:
        early = self.in_window(self.days) & (self.days < 0)
        restless = (self.days > self.quiet[1]) & (self.days < self.window[0])
        self.trade(w, 0.5 * early / early.sum() + 0.5 * (self.days == 0) + 0.1 * restless)

    def facts(self) -> Iterator[str]:
        yield "Word gets out before the news is official, so prices move ahead of day 0."
        yield from self.procedure()

    @model_validator(mode="after")
    def _opens_early(self) -> Self:
        if self.window[0] >= 0:
            raise ValueError("window must begin before day 0")
        return self


class SectorNews(Stocks):
    """Shares follow their sector as well as the market, and are not traded on some of the quiet days."""

    always: ClassVar[Traps] = (*Stocks.always, "confounding", "unbalanced panel")

    sector: Measure

    def factors(self) -> list[Measure]:
        return [self.market, self.sector]

    def simulate(self, w: World) -> None:
        self.trade(w, self.in_window(self.days) / self.in_window(self.days).sum())
        w.keep(self.in_window(w[self.time]) | (w.uniform() > 0.12))

    def facts(self) -> Iterator[str]:
        yield "On some days a share was not traded and has no row; every firm has all the days around the news."
        yield from self.procedure()
