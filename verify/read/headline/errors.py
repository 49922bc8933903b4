"""The standard error that a script printed for its headline."""

import re
from collections.abc import Iterator, Sequence

from causalverify.verify.read.headline import words
from causalverify.verify.read.headline.mentions import Mention, Printout, names_an_error
from causalverify.verify.read.headline.printed import Number
from causalverify.verify.read.headline.terms import Series

_LINES_BELOW = 12
_PLUS_OR_MINUS = re.compile(r"(\+/?-|\N{PLUS-MINUS SIGN})$")
_SAID_AFTER = re.compile(rf"\D{{0,40}}{words.ERROR.pattern}")
_ROBUST = re.compile(r"(?<!non)(?<!non-)(?<!un)(robust\b|cluster|hc\d|boot|abadie)")


class Errors:
    def __init__(self, chosen: Sequence[Mention], mentions: Sequence[Mention], printout: Printout) -> None:
        self._printout, self._output = printout, printout.own
        same = [each for each in mentions if each.is_same_as(chosen[0]) and not each.is_aside]
        self._mentions = list(dict.fromkeys([*chosen, *same]))
        self._chosen = chosen
        self._others = {each.number.line for each in mentions if not each.is_same_as(chosen[0])}
        fitted = dict.fromkeys(each.coefficient for each in self._mentions if each.coefficient)
        self._recorded = [pair for each in fitted for pair in each.ses]

    def printed(self) -> tuple[Number, float] | None:
        """With its scale. A labelled one comes before a table's, and one that was asked for before a default."""
        labelled = [each for each in self._mentions if each.is_labelled]
        groups = ([each for each in labelled if each in self._chosen], labelled, self._chosen, self._mentions)
        for group in groups:
            found = [(se, self._scale(se, each)) for each in group for se in self.beside(each)]
            if robust := [pair for pair in found if self._is_robust(*pair)]:
                return robust[0]
            if found and group is not self._chosen:
                return found[0]
        values = (each for line in self._output.values for each in line if each.digits > 2)
        return next(((each, 1) for each in values if self.recorded(each, 1)), None)

    def recorded(self, number: Number, scale: float) -> tuple[Series, bool] | None:
        """Its digits in full, and whether the script asked for that kind."""
        return next((pair for pair in self._recorded if self._printout.shows(number, pair[0], scale)), None)

    def _is_like_a_recorded_one(self, number: Number) -> bool:
        """A table may hold a kind that was not recorded. A t statistic in its place is of another size."""
        own = (series[0] for series, _ in self._recorded)
        return bool(self.recorded(number, 1)) or any(se and se / 2 < number.value < 2 * se for se in own)

    def _is_robust(self, number: Number, scale: float) -> bool:
        pair = self.recorded(number, scale)
        return pair[1] if pair else bool(self._recorded or _ROBUST.search(words.plain(number.label)))

    def _scale(self, number: Number, mention: Mention) -> float:
        return mention.scale if number.unit > 1 or not self.recorded(number, 1) else 1

    def beside(self, mention: Mention) -> Iterator[Number]:
        """Those on its line, or just below it."""
        line = mention.number.line
        after = [each for each in self._output.values[line] if each.span > mention.number.span]
        for position, number in enumerate(after):
            label, column = words.plain(number.label), self._output.column_of(number)
            rest = self._output.lines[line][number.span[1] :]
            is_bracketed = re.fullmatch(r"[%*. ]*\(", label) and rest.startswith(")")
            is_marked = is_bracketed or (_PLUS_OR_MINUS.search(label) and _SAID_AFTER.match(words.plain(rest)))
            if names_an_error(column or label) or (not position and (is_marked or self.recorded(number, 1))):
                yield number
            elif line in self._others and not _is_statistic(label):
                yield from self._below(mention, is_alone=False)
                return
        yield from self._below(mention, is_alone=True)

    def _below(self, mention: Mention, *, is_alone: bool) -> Iterator[Number]:
        """Where other estimates follow on its line, only one right beneath it is its own."""
        first = mention.number.line + 1
        for line in range(first, min(first + _LINES_BELOW, len(self._output.lines))):
            text = self._output.lines[line]
            if line in self._others or words.ASIDE.search(words.plain(text)):
                return
            for number in self._output.values[line]:
                is_beneath = number.label.endswith("(") and abs(number.span[0] - mention.number.span[0]) <= 4
                label = words.plain(number.label) or words.plain(self._output.lines[line - 1]) * (line > first)
                if (line <= first + 1 and is_beneath and self._is_like_a_recorded_one(number)) or (
                    names_an_error(label) and not self._output.column_of(number) and mention.is_labelled and is_alone
                ):
                    yield number


def _is_statistic(label: str) -> bool:
    return bool(words.STATISTIC.search(label))
