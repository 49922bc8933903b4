"""From a reply to the verdict on it."""

import dataclasses

from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.score.implementation import failure
from causalverify.verify.score.missing import missing_package, remedy
from causalverify.verify.tracks.base import Interactive, Invalid, Item, scored
from causalverify.verify.verdict import (
    Identity,
    Score,
    Verdict,
    unjudged,
    unscored_layers,
)

_LAYERS = unscored_layers("not_applicable", "the track has a score of its own")


def score_reply(item: Item, reply: str) -> Score:
    try:
        return item.score(item.answer(reply))
    except Invalid as fault:
        return _invalid(item, fault)


def verdict_on(item: Item, identity: Identity, workflow: Workflow) -> Verdict:
    """A reply that was cut off is excused only if its answer is incomplete."""
    if workflow.obstacle:
        return unjudged(identity, workflow.obstacle)
    score = _invalid(item, Invalid("unreadable_file", workflow.fault)) if workflow.fault else None
    score = score or score_reply(item, workflow.text)
    return _verdict(identity, workflow, score)


def verdict_on_script(
    item: Interactive, identity: Identity, workflow: Workflow, seen: Observation | str | None
) -> Verdict:
    """`seen` is its run, or why the harness could not run it, or None if there was nothing to run."""
    if obstacle := workflow.obstacle or (seen if isinstance(seen, str) else None):
        return unjudged(identity, obstacle)
    if not isinstance(seen, Observation):
        return _verdict(
            identity, workflow, _invalid(item, Invalid("no_script", workflow.fault or "it holds no Python script"))
        )
    run = seen.runs[0]
    fault = (
        Invalid(run.status.replace("error", "crashed"), str(failure(run, seen.limits))) if run.status != "ok" else None
    )
    score = item.score(item.replayed((run.log or "").splitlines()), fault)
    if score.status == "invalid" and (package := missing_package(run, "python", workflow.script)):
        return unjudged(identity, f"could not judge: the runtime lacks {package}; {remedy(package, 'python')}")
    if fault and not workflow.cut_off:  # more of the reply could not mend a whole script that crashes
        workflow = dataclasses.replace(workflow, excuse=None)
    return _verdict(identity, workflow, score).model_copy(update={"language": seen.language})


def _verdict(identity: Identity, workflow: Workflow, score: Score) -> Verdict:
    if workflow.excuse and score.status == "invalid":
        return unjudged(identity, workflow.excuse).model_copy(update={"reply": workflow.delivery})
    return Verdict.model_validate(identity.model_dump() | _LAYERS | {"score": score, "reply": workflow.delivery})


def _invalid(item: Item, fault: Invalid) -> Score:
    return scored(dict.fromkeys(item.checks(), fault.mark))
