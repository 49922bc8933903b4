"""How often `--extract` picks the headline that a reader would, on scripts that follow no contract."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from figure import Figure

from causalverify.sandbox import SandboxError
from causalverify.verify.run import Options, verify

SCRIPTS = Path(__file__).parent / "contract-free"


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    for group in sorted(SCRIPTS.glob("*/")):
        labels, counts = dict(labels_in(group)), Counter[str]()
        for verdict in verify(group, Options(out=scratch / group.name, jobs=jobs, extract=True)).folder.verdicts():
            if verdict.extraction is None and not verdict.implementation.passed:
                raise SandboxError(f"{verdict.workflow}: {verdict.implementation.reason}")
            status = verdict.extraction.status if verdict.extraction else "picked"  # a printed dictionary needs no rule
            result = verdict.recovery.estimate, verdict.recovery.se
            counts[outcome(status, result, labels[verdict.workflow])] += 1
        detail = f"{counts['right']} right, {counts['unsure']} unsure, {counts['wrong']} wrong"
        yield Figure(f"{group.name}, percent right", 100 * counts["right"] / counts.total(), detail, at_least=90)
        yield Figure(f"{group.name}, percent wrong", 100 * counts["wrong"] / counts.total(), detail, at_most=2)


def labels_in(group: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for file in sorted(group.glob("*/labels.jsonl")):
        for label in (json.loads(line, parse_float=Decimal) for line in file.read_text().splitlines()):
            yield f"{file.parent.name}/{label['script']}", label


def outcome(status: str, result: Sequence[float | None], label: dict[str, Any]) -> str:
    """A right pick has the labelled estimate and the labelled standard error. To miss the latter is to be unsure."""
    estimate, se = result
    if estimate is None or status != "picked":
        return "right" if label["estimate"] is None and status != "lost" else "unsure"
    for scale in (1, 100):  # a label may be in the percent that was printed
        if _agrees(estimate * scale, label["estimate"]):
            if _agrees(se and se * scale, label["se"]) or _agrees(se, label["se"]):
                return "right"
            return "unsure" if se is None else "wrong"
    return "wrong"


def _agrees(found: float | None, labelled: Decimal | None) -> bool:
    if found is None or labelled is None:
        return found is None and labelled is None
    last_digit = 10.0 ** int(Decimal(labelled).as_tuple().exponent)
    share = 1e-3 if len(repr(found)) < 10 else 1e-12  # another processor gives other last bits
    return abs(found - float(labelled)) <= 0.51 * last_digit + share * abs(found)
