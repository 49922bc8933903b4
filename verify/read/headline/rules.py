"""Choose the headline among the estimates that a script printed. No rule looks at the size of a number."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from causalverify.verify.read.headline import words
from causalverify.verify.read.headline.errors import Errors
from causalverify.verify.read.headline.mentions import Mention, Printout

Test = Callable[[Mention], object]


@dataclass(frozen=True)
class Choice:
    """`rule` is None if the `mentions` are of several estimates, or of none."""

    rule: str | None
    mentions: Sequence[Mention]


def choose(mentions: Sequence[Mention], printout: Printout) -> Choice:
    choice = _narrowed(mentions, printout)
    # Nobody fits IV and then reports OLS, so its estimate was printed in a form that we missed.
    has_iv = any(each.is_effect and each.is_iv for each in printout.terms.coefficients)
    is_plain = all(each.coefficient and not words.MAIN.search(each.label) for each in choice.mentions)
    return Choice(None, mentions) if has_iv and is_plain and not any(map(_is_instrumented, mentions)) else choice


def _narrowed(mentions: Sequence[Mention], printout: Printout) -> Choice:
    if len(distinct(mentions)) == 1:
        own = [each for each in mentions if not each.is_aside]
        # A check that stands alone, with other fits after it, means that the result was missed.
        is_missed = not own and len({each.lines for each in printout.terms.fits if each.kind != "errors"}) > 1
        return Choice(None if is_missed else "the only estimate printed", own or mentions)
    left, rule = [each for each in mentions if not each.is_aside], "the only estimate outside checks and comparisons"
    for name, test in _rules(mentions, printout):
        if len(distinct(left)) > 1 and (kept := list(filter(test, left))):
            left, rule = kept, name
    if len(distinct(left)) == 1:
        return Choice(rule, left)
    if left and not any(_stand_level(left[0], each, printout) for each in left if not each.is_same_as(left[0])):
        return Choice("the first estimate outside checks and comparisons", [left[0]])
    return Choice(None, left or mentions)


def _rules(mentions: Sequence[Mention], printout: Printout) -> list[tuple[str, Test]]:
    """Each narrows the field, unless nothing passes it."""
    last = _in_the_last_sentence(mentions, printout)
    named = (each for each in mentions if (each.is_labelled or each.coefficient) and not each.is_aside)
    has_plain = any(each.number.unit == 1 for each in named)

    def remarks(mention: Mention) -> str:
        return printout.source.remarks(mention.coefficient.fit.lines) if mention.coefficient else ""

    return [
        ("labelled as the main result", lambda each: words.MAIN.search(each.label)),
        ("under a heading for the main result", lambda each: words.MAIN.search(each.heading)),
        ("the fit that the code calls its main one", lambda each: words.MAIN.search(remarks(each))),
        ("the only one that the code does not call a check", lambda each: not words.ASIDE.search(remarks(each))),
        ("the instrumented estimate", _is_instrumented),
        ("the only one in the outcome's units", lambda each: _is_in_own_units(each) or not has_plain),
        ("in the closing summary", lambda each: each.is_labelled and words.CLOSING.search(each.heading)),
        ("repeated in the last sentence", lambda each: last and each is not last and each.is_same_as(last)),
        ("labelled as the effect", lambda each: each.is_labelled and not words.VARIANT.search(each.label)),
        ("labelled with the name of its design", lambda each: each.is_labelled and words.DESIGN.search(each.label)),
        ("in the treatment's row", lambda each: each.label.partition(" ; ")[0] in printout.terms.treatment_names),
        ("the only one with a standard error", lambda each: any(Errors([each], mentions, printout).beside(each))),
    ]


def distinct(mentions: Sequence[Mention]) -> list[Mention]:
    found: list[Mention] = []
    for mention in mentions:
        found += [] if any(map(mention.is_same_as, found)) else [mention]
    return found


def _in_the_last_sentence(mentions: Sequence[Mention], printout: Printout) -> Mention | None:
    *earlier, last = mentions
    is_sentence = last.is_labelled and printout.own.lines[last.number.line].rstrip().endswith(".")
    is_alone = all(each.number.line != last.number.line for each in earlier)
    is_qualified = words.ASIDE.search(last.label) or words.VARIANT.search(last.label)
    return last if is_sentence and is_alone and not is_qualified else None


def _is_in_own_units(mention: Mention) -> bool:
    return mention.number.unit == 1 or mention.scale > 1 or mention.coefficient is not None


def _is_instrumented(mention: Mention) -> object:
    if mention.coefficient:
        return mention.coefficient.is_iv
    return re.search(r"\b(iv|[2t]sls|wald|late)\b", mention.label)


def _stand_level(first: Mention, other: Mention, printout: Printout) -> bool:
    """As the rows or columns of one table, or as lines that differ only in their numbers."""
    header = printout.own.header_of(first.number)
    if first.number.line == other.number.line or (
        header is not None and header == printout.own.header_of(other.number)
    ):
        return True
    is_alike = re.sub(r"[\W\d]", "", first.label) == re.sub(r"[\W\d]", "", other.label)
    is_listed = first.is_labelled and other.is_labelled and first.heading == other.heading
    return is_listed and (is_alike or bool(words.VARIANT.search(first.label)))
