"""The method that a reply names in prose, where no design was asked for."""

import re
from collections.abc import Iterator

from causalverify.references.methods import STRATEGIES, method_named

_CODE = re.compile(r"^ *(```|~~~).*?(^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_TOPIC = r"((causal|identification|empirical|research|chosen|primary|main|proposed|estimation) )*"
_TOPIC += r"(method(ology)?( family)?|strategy|design|approach|identification)"
_LABELLED = re.compile(
    rf"^[\W\d]{{0,12}}{_TOPIC}( used| chosen)?[* ]*[:\N{{EM DASH}}\N{{EN DASH}}-][* ]*(?P<name>\S.*)", re.I
)
_HEADING = re.compile(rf"^ *(#|\*\*|\d\.)[^\n]{{0,30}}\b{_TOPIC}\b[^\n]{{0,30}}$", re.IGNORECASE)
_CHOOSING = re.compile(
    r"\b(use[sd]?|using|employ\w*|appl(y|ied)|implement\w*|adopt\w*|propose|appropriate|is a)\b", re.I
)
# Named in passing, as the tool that fits another design.
_TOOLS = ("regression", "experiment")
_LINES_OF_A_SECTION = 12


def methods_in(reply: str) -> tuple[str, ...]:
    """One if a labelled line, a section's opening or a sentence that chooses names it, and else all that it names."""
    lines = [line[:2000] for line in _CODE.sub("", reply).splitlines()[:2000] if line.strip()]
    labelled = [found["name"] for line in lines if (found := _LABELLED.match(line))]
    starts = [number + 1 for number, line in enumerate(lines) if _HEADING.match(line)]
    sections = [line for start in starts[:3] for line in lines[start : start + _LINES_OF_A_SECTION]]
    sentences = list(_sentences(lines))
    places = (_sentences(labelled), _sentences(sections), filter(_CHOOSING.search, sentences))
    for named in (_named(place) for place in places):
        if named:
            return (next((each for each in named if each not in _TOOLS), named[0]),)
    designs = [each for each in _named(iter(sentences)) if each not in _TOOLS]
    return tuple({STRATEGIES[each]: each for each in reversed(designs)}.values())[::-1]


def _sentences(lines: list[str]) -> Iterator[str]:
    return (sentence for line in lines for sentence in re.split(r"(?<=[a-z)*]{2}[.;])\s+", line))


def _named(sentences: Iterator[str]) -> list[str]:
    return [method for sentence in sentences if (method := _first_named(sentence))]


def _first_named(sentence: str) -> str | None:
    # In prose, `did` is a verb and `decline` a fall.
    text = re.sub(r"\b([Dd]id|[Dd]eclin\w*|[Mm]atch(ed)?|[Ii]nstruments)\b", " ", sentence)
    bold = (method_named(each) for each in re.findall(r"\*\*(.{2,120}?)\*\*", text))
    return next((each for each in bold if each and each not in _TOOLS), None) or method_named(text)
