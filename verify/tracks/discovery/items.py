"""A system to study, with the rules and the way in which an agent is told of them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from causalverify.verify.store.manifest import Trait
from causalverify.verify.tracks.answers import Answer
from causalverify.verify.tracks.base import Interactive, Invalid
from causalverify.verify.tracks.discovery.actions import FEWEST_ROWS, MOST_ROWS, REACH, Experiment, calls_in
from causalverify.verify.tracks.discovery.episode import MOST_REFUSALS, MOST_STEPS, TOOLS, Episode
from causalverify.verify.tracks.discovery.scoring import score_episode
from causalverify.verify.tracks.discovery.system import Rules, System
from causalverify.verify.verdict import Score

Given = Literal["nothing", "graph", "evidence"]

_CURATED_ROWS = 12  # for effects of the size of the noise
_OPENING = (
    "You can study a system of noisy variables, which act on each other without a cycle. Some common causes may be "
    "hidden. Find the parents of Y, the variables that act on it directly, and the direct effect of each: the change "
    "in Y for one unit of it, with all others held still. Y is linear in its parents, and no direct effect is smaller "
    "in size than smallest_effect. An effect counts as right within half of that. Spend no more than you need."
)
_ACTIONS = (
    '{"action": "observe", "n": <rows>} draws rows without interfering. Each costs observation_cost.',
    '{"action": "experiment", "vary": [<names>], "hold": [<names>], "values": [<low>, <high>], "n": <rows>} sets each '
    "varied variable to the low value in a random half of the rows and to the high one in the rest, and each held one "
    f"to 0. Values lie from -{REACH} to {REACH}, which is the default. At most most_set variables can be varied or "
    "held at once, and never Y. A row costs experiment_cost, and variable_cost for each of those variables.",
    '{"action": "budget"} says how much is left.',
    '{"action": "submit", "effects": {<parent>: <its direct effect>, ...}} gives your answer, and ends the episode.',
)
_TOOLS = {
    "describe": '{"action": "describe", "data": <number>} gives means, standard deviations and correlations with Y.',
    "compare": '{"action": "compare", "data": <number>} fits Y on all that an experiment varied, with t tests.',
    "regress": '{"action": "regress", "data": [<numbers>], "outcome": <name>, "on": [<names>]} gives least squares.',
    "power": '{"action": "power", "effect": <size>, "sd": <of Y>} gives the rows of an experiment with 80% power.',
}
_LIMITS = (
    f"n is from {FEWEST_ROWS} to {MOST_ROWS}. New data come with all variables measured, as "
    '{"data": <their number>, "budget_left": ..., "columns": [...], "rows": [[...], ...]}. Only data cost anything. '
    "An action that is illegal, or costs more than is left, is refused. The episode fails if it has not submitted "
    f"after {MOST_REFUSALS} refusals or {MOST_STEPS} actions."
)
_SCRIPT = (
    "Write one Python script that plays the episode, in a ```python block. It can use numpy, scipy, pandas and "
    "statsmodels, and has no network. After `import lab`, `lab.task()` gives the task above as a dict, and "
    "`lab.act(action)` takes an action as a dict and returns its result as one. A refusal raises `lab.Refused`."
)


class Quest(Interactive):
    """`seed` fixes the noise, so that items of one `world` differ only in their rules. `scale` labels the budget."""

    kind: Literal["tools", "script"] = "tools"
    level: str = "own"
    world: str = ""
    seed: str = ""
    system: System
    rules: Rules
    given: Given = "nothing"
    scale: Annotated[float, Field(gt=0, le=1000)] = 1

    def prompt(self) -> str:
        return f"{self._briefing()}\n\n{_SCRIPT}" if self.kind == "script" else self.start().prompt()

    def start(self) -> Episode:
        episode = self._episode(self._briefing())
        self._curate(episode)
        return episode

    def script_files(self) -> dict[str, bytes]:
        client = Path(__file__).with_name("lab.py")
        return {client.name: client.read_bytes(), "task.json": json.dumps(self._task()).encode()}

    def answer(self, reply: str) -> Episode:
        """From a log, which has an action on each line. Other text counts as the JSON objects in it."""
        lines = [line.strip() for line in reply.split("\n") if line.strip()]
        if not (lines and all(line.startswith("{") and line.endswith("}") for line in lines)):
            Answer(reply, ["action"])
            lines = list(map(_line, calls_in(reply)))
        return self.replayed(lines)

    def replayed(self, lines: Sequence[str]) -> Episode:
        self._curate(episode := self._episode())
        for line in lines:
            if not episode.is_over:
                episode.replay(line)
        return episode

    def score(self, answer: Episode, fault: Invalid | None = None) -> Score:
        return score_episode(answer, self.checks(), fault)

    def checks(self) -> tuple[str, ...]:
        return ("effects",) if self.given == "graph" else ("parents", "effects")

    def traits(self) -> dict[str, Trait]:
        facts: dict[str, Trait] = {
            "level": self.level,
            "tools": self.rules.tools,
            "given": self.given,
            "scale": self.scale,
        }
        return facts | {"variables": len(self.system.variables), "budget": self.rules.budget}

    def cluster(self) -> str:
        return f"world {self.world}" if self.world else super().cluster()

    def _episode(self, briefing: str = "") -> Episode:
        return Episode(self.system, self.rules, self.seed or self.id, briefing)

    def _curate(self, episode: Episode) -> dict[str, Any]:
        """One experiment on all variables at once, which leaves only inference to do."""
        if self.given != "evidence":
            return {}
        names, system = self.system.candidates, self.system
        spread = system.noise_sd**2 * (
            1 + sum(w**2 for cause, to, w in system.arrows if cause in system.hidden and to == "Y")
        )
        rows = min(MOST_ROWS, len(names) + round(_CURATED_ROWS * spread / self.rules.smallest_effect**2) + FEWEST_ROWS)
        return {"evidence": {"vary": names, **episode.give(Experiment(action="experiment", vary=names, n=rows))}}

    def _task(self) -> dict[str, Any]:
        task = {"variables": self.system.variables, **self.rules.model_dump(exclude={"tools"})}
        task |= {"parents": sorted(self.system.effects)} if self.given == "graph" else {}
        return task | self._curate(self._episode())

    def _briefing(self) -> str:
        told = {
            "nothing": "",
            "graph": " The task names Y's parents, so only their effects are to be found.",
            "evidence": " The task holds data set 1, from an experiment that varied every other variable.",
        }
        actions = (f"- {each}" for each in (*_ACTIONS, *(_TOOLS[name] for name in TOOLS[self.rules.tools])))
        task = json.dumps(self._task(), separators=(",", ":"))
        return "\n\n".join(
            [_OPENING + told[self.given], f"Task: {task}", "\n".join(["The actions:", *actions]), _LIMITS]
        )

    @model_validator(mode="after")
    def _keeps_its_word(self) -> Self:
        if any(abs(effect) < self.rules.smallest_effect for effect in self.system.effects.values()):
            raise ValueError("a direct effect on Y is smaller than rules.smallest_effect; change one of them")
        return self


def _line(found: dict[str, Any]) -> str:
    try:
        return json.dumps(found)
    except (TypeError, ValueError, RecursionError):
        return "{}"
