"""A data set, read through design text. Estimators get arrays from here and never see the text."""

import ast
import functools
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references.design import DesignError, TooLargeError
from causalverify.references.expressions import (
    CONDITIONS,
    Array,
    Columns,
    as_number,
    evaluate,
    is_categorical,
    is_text,
    missing,
    numeric,
)
from causalverify.references.syntax import Column, parse

_MOST_TERMS = 500
_MOST_FACTORS = 12
_HIGHEST_DEGREE = 6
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
        self.columns: tuple[str, ...] = tuple(map(str, frame.columns))
        self.frame = frame if self.columns == tuple(frame.columns) else frame.set_axis(self.columns, axis=1)
        self._arrays = Columns(self.frame)

    def __len__(self) -> int:
        return len(self.frame)

    def values(self, text: str) -> Array:
        return evaluate(self._single(text), self._arrays)

    def numbers(self, text: str) -> Array:
        return as_number(self._single(text), self.values(text))

    def keeps(self, row_filter: str | None) -> Array:
        if not row_filter:
            return np.ones(len(self), dtype=bool)
        truth = numeric(evaluate(_parse(row_filter, self.columns, as_filter=True), self._arrays))
        if not _is_dummy(truth):
            raise DesignError(f"{row_filter[:80]!r} is not a condition, such as `age >= 18`")
        return np.asarray(truth == 1)

    def columns_in(self, text: str) -> frozenset[str]:
        """Of a text in any role."""
        return _columns_in(text, self.columns)

    def columns_of(self, texts: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*map(self.columns_in, texts))

    @functools.cached_property
    def levels(self) -> dict[str, int]:
        """How many values each column takes."""
        return dict(self.frame.nunique())

    @functools.cached_property
    def numeric(self) -> frozenset[str]:
        return frozenset(self.frame.select_dtypes("number"))

    def parses(self, text: str) -> bool:
        try:
            self.columns_in(text)
        except DesignError:
            return False
        return True

    def terms(self, texts: Iterable[str], *, as_groups: bool = False) -> list[Term]:
        """Read as in a formula: `a + b` is two terms, `a:b` one, and `a*b` all three."""
        expanded: list[tuple[str, Factors, bool]] = []
        for text in texts:
            for summand in _summands(_without_tilde(_parse(text, self.columns), text), self.columns):
                products = _expand(summand, as_groups=as_groups)
                grouped = as_groups and not any(map(_is_slope_by_group, products))
                expanded += [(text, factors, grouped) for factors in products]
                _check_count(len(expanded))
        value = functools.lru_cache(maxsize=64)(functools.partial(evaluate, frame=self._arrays))
        return [_term(text, factors, grouped, value) for text, factors, grouped in expanded]

    def _single(self, text: str) -> ast.expr:
        """`~weight` is R's way to name a column, and `~control` pandas' way to negate a dummy."""
        tree = _parse(text, self.columns)
        bare = _without_tilde(tree, text)
        return tree if bare is tree or _is_dummy(evaluate(bare, self._arrays)) else bare


def cross(groupings: list[Array]) -> Array:
    """One code for each combination of groups, and -1 where any is missing."""
    crossed = groupings[0]
    for groups in groupings[1:]:
        combined = np.where((crossed < 0) | (groups < 0), np.nan, crossed * (groups.max() + 1.0) + groups)
        crossed = pd.factorize(combined)[0]
    return crossed


@functools.lru_cache(maxsize=2048)
def _parse(text: str, columns: tuple[str, ...], *, as_filter: bool = False) -> ast.expr:
    return parse(text, columns, as_filter=as_filter)


@functools.lru_cache(maxsize=2048)
def _columns_in(text: str, columns: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(_columns, _summands(_parse(text, columns, as_filter=True), columns)))


def _columns(tree: ast.expr) -> frozenset[str]:
    return frozenset(node.name for node in ast.walk(tree) if isinstance(node, Column))


def _term(text: str, factors: Factors, as_groups: bool, value: Callable[[ast.expr], Array]) -> Term:
    slopes, groups = [], []
    for factor in factors:
        values = value(factor)
        if as_groups or is_categorical(factor) or (is_text(values) and not _mostly_numbers(values)):
            groups.append(pd.factorize(values)[0])
        else:
            slopes.append(numeric(values))
    label = factors[0].name if len(factors) == 1 and isinstance(factors[0], Column) else text
    columns = frozenset().union(*map(_columns, factors))
    return Term(label, columns, _product(slopes) if slopes else None, cross(groups) if groups else None)


def _product(slopes: list[Array]) -> Array:
    with np.errstate(all="ignore"):
        product = functools.reduce(np.multiply, slopes)
    return np.where(np.isfinite(product), product, np.nan)


def _without_tilde(tree: ast.expr, text: str) -> ast.expr:
    """The right side of a one-sided formula, unless the tilde negates a condition."""
    match tree:
        case ast.UnaryOp(ast.Not(), ast.Call(ast.Name(name))) if name in CONDITIONS:
            return tree
        case ast.UnaryOp(ast.Not(), operand) if text.lstrip()[0] == "~":
            return tree if isinstance(operand, ast.Compare | ast.BoolOp) else operand
    return tree


def _summands(node: ast.expr, columns: tuple[str, ...]) -> list[ast.expr]:
    """The parts of a formula or a list. The `1`, `0` or `- 1` that sets an intercept is no part."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Call(ast.Name("c"), [_, _, *_] as items):
            return [part for item in items for part in _summands(item, columns)]
        case ast.BinOp(Column(name=first), ast.Sub(), Column(name=last)) if run := _numbered(first, last, columns):
            return [Column(name) for name in run]
        case ast.BinOp(ast.BinOp(rest, ast.Add(), Column(name=first)), ast.Sub(), Column(name=last)) if (
            run := _numbered(first, last, columns)
        ):
            return [*_summands(rest, columns), *map(Column, run)]
        case ast.BinOp(left, ast.Add(), right) if _columns(left) and _columns(right):
            return _summands(left, columns) + _summands(right, columns)
        case ast.BinOp(rest, ast.Add() | ast.Sub(), number) if not _columns(number):
            parts = _summands(rest, columns)
        case ast.BinOp(number, ast.Add(), rest) if not _columns(number):
            parts = _summands(rest, columns)
        case _:
            return [node]
    products = _expand(parts[0], as_groups=False) if parts else []
    return parts if len(parts) > 1 or len(products) > 1 or any(map(is_categorical, sum(products, ()))) else [node]


def _numbered(first: str, last: str, columns: tuple[str, ...]) -> list[str]:
    """Stata's `reg1-reg9`. With no column between the two, it is a difference."""
    ends = re.fullmatch(r"(\D+)(\d{1,6}) \1(\d{1,6})", f"{first} {last}")
    if not ends or not 2 <= int(ends[3]) - int(ends[2]) < len(columns):
        return []
    run = [f"{ends[1]}{number:0{len(ends[2])}}" for number in range(int(ends[2]), int(ends[3]) + 1)]
    return run if set(run) <= set(columns) else []


def _expand(node: ast.expr, *, as_groups: bool) -> list[Factors]:
    # fixest writes interacted fixed effects as a^b.
    joins = (ast.Add, ast.Mult, ast.MatMult, *([ast.Pow] if as_groups else []))
    match node:
        case ast.Call(ast.Name("poly"), [variable, ast.Constant(int(degree))]) if 1 <= degree <= _HIGHEST_DEGREE:
            return [(variable,) * power for power in range(1, degree + 1)]
        case ast.BinOp(ast.BinOp(a, ast.Add(), b) as base, ast.Pow(), ast.Constant(2)) if _columns(a) and _columns(b):
            each = _expand(base, as_groups=as_groups)
            _check_count(len(each) * (len(each) + 1) // 2)
            return each + [first + second for first, second in itertools.combinations(each, 2)]
        case ast.BinOp(a, op, b) if isinstance(op, joins) and _columns(a) and _columns(b):
            left, right = _expand(a, as_groups=as_groups), _expand(b, as_groups=as_groups)
            if isinstance(op, ast.Add):
                return left + right
            _check_count(len(left) * len(right))
            crossed = [first + second for first in left for second in right]
            if any(len(factors) > _MOST_FACTORS for factors in crossed):
                raise TooLargeError(f"it has a product of more than {_MOST_FACTORS} factors")
            return (left + right if isinstance(op, ast.Mult) else []) + crossed
    return [(node,)]


def _is_slope_by_group(factors: Factors) -> bool:
    """Among fixed effects, `state:year` crosses groups, but `C(state):year` is a trend for each state."""
    return len(set(map(is_categorical, factors))) == 2


def _is_dummy(values: Array) -> bool:
    return not is_text(values) and bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def _check_count(terms: int) -> None:
    if terms > _MOST_TERMS:
        raise TooLargeError(f"it has more than {_MOST_TERMS} terms; use fixed effects in place of dummies")


def _mostly_numbers(values: Array) -> bool:
    """A number column with a stray word must not quietly become a set of dummies."""
    distinct = pd.Series(pd.unique(values[~missing(values)]), dtype=object)
    digits = distinct.str.fullmatch(r"[-+(\N{MINUS SIGN}$€£ ]*\d[\d.,' \xa0]*([eE][-+]?\d+)?[-%) €]*")
    return bool(digits.sum() > _MOSTLY * len(distinct))
