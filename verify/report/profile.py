"""The terminal's counts by model, arm and layer. They need verdicts alone, so they show where no report can be made."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN, Verdict

SOURCE_RULE = "source's rule"


@dataclass
class Tally:
    """By layer. `counted` is the denominator: it leaves out what is not applicable or the harness's fault."""

    workflows: int = 0
    uncommitted: int = 0
    passed: Counter[str] = field(default_factory=Counter)
    counted: Counter[str] = field(default_factory=Counter)
    tasks: set[str] = field(default_factory=set)
    arm: str | None = OWN_DESIGN  # None for repairs, which only some replies have


class Profile:
    def __init__(self, verdicts: Iterable[Verdict]) -> None:
        self.models: dict[str, Tally] = defaultdict(Tally)
        self.flags: dict[str, tuple[str, ...]] = {}
        for verdict in verdicts:
            tally = self.models[_row(verdict)]
            tally.arm = None if verdict.round else verdict.arm + " on real data" * verdict.on_real_data
            tally.workflows += 1
            tally.uncommitted += verdict.commitment == "none"
            tally.passed.update(name for name, layer in verdict.layers.items() if layer.passed)
            tally.counted.update(name for name, layer in verdict.layers.items() if layer.counts)
            if verdict.recovery.within_listed is not None:
                tally.passed[SOURCE_RULE] += verdict.recovery.within_listed
                tally.counted[SOURCE_RULE] += 1
            if verdict.recognition.cause != "harness" or verdict.reply or verdict.pair:
                tally.tasks.add(verdict.task)
            if verdict.flags:
                self.flags[verdict.task] = verdict.flags

    def missing_replies(self) -> dict[str, list[str]]:
        """For each model, the tasks that another model answered in the same arm and it did not."""
        asked: dict[str | None, set[str]] = defaultdict(set)
        for tally in self.models.values():
            asked[tally.arm] |= tally.tasks if tally.arm else set()
        missing = {model: sorted(asked[tally.arm] - tally.tasks) for model, tally in sorted(self.models.items())}
        return {model: tasks for model, tasks in missing.items() if tasks}


def _row(verdict: Verdict) -> str:
    """Arms, rounds and a pair's real data answer different questions, so no rate mixes them."""
    notes = ["reference design"] * (verdict.arm == REFERENCE_DESIGN) + ["repairs"] * bool(verdict.round)
    notes += ["real data"] * verdict.on_real_data
    return f"{verdict.model} ({', '.join(notes)})" if notes else verdict.model
