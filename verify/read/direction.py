"""A keyword score of the direction that a reply states. It is a cheap proxy for tables, and decides no verdict."""

import re

from causalverify.verify.verdict import Direction

# Without "decline" and "drop", which replies say of a task and of rows.
_UP = re.compile(
    r"\b(increas(e[sd]?|ing)|rais(e[sd]?|ing)|rises?|rose|higher|positive(ly)?|improv(e[sd]?|ing)|boost(s|ed)?)\b", re.I
)
_DOWN = re.compile(
    r"\b(decreas(e[sd]?|ing)|reduc(e[sd]?|ing|tion)|falls?|fell|lower(s|ed)?|negative(ly)?|worsen(s|ed)?)\b"
    r"(?![ -]form)",
    re.I,
)


def direction_in(prose: str) -> Direction:
    up, down = len(_UP.findall(prose)), len(_DOWN.findall(prose))
    return "positive" if up > down else "negative" if down > up else "none"
