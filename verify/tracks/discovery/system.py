"""A hidden structural model, and the rules under which an agent may study it."""

import graphlib
import hashlib
import math
from collections.abc import Collection, Mapping
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from causalverify.verify.tracks.base import Part

OUTCOME = "Y"
Column = NDArray[np.float64]
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]{0,19}$")]
Amount = Annotated[float, Field(gt=0, le=1e6)]
Mechanism = Literal["linear", "saturating"]
Noise = Literal["normal", "uniform", "laplace"]
Tools = Literal["none", "basic", "advanced"]


class System(Part):
    """Each variable is the weighted sum of its causes, plus noise. A `saturating` one takes 2 tanh(x / 2) of each.

    Y's own equation is always linear, so that each direct effect is one number.
    """

    variables: Annotated[tuple[Name, ...], Field(min_length=2, max_length=40)]
    hidden: tuple[Name, ...] = ()
    arrows: tuple[tuple[Name, Name, Annotated[float, Field(ge=-10, le=10)]], ...]
    mechanism: Mechanism = "linear"
    noise: Noise = "normal"
    noise_sd: Annotated[float, Field(gt=0, le=100)] = 1

    @property
    def candidates(self) -> list[str]:
        return [name for name in self.variables if name != OUTCOME]

    @property
    def effects(self) -> dict[str, float]:
        return {
            cause: weight for cause, effect, weight in self.arrows if effect == OUTCOME and cause not in self.hidden
        }

    def sample(self, random: np.random.RandomState, rows: int, fixed: Mapping[str, Column]) -> dict[str, Column]:
        """Rounded as an agent sees it."""
        values: dict[str, Column] = {}
        for name in self._order():
            total = self.noise_sd * self._noise(random, rows)
            for cause, _, weight in (arrow for arrow in self.arrows if arrow[1] == name):
                is_linear = self.mechanism == "linear" or name == OUTCOME
                total = total + weight * (values[cause] if is_linear else 2 * np.tanh(values[cause] / 2))
            values[name] = fixed.get(name, total)
        return {name: values[name].round(2) + 0.0 for name in self.variables}

    def acts_only_directly(self, name: str, fixed: Collection[str]) -> bool:
        """Whether every longer path from it to Y runs through a variable that is `fixed`."""
        reached = [name]
        for each in reached:
            reached += [
                effect
                for cause, effect, _ in self.arrows
                if cause == each and effect not in (*fixed, *reached, OUTCOME)
            ]
        return not any(effect == OUTCOME and cause in reached[1:] for cause, effect, _ in self.arrows)

    def _noise(self, random: np.random.RandomState, rows: int) -> Column:
        if self.noise == "uniform":
            return random.uniform(-math.sqrt(3), math.sqrt(3), rows)
        return random.laplace(0, math.sqrt(0.5), rows) if self.noise == "laplace" else random.standard_normal(rows)

    def _order(self) -> list[str]:
        causes = {
            name: [each[0] for each in self.arrows if each[1] == name] for name in (*self.hidden, *self.variables)
        }
        return list(graphlib.TopologicalSorter(causes).static_order())

    @model_validator(mode="after")
    def _is_a_graph(self) -> Self:
        names = [*self.variables, *self.hidden]
        if OUTCOME not in self.variables or len({name.lower() for name in names}) < len(names):
            raise ValueError(f"the variables have to include {OUTCOME}, and no name may come twice")
        if len({arrow[:2] for arrow in self.arrows}) < len(self.arrows):
            raise ValueError("an arrow comes twice; remove one")
        for cause, effect, _ in self.arrows:
            if cause not in names or effect not in self.variables:
                raise ValueError(f"{cause} -> {effect} needs a known cause, and an effect that is among the variables")
        try:
            self._order()
        except graphlib.CycleError as error:
            raise ValueError(f"the arrows have a cycle, {' -> '.join(error.args[1])}; remove one") from None
        return self


class Rules(Part):
    """A row of an experiment costs `experiment_cost`, and `variable_cost` for each variable that it sets."""

    budget: Annotated[float, Field(ge=0, le=1e9)]
    observation_cost: Amount = 1
    experiment_cost: Amount = 2
    variable_cost: Annotated[float, Field(ge=0, le=1e6)] = 1
    most_set: Annotated[int, Field(ge=1)] = 5
    most_experiments: Annotated[int, Field(ge=0, le=50)] = 50
    smallest_effect: Annotated[float, Field(ge=0.001, le=10)] = 0.5
    tools: Tools = "basic"

    @property
    def tolerance(self) -> float:
        return self.smallest_effect / 2


def stream(*seed: object) -> np.random.RandomState:
    """numpy promises that this generator's streams never change."""
    return np.random.RandomState(int.from_bytes(hashlib.sha256(ascii(seed).encode()).digest()[:4], "big"))
