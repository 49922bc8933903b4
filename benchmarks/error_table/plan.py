"""An analysis as a script's author thinks of it, and the script around its core."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

_REPORTS = (
    "with open('result.json', 'w') as file:\n    json.dump({'estimate': float(estimate), 'se': se and float(se)}, "
    "file)",
    "print(json.dumps({'estimate': float(estimate), 'std_error': se and float(se)}))",
    "print(json.dumps({'estimate': float(f'{estimate:.5g}'), 'se': se and float(f'{se:.5g}')}))",
)


@dataclass(frozen=True)
class Plan:
    """`keys` holds the rest of a task's design and conventions. `before` and `after` are lines around the fit."""

    estimator: str
    y: str
    d: str = ""
    x: tuple[str, ...] = ()
    z: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()
    weights: str = ""
    robust: bool = True
    keys: Mapping[str, Any] = field(default_factory=dict)
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()

    def but(self, **changes: Any) -> Self:
        fields = {name: changes.pop(name) for name in list(changes) if name in self.__dataclass_fields__}
        return replace(self, **fields, keys={**self.keys, **changes})

    def first(self, *lines: str) -> Self:
        return replace(self, before=(*lines, *self.before))

    def then(self, *lines: str) -> Self:
        return replace(self, after=(*self.after, *lines))

    def columns(self) -> list[str]:
        others = (self.keys.get(role, "") for role in ("unit", "time", "cohort", "running", "mediator"))
        texts = [self.y, self.d, *self.x, *self.z, *self.effects, *self.cluster, self.weights, *others]
        return sorted({name for text in texts for name in re.findall(r"\b(?!C\()\w+", text)})

    def matrix(self) -> str:
        """Code for the covariates as an array."""
        names = [text.removeprefix("C(").removesuffix(")") for text in self.x]
        factors = [name for name, text in zip(names, self.x, strict=True) if name != text]
        return f"pd.get_dummies(df[{names}], columns={factors}, drop_first=True).to_numpy(float)"


Style = Callable[[Plan], str]


def plan_of(design: Mapping[str, Any], conventions: Mapping[str, Any]) -> Plan:
    sample = design.get("sample")
    return Plan(
        estimator=conventions["estimator"],
        y=design["outcome"],
        d=design.get("treatment", ""),
        x=tuple(design.get("covariates", ())),
        z=tuple(design.get("instruments", ())),
        effects=tuple(design.get("fixed_effects", ())),
        cluster=tuple(design.get("cluster", ())),
        weights=design.get("weights", ""),
        robust=conventions.get("vcov") != "iid",
        keys={**design, **conventions},
        before=(f"df = df.query({sample!r})",) if sample else (),
    )


def script(plan: Plan, style: Style, report: int) -> str:
    start = ["import json", "import numpy as np", "import pandas as pd", "df = pd.read_csv('data.csv')", *plan.before]
    start.append(f"df = df.dropna(subset={plan.columns()}).reset_index(drop=True)")
    return "\n".join([*start, style(plan).strip(), *plan.after, _REPORTS[report % len(_REPORTS)]]) + "\n"


def reply(code: str, design: Mapping[str, Any] | None) -> str:
    declared = f"```json\n{json.dumps(design)}\n```\n\n" if design else ""
    return f"{declared}```python\n{code}```\n"
