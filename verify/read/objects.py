"""Find JSON objects in text, as models write them: also with comments, single quotes or a trailing comma."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

import json5

from causalverify.references.parsing import python_parser

Object = dict[str, Any]

_START = re.compile(r"""\{\s*(?://[^\n]*\s*|#[^\n]*\s*)?(?:["'\u201c]|\w+\s*:)""")
_TOKEN = re.compile(r"""[{}]|"(?:[^"\\\n]|\\.)*"|//[^\n]*|(?<!\w)'(?:[^'\\\n]|\\.)*'""")
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:float|int)\d*\(([^()]*)\)")
# The lenient parsers are slow, so they get a budget.
_LONGEST = 20_000
_LENIENT_CHARACTERS = 400_000
_MOST_STARTS = 5000


def objects_in(text: str) -> Iterator[Object]:
    """The outermost objects, in order. Of a very long text, the last ones."""
    decoder, end, budget = json.JSONDecoder(strict=False), 0, _LENIENT_CHARACTERS
    for start in [match.start() for match in _START.finditer(text)][-_MOST_STARTS:]:
        if start < end:
            continue
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            if budget <= 0:
                continue
            span = _balanced(text, start)
            budget -= len(span) or _LONGEST // 10
            if (found := _leniently(span)) is None:
                continue
            end = start + len(span)
        yield found


def nested(value: object) -> Iterator[Object]:
    """An object and the objects within it, the shallowest first."""
    level = [value]
    while level:
        yield from (item for item in level if isinstance(item, dict))
        inside = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [member for members in inside for member in members]


def plain_key(key: object) -> str:
    """`Std. Error`, `stdError` and `std_error` are one key."""
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


def _balanced(text: str, start: int) -> str:
    depth = 0
    for token in _TOKEN.finditer(text, start, start + _LONGEST):
        depth += {"{": 1, "}": -1}.get(token.group(), 0)
        if not depth:
            return text[start : token.end()]
    return ""


def _leniently(span: str) -> Object | None:
    # Python's printed dictionaries are the commonest, and that parser is the quickest. It runs no code.
    python = re.sub(r"(?<=[:\[ ])(nan|inf|null)(?=\s*[,}\]\n])", "None", _NUMPY_SCALAR.sub(r"\1", span))
    for parse, text in ((ast.literal_eval, python), (json5.loads, re.sub("[\u201c\u201d]", '"', span))):
        try:
            with python_parser():
                found = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(found, dict):
            return found
    return None
