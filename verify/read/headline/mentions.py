"""Each printed number that may be an estimate of the effect, with all that the script says about it."""

import collections
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from causalverify.verify.read.headline import words
from causalverify.verify.read.headline.printed import Number, Output, is_estimate_column
from causalverify.verify.read.headline.source import Source
from causalverify.verify.read.headline.terms import Coefficient, Series, Terms

_MOST_MENTIONS, _MOST_NUMBERS = 400, 2000
_BANNER = re.compile(r"^\W*(==|--|##|\*\*)|:\W*$")
# As in `RD estimate, bandwidth 0.8`, but not in `effect at the cutoff = 0.8`.
_ENDS_IN_A_SETTING = re.compile(
    r"\b(bandwidth|bw|h|caliper|window)( of| ?=)?[ +/-]*$|\b(cutoff|threshold)( of)? *$"
    r"|[,;|] ?(bandwidth|cutoff) ?[:=] *$"
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass(frozen=True, eq=False)
class Mention:
    """`label` is the script's own if `is_labelled`, and else a table's row. It prints `scale` times the value."""

    number: Number
    label: str
    heading: str
    among_checks: bool
    is_labelled: bool
    coefficient: Coefficient | None
    scale: float

    @property
    def value(self) -> float:
        return self.coefficient.estimate if self.coefficient else self.number.value / self.scale

    @functools.cached_property
    def is_aside(self) -> bool:
        """As a check or a comparison."""
        if words.ASIDE.search(self.label):
            return True
        if words.MAIN.search(self.label):
            return False
        if self.among_checks:
            return True
        last = self.heading.rpartition(" ; ")[2]
        if words.MAIN.search(last) or not words.ASIDE.search(last if words.DESIGN.search(last) else self.heading):
            return False
        # The part on a first stage often runs on into the result, with no new heading.
        is_iv = self.coefficient and self.coefficient.is_iv
        return not (is_iv or (self.is_labelled and words.DESIGN.search(self.label)))

    def is_same_as(self, other: "Mention") -> bool:
        if self.coefficient and other.coefficient:
            return abs(self.value - other.value) <= 1e-9 * abs(self.value)
        slack = max(each.number.slack / abs(each.scale) for each in (self, other))
        return abs(self.value - other.value) <= slack * 1.0001


class Printout:
    """The output on each draw, the task's own first."""

    def __init__(self, outputs: Sequence[str], terms: Terms, source: Source) -> None:
        self._texts, self.terms, self.source = outputs, terms, source
        self.own = Output(outputs[0])

    @functools.cached_property
    def _outputs(self) -> list[Output]:
        return [self.own, *map(Output, self._texts[1:])]

    def follow(self, number: Number) -> list[Number | None]:
        return [each.at(number, self.own) for each in self._outputs]

    def shows(self, number: Number, series: Series, scale: float = 1) -> bool:
        """On every draw on which both are known, so that neither chance nor a typed number passes."""
        if series[0] is None or not number.rounds_from(series[0] * scale):
            return False
        pairs = zip(self.follow(number), series, strict=True)
        known = [(each, value) for each, value in pairs if each and value is not None]
        return sum(each.digits for each, _ in known) > 1 and all(each.rounds_from(v * scale) for each, v in known)

    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        heading, is_open, among_checks = "", False, False
        for line, text in enumerate(self.own.lines):
            here = list(self._on(line, heading, among_checks))
            if not here and self._is_heading(line):
                said = words.plain(text)
                heading, is_open = f"{heading} ; {said}" if is_open else said, True
                is_back = words.MAIN.search(said) or words.CLOSING.search(said)
                among_checks = bool(found and words.CHECKS.search(said)) or (among_checks and not is_back)
            elif self.own.values[line]:
                is_open = False
            if len(found := found + here) > _MOST_MENTIONS:
                break
        return found

    def singled_out(self) -> list[Mention]:
        """Where nothing is called an effect: a coefficient printed more often than any other, or by itself."""
        numbers = list(itertools.islice(itertools.chain.from_iterable(self.own.values), _MOST_NUMBERS))
        shown = [(each, found[0]) for each in numbers if (found := self._coefficient(each))[0]]
        counts = collections.Counter(each for _, each in {(number.line, each) for number, each in shown}).most_common(2)
        if counts and (len(counts) == 1 or counts[0][1] > counts[1][1]) and self.terms.may_be_the_effect(counts[0][0]):
            return [self._bare(number, each) for number, each in shown if each is counts[0][0]]
        errors = [at for at, each in enumerate(numbers) if names_an_error(words.plain(each.label))]
        is_paired = len(errors) == 1 and errors[0] and numbers[errors[0]].line - numbers[errors[0] - 1].line <= 1
        if shown or not is_paired or _is_other_number(words.plain(numbers[errors[0] - 1].label), ""):
            return []
        return [self._bare(numbers[errors[0] - 1], None)]

    def _bare(self, number: Number, coefficient: Coefficient | None) -> Mention:
        return Mention(number, words.plain(number.label), "", False, coefficient is None, coefficient, 1)

    def _is_heading(self, line: int) -> bool:
        text = self.own.lines[line].strip()
        is_sentence = text.endswith(".") and not text.endswith("..") and not _BANNER.search(text)
        is_marked = not self.own.values[line] or _BANNER.search(text)
        return bool(is_marked and not is_sentence and self.source.line_of(re.split(r"\d+\.\d", text)[0]))

    def _on(self, line: int, heading: str, among_checks: bool) -> Iterator[Mention]:
        text, has_estimate = self.own.lines[line], False
        for number in self.own.values[line]:
            own, column = words.plain(number.label), self.own.column_of(number)
            label = own if has_estimate else words.plain(text[: number.span[0]])
            if not re.search(r"[^\W\d]", text) and not column and not has_estimate:
                label = own = self._label_above(line)
            coefficient, scale = self._coefficient(number)
            is_named = not column and self._names_an_effect(own, label, has_estimate) and self._is_its_own(label)
            if column and not (coefficient and coefficient.is_effect):
                is_named = is_estimate_column(column) and not coefficient and not self._is_other_row(label, line)
            is_chance = number.digits < 3 and _is_other_number(own, column)
            if is_named or (coefficient and coefficient.is_effect and not is_chance):
                is_labelled = not column and (is_named or (bool(self.source.line_of(label)) and ":" in label))
                is_labelled &= not (coefficient and words.plain(coefficient.name) == label.strip("| "))
                scale = scale if coefficient else self._scale(number)
                named = f"{label} ; {column}" if column else label
                yield Mention(number, named, heading, among_checks, is_labelled, coefficient, scale)
                has_estimate = True

    def _is_its_own(self, label: str) -> bool:
        """A library's words count only where they say no more than `Estimate`."""
        return bool(words.EFFECT.fullmatch(label.strip(":=. ")) or self.source.has_words(label))

    def _label_above(self, line: int) -> str:
        above = next((each for each in range(line - 1, max(-1, line - 3), -1) if self.own.lines[each].strip()), None)
        return "" if above is None or self.own.values[above] else words.plain(self.own.lines[above])

    def _names_an_effect(self, own: str, label: str, has_estimate: bool) -> bool:
        if _is_other_number(own, "") or not re.search(r"[^\W\d]", own if has_estimate else label):
            return False
        if not words.EFFECT.search(label) or words.IMBALANCE.search(label) or re.search(r"[(\[] *$", own):
            return False
        # The second end of an interval has no words of its own.
        is_continued = own != label and not re.search(r"[^\W\d]|[:=]|->", own.replace(" to", "").replace("and", ""))
        return not is_continued and (
            own == label
            or not _is_other_number(label[: -len(own) or None], "")
            or ":" in own
            or bool(words.EFFECT.search(own))
        )

    def _is_other_row(self, label: str, line: int) -> bool:
        """Of a library's table, where rows are named after terms."""
        name = label.strip("| ").lstrip("0123456789: ")
        return "intercept" in name or name == "const" or name in self._term_names

    @functools.cached_property
    def _term_names(self) -> set[str]:
        effects = {each.name for each in self.terms.coefficients if each.is_effect}
        return {words.plain(name) for fit in self.terms.fits for name in fit.names if name not in effects}

    def _coefficient(self, number: Number) -> tuple[Coefficient | None, float]:
        for scale in dict.fromkeys((1, number.unit)):
            shown = [each for each in self.terms.coefficients if self.shows(number, each.estimates, scale)]
            if shown:
                return self._likeliest(shown, number), scale
        return None, 1

    def _likeliest(self, shown: list[Coefficient], number: Number) -> Coefficient:
        """Of those with this estimate: one whose standard error follows it, and else the first that is an effect."""
        after = [each for each in self.own.values[number.line] if each.span > number.span][:1]

        def rank(each: Coefficient) -> tuple[bool, bool]:
            return not each.is_effect, not any(self.shows(se, series) for se in after for series, _ in each.ses)

        return min(shown, key=rank)

    def _scale(self, number: Number) -> float:
        return number.unit if number.unit > 1 and self.source.is_hundredfold(self.own.lines[number.line]) else 1


def names_an_error(label: str) -> bool:
    """`Estimate (clustered SE):` does not, and `(clustered SE =` does."""
    last = _last_words(label)
    error, effect = (list(each.finditer(last))[-1:] for each in (words.ERROR, words.EFFECT))
    is_remark = effect and error and re.search(r"\b(with|using|and)\b", last[effect[0].end() : error[0].start()])
    return bool(error) and not is_remark


def _is_other_number(label: str, column: str) -> bool:
    if column:
        return bool(words.ERROR.search(column) or words.STATISTIC.search(column))
    if _ENDS_IN_A_SETTING.search(last := _last_words(label)):
        return True
    statistic = list(words.STATISTIC.finditer(last))[-1:]
    # `Lower` is a word of both kinds.
    effect = [each for each in words.EFFECT.finditer(last) if not words.STATISTIC.fullmatch(each[0])][-1:]
    if not statistic or not effect:
        return names_an_error(label) or bool(statistic)
    between = last[effect[0].end() : statistic[0].start()]
    # `Estimate at the cutoff` and `bandwidth 5: estimate` name estimates. `Effect, p-value` and `median CAR` do not.
    is_setting = re.fullmatch(
        r"bandwidths?|bw|h|cutoff|threshold|weights?|scores?|size|ratio|share|level", statistic[0][0]
    )
    is_clause = re.search(r"\b(at|on|in|of|for|with|per|from|using|within)\b", between)
    is_apart = statistic[0].end() < effect[0].start() and re.search(
        r"[:,|]|\d", last[statistic[0].end() : effect[0].start()]
    )
    return names_an_error(label) or not (is_setting or is_clause or is_apart)


def _last_words(label: str) -> str:
    """Without closed brackets, and from an open one on."""
    bare = _BRACKETS.sub(" ", _BRACKETS.sub(" ", label))
    last = re.split(r"[(\[]", bare)[-1]
    return last if re.search(r"[^\W\d]", last) else bare
