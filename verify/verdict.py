"""The verdict on one workflow: a line of verdicts.jsonl."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1
LAYERS = ("recognition", "design", "implementation", "recovery")

Cause = Literal["undeclared", "not_applicable", "harness"]
Rule = Literal["strict", "band"]


class Stored(BaseModel):
    """Unknown keys are ignored, so that a later release can add some within one format version."""

    model_config = ConfigDict(frozen=True)


class Identity(Stored):
    """What every stored record starts with. `sample` numbers a model's replies to one task."""

    format_version: int = FORMAT_VERSION
    workflow: str
    model: str
    task: str
    sample: str | None = None
    track: str = "analysis"
    arm: str = "own_design"


class Layer(Stored):
    """`passed` is None only with a `cause`."""

    passed: bool | None
    cause: Cause | None = None
    reason: str

    @classmethod
    def unjudged(cls, cause: Cause, reason: str) -> Self:
        return cls(passed=None, cause=cause, reason=reason)

    @property
    def counts(self) -> bool:
        """Whether rates include it. An undeclared design does count, as a failure: silence never helps."""
        return self.cause in (None, "undeclared")


class FieldVerdict(Stored):
    """`code` is the diagnosis that a result gets if it follows this field's fault."""

    passed: bool
    declared: str
    expected: str
    reason: str = ""
    code: str | None = None


class DesignLayer(Layer):
    fields: dict[str, FieldVerdict] = {}


class DrawVerdict(Stored):
    estimate: float | None
    se: float | None
    reference_estimate: float
    reference_se: float | None
    within_band: bool


class Recovery(Layer):
    """The numbers are those on the task's own data, which is also the first of `draws`."""

    within_band: bool | None = None
    exact: bool | None = None
    faithful: bool | None = None
    estimate: float | None = None
    se: float | None = None
    reference_estimate: float | None = None
    reference_se: float | None = None
    diagnosis: tuple[str, ...] = ()
    draws: tuple[DrawVerdict, ...] = ()


class Verdict(Identity):
    """`flags` are the task's."""

    language: str | None = None
    recognition: Layer
    design: DesignLayer
    implementation: Layer
    recovery: Recovery
    flags: tuple[str, ...] = ()

    @property
    def layers(self) -> dict[str, Layer]:
        return {name: getattr(self, name) for name in LAYERS}

    @property
    def judged(self) -> bool:
        return all(layer.cause != "harness" for layer in self.layers.values())
