"""Hold our score of an answer against the one that ReplaySCM's release stores with it."""

from collections.abc import Mapping

from causalverify.verify.importers.sources import number, words
from causalverify.verify.verdict import Score

_MARKS = {
    "trainExact": "train",
    "heldoutExact": "heldout",
    "rootSetExact": "roots",
    "altSemanticallyDistinct": "distinct",
    "pairSeparates": "separates",
    "witnessValid": "witness",
    "jointSuccess": "witness",
}
_VALUES = {
    "trainAccuracy": "train_cells",
    "heldoutAccuracy": "heldout_cells",
    "trainWorldExactAccuracy": "train_worlds",
    "heldoutWorldExactAccuracy": "heldout_worlds",
    "heldoutExact": "heldout_exact",
    "goldAstSize": "true_nodes",
    "pairDisagreementRate": "disagreement",
    "cellDifferenceRate": "cell_difference",
    "experimentOptimality": "optimality",
}


def differences(score: Score, official: Mapping[str, object]) -> list[str]:
    """Of all that both have."""
    ours = {"valid": float(score.status == "valid")}
    ours |= {key: float(bool(score.marks[name].passed)) for key, name in _MARKS.items() if name in score.marks}
    ours |= {key: score.values[name] for key, name in _VALUES.items() if name in score.values}
    decisive = [score.marks[name].passed for name in ("train", "roots", "witness") if name in score.marks]
    ours["correct"] = float(all(decisive))
    theirs = {key: {"true": 1, "false": 0}.get(words(value).lower(), number(value)) for key, value in official.items()}
    return [
        f"{key} is {value:g} here, and {other:g} there"
        for key, value in ours.items()
        if (other := theirs.get(key)) is not None and abs(value - other) > 1e-9
    ]
