"""The numbers in a script's output, each with the words that stand before it and above it."""

import collections
import functools
import math
import re
from dataclasses import dataclass

from causalverify.verify.read.headline import words

_FIRST_LINES, _LAST_LINES, _LONGEST_LINE = 3000, 1000, 400
_NUMBER = re.compile(
    r"(?<![\w.])[-+]?\$?(\d{1,3}(?:,\d{3})+(?=\.\d|[^\d,]|$)(?:\.\d+)?|\d+\.\d+|\.\d+|\d+)"
    r"(?:e([-+]? ?\d{1,3}))?(?![^\W_]{3}|\.?\d)",
    re.IGNORECASE,
)
_UNIT = re.compile(r" ?(%|percent|per cent|pp\b|p\.p\.|(bps?\b|basis point))", re.IGNORECASE)
_NOISE = re.compile(r'\x1b\[[\d;]*m|^ *\[\d+\] |np\.float\d+|"')
_LEADS_TO_A_VALUE = re.compile(r"(: |[=$]|\b(is|of|by|about)) *$")
# As in `effect of 100 more dollars: 0.2`.
_DOSE = re.compile(r"(\b(of|by) |\$)$")
_ENDS_OF_AN_INTERVAL = re.compile(r"\b2\.5 ?% +97\.5 ?%")
_COLUMN = re.compile(
    r"(?:std\.? ?err(?:or)?\.?|standard error|(?:robust|clustered|cluster) s\.?e\.?|std\. mean diff\.|[^\s|]+)", re.I
)
_ESTIMATE_COLUMN = re.compile(r"parameter|original|b|(mean|avg) (diff|ca{1,2}r)")

Place = tuple[str, int, int]


@dataclass(frozen=True)
class Number:
    """`label` is the text since the number before. `place` finds the same number in the output on other data."""

    line: int
    span: tuple[int, int]
    value: float
    slack: float
    digits: int
    unit: float
    label: str
    place: Place
    is_value: bool

    def rounds_from(self, value: float) -> bool:
        """Also by way of one more digit, as in fixest's tables."""
        return abs(value - self.value) <= self.slack * 1.1001 + 1e-12 * abs(value)


class Output:
    def __init__(self, text: str) -> None:
        lines = text.replace("\N{MINUS SIGN}", "-").expandtabs().splitlines()
        lines = lines[:_FIRST_LINES] + lines[_FIRST_LINES:][-_LAST_LINES:]
        self.lines = [_NOISE.sub(lambda noise: " " * len(noise[0]), line[:_LONGEST_LINE]) for line in lines]
        self._seen: collections.Counter[tuple[str, int]] = collections.Counter()
        self._last_words = ""
        self.numbers = [self._numbers_on(number) for number in range(len(self.lines))]
        self.values = [[each for each in line if each.is_value] for line in self.numbers]
        self._by_place = {each.place: each for line in self.numbers for each in line}

    def at(self, number: Number, own: "Output") -> Number | None:
        """The counterpart of a number in another output, unless the two differ in how many are labelled alike."""
        kind = number.place[:2]
        return self._by_place.get(number.place) if self._seen[kind] == own._seen[kind] else None

    def column_of(self, number: Number) -> str:
        """The heading above it, if it stands in a table of estimates."""
        header = self._headers[number.line]
        if header is None or len(re.findall(r"[:=] ", self.lines[number.line][: number.span[0]])) > 1:
            return ""
        start, end = number.span

        def distance(column: re.Match[str]) -> float:
            return min(abs(column.end() - end), abs(column.start() - start) + 0.5)

        return words.plain(min(_COLUMN.finditer(self.lines[header]), key=distance)[0])

    def header_of(self, number: Number) -> int | None:
        return self._headers[number.line]

    @functools.cached_property
    def _headers(self) -> list[int | None]:
        headers: list[int | None] = []
        header, rows = None, 0
        for number, line in enumerate(self.lines):
            if self.values[number]:
                is_prose = "Signif" in line or any(
                    re.search(r"\w ?(: |=)", each.label) for each in self.values[number][1:]
                )
                is_prose |= bool(re.search(r"[a-z)\]] ?[:=] +$", self.values[number][0].label, re.I)) and rows > 0
                header, rows = None if is_prose else header, rows + 1
            elif _is_header(line):
                header, rows = number, 0
            elif re.search(r"[^\W\d_]", re.sub(r"<\w+>", "", line)) or (rows and not line.strip()):
                header = None
            headers.append(header)
        return headers

    def _numbers_on(self, number: int) -> list[Number]:
        line, found, since = self.lines[number], [], 0
        for index, match in enumerate(_NUMBER.finditer(line)):
            mantissa, exponent = match[1].replace(",", ""), int((match[2] or "0").replace(" ", ""))
            value = float(f"{'-' * match[0].startswith('-')}{mantissa}e{exponent}")
            is_whole = "." not in mantissa and not match[2]
            label, unit = line[since : match.start()], _UNIT.match(line, match.end())
            is_value = not is_whole or (abs(value) > 9 and not unit and bool(_LEADS_TO_A_VALUE.search(label)))
            is_value &= not (is_whole and _DOSE.search(label) and re.match(r"[^(\[;,]*[:=] ", line[match.end() :]))
            is_value &= math.isfinite(value) and abs(exponent) < 300 and not _ENDS_OF_AN_INTERVAL.search(line)
            lead = "".join(re.findall(r"[^\W\d_]", _NUMBER.sub("", line[: match.start()]))) or f"^{self._last_words}"
            place = (lead, index, self._seen[lead, index])
            self._seen[lead, index] += 1
            slack = 0.5 * 10.0 ** (min(exponent, 300) - len(mantissa.partition(".")[2]))
            digits = len(mantissa.replace(".", "").lstrip("0"))
            scale = 1 if not unit else 1e4 if unit[2] else 100
            found.append(Number(number, match.span(), value, slack, digits, scale, label, place, is_value))
            since = match.end() if is_value else since
        self._last_words = "".join(re.findall(r"[^\W\d_]", _NUMBER.split(line)[0])) or self._last_words
        return found


def is_estimate_column(name: str) -> bool:
    is_named = words.EFFECT.search(name) or _ESTIMATE_COLUMN.fullmatch(name)
    return bool(is_named) and not (words.ERROR.search(name) or words.STATISTIC.search(name))


def _is_header(line: str) -> bool:
    """It names an estimate and something that goes with one, and is neither a sentence nor a title."""
    columns = [words.plain(each) for each in _COLUMN.findall(line)]
    has_more = any(words.ERROR.search(each) or words.STATISTIC.match(each) for each in columns)
    is_title = re.search(r"[:,]( |$)|==|--[- ]* [a-z]| \([a-z]", line, re.IGNORECASE)
    is_spread = line.startswith((" ", "|")) or "  " in line.strip()
    return any(map(is_estimate_column, columns)) and is_spread and not is_title and (has_more or line.startswith(" "))
