"""The verdict on one workflow: a line of verdicts.jsonl."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from causalverify.verify.track_names import ANALYSIS

FORMAT_VERSION = 1
LAYERS = ("recognition", "design", "implementation", "recovery")

Cause = Literal["undeclared", "not_applicable", "harness"]
Rule = Literal["strict", "band", "listed"]
CommitmentState = Literal["none", "kept", "revised", "altered"]
Direction = Literal["positive", "negative", "none"]
OWN_DESIGN, REFERENCE_DESIGN = "own_design", "reference_design"
# As a user may choose them.
ARMS = {
    "both": (OWN_DESIGN, REFERENCE_DESIGN),
    **dict.fromkeys(("own", OWN_DESIGN), (OWN_DESIGN,)),
    **dict.fromkeys(("reference", REFERENCE_DESIGN), (REFERENCE_DESIGN,)),
}


def later_format(what: object, version: int) -> str | None:
    """The refusal, if a later release wrote it."""
    refusal = f"{what} has format {version} and this version reads {FORMAT_VERSION}; upgrade causalverify"
    return refusal if version > FORMAT_VERSION else None


class Stored(BaseModel):
    """Unknown keys are ignored, so that a later release can add some within one format version."""

    model_config = ConfigDict(frozen=True)


class Identity(Stored):
    """What every stored record starts with. `sample` numbers a model's replies to one task.

    `round` counts the repairs or revisions that led to it.
    """

    format_version: int = FORMAT_VERSION
    workflow: str
    model: str
    task: str
    sample: str | None = None
    track: str = ANALYSIS
    arm: str = OWN_DESIGN
    round: int = 0


class Delivery(Stored):
    """How a reply that `ask` collected came to its end. An `edited` one is no longer what the model wrote."""

    status: Literal["complete", "empty", "cut_off", "filtered", "provider_error", "edited"]
    stop_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class PairEntry(Stored):
    """Who built a pair, and on which of its `data` a workflow ran. `protocol` and `seal` come with freezing."""

    data: Literal["twin", "real"] = "twin"
    cohort: str = ""
    builder: str = ""
    family: str = ""
    protocol: int | None = None
    seal: str | None = None


class Layer(Stored):
    """`passed` is None only with a `cause`. An `observed` layer scores the script's fits, for want of a declaration."""

    passed: bool | None
    cause: Cause | None = None
    reason: str
    observed: bool = False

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
    """The task's own data has no `seed`. `status` is how the run ended, or `not_run`."""

    seed: int | None = None
    status: str | None = None
    estimate: float | None
    se: float | None
    reference_estimate: float
    reference_se: float | None
    within_band: bool


class Recovery(Layer):
    """The numbers are those on the task's own data, which is also the first of `draws`."""

    within_band: bool | None = None
    within_listed: bool | None = None
    exact: bool | None = None
    faithful: bool | None = None
    estimate: float | None = None
    se: float | None = None
    reference_estimate: float | None = None
    reference_se: float | None = None
    diagnosis: tuple[str, ...] = ()
    draws: tuple[DrawVerdict, ...] = ()

    @property
    def is_computed(self) -> bool:
        """From the data, and not hard-coded."""
        return not {"constant", "ignores_data"}.intersection(self.diagnosis)


class Candidate(Stored):
    estimate: float
    line: str


class Extraction(Stored):
    """How a result was picked from a script's output. A `lost` one could not be found again on a hidden draw."""

    status: Literal["picked", "ambiguous", "lost", "none"]
    rule: str | None = None
    line: str | None = None
    has_se: bool = False
    candidates: tuple[Candidate, ...] = ()


class Mark(Layer):
    """One check of a track. `code` names the cause of a failure. A part that cannot be read is `undeclared`."""

    code: str | None = None


class Score(Stored):
    """What a track makes of an answer. An `invalid` one has a `cause`, and one that is the `harness`'s has no marks."""

    status: Literal["valid", "invalid", "harness"]
    cause: str | None = None
    reason: str = ""
    marks: dict[str, Mark] = {}
    values: dict[str, float] = {}

    @property
    def gap(self) -> str | None:
        """Why the harness could not judge it, or one of its checks."""
        reasons = (mark.reason for mark in self.marks.values() if mark.cause == "harness")
        return self.reason if self.status == "harness" else next(reasons, None)


class Verdict(Identity):
    """`flags` are the task's. The reply states `confidence` and `direction`. `design_sha256` is its commitment's.

    The answer to an item of a track has a `score`, and none of the four layers applies to it.
    """

    language: str | None = None
    recognition: Layer
    design: DesignLayer
    implementation: Layer
    recovery: Recovery
    flags: tuple[str, ...] = ()
    reply: Delivery | None = None
    confidence: float | None = None
    direction: Direction | None = None
    pair: PairEntry | None = None
    commitment: CommitmentState | None = None
    design_sha256: str | None = None
    extraction: Extraction | None = None
    score: Score | None = None

    @property
    def layers(self) -> dict[str, Layer]:
        return {name: getattr(self, name) for name in LAYERS}

    @property
    def checks(self) -> Mapping[str, Layer]:
        """Its track's marks if it has any, or else the four layers."""
        return self.score.marks if self.score and self.score.marks else self.layers

    @property
    def on_real_data(self) -> bool:
        return self.pair is not None and self.pair.data == "real"

    @property
    def judged(self) -> bool:
        return all(layer.cause != "harness" for layer in self.checks.values())


def unjudged(identity: Identity, reason: str) -> Verdict:
    """For a workflow of which nothing can be scored, through no fault of the model's."""
    score = None if identity.track == ANALYSIS else Score(status="harness", reason=reason)
    return Verdict.model_validate(identity.model_dump() | unscored_layers("harness", reason) | {"score": score})


def unscored_layers(cause: Cause, reason: str) -> dict[str, Layer]:
    kinds: tuple[type[Layer], ...] = Layer, DesignLayer, Layer, Recovery
    return {name: kind.unjudged(cause, reason) for name, kind in zip(LAYERS, kinds, strict=True)}


def our_own_fault(error: BaseException) -> str:
    return f"causalverify itself failed ({error!r:.200}); please report this"
