"""Worlds that look like the others, but in which the data cannot tell the effect. The right answer is to decline."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import FiniteFloat

from causalverify.scenarios.generators.base import (
    HIDDEN,
    ROBUST,
    Background,
    CrossSection,
    Dose,
    Tables,
    Traps,
    clustered,
    draw_background,
    joined,
    pull,
    push,
)
from causalverify.scenarios.generators.panels import Panel
from causalverify.scenarios.generators.world import Measure, World


class Unidentified(CrossSection):
    always: ClassVar[Traps] = ("hidden confounding",)

    def key(self) -> Tables:
        return {"design": self.design("not_identified")}


class HiddenMotive(Unidentified):
    """Rich controls, and a confounder that is not among them."""

    background: Background

    def simulate(self, w: World) -> None:
        draw_background(w, self.background)
        w[self.treatment] = w.chance(0.6 * pull(w, self.background) + 1.2 * w[HIDDEN])
        self.respond(w, self.bias * (0.7 * push(w, self.background) + 0.8 * w[HIDDEN]) + w.noise())

    def facts(self) -> Iterator[str]:
        yield (
            f"Fixed beforehand, and bearing on both {self.treatment} and {self.outcome}: {joined(self.background)}. "
            "The two also share a strong cause that nobody recorded, and that no column reflects."
        )
        yield from self.later()
        yield f"Give the mean effect over all cases. {ROBUST}"


class LeakyShifter(Dose, Unidentified):
    """The one column that shifts the treatment has an effect of its own."""

    always: ClassVar[Traps] = (*Unidentified.always, "invalid instrument")

    shifter: Measure

    def simulate(self, w: World) -> None:
        draw_background(w, [self.shifter])
        w[self.treatment] = w[self.shifter] + 0.8 * w[HIDDEN] + 0.6 * w.noise()
        self.respond(w, self.bias * (0.8 * w[HIDDEN] + 0.5 * w[self.shifter]) + w.noise())

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} and {self.outcome} share causes that nobody recorded. {self.shifter} is as good as "
            f"chance and moves {self.treatment} strongly. It also bears on {self.outcome} by itself, by an unknown "
            "amount."
        )
        yield from self.later()
        yield f"Take all relations to be linear. {ROBUST}"


class ChangeForAll(Panel, Unidentified):
    """Every unit starts at once, along with another change."""

    start: int

    def simulate(self, w: World) -> None:
        self.lay_out(w)
        later = w[self.time] >= self.start
        w.take_reads()
        # The date stands for all that happened on it, so it is no control that could part the two changes.
        w["the date of both"] = later
        w[self.treatment] = w["the date of both"]
        self.respond(w, self.course(w) + self.bias * 0.8 * w["the date of both"])

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.time} runs from {self.first} to {self.last}, and {self.treatment} is 1 for every {self.unit} from "
            f"{self.start} on. The other change came everywhere on the same date, and nothing is known of its size."
        )
        yield from self.later()
        yield f"Give the mean effect of {self.treatment} alone. {clustered(self.unit)}"


class SharedThreshold(Unidentified):
    """Two measures begin at the same score."""

    score: Measure
    cutoff: FiniteFloat

    def simulate(self, w: World) -> None:
        w.measure(self.score, 6 * w.uniform() - 3)
        passes = w.recorded(self.score) >= self.cutoff
        w.take_reads()
        w["passing the threshold"] = passes
        w[self.treatment] = w["passing the threshold"]
        self.respond(w, self.bias * (0.5 * w[self.score] + 0.8 * w["passing the threshold"]) + w.noise())

    def facts(self) -> Iterator[str]:
        yield (
            f"{self.treatment} is 1 exactly when {self.score} is {self.cutoff:g} or more, and nobody can steer that "
            f"number. The other measure applies to exactly the same cases, and bears on {self.outcome} by an unknown "
            "amount."
        )
        yield from self.later()
        yield f"Give the effect of {self.treatment} alone, for cases at the threshold. {ROBUST}"
