"""The first two layers of a workflow that declares no design."""

import itertools
from collections.abc import Sequence
from typing import TypeVar

from causalverify.references import Analysis, Design
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.read.named_method import methods_in
from causalverify.verify.read.observation import Observation
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign, score_design
from causalverify.verify.score.design.observed import Observed, design_by_propensity, observed_design
from causalverify.verify.score.equality import Result
from causalverify.verify.score.recognition import score_recognition
from causalverify.verify.score.recovery import result_of
from causalverify.verify.verdict import DesignLayer, Layer, Recovery

AnyLayer = TypeVar("AnyLayer", bound=Layer)

NO_DESIGN = "no JSON design that names a method was found"
# A result with only these faults came from the reference's own method.
_WITHIN_A_METHOD = {
    *("sign_flipped", "sign_lost", "wrong_scale", "wrong_window", "wrong_estimand", "wrong_convention", "wrong_sample"),
    *("bad_control", "twfe_under_staggering", "global_fit", "two_step_se", "unclustered_se", "wrong_cluster"),
    *("classical_se", "naive_matching_se", "independent_cells_se", "mismatched_se", "variance_as_se"),
}


class Undeclared:
    """With `extract`, nothing was asked for: prose may name the method, and a result needs no recorded fit."""

    def __init__(self, script: str, seen: Observation | None, answers: Answers | None, *, extract: bool) -> None:
        self._script, self._answers, self._extract = script, answers, extract
        self._headline = seen.headline if seen and answers else None
        self._result = _result(seen, answers) if seen and answers else None
        self._observed = Observed()
        if self._headline and self._headline.kinds and answers:
            self._observed = observed_design(self._headline, self._result, script, answers)
        design = self._observed.design
        self.judged: JudgedDesign | None = score_design(Declaration(design), answers) if design and answers else None

    def layers(self, prose: str, accepted: Sequence[Design], recovery: Recovery) -> tuple[Layer, DesignLayer]:
        same = None if self.judged else self._same_analysis(recovery)
        method = same.design.method if same else self._observed.method or self._method_by_result(recovery)
        gap = NO_DESIGN + f", and {self._observed.gap}" * bool(self._observed.gap)
        recognition, design = Layer.unjudged("undeclared", gap), DesignLayer.unjudged("undeclared", gap)
        if named := methods_in(prose) if self._extract else ():
            recognition = _from_prose(named, accepted)
        if method and len(named) != 1:
            recognition = _marked(score_recognition(Design(method=method), accepted), "from its fits")
        if self.judged:
            design = _marked(self.judged.layer, "from its fit")
        elif same and self._answers and (recovery.se or not same.design.cluster):
            layer = score_design(Declaration(same.design), self._answers).layer
            design = _marked(layer, "from a result that equals this design's on every draw")
        return recognition, (self._by_propensity(recovery) or design) if design.cause else design

    def _method_by_result(self, recovery: Recovery) -> str | None:
        is_read = self._headline and (self._headline.kinds or self._extract)
        is_within = _is_right(recovery) or (recovery.diagnosis and _WITHIN_A_METHOD.issuperset(recovery.diagnosis))
        return self._answers.key.reference.design.method if self._answers and is_read and is_within else None

    def _by_propensity(self, recovery: Recovery) -> DesignLayer | None:
        """That model shows only the controls, so it counts only where the result bears it out."""
        if self._headline and self._answers and self._result:
            design = design_by_propensity(self._headline, self._script, self._answers)
            layer = score_design(Declaration(design), self._answers).layer if design else None
            if layer and (_is_right(recovery) if layer.passed else recovery.passed is False):
                return _marked(layer, "from its model of the treatment")
        return None

    def _same_analysis(self, recovery: Recovery) -> Analysis | None:
        """Several stages, or sums by hand, are in no one fit. The numbers on all draws still show what they were."""
        answers, result, headline = self._answers, self._result, self._headline
        is_right = _is_right(recovery) or (recovery.passed and not recovery.diagnosis)  # under any rule
        if not (is_right and answers and result and headline and (headline.kinds or self._extract)):
            return None
        if result.estimate_is_coarse or len(result.estimates) < 2:
            return None
        stated = answers.key.stated().values()
        variants = (each for each in stated if any(map(result.has_estimate, answers.variants(each))))
        return next(itertools.chain(filter(result.has_estimate, stated), variants), None)


def never_asked(layer: AnyLayer) -> AnyLayer:
    if layer.cause != "undeclared":
        return layer
    gap = layer.reason.removeprefix(NO_DESIGN) or ", and it made no fit that is recorded"
    return layer.unjudged("not_applicable", f"its source asked for no design{gap}")


def _is_right(recovery: Recovery) -> bool:
    """Whatever rule decides recovery, since a loose one passes other methods too."""
    is_near = recovery.exact or (recovery.within_band and not recovery.diagnosis)
    return bool(is_near) and len(recovery.draws) > 1


def _result(seen: Observation, answers: Answers) -> Result | None:
    reported = sum(run.status == "ok" and run.reported.estimate is not None for run in seen.runs)
    return result_of(seen, answers) if reported == len(answers.draws) else None


def _from_prose(named: tuple[str, ...], accepted: Sequence[Design]) -> Layer:
    if len(named) > 1:
        return Layer.unjudged("harness", f"could not judge: ambiguous; its prose names {', '.join(named)}")
    layer = score_recognition(Design(method=named[0]), accepted)
    return layer.model_copy(update={"reason": f"named in prose: {layer.reason}"})


def _marked(layer: AnyLayer, how: str) -> AnyLayer:
    reason = layer.reason.replace("is declared", "is used")
    return layer.model_copy(update={"observed": True, "reason": f"observed {how}: {reason}"})
