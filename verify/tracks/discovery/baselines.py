"""The reference experimenter, two baselines, and two agents that are built to err. They see only the prompt."""

import inspect
import json
import re
from collections.abc import Callable

import numpy as np

from causalverify.scenarios.prompt import fenced
from causalverify.verify.tracks.base import Baseline
from causalverify.verify.tracks.chance import Chance
from causalverify.verify.tracks.discovery import experimenter
from causalverify.verify.tracks.discovery.actions import FEWEST_ROWS, MOST_ROWS
from causalverify.verify.tracks.discovery.experimenter import History, Reading, Record, experiment, next_action

Policy = Callable[[Record, History], Record]

_RANDOM_TRIES = 6
_DRIVER = """
import lab

history = []
while not history or history[-1][0]["action"] != "submit":
    action = next_action(lab.task(), history)
    history.append((action, lab.act(action)))
"""


def _agent(policy: Policy) -> Callable[[str], str]:
    def reply(prompt: str) -> str:
        task = json.loads(re.findall(r"^Task: (.*)", prompt, re.MULTILINE)[0])
        steps = re.findall(r"^Action \d+: (.*)\nResult: (.*)", prompt, re.MULTILINE)
        return json.dumps(policy(task, [(json.loads(action), json.loads(result)) for action, result in steps]))

    return reply


def _reference(prompt: str) -> str:
    if "`import lab`" not in prompt:
        return _agent(next_action)(prompt)
    return fenced(inspect.getsource(experimenter) + _DRIVER, "python")


def _submit(effects: dict[str, float]) -> Record:
    return {"action": "submit", "effects": effects}


def _candidates(task: Record) -> list[str]:
    return [name for name in task["variables"] if name != "Y"]


def _random(task: Record, history: History) -> Record:
    """It reads its results as the reference does."""
    chance, tries = Chance(task["variables"], len(history)), min(_RANDOM_TRIES, task["most_experiments"])
    names = chance.shuffled(_candidates(task))
    names = names[: chance.whole(1, min(task["most_set"], len(names)))]
    action = experiment(task, names, task["budget"] / tries) if len(history) < tries else None
    return action or _submit(Reading(task, history).effects)


def _observe_only(task: Record, history: History) -> Record:
    """It regresses Y on all else, and keeps the large coefficients."""
    if not history:
        count = min(MOST_ROWS, int(task["budget"] / task["observation_cost"]))
        return {"action": "observe", "n": count} if count >= FEWEST_ROWS else _submit({})
    rows, at = np.array(history[0][1]["rows"]), task["variables"].index("Y")
    slopes = np.linalg.lstsq(np.delete(rows, at, axis=1), rows[:, at], rcond=None)[0].round(3).tolist()
    found = dict(zip(_candidates(task), slopes, strict=True))
    return _submit({name: slope for name, slope in found.items() if abs(slope) >= task["smallest_effect"] / 2})


def _careless(task: Record, history: History) -> Record:
    """It varies most variables one at a time, with nothing held and few rows, and reads each result soundly."""
    names = _candidates(task)[1:][: task["most_experiments"]]
    if len(history) < len(names) and (
        action := experiment(task, [names[len(history)]], task["budget"] / 8 / len(names))
    ):
        return action
    found = {}
    for action, result in history:
        (name,), rows = action["vary"], np.array(result["rows"])
        x, y = (rows[:, result["columns"].index(each)] for each in (name, "Y"))
        found[name] = float(np.polyfit(x, y, 1)[0])
    return _submit(
        {name: round(slope, 3) for name, slope in found.items() if abs(slope) >= task["smallest_effect"] / 2}
    )


def _misreading(task: Record, history: History) -> Record:
    """It experiments as the reference does, and then leaves out the strongest parent."""
    if effects := (action := next_action(task, history)).get("effects"):
        del effects[max(effects, key=lambda name: abs(effects[name]))]
    return action


_TOOLS = ("tools",)
BASELINES = {
    "reference": Baseline(_reference, (*_TOOLS, "script")),
    "random": Baseline(_agent(_random), _TOOLS),
    "observe-only": Baseline(_agent(_observe_only), _TOOLS),
    "errs-in-design": Baseline(_agent(_careless), _TOOLS),
    "errs-in-inference": Baseline(_agent(_misreading), _TOOLS),
}
