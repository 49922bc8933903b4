"""The items: worlds of four levels, each under ten conditions."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from causalverify.verify.tracks.base import Recipe
from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.discovery.items import Given, Quest
from causalverify.verify.tracks.discovery.system import Amount, Mechanism, Noise, Rules, System, Tools
from causalverify.verify.tracks.discovery.worlds import Shape, draw_system


class Level(NamedTuple):
    """The default budget pays for so many `rows` on each variable."""

    variables: tuple[int, int]
    rows: int
    rules: dict[str, Any]


class Condition(NamedTuple):
    kind: Literal["tools", "script"] = "tools"
    tools: Tools = "basic"
    given: Given = "nothing"
    scale: float = 1


LEVELS = {
    "one-experiment": Level((6, 8), 55, {"most_experiments": 1, "most_set": 40}),
    "sequential": Level((9, 18), 75, {}),
    "cost-power": Level((8, 14), 140, {"smallest_effect": 0.3, "variable_cost": 2}),
    "conflicting": Level((8, 14), 180, {}),
}
CONDITIONS = {
    "basic": Condition(),
    "none": Condition(tools="none"),
    "advanced": Condition(tools="advanced"),
    "script": Condition("script", "none"),
    "graph": Condition(tools="advanced", given="graph"),
    "evidence": Condition(tools="advanced", given="evidence"),
    "eighth": Condition(scale=0.125),
    "quarter": Condition(scale=0.25),
    "half": Condition(scale=0.5),
    "double": Condition(scale=2),
}
_OF_A_SYSTEM = {"mechanism", "noise", "noise_sd"}
_OF_A_CONDITION = {"agent", "tools", "given", "budget"}


class Settings(Recipe):
    """What is left out is as the level has it. Any of the last four makes one condition, in place of the ten."""

    seed: Annotated[int, Field(ge=0, lt=10**18)] = 0
    worlds: Annotated[int, Field(ge=1, le=5000)] = 25
    level: Literal["one-experiment", "sequential", "cost-power", "conflicting"] | None = None
    variables: Annotated[int, Field(ge=4, le=40)] | None = None
    parents: Annotated[int, Field(ge=2, le=10)] | None = None
    density: Annotated[float, Field(ge=0, le=3)] = 1.3
    confounding: Annotated[float, Field(ge=0, le=1)] = 0.85
    mechanism: Mechanism = "linear"
    noise: Noise = "normal"
    noise_sd: Annotated[float, Field(gt=0, le=100)] = 1
    smallest_effect: Annotated[float, Field(ge=0.1, le=1)] | None = None
    observation_cost: Amount | None = None
    experiment_cost: Amount | None = None
    variable_cost: Annotated[float, Field(ge=0, le=1e6)] | None = None
    most_set: Annotated[int, Field(ge=1)] | None = None
    most_experiments: Annotated[int, Field(ge=0, le=50)] | None = None
    budget: Annotated[float, Field(ge=0, le=1e9)] | None = None
    agent: Literal["tools", "script"] = "tools"
    tools: Tools = "basic"
    given: Given = "nothing"

    def items(self) -> Iterator[Quest]:
        """By condition, so that the first few are of one and span the levels."""
        is_own = self.model_fields_set & _OF_A_CONDITION
        conditions = {"own": Condition(self.agent, self.tools, self.given)} if is_own else CONDITIONS
        levels = [self.level] if self.level else [*LEVELS]
        worlds = [(level, *self._world(level, number)) for number in range(1, self.worlds + 1) for level in levels]
        for label, each in conditions.items():
            for level, name, system, rules in worlds:
                budget = 0 if each.given == "evidence" else rules.budget * each.scale
                yield Quest(
                    id=f"discovery-{label}-{name}",
                    level=level,
                    world=name,
                    seed=name,
                    system=system,
                    rules=Rules.model_validate(rules.model_dump() | {"budget": budget, "tools": each.tools}),
                    **{key: getattr(each, key) for key in ("kind", "given", "scale")},
                )

    def _world(self, label: str, number: int) -> tuple[str, System, Rules]:
        level, chance = LEVELS[label], Chance("discovery", self.seed, label, number)
        rules = Rules.model_validate(
            {"budget": 0} | level.rules | self.model_dump(include=set(Rules.model_fields), exclude_none=True)
        )
        variables = self.variables or max(chance.whole(*level.variables), (self.parents or 0) + 2)
        parents = self.parents or min(chance.whole(2, 4), variables - 2)
        shape = Shape(variables, parents, rules.smallest_effect, self.density, self.confounding, label == "conflicting")
        system = draw_system(chance, shape).model_copy(update=self.model_dump(include=_OF_A_SYSTEM))
        if self.budget is None:
            at_once = min(rules.most_set, variables - 1)
            row = rules.experiment_cost + rules.variable_cost * at_once
            rules = rules.model_copy(
                update={"budget": 10.0 * math.ceil(level.rows * row * (variables - 1) / at_once / 10)}
            )
        return f"s{self.seed}-" * bool(self.seed) + f"{label}-{number:02}", system, rules

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.variables and self.parents and self.parents > self.variables - 2:
            raise ValueError("parents has to be at least 2 less than variables")
        return self
