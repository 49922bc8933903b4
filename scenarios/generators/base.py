"""What a generator is: one set of parameters, from which come the data, the facts of the prompt, and the key."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from causalverify.references import Analysis, Data
from causalverify.references.expressions import Array
from causalverify.scenarios.generators.world import Column, Measure, World

Traps = tuple[str, ...]
Tables = dict[str, Any]
Count = Annotated[int, Field(ge=2, le=1_000_000)]
Background = Annotated[tuple[Measure, ...], Field(min_length=1, max_length=4)]

HIDDEN = "something unrecorded"
ROBUST = "Give a standard error that does not assume equal variances."
LINEARLY = "Fit one linear equation, with whatever you adjust for entered as it stands."
_LARGEST_EFFECT = 5  # on the standard scale, where the ends of the range lie at 10
_FEWEST_ROWS, _MOST_ROWS = 20, 1_000_000
# Of each background column in turn, on the treatment and on the outcome.
_PULLS, _PUSHES = (1, -0.5, 0.4, 0.3), (1, -0.4, -0.3, 0.3)


class Generator(BaseModel):
    """`effect` is in the outcome's units. `bias` scales, and signs, how the confounders move the outcome."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    # What makes every scenario of this generator hard. `traps` adds what its parameters switch on.
    always: ClassVar[Traps] = ()

    name: str
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    effect: FiniteFloat
    bias: Annotated[float, Field(ge=-2, le=2)] = 1
    simpson: bool = False
    outcome: Measure

    @abstractmethod
    def size(self) -> int:
        """How many rows are simulated."""

    @abstractmethod
    def simulate(self, w: World) -> None: ...

    @abstractmethod
    def key(self) -> Tables:
        """The `design`, `conventions` and `alternatives` of a task.toml."""

    @abstractmethod
    def facts(self) -> Iterator[str]:
        """Sentences for the prompt, with all that a careful analyst needs to reach the key."""

    def brief(self) -> str:
        sentences = list(self.facts())
        if any(column.gaps for column in self.columns()):
            sentences.append(
                "Some cells are empty, for reasons unrelated to anything else. Fill none in, and use in every step "
                "just the rows that have all the values which your analysis needs."
            )
        return " ".join([*sentences, f"Report the effect in the units of {self.outcome}{self.per_dose()}."])

    def traps(self) -> Traps:
        found = {"simpson": self.simpson, "missing values": any(column.gaps for column in self.columns())}
        return (*self.always, *(trap for trap, present in found.items() if present))

    def faults(self, reference: Analysis, data: Data) -> Iterator[str]:
        """The design checks, beyond a task's flags, that a data set has to pass."""
        yield from ()

    def columns(self) -> list[Column]:
        """The indices come first, and the others by name, so that their order tells nothing."""
        values = (each for _, value in self for each in (value if isinstance(value, tuple) else (value,)))
        indices = [getattr(self, role, None) for role in ("unit", "second_unit", "time")]
        found = [each for each in values if isinstance(each, Column)]
        return sorted(found, key=lambda each: (indices.index(each) if each in indices else len(indices), each.name))

    def world(self, seed: int | None = None, effect: float | None = None, spread: float = 1) -> World:
        standard = (self.effect if effect is None else effect) * self.dose_unit() / self.outcome.unit(derived=True)
        world = World(self.seed if seed is None else seed, self.size(), standard, spread)
        self.simulate(world)
        world.finish()
        return world

    def dose_unit(self) -> float:
        return 1

    def per_dose(self) -> str:
        return ""

    def record(self, w: World, outcome: Array) -> None:
        w.measure(self.outcome, outcome, derived=True, spread=w.spread)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        names = [column.name.casefold() for column in self.columns()]
        if len(set(names)) < len(names):
            raise ValueError("two columns have the same name; rename one")
        if not _FEWEST_ROWS <= self.size() <= _MOST_ROWS:
            raise ValueError(f"it would have {self.size():,} rows; give it from {_FEWEST_ROWS} to {_MOST_ROWS:,}")
        if abs(self.effect) * self.dose_unit() > _LARGEST_EFFECT * self.outcome.unit(derived=True):
            raise ValueError("the effect would push the outcome out of its range; lower effect, or widen the range")
        return self


class Exposure(Generator):
    """A generator with a column for the treatment, and so with a causal graph."""

    treatment: Column
    mediator: Measure | None = None
    aftermath: Measure | None = None

    def respond(self, w: World, untreated: Array, gain: Array | float = 1, target: Array | None = None) -> None:
        """Sets the outcome and what comes with it. The estimand is the mean `gain` in the `target` rows."""
        causes, detour = w.take_reads(), np.zeros(w.rows)
        if self.mediator:
            w[self.mediator] = w[self.treatment] + w.noise()
            detour = 0.5 * (w[self.mediator] - w[self.treatment])
        w.reread(causes)
        self.record(w, untreated + w.effect * gain * w[self.treatment] + detour)
        if target is None or target.any():
            w.gain = float(np.average(np.broadcast_to(gain, w.rows), weights=target))
        if self.aftermath:
            w[self.aftermath] = 0.6 * w[self.outcome] + 0.8 * w[self.treatment] + 0.8 * w.noise()

    def later(self) -> Iterator[str]:
        """The facts about what is recorded after the treatment."""
        if self.mediator:
            yield (
                f"{self.mediator} responds to {self.treatment}, and moves {self.outcome} in turn; the question is "
                "about the whole effect, by every route."
            )
        if self.aftermath:
            yield f"{self.aftermath} is recorded last, and reflects both {self.treatment} and {self.outcome}."

    def traps(self) -> Traps:
        return (*super().traps(), *["mediator"] * bool(self.mediator), *["collider"] * bool(self.aftermath))

    def design(self, method: str, **roles: object) -> Tables:
        """Columns stand for their names, and None for nothing."""
        given = {"outcome": self.outcome, "treatment": self.treatment, **roles}
        return {"method": method} | {role: names(value) for role, value in given.items() if value is not None}


class CrossSection(Exposure):
    """Its size is given outright, and does not follow from units and periods."""

    rows: Count = 1500

    def size(self) -> int:
        return self.rows


class Dose(Exposure):
    """The treatment is an amount."""

    treatment: Measure

    def dose_unit(self) -> float:
        return self.treatment.unit(derived=True)

    def per_dose(self) -> str:
        return f", for one more unit of {self.treatment}"


def names(value: object) -> object:
    if isinstance(value, list | tuple):
        return [names(each) for each in value if each is not None]
    return value.name if isinstance(value, Column) else value


def joined(columns: Sequence[Column | None]) -> str:
    texts = [str(column) for column in columns if column]
    return " and ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))


def clustered(column: Column) -> str:
    return f"Rows with the same {column} are not independent, and the standard error has to allow for that."


def draw_background(w: World, columns: Sequence[Measure], finer: int = 0) -> None:
    for column in columns:
        w.measure(column, w.noise(), finer=finer)


def pull(w: World, columns: Sequence[Measure]) -> Array:
    """How the background moves the treatment. The first column counts most, and raises it."""
    return sum((weight * w[column] for weight, column in zip(_PULLS, columns, strict=False)), np.zeros(w.rows))


def push(w: World, columns: Sequence[Measure]) -> Array:
    """How the background moves the outcome."""
    return sum((weight * w[column] for weight, column in zip(_PUSHES, columns, strict=False)), np.zeros(w.rows))


def blocks(groups: int, each: int, first: int = 1) -> Array:
    """Ids for `groups` runs of `each` rows."""
    return np.repeat(np.arange(first, first + groups), each)
