"""The value of a parsed expression. Truth is 1 or 0 and, as in R and SQL, missing where an operand is."""

import ast
import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from causalverify.references.design import DesignError
from causalverify.references.syntax import Column

# Floats, or objects for text.
Array = NDArray[Any]

CATEGORICAL = frozenset({"c", "factor", "as_factor"})
_ARITHMETIC: dict[type, Callable[[Array, Array], Array]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_COMPARISONS: dict[type, Callable[[Array, Array], Array]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    **dict.fromkeys(("i", "as_numeric"), np.positive),
    **dict.fromkeys(("int", "as_integer"), np.trunc),
    **dict.fromkeys(("log", "ln"), np.log),
    **dict.fromkeys(("asinh", "arcsinh"), np.arcsinh),
    **{name: getattr(np, name) for name in ("abs", "exp", "expm1", "log10", "log1p", "sqrt", "square")},
}
_IS_MISSING = frozenset({"isna", "isnull", "isnan", "is_na", "missing"})
_IS_PRESENT = frozenset({"notna", "notnull"})


def evaluate(tree: ast.expr, frame: pd.DataFrame) -> Array:
    with np.errstate(all="ignore"):
        values = _Evaluator(frame).value(tree)
    return values if is_text(values) else np.where(np.isfinite(values), values, np.nan)


def is_text(values: Array) -> bool:
    return bool(values.dtype == object)


def missing(values: Array) -> Array:
    return np.asarray(pd.isna(values))


def numeric(values: Array) -> Array:
    """The values themselves, or an error that shows the text which keeps them from being numbers."""
    if not is_text(values):
        return values
    rows = np.flatnonzero(~missing(values) & missing(pd.to_numeric(values, errors="coerce")))
    where = f" (row {rows[0] + 1} of the data has {values[rows[0]][:40]!r})" if len(rows) else ""
    raise DesignError(f"it holds text where numbers are needed{where}")


class _Evaluator:
    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame

    def value(self, node: ast.expr) -> Array:
        match node:
            case Column(name=name):
                column = self._frame[name]
                kind = float if pd.api.types.is_numeric_dtype(column) else object
                return np.asarray(column.to_numpy(dtype=kind, na_value=np.nan))
            case ast.Constant(value=str(text)):
                return np.full(len(self._frame), text, dtype=object)
            case ast.Constant(value=int(number) | float(number)) if abs(number) < 1e300:
                return np.full(len(self._frame), float(number))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self._number(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return 1 - self._truth(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _ARITHMETIC[type(op)](self._number(left), self._number(right))
            case ast.BoolOp(op=op, values=operands):
                return _join([self._truth(operand) for operand in operands], decisive=int(isinstance(op, ast.Or)))
            case ast.Compare(left=left, ops=ops, comparators=others):
                pairs = zip(ops, itertools.pairwise([left, *others]), strict=True)
                return _join([self._compare(op, *sides) for op, sides in pairs], decisive=0)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        raise DesignError("it uses more than columns, numbers, arithmetic, comparisons and the listed transforms")

    def _number(self, node: ast.expr) -> Array:
        return numeric(self.value(node))

    def _truth(self, node: ast.expr) -> Array:
        return np.asarray(np.abs(np.sign(self._number(node))))

    def _compare(self, op: ast.cmpop, left: ast.expr, right: ast.expr) -> Array:
        if isinstance(op, ast.In | ast.NotIn):
            found = _join([self._compare(ast.Eq(), left, member) for member in _members(right)], decisive=1)
            return found if isinstance(op, ast.In) else 1 - found
        first, second = self.value(left), self.value(right)
        if type(op) not in _COMPARISONS:
            raise DesignError("it uses `is`; write ==, notna(x) or isna(x)")
        if is_text(first) != is_text(second):
            first, second = numeric(first), numeric(second)
        known = ~(missing(first) | missing(second))
        result = np.full(len(known), np.nan)
        result[known] = _COMPARISONS[type(op)](first[known], second[known])
        return result

    def _call(self, name: str, arguments: list[ast.expr]) -> Array:
        match name, arguments:
            case _, [argument] if name in _TRANSFORMS:
                return _TRANSFORMS[name](self._number(argument))
            case _, [argument, *_] if name in CATEGORICAL:
                return self.value(argument)
            case _, [argument] if name in _IS_MISSING | _IS_PRESENT:
                return np.asarray(missing(self.value(argument)) == (name in _IS_MISSING), dtype=float)
            case "isin", [argument, members]:
                return self._compare(ast.In(), argument, members)
            case "between" | "inrange", [argument, low, high]:
                return self.value(ast.Compare(low, [ast.LtE(), ast.LtE()], [argument, high]))
        raise DesignError(f"{name[:40]}() is not one of the transforms: {', '.join(sorted(_TRANSFORMS))}, notna, isna")


def _members(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items) if items:
            return items
        case ast.Call(func=ast.Name(id="c"), args=items) if items:
            return items
    return [node]


def _join(truths: list[Array], decisive: int) -> Array:
    """One decisive operand settles it (a 0 for "and", a 1 for "or"), whatever is missing in the others."""
    settled = functools.reduce(operator.or_, (truth == decisive for truth in truths))
    unknown = functools.reduce(operator.or_, map(np.isnan, truths))
    return np.where(settled, float(decisive), np.where(unknown, np.nan, 1.0 - decisive))
