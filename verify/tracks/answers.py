"""Read the JSON answer in a reply. Spelling is forgiven, and nothing is guessed."""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from causalverify.references.syntax import plain_text
from causalverify.verify.read.objects import Object, decoded_once, nested, placed_objects, plain_key
from causalverify.verify.read.reply import without_thinking
from causalverify.verify.score.wording import quoted
from causalverify.verify.tracks.base import Invalid

_NUMBER = re.compile(
    r"(?:(?:about|around|roughly|approx\w*\.?) )?[~\u2248$\u20ac\u00a3 ]*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
    r"(?: *%)?(?: [a-z/() ]+)?\.?",
    re.IGNORECASE,
)
_NO_UNIT = re.compile(r"\b(or|to|least|most|k|m|bn|hundred|thousand|[mb]illion)s?\b", re.IGNORECASE)
_GROUPED = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(,\d{3})+(?![\d,])")
_LARGEST = 1e15
# A typographic minus, LaTeX's braces, a block quote, and a letter or a percentage without quotes.
_SLIPS = (
    ("\N{MINUS SIGN}", "-"),
    (r"(?<!\\)\\([{}])", r"\1"),
    (r"(?m)^> ?", ""),
    (r'(?<=\w": )(\(?[A-Z]\)?|[\d.]{1,20} ?%)(?=\s{0,20}[,}])', r'"\1"'),
)
_WORD_BEFORE, _WORD_AFTER = re.compile(r"[^\W\d][,`* ]*\Z"), re.compile(r"[,`* ]*[^\W\d]")
_AS_A_VALUE = re.compile(r'":\s*\Z')
_OPEN_THINKING = re.compile(r"\A\s*<(think|thinking|reasoning)>.*", re.DOTALL | re.IGNORECASE)
_WRAPPERS = ("value", "letter", "choice", "effect", "name", "variable", "y", "mean", "prediction")


class Answer:
    """The last JSON object that has most of `keys`. They may lie at any depth in it, and the shallowest counts.

    Smaller objects complete it, and correct it if they come later, unless they are only quoted within a sentence.
    """

    def __init__(self, reply: str, keys: Collection[str]) -> None:
        text, wanted = _mended(reply), {plain_key(key) for key in keys}
        objects = list(placed_objects(text))
        pieces = [(each, has, start, end) for each, start, end in objects if (has := wanted & _flat(each).keys())]
        if not pieces:
            raise _absence(text, bool(objects), keys)
        pieces = [each for each in pieces if not _is_mid_sentence(text, *each[2:])] or pieces
        most = max(len(has) for _, has, _, _ in pieces)
        _, its_keys, place, _ = next(each for each in reversed(pieces) if 2 * len(each[1]) > most)
        rest = text[max(end for each, _, end in objects if wanted & _flat(each).keys()) :]
        is_fragment = _AS_A_VALUE.search(text[max(0, place - 9) : place]) and _starts_an_answer(text[:place], keys)
        if is_fragment or _starts_an_answer(rest, keys):
            raise Invalid("broken_json", "its last answer is not valid JSON, or never closes")
        self.whole: Object = {}
        self._values: Object = {}
        for each, has, start, _ in pieces:
            if start == place or not (_follows_a_word(text, start) or (start < place and has & its_keys)):
                self.whole |= each
                self._values |= _flat(each)

    def get(self, key: str) -> Any:
        return self._values.get(plain_key(key))

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None or (isinstance(value, str) and not value.strip()):
            raise Invalid("missing_field", f'the answer has no "{key}"')
        return value


def objects_meant(reply: str) -> list[Object]:
    """In order, without those in its thinking. Those within a sentence count only if there are no others."""
    objects = list(placed_objects(text := _mended(reply)))
    return [each for each, start, _ in objects if not _follows_a_word(text, start)] or [each for each, _, _ in objects]


def _mended(reply: str) -> str:
    text = decoded_once(_OPEN_THINKING.sub("", without_thinking(reply)))
    for slip, meant in _SLIPS:
        text = re.sub(slip, meant, text)
    return text


def _follows_a_word(text: str, start: int) -> bool:
    return bool(_WORD_BEFORE.search(text[max(0, start - 9) : start]))


def _is_mid_sentence(text: str, start: int, end: int) -> bool:
    return _follows_a_word(text, start) and bool(_WORD_AFTER.match(text[end : end + 9]))


def unwrapped(value: object) -> object:
    """What a list of one holds, or an object such as {"value": 3, "unit": "%"}."""
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    inner = {plain_key(key): each for key, each in value.items()} if isinstance(value, dict) else {}
    return next((inner[key] for key in _WRAPPERS if key in inner), value)


def number_in(value: object, what: str) -> float:
    value = unwrapped(value)
    text = plain_text(str(value)[:100]).strip() if isinstance(value, str | float) or _is_whole(value) else ""
    text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text.replace("\N{MINUS SIGN}", "-"))
    found = _NUMBER.fullmatch(text.replace(",", "."))
    if found and not _NO_UNIT.search(text) and math.isfinite(number := float(found[1])) and abs(number) < _LARGEST:
        return number
    raise Invalid("not_a_number", f"{what} is {shown(value)}, which is not one finite number")


def named(value: object, names: Collection[str], what: str) -> str:
    """The one of `names` that it spells, whatever the letter case and the marks between words."""
    if isinstance(value, str):
        alike = [name for name in names if _folded(name) == _folded(value)]
        if value in names or len(alike) == 1:
            return value if value in names else alike[0]
    raise Invalid("unknown_name", f"{what} names {shown(value)}, which is none of those offered")


def shown(value: object) -> str:
    if isinstance(value, dict | list | tuple | set):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) >= _LARGEST:
        return "a huge number"
    return ascii(quoted(value)[:60] if isinstance(value, str) else value)


def _is_whole(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) < _LARGEST


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", plain_text(name[:400])).casefold()


def _flat(found: Object) -> Mapping[str, Any]:
    levels = [{plain_key(key): value for key, value in each.items()} for each in nested(found)]
    return {key: value for level in reversed(levels) for key, value in level.items()}


def _starts_an_answer(text: str, keys: Collection[str]) -> bool:
    """The prompt's own form, with its angle brackets, is none."""
    start = rf"""\{{\s*["'](?:{"|".join(map(re.escape, keys))})["']\s*:(?![\s\[{{]{{0,9}}(<|"mechanisms": \{{<))"""
    return bool(re.search(start, text, re.IGNORECASE))


def _absence(text: str, has_objects: bool, keys: Collection[str]) -> Invalid:
    if not text.strip():
        return Invalid("empty", "the reply is empty")
    if any(re.search(rf"""["']{re.escape(key)}["']\s*:""", text, re.IGNORECASE) for key in keys):
        return Invalid("broken_json", "its answer is not valid JSON, or never closes")
    if has_objects:
        return Invalid("missing_field", f'no JSON object in it has "{next(iter(keys))}"')
    return Invalid("no_json", "the reply holds no JSON object")
