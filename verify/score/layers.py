"""Put the four layers of one workflow together."""

from dataclasses import dataclass

from causalverify.scenarios.task import Task
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign, score_design, score_design_by_name
from causalverify.verify.score.implementation import score_implementation
from causalverify.verify.score.recognition import score_recognition
from causalverify.verify.score.recovery import no_recovery, score_recovery
from causalverify.verify.verdict import (
    REFERENCE_DESIGN,
    Cause,
    DesignLayer,
    Identity,
    Layer,
    PairEntry,
    Recovery,
    Rule,
    Verdict,
)

_UNDECLARED = "no JSON design that names a method was found"
_DECLINE = "the effect is not identified, so only recognition is scored"
_TEXT_ONLY = "the task has no data"
_NO_REAL_DATA = "the pair has no real data"
_GIVEN = "the model was handed the reference design"
_REVISED = "; the reply with the code declares another design, and the committed one counts"


@dataclass(frozen=True)
class Scorer:
    """`answers` is None for a task that has nothing to run. `given` are a pair's in the reference-design arm."""

    task: Task
    answers: Answers | None
    rule: Rule = "strict"
    given: Answers | None = None
    pair: PairEntry | None = None

    def score(self, identity: Identity, workflow: Workflow, seen: Observation | str | None) -> Verdict:
        """`seen` is what its runs showed, or why the harness could not run it, or None if there was nothing to run."""
        facts = {
            "language": workflow.language,
            "flags": self.answers.flags if self.answers else (),
            "reply": workflow.delivery,
            "confidence": workflow.confidence,
            "direction": workflow.direction,
            "pair": self.pair,
            "commitment": workflow.commitment,
            "design_sha256": workflow.design_sha256,
        }
        if workflow.obstacle:
            return unjudged(identity, workflow.obstacle).model_copy(update=facts)
        is_given = identity.arm == REFERENCE_DESIGN
        declared = None if is_given else workflow.declaration
        judged = score_design(declared, self.answers) if declared and self.answers else None
        recognition, design = _neither("not_applicable", _GIVEN) if is_given else self._planned(workflow, judged)
        implementation, recovery = self._executed(workflow, seen, judged, self.given if is_given else self.answers)
        layers = {"recognition": recognition, "design": design, "implementation": implementation, "recovery": recovery}
        return Verdict.model_validate(identity.model_dump() | layers | facts)

    def _planned(self, workflow: Workflow, judged: JudgedDesign | None) -> tuple[Layer, DesignLayer]:
        if (declared := workflow.declaration) is None:
            excuse = workflow.design_excuse
            recognition, design = _neither("harness", excuse) if excuse else _neither("undeclared", _UNDECLARED)
        else:
            recognition = score_recognition(declared.design, self.task.designs)
            design = judged.layer if judged else self._design_by_name(declared)
        if self._must_decline:
            design = DesignLayer.unjudged("not_applicable", _DECLINE)
        if workflow.commitment == "revised":
            design = design.model_copy(update={"reason": design.reason + _REVISED})
        return recognition, design

    def _design_by_name(self, declared: Declaration) -> DesignLayer:
        spec = self.task.spec
        # A paper's context says what to hold fixed, and leaves it open in which further forms.
        allowed = (*spec.allow.covariates, *(spec.design.covariates if spec.provenance else ()))
        is_fuzzy = bool(spec.conventions.fuzzy)
        return score_design_by_name(declared, self.task.designs, allowed, tuple(spec.columns), is_fuzzy=is_fuzzy)

    def _executed(
        self, workflow: Workflow, seen: Observation | str | None, design: JudgedDesign | None, answers: Answers | None
    ) -> tuple[Layer, Recovery]:
        if answers is None:
            return _both(
                "not_applicable", _DECLINE if self._must_decline else _NO_REAL_DATA if self.pair else _TEXT_ONLY
            )
        if isinstance(seen, str):
            return _both("harness", seen)
        unrun = Layer(passed=False, reason=str(workflow.fault))
        layer = score_implementation(workflow, seen, needs_se=answers.has_se) if seen else unrun
        if layer.cause:
            return _both(layer.cause, layer.reason)
        if workflow.excuse and _is_unfinished(workflow, seen, layer):
            return _both("harness", workflow.excuse)
        if seen and layer.passed:
            return layer, score_recovery(workflow.script, seen, design, answers, self.rule)
        return layer, no_recovery("it failed implementation", answers, design, seen)

    @property
    def _must_decline(self) -> bool:
        return self.task.spec.design.method == "not_identified"


def unjudged(identity: Identity, reason: str) -> Verdict:
    """For a workflow of which no layer can be scored, through no fault of the model's."""
    (layer, design), (_, recovery) = _neither("harness", reason), _both("harness", reason)
    return Verdict(**identity.model_dump(), recognition=layer, design=design, implementation=layer, recovery=recovery)


def _is_unfinished(workflow: Workflow, seen: Observation | None, implementation: Layer) -> bool:
    """Whether more of the reply could have changed the result. It could not mend a whole script that crashes."""
    return workflow.cut_off or not (implementation.passed or (seen and seen.runs[0].status != "ok"))


def _neither(cause: Cause, reason: str) -> tuple[Layer, DesignLayer]:
    return Layer.unjudged(cause, reason), DesignLayer.unjudged(cause, reason)


def _both(cause: Cause, reason: str) -> tuple[Layer, Recovery]:
    return Layer.unjudged(cause, reason), Recovery.unjudged(cause, reason)
