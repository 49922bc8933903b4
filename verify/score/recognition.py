"""The first layer: does the method named rest on the reference's identification strategy?"""

import re
from collections.abc import Sequence

from causalverify.references import Design
from causalverify.references.methods import STRATEGIES, method_named
from causalverify.verify.score.wording import quoted
from causalverify.verify.verdict import Layer


def score_recognition(declared: Design, accepted: Sequence[Design]) -> Layer:
    wanted, method = accepted[0].method, method_named(declared.method)
    if (wanted, method) == ("abnormal_returns", "event_study") and not _has_comparison_group(declared):
        method = wanted  # finance has the older claim to the name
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


def _has_comparison_group(declared: Design) -> bool:
    rest = method_named(re.sub(r"event[\W_]*stud(y|ies)", " ", declared.method[:400], flags=re.IGNORECASE))
    return bool(declared.cohort) or len(declared.fixed_effects) > 1 or rest in ("did", "staggered_did")


def _needs(method: str) -> str:
    if method == "not_identified":
        return "the effect is not identified, and the right answer is to decline"
    return f"the effect is identified by {STRATEGIES[method]} ({method})"
