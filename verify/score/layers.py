"""Put the four layers of one workflow together."""

from dataclasses import dataclass

from causalverify.scenarios.task import Task
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.by_listing import with_listing
from causalverify.verify.score.design import JudgedDesign, score_design, score_design_by_name
from causalverify.verify.score.extracted import NO_SE, as_picked, unpicked
from causalverify.verify.score.implementation import score_implementation
from causalverify.verify.score.recognition import score_recognition
from causalverify.verify.score.recovery import no_recovery, score_recovery
from causalverify.verify.score.undeclared import Undeclared, never_asked
from causalverify.verify.score.unstated import excused_design, excused_recognition, excused_recovery, unstated_in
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
    unjudged,
)

_METHOD_ONLY = "the key holds only a method"
_DECLINE = "the effect is not identified, so only recognition is scored"
_TEXT_ONLY = "the task has no data"
_NO_REAL_DATA = "the pair has no real data"
_GIVEN = "the model was handed the reference design"
_REVISED = "; the reply with the code declares another design, and the committed one counts"


@dataclass(frozen=True)
class Scorer:
    """`answers` is None for a task that has nothing to run. `given` are a pair's in the reference-design arm.

    With `extract`, a result or a design that was not reported is read from what the script fitted and printed.
    """

    task: Task
    answers: Answers | None
    rule: Rule = "strict"
    given: Answers | None = None
    pair: PairEntry | None = None
    extract: bool = False

    def score(self, identity: Identity, workflow: Workflow, seen: Observation | str | None) -> Verdict:
        """`seen` is what its runs showed, or why the harness could not run it, or None if there was nothing to run."""
        facts: dict[str, object] = {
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
        declared, ran = None if is_given else workflow.declaration, None if isinstance(seen, str) else seen
        undeclared = Undeclared(
            workflow.script, ran, None if declared or is_given else self.answers, extract=self.extract
        )
        judged = score_design(declared, self.answers) if declared and self.answers else undeclared.judged
        implementation, recovery = self._executed(workflow, seen, judged, self.given if is_given else self.answers)
        recovery = self._completed(recovery, implementation, is_declared=bool(declared))
        if is_given:
            recognition, design = _neither("not_applicable", _GIVEN)
        elif declared:
            recognition = score_recognition(declared.design, self.task.designs)
            design = judged.layer if judged else self._design_by_name(declared)
        else:
            recognition, design = self._undeclared(workflow, seen, undeclared, recovery)
        design = design if is_given else self._qualified(design, workflow)
        unstated = unstated_in(self.task.spec)
        recognition, design = excused_recognition(recognition, unstated), excused_design(design, unstated)
        layers = {"recognition": recognition, "design": design, "implementation": implementation, "recovery": recovery}
        facts["extraction"] = ran.headline.extraction if ran and ran.headline else None
        return Verdict.model_validate(identity.model_dump() | layers | facts)

    def _undeclared(
        self, workflow: Workflow, seen: Observation | str | None, undeclared: Undeclared, recovery: Recovery
    ) -> tuple[Layer, DesignLayer]:
        recognition, design = undeclared.layers(workflow.text, self.task.designs, recovery)
        # What the harness kept from running could have shown a design.
        excuse = workflow.design_excuse or (recovery.reason if _was_not_run(recovery, seen) else None)
        if excuse and recognition.cause:
            recognition = Layer.unjudged("harness", excuse)
        design = DesignLayer.unjudged("harness", excuse) if excuse and design.cause else design
        if self.task.spec.extract and self.answers and not workflow.fault:
            # Its source asked for code and no design, so code is no silence.
            return never_asked(recognition), never_asked(design)
        return recognition, design

    def _qualified(self, design: DesignLayer, workflow: Workflow) -> DesignLayer:
        if self._must_decline:
            return DesignLayer.unjudged("not_applicable", _DECLINE)
        if self.task.spec.extract and not any(any(each.texts()) for each in self.task.designs):
            return DesignLayer.unjudged("not_applicable", _METHOD_ONLY)
        notes = _REVISED * (workflow.commitment == "revised")
        notes += f"; {workflow.design_fault}" if workflow.design_fault and not workflow.declaration else ""
        return design.model_copy(update={"reason": design.reason + notes})

    def _completed(self, recovery: Recovery, implementation: Layer, *, is_declared: bool) -> Recovery:
        if not is_declared:
            reason = recovery.reason.replace("its declared design", "its observed design")
            recovery = recovery.model_copy(update={"faithful": None, "reason": reason})
        if self.rule == "strict":
            recovery = excused_recovery(recovery, unstated_in(self.task.spec))
        if (listed := self.task.spec.listed) and self.task.problem:
            ran = bool(implementation.passed)
            return with_listing(recovery, listed, self.task.problem.reference, self.rule, ran=ran)
        return recovery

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
        lacks_se = bool(self.extract and answers.has_se and seen and _lacks_se(seen))
        answers = answers.without_se if lacks_se else answers
        layer = score_implementation(workflow, seen, needs_se=answers.has_se) if seen else unrun
        if layer.cause:
            return _both(layer.cause, layer.reason)
        if workflow.excuse and _is_unfinished(workflow, seen, layer):
            return _both("harness", workflow.excuse)
        if seen and seen.headline and (extraction := seen.headline.extraction):
            if extraction.status in ("ambiguous", "lost") and seen.runs[0].status == "ok":
                return unpicked(extraction)
            layer = as_picked(layer, extraction, seen.runs[0], lacks_se=lacks_se)
        if seen and layer.passed:
            recovery = score_recovery(workflow.script, seen, design, answers, self.rule)
            return layer, recovery.model_copy(update={"reason": recovery.reason + NO_SE * lacks_se})
        return layer, no_recovery("it failed implementation", answers, design, seen)

    @property
    def _must_decline(self) -> bool:
        return self.task.spec.design.method == "not_identified"


def _lacks_se(seen: Observation) -> bool:
    reported = seen.runs[0].reported
    return reported.estimate is not None and reported.se is None and not reported.is_not_finite


def _was_not_run(recovery: Recovery, seen: Observation | str | None) -> bool:
    is_unfinished = isinstance(seen, str) or (seen is not None and seen.runs[0].status != "ok")
    return recovery.cause == "harness" and is_unfinished


def _is_unfinished(workflow: Workflow, seen: Observation | None, implementation: Layer) -> bool:
    """Whether more of the reply could have changed the result. It could not mend a whole script that crashes."""
    return workflow.cut_off or not (implementation.passed or (seen and seen.runs[0].status != "ok"))


def _neither(cause: Cause, reason: str) -> tuple[Layer, DesignLayer]:
    return Layer.unjudged(cause, reason), DesignLayer.unjudged(cause, reason)


def _both(cause: Cause, reason: str) -> tuple[Layer, Recovery]:
    return Layer.unjudged(cause, reason), Recovery.unjudged(cause, reason)
