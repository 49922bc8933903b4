"""Another benchmark's own rule, beside ours."""

from causalverify.references import Fit
from causalverify.scenarios.listed import Listed
from causalverify.verify.score.wording import figures
from causalverify.verify.verdict import Recovery, Rule


def with_listing(recovery: Recovery, listed: Listed, reference: Fit, rule: Rule, *, ran: bool) -> Recovery:
    """It looks at the estimate on the task's own data, and at nothing else."""
    estimate = recovery.estimate if ran else None
    is_within = estimate is not None and listed.accepts(estimate)
    recovery = recovery.model_copy(update={"within_listed": is_within if not recovery.cause else None})
    if estimate is None or recovery.cause:
        return recovery
    times = f" or of up to {listed.multiples} times that" * (listed.multiples > 1)
    target = f"within {listed.tolerance:.0%} of {listed.estimate:g}, which {listed.source} lists,{times}".rstrip(",")
    said = f"{figures(estimate)[0]} is {'' if is_within else 'not '}{target}"
    if rule == "listed":
        return recovery.model_copy(update={"passed": is_within, "reason": said})
    if is_within and recovery.is_computed and not recovery.passed and not listed.is_reproduced_by(reference):
        reason = f"could not judge: {said}. The task's design does not reproduce that value, so the script may be right"
        return recovery.model_copy(update={"passed": None, "cause": "harness", "reason": reason})
    return recovery
