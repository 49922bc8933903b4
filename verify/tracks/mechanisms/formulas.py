"""The formula language: prefix S-expressions over not, and, or, xor (parity) and iff (all equal)."""

import functools
import operator
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from causalverify.verify.tracks.answers import named, shown
from causalverify.verify.tracks.base import Invalid

OPERATORS = ("not", "and", "or", "xor", "iff")
MOST_NODES, DEEPEST = 5000, 100

_LONGEST = 20 * MOST_NODES
_TOKEN = re.compile(r"[()]|[^\s()]+")
_FOLDS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


class Call(NamedTuple):
    operator: str
    arguments: tuple["Formula", ...]


Formula = str | Call


def call(name: str, *arguments: Formula) -> Formula:
    return Call(name, arguments)


def parse(text: object, names: Collection[str]) -> Formula:
    """With no recursion, and no work beyond the bounds. Raises `Invalid`."""
    if not isinstance(text, str):
        raise Invalid("bad_formula", f"it is {shown(text)}, where a formula in quotes was asked for")
    if len(text) > _LONGEST:
        raise Invalid("formula_too_large", f"it has more than {_LONGEST:,} characters")
    lists: list[list[Formula]] = [[]]
    nodes = 0
    for token in _TOKEN.findall(text):
        if token == "(":
            lists.append([])
        elif token != ")":
            nodes += 1
            lists[-1].append(token)
        elif len(lists) == 1:
            raise Invalid("bad_formula", "it closes a bracket that was never opened")
        else:
            closed = _closed(lists.pop(), names)
            lists[-1].append(closed)
        if nodes > MOST_NODES or len(lists) > DEEPEST + 1:
            raise Invalid("formula_too_large", f"it has more than {MOST_NODES:,} nodes or {DEEPEST} levels")
    if len(lists) > 1 or len(lists[0]) != 1:
        fault = "leaves a bracket open" if len(lists) > 1 else "is not one expression in prefix form, such as (or A B)"
        raise Invalid("bad_formula", f"it {fault}")
    return _argument(lists[0][0], names)


def _closed(parts: list[Formula], names: Collection[str]) -> Formula:
    if not parts:
        raise Invalid("bad_formula", "it has empty brackets")
    head, *rest = parts
    name = head.lower() if isinstance(head, str) else ""
    if name not in OPERATORS:
        if not rest:
            return _argument(head, names)
        raise Invalid("bad_formula", f"a bracket starts with {shown(head)}, and not with {', '.join(OPERATORS)}")
    if (len(rest) != 1) if name == "not" else (len(rest) < 2):
        raise Invalid("bad_formula", f"{name} takes {'one argument' if name == 'not' else 'two or more'}")
    return Call(name, tuple(_argument(each, names) for each in rest))


def _argument(part: Formula, names: Collection[str]) -> Formula:
    if not isinstance(part, str) or part in names:
        return part
    if part.lower() in ("0", "1", "true", "false"):
        raise Invalid("bad_formula", "it has a constant, and none is allowed")
    return named(part, names, "it")


def evaluate(formula: Formula, columns: Mapping[str, int], ones: int) -> int:
    """On all rows at once: a column has one bit for each row, and `ones` has all of them set."""
    if isinstance(formula, str):
        return columns[formula]
    values = [evaluate(each, columns, ones) for each in formula.arguments]
    if formula.operator == "not":
        return ones ^ values[0]
    if formula.operator == "iff":
        return functools.reduce(operator.and_, (ones ^ values[0] ^ each for each in values[1:]))
    return int(functools.reduce(_FOLDS[formula.operator], values))


def text_of(formula: Formula) -> str:
    if isinstance(formula, str):
        return formula
    return f"({formula.operator} {' '.join(map(text_of, formula.arguments))})"


def size_of(formula: Formula) -> int:
    return 1 if isinstance(formula, str) else 1 + sum(map(size_of, formula.arguments))


def names_in(formula: Formula) -> list[str]:
    return sorted(set(_leaves(formula)))


def _leaves(formula: Formula) -> Iterator[str]:
    waiting = [formula]
    while waiting:
        if isinstance(each := waiting.pop(), str):
            yield each
        else:
            waiting += each.arguments


@functools.cache
def every_pattern(count: int) -> tuple[tuple[int, ...], int]:
    """Columns in which row r spells r in binary, lowest bit first, and their `ones`."""
    rows = range(2**count)
    return tuple(sum(1 << row for row in rows if row >> place & 1) for place in range(count)), 2 ** len(rows) - 1


def truth_table(formula: Formula, names: Collection[str]) -> int:
    columns, ones = every_pattern(len(names))
    return evaluate(formula, dict(zip(names, columns, strict=True)), ones)


def parents_of(formula: Formula) -> list[str]:
    """The names that can change its value."""
    names = names_in(formula)
    table, columns = truth_table(formula, names), every_pattern(len(names))[0]
    return [name for at, name in enumerate(names) if (table ^ (table << 2**at)) & columns[at]]
