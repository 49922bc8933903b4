"""What a user can choose about a run."""

import fnmatch
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from causalverify import InputError
from causalverify.sandbox.job import Limits, available_cores, setting
from causalverify.verify.run.shards import Shard
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import Rule


@dataclass(frozen=True, kw_only=True)
class Options:
    """`seeds` counts data sets, the task's own included. The filters hold names or shell patterns.

    `salt` makes the hidden draws private. `python`, `rscript` and `image` are those of the sandbox's `Settings`.
    With `real_data`, a pair's workflows run on its real data in place of the twin. Scripts never see the
    workflows, the tasks, the run, or the folders in `hidden`. `extract` picks a result out of what a script
    fitted and printed, if it reports none; None leaves that to each task. A `shard` is one part of the workflows
    that pass the filters. `track` is the one whose items they answer.
    """

    tasks: Path | None = None
    out: Path | None = None
    seeds: int = 5
    jobs: int = field(default_factory=available_cores)
    rule: Rule = "strict"
    sandbox: str = "auto"
    cold: bool = False
    limits: Limits = field(default_factory=Limits)
    only_models: tuple[str, ...] = ()
    only_tasks: tuple[str, ...] = ()
    only_workflows: tuple[str, ...] = ()
    salt: str = field(default_factory=lambda: setting("SALT")() or "", repr=False)
    python: str | None = field(default_factory=setting("PYTHON"))
    rscript: str | None = field(default_factory=setting("RSCRIPT"))
    image: str | None = field(default_factory=setting("IMAGE"))
    real_data: bool = False
    hidden: tuple[Path, ...] = ()
    extract: bool | None = None
    shard: Shard | None = None
    track: str = ANALYSIS

    def __post_init__(self) -> None:
        if self.seeds < 1 or self.jobs < 1 or self.rule not in get_args(Rule):
            raise InputError("seeds and jobs must be at least 1, and rule must be 'strict', 'band' or 'listed'")
        if fault := self.limits.fault():
            raise InputError(fault)

    def filters(self) -> dict[str, tuple[str, ...]]:
        given = {"model": self.only_models, "task": self.only_tasks, "workflow": self.only_workflows}
        return {name: patterns for name, patterns in given.items() if patterns}

    def selects(self, identity: object) -> bool:
        """It has a `model`, a `task` and a `workflow`."""
        filters = self.filters().items()
        return all(any(matches(getattr(identity, name), each) for each in patterns) for name, patterns in filters)


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch.fnmatchcase(name, pattern)
