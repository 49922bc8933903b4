"""How often `--extract` picks the headline that a reader would, on scripts that follow no contract."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from causalverify.verify.run import Options, verify
from causalverify.verify.verdict import Verdict

SCRIPTS = Path(__file__).parent / "contract-free"


def outcomes(scripts: Path, options: Options) -> Iterator[tuple[str, Verdict, dict[str, Any]]]:
    """`right`, `wrong` or `unsure`. A right pick has the labelled estimate, and the labelled standard error or none."""
    verdicts = {each.workflow: each for each in verify(scripts, options).folder.verdicts()}
    for file in sorted(scripts.glob("*/labels.jsonl")):
        for label in (json.loads(line, parse_float=Decimal) for line in file.read_text().splitlines()):
            if verdict := verdicts.get(f"{file.parent.name}/{label['script']}"):
                yield _outcome(verdict, label), verdict, label


def _outcome(verdict: Verdict, label: dict[str, Any]) -> str:
    own = verdict.recovery
    if own.estimate is None or not verdict.extraction or verdict.extraction.status != "picked":
        is_ambiguous = verdict.extraction and verdict.extraction.status == "ambiguous"
        return "right" if label["estimate"] is None and is_ambiguous else "unsure"
    for scale in (1, 100):  # a label may be in the percent that was printed
        if _agrees(own.estimate * scale, label["estimate"]):
            if _agrees(own.se and own.se * scale, label["se"]) or _agrees(own.se, label["se"]):
                return "right"
            return "unsure" if own.se is None else "wrong"
    return "wrong"


def _agrees(found: float | None, labelled: Decimal | None) -> bool:
    if found is None or labelled is None:
        return found is None and labelled is None
    last_digit = 10.0 ** int(Decimal(labelled).as_tuple().exponent)
    return abs(found - float(labelled)) <= 0.51 * last_digit + 1e-3 * abs(found) * (len(repr(found)) < 10)
