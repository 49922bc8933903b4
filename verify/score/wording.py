"""Numbers and untrusted text, as a reason shows them."""

import math
import re

_LONGEST = 240


def figures(*values: float) -> list[str]:
    """To three digits, or as many as it takes to tell the first from the last."""
    for digits in range(3, 8):
        shown = [_figure(value, digits) for value in values]
        if len(values) == 1 or shown[0] != shown[-1]:
            return shown
    return [_figure(value, 3) for value in values]


def quoted(text: str) -> str:
    """One short line, without what differs from run to run."""
    line = " ".join(re.sub(r"\b0x[0-9a-f]{6,}\b", "0x...", text[: 10 * _LONGEST]).split())
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST]}..."


def _figure(value: float, digits: int) -> str:
    if not 1e-5 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    # Below 0.1 the leading zero of "0.042" counts, as it does in a paper's table.
    decimals = digits - 1 - math.floor(math.log10(abs(value)))
    return f"{value:,.{max(0, decimals - (0.01 <= abs(value) < 0.1))}f}"
