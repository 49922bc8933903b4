"""An imported key may leave fields unstated. A reply is never failed for what it says in one of those."""

from collections.abc import Collection

from causalverify.scenarios.listed import UNSTATED
from causalverify.scenarios.spec import TaskSpec
from causalverify.verify.score.diagnosis import CLUSTERING_CODES
from causalverify.verify.verdict import DesignLayer, Layer, Recovery

_NEVER_EMPTY = ("outcome", "instruments", "running")


def unstated_in(spec: TaskSpec) -> frozenset[str]:
    return frozenset(field for field, each in spec.sources.items() if each.source == UNSTATED)


def excused_recognition(layer: Layer, unstated: Collection[str]) -> Layer:
    return Layer.unjudged("not_applicable", "the task's source gives no method") if "method" in unstated else layer


def excused_design(layer: DesignLayer, unstated: Collection[str]) -> DesignLayer:
    """Any clustering passes. Another field that differs could be right or wrong, so it cannot pass the layer."""
    faults = {name: field for name, field in layer.fields.items() if not field.passed}
    excused = [name for name in faults if name in unstated and (faults[name].declared or name not in _NEVER_EMPTY)]
    if not excused:
        return layer
    fields = {name: field for name, field in layer.fields.items() if name not in excused}
    if reasons := [field.reason for name, field in faults.items() if name not in excused]:
        return layer.model_copy(update={"reason": "; ".join(reasons), "fields": fields})
    reason = f"it agrees with the key but for its {' and '.join(excused)}, which the task's source does not state"
    verdict = {"passed": True} if excused == ["cluster"] else {"passed": None, "cause": "not_applicable"}
    return layer.model_copy(update={"reason": reason, "fields": fields, **verdict})


def excused_recovery(recovery: Recovery, unstated: Collection[str]) -> Recovery:
    """These codes are given to a right estimate whose error equals that of another clustering on every draw."""
    if "cluster" not in unstated or not recovery.diagnosis or set(recovery.diagnosis) - set(CLUSTERING_CODES):
        return recovery
    reason = "the estimate is right, and its error is that of another clustering; the task's source states none"
    return recovery.model_copy(update={"passed": True, "reason": reason, "diagnosis": ()})
