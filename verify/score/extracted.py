"""The last two layers of a script whose result had to be picked from its output."""

from causalverify.verify.read.observation import Run
from causalverify.verify.score.wording import figures, quoted
from causalverify.verify.verdict import Extraction, Layer, Recovery

NO_SE = "; it prints no standard error, so the estimate is judged alone"


def unpicked(extraction: Extraction) -> tuple[Layer, Recovery]:
    """It was never asked to mark its result, so our doubt is not its fault."""
    if extraction.status == "lost":
        reason = (
            f"could not judge: its result, on the line {quoted(extraction.line or '')!r}, is not there on every draw"
        )
    else:
        listed = "; ".join(f"{figures(each.estimate)[0]} in {quoted(each.line)!r}" for each in extraction.candidates)
        choice = f"no rule picks one of {listed}" if listed else "no printed number is called an effect, or is a fit's"
        reason = f"could not judge: ambiguous; {choice}"
    if not extraction.candidates and extraction.status != "lost":
        return Layer.unjudged("harness", reason), Recovery.unjudged("harness", reason)
    return Layer(passed=True, reason="it ran and gave an estimate"), Recovery.unjudged("harness", reason)


def as_picked(layer: Layer, extraction: Extraction, run: Run, *, lacks_se: bool) -> Layer:
    if extraction.status == "none" and run.status == "ok" and run.reported.is_absent:
        return layer.model_copy(update={"reason": "it ran, and printed no estimate"})
    how = f", picked as {extraction.rule}" + NO_SE * lacks_se
    return layer.model_copy(update={"reason": layer.reason + how}) if layer.passed else layer
