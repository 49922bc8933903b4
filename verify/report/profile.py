"""Count verdicts by model and layer."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from causalverify.verify.verdict import Verdict


@dataclass
class Tally:
    """By layer. `counted` is the denominator: it leaves out what is not applicable or the harness's fault."""

    workflows: int = 0
    unjudged: int = 0
    passed: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    tasks: set[str] = field(default_factory=set)


class Profile:
    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self.models: dict[str, Tally] = defaultdict(Tally)
        self.flags: dict[str, tuple[str, ...]] = {}
        for verdict in verdicts:
            tally = self.models[verdict.model]
            tally.workflows += 1
            tally.unjudged += not verdict.judged
            tally.passed.update(name for name, layer in verdict.layers.items() if layer.passed)
            tally.counted.update(name for name, layer in verdict.layers.items() if layer.counts)
            if verdict.recognition.cause != "harness":
                tally.tasks.add(verdict.task)
            if verdict.flags:
                self.flags[verdict.task] = verdict.flags

    def missing_replies(self) -> dict[str, list[str]]:
        """For each model, the tasks that another model answered and it did not."""
        asked = set().union(*(tally.tasks for tally in self.models.values()))
        return {
            model: sorted(asked - tally.tasks) for model, tally in sorted(self.models.items()) if asked - tally.tasks
        }
