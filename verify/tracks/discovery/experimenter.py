"""The reference experimenter. It knows only the task and its own results, and also runs as a policy script.

It varies all variables in groups, and pools the experiments by two-stage least squares with the assignments as
instruments. Then it retests the doubtful variables beside the likely parents, until none is in doubt.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

Record = dict[str, Any]
History = Sequence[tuple[Record, Record]]

_FIRST_ROUND, _LATER_ROUND = 0.5, 0.125  # shares of the budget
_CERTAIN = 2.0  # standard errors
_MOST_ROWS, _FEWEST_ROWS, _MOST_STEPS = 400, 4, 40


class Reading:
    """`effects` are of the likely parents. `margins` say how many standard errors each variable is from doubt."""

    def __init__(self, task: Record, history: History) -> None:
        given = [(task["evidence"], task["evidence"])] if "evidence" in task else []
        experiments = [
            (action, result) for action, result in (*given, *history) if "vary" in action and "rows" in result
        ]
        self.effects: dict[str, float] = {}
        self.margins: dict[str, float] = {}
        if not experiments:
            return
        self._names = list(task["variables"])
        self._rows, self._moved = (np.vstack(each) for each in zip(*map(self._parts, experiments), strict=True))
        varied = {name for action, _ in experiments for name in action["vary"]}
        kept, half = [name for name in self._names if name in varied], task["smallest_effect"] / 2
        while kept and "parents" not in task:
            fit = self._fit(kept)
            if not (small := [name for name in kept if abs(fit[name][0]) < max(half, fit[name][1])]):
                break
            kept.remove(min(small, key=lambda name: abs(fit[name][0]) / fit[name][1]))
        fit = self._fit(kept) if kept else {}
        self.effects = {name: round(value, 3) for name, (value, _) in fit.items()}
        for name in sorted(varied):
            value, se = fit[name] if name in fit else self._fit([*kept, name])[name]
            self.margins[name] = round(min(abs(abs(value) - half), half if name in fit else math.inf) / se, 6)

    def _parts(self, experiment: tuple[Record, Record]) -> tuple[np.ndarray, np.ndarray]:
        """Its rows, and the part of them that the assignments explain."""
        action, result = experiment
        rows = np.array(result["rows"]) - np.mean(result["rows"], axis=0)
        assigned = rows[:, [self._names.index(name) for name in action["vary"]]]
        return rows, assigned @ np.linalg.lstsq(assigned, rows, rcond=None)[0]

    def _fit(self, names: Sequence[str]) -> dict[str, tuple[float, float]]:
        places, y = [self._names.index(name) for name in names], self._rows[:, self._names.index("Y")]
        moved = self._moved[:, places]
        inverse = np.linalg.inv(moved.T @ moved + 1e-6 * np.eye(len(names)))
        slopes = inverse @ moved.T @ y
        variance = np.sum((y - self._rows[:, places] @ slopes) ** 2) / max(1, len(y) - len(names)) + 1e-9
        errors = np.sqrt(variance * np.abs(np.diag(inverse)))
        return {name: (float(slope), float(se)) for name, slope, se in zip(names, slopes, errors, strict=True)}


def experiment(task: Record, names: Sequence[str], money: float) -> Record | None:
    """The largest that so much pays for."""
    rows = min(_MOST_ROWS, int(money / (task["experiment_cost"] + task["variable_cost"] * len(names))))
    return {"action": "experiment", "vary": list(names), "n": rows} if names and rows >= _FEWEST_ROWS else None


def budget_left(task: Record, history: History) -> float:
    return float(
        next((result["budget_left"] for _, result in history[::-1] if "budget_left" in result), task["budget"])
    )


def next_action(task: Record, history: History) -> Record:
    names = task.get("parents", [name for name in task["variables"] if name != "Y"])
    count, left = math.ceil(len(names) / task["most_set"]), budget_left(task, history)
    rounds = min(_MOST_STEPS, task["most_experiments"])
    if len(history) < min(count, rounds):
        money = task["budget"] * (1 if rounds <= count else _FIRST_ROUND) / min(count, rounds)
        if action := experiment(task, names[len(history) :: count], min(left, money)):
            return action
    reading = Reading(task, history)
    doubtful = sorted(reading.margins, key=reading.margins.__getitem__)
    if doubtful and len(history) < rounds and (len(history) == count or reading.margins[doubtful[0]] < _CERTAIN):
        chosen = list(dict.fromkeys([doubtful[0], *reading.effects, *doubtful]))[: task["most_set"]]
        if action := experiment(task, chosen, min(left, _LATER_ROUND * task["budget"])):
            return action
    return {"action": "submit", "effects": reading.effects}
