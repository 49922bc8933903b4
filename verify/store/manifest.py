"""What a run was made with: hashes, versions, seeds, limits and what the sandbox enforced."""

import math
from typing import Self

from pydantic import Field

from causalverify.sandbox.job import Limits
from causalverify.scenarios.spec import TaskSpec
from causalverify.scenarios.traits import cluster_of, difficulty_of, traps_of
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import FORMAT_VERSION, Rule, Stored

Trait = str | bool | int | float

_LAST_BITS = 1e-6


class DrawEntry(Stored):
    """The task's own data has no seed."""

    seed: int | None
    data_sha256: str
    estimate: float
    se: float | None
    nobs: int

    def agrees_with(self, other: Self) -> bool:
        """Processors of two kinds may differ in the last bits, of generated data too."""
        numbers = (self.estimate, other.estimate), (self.se or 0, other.se or 0)
        is_close = all(math.isclose(*pair, rel_tol=_LAST_BITS, abs_tol=_LAST_BITS * (self.se or 0)) for pair in numbers)
        return is_close and (self.seed, self.nobs) == (other.seed, other.nobs)


class TaskEntry(Stored):
    """`altered` are the columns that hidden draws change. Tasks of one `cluster` share a generator or a paper.

    `traits` are those of a track's item. `extract` says whether results were picked from what scripts printed.
    """

    format_version: int = FORMAT_VERSION
    sha256: str
    kind: str
    method: str
    draws: tuple[DrawEntry, ...] = ()
    altered: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    cluster: str | None = None
    difficulty: str | None = None
    traps: tuple[str, ...] = ()
    traits: dict[str, Trait] = Field(default_factory=dict)
    extract: bool | None = None

    @property
    def is_item(self) -> bool:
        """Of a track, and no task for the four layers. `Item.entry` sees to it that each has a trait."""
        return bool(self.traits)

    def agrees_with(self, other: Self) -> bool:
        return len(self.draws) == len(other.draws) and all(map(DrawEntry.agrees_with, self.draws, other.draws))

    def with_traits(self, name: str, spec: TaskSpec) -> Self:
        traits = {"cluster": cluster_of(name, spec), "difficulty": difficulty_of(spec), "traps": traps_of(spec)}
        return self.model_copy(update=traits)


class RuntimeEntry(Stored):
    """What scripts of one language ran on. `image` is a digest, under Docker."""

    version: str
    packages: dict[str, str]
    image: str | None = None


class SandboxEntry(Stored):
    """`platforms` are those of a cluster's workers."""

    name: str
    cold: bool
    enforced: dict[str, str]
    runtimes: dict[str, RuntimeEntry] = Field(default_factory=dict)
    platforms: tuple[str, ...] = ()

    def difference(self, other: Self) -> str | None:
        """The first thing that could make a script end differently in the two. A language that one lacks is none."""
        if self.name != other.name:
            return f"{self.name} against {other.name}"
        for language in sorted(self.runtimes.keys() & other.runtimes.keys()):
            ours, theirs = (
                {**each.packages, language: each.version, "image": each.image}
                for each in (self.runtimes[language], other.runtimes[language])
            )
            for name in sorted(name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)):
                return f"{name} {ours.get(name) or 'absent'} against {theirs.get(name) or 'absent'}"
        return None

    def joined(self, other: Self) -> Self:
        """Of a run that used both. It claims only what both enforced."""
        both = {
            "enforced": {name: means for name, means in self.enforced.items() if name in other.enforced},
            "runtimes": self.runtimes | other.runtimes,
            "platforms": tuple(sorted({*self.platforms, *other.platforms})),
        }
        return self.model_copy(update=both)


class ShardEntry(Stored):
    """The hashes are of the whole run that was cut, so they are the same in all its shards."""

    index: int
    count: int
    settings_sha256: str
    workflows_sha256: str
    models_sha256: str
    tasks_sha256: str

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class Manifest(Stored):
    """Until `finished`, the verdicts are those of the workflows that were done when the run stopped.

    `own_tasks` is the way from the run to the user's tasks, and `source` to the replies that it was named after. A
    `frozen` run is part of a study, and is never written to.
    """

    format_version: int = FORMAT_VERSION
    tool: str = "causalverify"
    version: str
    code_sha256: str
    finished: bool = False
    track: str = ANALYSIS
    python: str
    platform: str
    packages: dict[str, str]
    seeds: int
    rule: Rule
    extract: bool | None = None
    salted: bool = False
    catalogue_version: int | None = None
    limits: Limits
    sandbox: SandboxEntry | None = None
    tasks: dict[str, TaskEntry] = Field(default_factory=dict)
    workflows: dict[str, str] = Field(default_factory=dict)
    verdicts_sha256: str | None = None
    own_tasks: str | None = None
    source: str | None = None
    frozen: bool = False
    shard: ShardEntry | None = None
