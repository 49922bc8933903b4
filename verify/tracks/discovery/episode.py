"""One agent's dealings with one system. The same actions always get the same results."""

import json
from collections.abc import Iterable, Sequence

import numpy as np

from causalverify.verify.tracks.answers import named
from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.discovery import tools
from causalverify.verify.tracks.discovery.actions import (
    Action,
    Budget,
    Experiment,
    Observe,
    Power,
    Regress,
    Submit,
    Summary,
    action_in,
)
from causalverify.verify.tracks.discovery.system import OUTCOME, Column, Rules, System, stream
from causalverify.verify.tracks.discovery.tools import Data

MOST_STEPS, MOST_REFUSALS, MOST_ROWS_IN_ALL = 60, 3, 10_000
TOOLS = {"none": (), "basic": ("describe", "compare"), "advanced": ("describe", "compare", "regress", "power")}

_KEPT_OF_A_REPLY = 200


class Episode:
    """`steps` are each action, and its result, as lines of JSON. `effects` are those that were submitted."""

    def __init__(self, system: System, rules: Rules, seed: str, briefing: str = "") -> None:
        self.system, self.rules, self._seed, self._briefing = system, rules, seed, briefing
        self.steps: list[tuple[str, str]] = []
        self.data: list[Data] = []
        self.given = self.refusals = 0
        self.spent = 0.0
        self.effects: dict[str, float] | None = None
        self._refusal: Invalid | None = None

    @property
    def is_over(self) -> bool:
        return self.effects is not None or self.refusals >= MOST_REFUSALS or len(self.steps) >= MOST_STEPS

    def fault(self) -> Invalid:
        """Why nothing was submitted."""
        if self.refusals < MOST_REFUSALS and len(self.steps) >= MOST_STEPS:
            return Invalid("step_limit", f"it took {MOST_STEPS} steps and never submitted")
        if self._refusal:
            cause = "overspent" if self._refusal.cause == "overspent" else "illegal_action"
            return Invalid(cause, f"its last action was refused: {self._refusal}")
        return Invalid("no_submission", "it stopped without submitting")

    def give(self, experiment: Experiment) -> dict[str, object]:
        """Data that cost nothing."""
        self.given += 1
        return self._collect(experiment.n, experiment.vary, experiment.hold, experiment.values)

    def holds_an_action(self, reply: str) -> bool:
        try:
            return bool(action_in(reply))
        except Invalid:
            return False

    def act(self, reply: str) -> str:
        """A refused action costs nothing but a step."""
        line = ""
        try:
            line = json.dumps((action := action_in(reply)).model_dump())
            result, self._refusal = self._result(action), None
        except Invalid as fault:
            line = line or json.dumps({"unread": reply[:_KEPT_OF_A_REPLY], "because": str(fault)})
            result = self._refuse(fault)
        return self._record(line, result)

    def replay(self, line: str) -> None:
        """A line of a log. One that could not be read then stays so, whatever is left of it."""
        try:
            logged = json.loads(line) if line.startswith('{"unread"') else {}
        except (ValueError, RecursionError):
            logged = {}
        if isinstance(because := logged.get("because"), str):
            self._record(
                json.dumps(logged),
                self._refuse(Invalid("illegal_action", because[:300].encode(errors="replace").decode())),
            )
        else:
            self.act(line)

    def prompt(self) -> str:
        history = (
            f"Action {number}: {action}\nResult: {result}" for number, (action, result) in enumerate(self.steps, 1)
        )
        return "\n\n".join(
            [self._briefing, *history, "Reply with your next action, as one JSON object. Only the first counts."]
        )

    def log(self) -> str:
        return "".join(f"{action}\n" for action, _ in self.steps)

    def _refuse(self, fault: Invalid) -> dict[str, object]:
        self._refusal, self.refusals = fault, self.refusals + 1
        return {"error": str(fault)}

    def _record(self, line: str, result: dict[str, object]) -> str:
        self.steps.append((line, json.dumps(result, separators=(",", ":"))))
        return self.steps[-1][1]

    def _result(self, action: Action) -> dict[str, object]:
        match action:
            case Observe():
                self._pay(action.n, self.rules.observation_cost)
                return self._collect(action.n)
            case Experiment():
                return self._experiment(action)
            case Budget():
                return {"budget_left": self._left()}
            case Submit():
                effects = dict(zip(self._names(action.effects), action.effects.values(), strict=True))
                self.effects = {name: effect for name, effect in effects.items() if effect}
                return {"submitted": True}
        return self._analysis(action)

    def _experiment(self, action: Experiment) -> dict[str, object]:
        rules, names = self.rules, self._names([*action.vary, *action.hold])
        if len(names) > rules.most_set:
            raise Invalid(
                "illegal_action", f"an experiment may vary and hold at most {rules.most_set} variables in all"
            )
        if sum(bool(each.varied) for each in self.data[self.given :]) >= rules.most_experiments:
            raise Invalid("illegal_action", f"no more than {rules.most_experiments} experiments are allowed")
        if round(action.values[0], 2) == round(action.values[1], 2):
            raise Invalid("illegal_action", "the two values have to differ")
        self._pay(action.n, rules.experiment_cost + rules.variable_cost * len(names))
        return self._collect(action.n, names[: len(action.vary)], names[len(action.vary) :], action.values)

    def _analysis(self, action: Summary | Regress | Power) -> dict[str, object]:
        if action.action not in TOOLS[self.rules.tools]:
            raise Invalid("illegal_action", f"{action.action} is not among your tools")
        if isinstance(action, Power):
            return tools.rows_needed(action.effect, action.sd)
        if max(action.data) > len(self.data):
            raise Invalid("illegal_action", f"there is no data set {max(action.data)}")
        data = [self.data[number - 1] for number in dict.fromkeys(action.data)]
        if isinstance(action, Summary):
            return tools.describe(data[0]) if action.action == "describe" else tools.compare(data[0])
        outcome, *on = self._names([action.outcome, *action.on], self.system.variables)
        return tools.regress(data, outcome, on)

    def _names(self, given: Iterable[str], among: Sequence[str] = ()) -> list[str]:
        names = [named(each, self.system.variables, "it") for each in given]
        if len(set(names)) < len(names) or (OUTCOME in names and not among):
            raise Invalid("illegal_action", f"it names a variable twice, or {OUTCOME} where only the others can stand")
        return names

    def _pay(self, rows: int, each: float) -> None:
        if round(rows * each, 6) > self._left():
            raise Invalid("overspent", f"that costs {rows * each:g}, and {self._left():g} is left")
        if rows + sum(len(data.columns[OUTCOME]) for data in self.data) > MOST_ROWS_IN_ALL:
            raise Invalid("overspent", f"an episode may collect {MOST_ROWS_IN_ALL:,} rows in all")
        self.spent += rows * each

    def _left(self) -> float:
        return round(self.rules.budget - self.spent, 6)

    def _collect(
        self, rows: int, varied: Sequence[str] = (), held: Sequence[str] = (), values: Sequence[float] = ()
    ) -> dict[str, object]:
        random = stream(self._seed, len(self.data))
        fixed: dict[str, Column] = {name: np.zeros(rows) for name in held}
        for name in sorted(varied):
            fixed[name] = np.round(values, 2)[np.argsort(random.random_sample(rows), kind="stable") % 2]
        columns = self.system.sample(random, rows, fixed)
        self.data.append(Data(columns, tuple(varied), tuple(held), self.spent))
        table = np.column_stack(list(columns.values())).tolist()
        return {"data": len(self.data), "budget_left": self._left(), "columns": list(columns), "rows": table}
