"""What a run was made with: hashes, versions, seeds, limits and what the sandbox enforced."""

from typing import Self

from pydantic import Field

from causalverify.sandbox.job import Limits
from causalverify.scenarios.spec import TaskSpec
from causalverify.scenarios.traits import cluster_of, difficulty_of, traps_of
from causalverify.verify.verdict import FORMAT_VERSION, Rule, Stored


class DrawEntry(Stored):
    """The task's own data has no seed."""

    seed: int | None
    data_sha256: str
    estimate: float
    se: float | None
    nobs: int


class TaskEntry(Stored):
    """`altered` are the columns that hidden draws change. Tasks of one `cluster` share a generator or a paper."""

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

    def with_traits(self, name: str, spec: TaskSpec) -> Self:
        traits = {"cluster": cluster_of(name, spec), "difficulty": difficulty_of(spec), "traps": traps_of(spec)}
        return self.model_copy(update=traits)


class RuntimeEntry(Stored):
    """What scripts of one language ran on. `image` is a digest, under Docker."""

    version: str
    packages: dict[str, str]
    image: str | None = None


class SandboxEntry(Stored):
    name: str
    cold: bool
    enforced: dict[str, str]
    runtimes: dict[str, RuntimeEntry] = Field(default_factory=dict)


class Manifest(Stored):
    """Until `finished`, the verdicts are those of the workflows that were done when the run stopped.

    `own_tasks` is the way from the run to the user's tasks. A `frozen` run is part of a study, and is never written to.
    """

    format_version: int = FORMAT_VERSION
    tool: str = "causalverify"
    version: str
    code_sha256: str
    finished: bool = False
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
    frozen: bool = False
