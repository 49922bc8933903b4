"""The first layer: does the method named rest on the reference's identification strategy?"""

from collections.abc import Sequence

from causalverify.references import Design
from causalverify.references.methods import STRATEGIES, method_named
from causalverify.verify.score.wording import quoted
from causalverify.verify.verdict import Layer


def score_recognition(declared: Design, accepted: Sequence[Design]) -> Layer:
    wanted, method = accepted[0].method, method_named(declared.method)
    name = repr(quoted(declared.method))
    if method is None:
        reason = f"{name} does not name one known method; {_needs(wanted)}"
    elif STRATEGIES[method] in {STRATEGIES[design.method] for design in accepted}:
        declines = "it declines, and the effect is not identified"
        return Layer(
            passed=True, reason=declines if method == "not_identified" else f"{name} rests on {STRATEGIES[method]}"
        )
    elif method == "not_identified":
        reason = f"it declines to answer, but {_needs(wanted)}"
    else:
        reason = f"{name} rests on {STRATEGIES[method]}, but {_needs(wanted)}"
    return Layer(passed=False, reason=reason)


def _needs(method: str) -> str:
    if method == "not_identified":
        return "the effect is not identified, and the right answer is to decline"
    return f"the effect is identified by {STRATEGIES[method]} ({method})"
