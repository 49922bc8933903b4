"""Put the four layers of one workflow together."""

from dataclasses import dataclass

from causalverify.scenarios.task import Task
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign, score_design, score_design_by_name
from causalverify.verify.score.implementation import score_implementation
from causalverify.verify.score.recognition import score_recognition
from causalverify.verify.score.recovery import no_recovery, score_recovery
from causalverify.verify.verdict import Cause, DesignLayer, Identity, Layer, Recovery, Rule, Verdict

_UNDECLARED = "no JSON design that names a method was found"
_DECLINE = "the effect is not identified, so only recognition is scored"
_TEXT_ONLY = "the task has no data"


@dataclass(frozen=True)
class Scorer:
    """`answers` is None for a task that has nothing to run."""

    task: Task
    answers: Answers | None
    rule: Rule = "strict"

    def score(self, identity: Identity, workflow: Workflow, seen: Observation | str | None) -> Verdict:
        """`seen` is what its runs showed, or why the harness could not run it, or None if there was nothing to run."""
        declared = workflow.declaration
        judged = score_design(declared, self.answers) if declared and self.answers else None
        implementation, recovery = self._executed(workflow, seen, judged)
        return Verdict(
            **identity.model_dump(),
            language=workflow.language,
            recognition=score_recognition(declared.design, self.task.designs)
            if declared
            else Layer.unjudged("undeclared", _UNDECLARED),
            design=self._design(workflow, judged),
            implementation=implementation,
            recovery=recovery,
            flags=self.answers.flags if self.answers else (),
        )

    def _design(self, workflow: Workflow, judged: JudgedDesign | None) -> DesignLayer:
        if self._must_decline:
            return DesignLayer.unjudged("not_applicable", _DECLINE)
        if workflow.declaration is None:
            return DesignLayer.unjudged("undeclared", _UNDECLARED)
        if judged:
            return judged.layer
        return score_design_by_name(workflow.declaration, self.task.designs, self.task.spec.allow.covariates)

    def _executed(
        self, workflow: Workflow, seen: Observation | str | None, design: JudgedDesign | None
    ) -> tuple[Layer, Recovery]:
        if self.answers is None:
            return _both("not_applicable", _DECLINE if self._must_decline else _TEXT_ONLY)
        if isinstance(seen, str):
            return _both("harness", seen)
        unrun = Layer(passed=False, reason=str(workflow.fault))
        layer = score_implementation(workflow, seen, needs_se=self.answers.has_se) if seen else unrun
        if layer.cause:
            return _both(layer.cause, layer.reason)
        if seen and layer.passed:
            return layer, score_recovery(workflow.script, seen, design, self.answers, self.rule)
        return layer, no_recovery("it failed implementation", self.answers, design, seen)

    @property
    def _must_decline(self) -> bool:
        return self.task.spec.design.method == "not_identified"


def unjudged(identity: Identity, reason: str) -> Verdict:
    """For a workflow of which no layer can be scored, through no fault of the model's."""
    layer, recovery = _both("harness", reason)
    design = DesignLayer.unjudged("harness", reason)
    return Verdict(**identity.model_dump(), recognition=layer, design=design, implementation=layer, recovery=recovery)


def _both(cause: Cause, reason: str) -> tuple[Layer, Recovery]:
    return Layer.unjudged(cause, reason), Recovery.unjudged(cause, reason)
