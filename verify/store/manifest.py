"""What a run was made with: hashes, versions, seeds, limits and what the sandbox enforced."""

from pydantic import Field

from causalverify.sandbox.job import Limits
from causalverify.verify.verdict import FORMAT_VERSION, Rule, Stored


class DrawEntry(Stored):
    """The task's own data has no seed."""

    seed: int | None
    data_sha256: str
    estimate: float
    se: float | None
    nobs: int


class TaskEntry(Stored):
    """`altered` are the columns that hidden draws change."""

    format_version: int = FORMAT_VERSION
    sha256: str
    kind: str
    method: str
    draws: tuple[DrawEntry, ...] = ()
    altered: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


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
    """Until `finished`, the verdicts are those of the workflows that were done when the run stopped."""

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
    salted: bool = False
    catalogue_version: int | None = None
    limits: Limits
    sandbox: SandboxEntry | None = None
    tasks: dict[str, TaskEntry] = Field(default_factory=dict)
    workflows: dict[str, str] = Field(default_factory=dict)
