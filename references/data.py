"""A data set, read through design text. Estimators get arrays from here and never see the text."""

import ast
import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references.design import DesignError, TooLargeError
from causalverify.references.expressions import CATEGORICAL, Array, evaluate, is_text, missing, numeric
from causalverify.references.syntax import Column, parse

_MOST_TERMS = 500
_MOSTLY = 0.5

Factors = tuple[ast.expr, ...]


@dataclass(frozen=True)
class Term:
    """A slope on `values`, an effect for each of `groups` (-1 where missing), or a slope for each group."""

    label: str
    columns: frozenset[str]
    values: Array | None
    groups: Array | None

    def present(self) -> Array:
        known = [~np.isnan(self.values)] if self.values is not None else []
        return np.asarray(np.all(known + ([self.groups >= 0] if self.groups is not None else []), axis=0))


class Data:
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.columns: tuple[str, ...] = tuple(map(str, frame.columns))

    def __len__(self) -> int:
        return len(self.frame)

    def values(self, text: str) -> Array:
        return evaluate(_parse(text, self.columns), self.frame)

    def numbers(self, text: str) -> Array:
        return numeric(self.values(text))

    def keeps(self, row_filter: str | None) -> Array:
        if not row_filter:
            return np.ones(len(self), dtype=bool)
        truth = self.numbers(row_filter)
        if not np.isin(truth[~np.isnan(truth)], (0, 1)).all():
            raise DesignError(f"{row_filter[:80]!r} is not a condition, such as `age >= 18`")
        return np.asarray(truth == 1)

    def columns_in(self, text: str) -> frozenset[str]:
        return _columns(_parse(text, self.columns))

    def terms(self, texts: Iterable[str], *, as_groups: bool = False) -> list[Term]:
        """Read as in a formula: `a + b` is two terms, `a:b` one, and `a*b` all three."""
        expanded = [
            (text, factors) for text in texts for factors in _expand(_parse(text, self.columns), as_groups=as_groups)
        ]
        _check_count(len(expanded))
        return [self._term(text, factors, as_groups) for text, factors in expanded]

    def _term(self, text: str, factors: Factors, as_groups: bool) -> Term:
        slopes, groups = [], []
        for factor in factors:
            values = evaluate(factor, self.frame)
            if as_groups or _is_categorical(factor) or (is_text(values) and not _mostly_numbers(values)):
                groups.append(pd.factorize(values)[0])
            else:
                slopes.append(numeric(values))
        label = factors[0].name if len(factors) == 1 and isinstance(factors[0], Column) else text
        columns = frozenset().union(*map(_columns, factors))
        return Term(label, columns, np.prod(slopes, axis=0) if slopes else None, cross(groups) if groups else None)


def cross(groupings: list[Array]) -> Array:
    """One code for each combination of groups, and -1 where any is missing."""
    crossed = groupings[0]
    for groups in groupings[1:]:
        combined = np.where((crossed < 0) | (groups < 0), np.nan, crossed * (groups.max() + 1.0) + groups)
        crossed = pd.factorize(combined)[0]
    return crossed


@functools.lru_cache(maxsize=2048)
def _parse(text: str, columns: tuple[str, ...]) -> ast.expr:
    return parse(text, columns)


def _columns(tree: ast.expr) -> frozenset[str]:
    return frozenset(node.name for node in ast.walk(tree) if isinstance(node, Column))


def _expand(node: ast.expr, *, as_groups: bool) -> list[Factors]:
    # fixest writes interacted fixed effects as a^b.
    joins = (ast.Add, ast.Mult, ast.MatMult, *([ast.Pow] if as_groups else []))
    if not (
        isinstance(node, ast.BinOp) and isinstance(node.op, joins) and _columns(node.left) and _columns(node.right)
    ):
        return [(node,)]
    left, right = _expand(node.left, as_groups=as_groups), _expand(node.right, as_groups=as_groups)
    if isinstance(node.op, ast.Add):
        return left + right
    _check_count(len(left) * len(right))
    return (left + right if isinstance(node.op, ast.Mult) else []) + [a + b for a in left for b in right]


def _check_count(terms: int) -> None:
    if terms > _MOST_TERMS:
        raise TooLargeError(f"it has more than {_MOST_TERMS} terms; use fixed effects in place of dummies")


def _is_categorical(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in CATEGORICAL


def _mostly_numbers(values: Array) -> bool:
    """A number column with a stray word must not quietly become a set of dummies."""
    distinct = pd.Series(pd.unique(values[~missing(values)]), dtype=object)
    digits = distinct.str.fullmatch(r"[-+(\N{MINUS SIGN}$€£ ]*\d[\d.,' \xa0]*([eE][-+]?\d+)?[-%) €]*")
    return bool(digits.sum() > _MOSTLY * len(distinct))
