"""The value of a parsed expression. Truth is 1 or 0 and, as in R and SQL, missing where an operand is."""

import ast
import contextlib
import operator
import re
from collections.abc import Callable, Iterable, Iterator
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
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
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
_SUMMARIES = {"sd": "std", "stdev": "std"} | {name: name for name in ("mean", "median", "std", "var", "min", "max")}
_TRANSFORMS: dict[str, Callable[[Array], Array]] = {
    **dict.fromkeys(("i", "as_numeric", "float"), np.positive),
    **dict.fromkeys(("int", "as_integer"), np.trunc),
    **dict.fromkeys(("log", "ln"), np.log),
    **dict.fromkeys(("asinh", "arcsinh"), np.arcsinh),
    **{
        name: getattr(np, name) for name in ("abs", "exp", "expm1", "floor", "log2", "log10", "log1p", "sqrt", "square")
    },
    "center": lambda values: values - np.nanmean(values),
    **dict.fromkeys(
        ("scale", "standardize", "zscore"), lambda values: (values - np.nanmean(values)) / np.nanstd(values, ddof=1)
    ),
}
_OF_TWO: dict[str, Callable[[Array, Array], Array]] = {
    **dict.fromkeys(("pow", "power"), np.power),
    **dict.fromkeys(("maximum", "pmax", "max"), np.maximum),
    **dict.fromkeys(("minimum", "pmin", "min"), np.minimum),
}
_IS_MISSING = frozenset({"isna", "isnull", "isnan", "is_na", "is_nan", "missing", "mi"})
_IS_PRESENT = frozenset({"notna", "notnull", "complete_cases", "isfinite", "is_finite"})
CONDITIONS = _IS_MISSING | _IS_PRESENT | {"isin", "inlist", "between", "inrange"}
_EXACT_IN_A_FLOAT = 2**53
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}"
    r"|(\d\d?[ -]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]?(\d\d?,? )?(\d\d){1,2})([ T].*)?",
    re.IGNORECASE,
)
_SORTING_DATE = re.compile(r"\d{4}(?:([-/.])\d\d(?:\1\d\d.*)?)?")
_NOT_QUITE_NUMBERS = {
    r"[-\N{EN DASH}\N{EM DASH}]+": "a dash may be a zero or a gap, so write 0 or leave the cell empty",
    r"[-+]?[\d.,]+ ?%": "a percentage may be meant as points or as a share, so write it without its sign",
    r"[-+]?\d[\d.]*,[\d.,]+": "a comma may mark thousands or decimals, so write the column with decimal points alone",
    r"\(\d[\d.,]*\)|\d[\d.,]*-": "write a negative number with a minus sign before it",
    r"[-+(]?[$€£¥].*|.*\d ?[$€£¥]": "write the column in one currency, without signs or thousands marks",
}


class Columns:
    """A frame's columns as arrays. Each is read once, since a diagnosis fits hundreds of designs to one frame."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame, self._rows = frame, len(frame)
        self._read: dict[str, Array] = {}

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            self._read[name] = _read(self._frame[name])
        return self._read[name]


def evaluate(tree: ast.expr, frame: Columns) -> Array:
    with np.errstate(all="ignore"):
        values = _Evaluator(frame).value(tree)
    return values.copy() if is_text(values) else np.where(np.isfinite(values), values, np.nan)


def is_text(values: Array) -> bool:
    return bool(values.dtype == object)


def missing(values: Array) -> Array:
    return np.asarray(pd.isna(values))


def numeric(values: Array) -> Array:
    """The values themselves, or an error that shows the text which keeps them from being numbers."""
    if not is_text(values):
        return values
    rows = np.flatnonzero(~missing(values) & missing(pd.to_numeric(values, errors="coerce")))
    if not len(rows):
        raise DesignError("it holds text where numbers are needed")
    cell = values[rows[0]][:40]
    remedy = next((f"; {text}" for pattern, text in _NOT_QUITE_NUMBERS.items() if re.fullmatch(pattern, cell)), "")
    raise DesignError(f"it holds text where numbers are needed (row {rows[0] + 1} of the data has {cell!r}{remedy})")


def is_categorical(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in CATEGORICAL


def as_number(node: ast.expr, values: Array) -> Array:
    """A factor is a number only if it is already a dummy."""
    if is_categorical(node) and not np.isin(numeric(values)[~missing(values)], (0, 1)).all():
        raise DesignError("it uses a factor of several levels where one number is needed")
    return numeric(values)


class _Evaluator:
    def __init__(self, frame: Columns) -> None:
        self._frame = frame

    def value(self, node: ast.expr) -> Array:
        match node:
            case Column(name=name):
                return self._frame[name]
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
                return _join(map(self._truth, operands), decisive=int(isinstance(op, ast.Or)))
            case ast.Compare(left=left, ops=ops, comparators=others):
                return _join(self._links(left, ops, others), decisive=0)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        raise DesignError("it uses more than columns, numbers, arithmetic, comparisons and the listed transforms")

    def _number(self, node: ast.expr) -> Array:
        return as_number(node, self.value(node))

    def _truth(self, node: ast.expr) -> Array:
        return np.asarray(np.abs(np.sign(self._number(node))))

    def _links(self, left: ast.expr, ops: list[ast.cmpop], others: list[ast.expr]) -> Iterator[Array]:
        """Each operand is evaluated once, or nesting would take exponential time."""
        values = self.value(left)
        for op, right in zip(ops, others, strict=True):
            if isinstance(op, ast.In | ast.NotIn) and len(ops) == 1:
                found = self._among(values, _members(right))
                yield found if isinstance(op, ast.In) else 1 - found
            else:
                yield _compare(type(op), values, values := self.value(right))

    def _among(self, values: Array, members: list[ast.expr]) -> Array:
        """A missing value is in no list, as in pandas, R and Stata."""
        return np.nan_to_num(_join((self._equals(values, member) for member in members), decisive=1))

    def _equals(self, values: Array, member: ast.expr) -> Array:
        match member:
            case ast.BinOp(low, ast.MatMult(), high):  # R's 1990:1995
                first, last = np.sort([self._number(low), self._number(high)], axis=0)
            case ast.Call(ast.Name("range"), [low, high]):
                first, last = self._number(low), self._number(high) - 1
            case _:
                return _compare(ast.Eq, values, self.value(member))
        return np.asarray((first <= numeric(values)) & (values <= last) & ((values - first) % 1 == 0), dtype=float)

    def _call(self, name: str, arguments: list[ast.expr]) -> Array:
        match name, arguments:
            case _, [argument] if name in _TRANSFORMS:
                return _TRANSFORMS[name](self._number(argument))
            case _, [argument] if name in _SUMMARIES:
                return np.full(len(self._frame), pd.Series(self._number(argument)).agg(_SUMMARIES[name]), dtype=float)
            case _, [first, second] if name in _OF_TWO:
                return _OF_TWO[name](self._number(first), self._number(second))
            case _, [argument] if name in CATEGORICAL:
                return self.value(argument)
            case _, [_, *_] if name in _IS_MISSING | _IS_PRESENT:
                absent = _join((missing(evaluate(each, self._frame)) * 1.0 for each in arguments), decisive=1)
                return absent if name in _IS_MISSING else 1 - absent
            case "isin", [argument, members]:
                return self._among(self.value(argument), _members(members))
            case "inlist", [argument, *listed] if listed:
                return self._among(self.value(argument), listed)
            case "between" | "inrange", [argument, low, high]:
                return self.value(ast.Compare(low, [ast.LtE(), ast.LtE()], [argument, high]))
            case "where" | "ifelse" | "if_else" | "cond", [condition, first, second]:
                truth = self._truth(condition)
                return np.where(np.isnan(truth), np.nan, np.where(truth, self._number(first), self._number(second)))
        known = ", ".join(sorted({*_TRANSFORMS, *_SUMMARIES, *_OF_TWO, "between", "ifelse", "isin", "isna", "notna"}))
        raise DesignError(f"{name[:40]}() with {len(arguments)} arguments is not one of the transforms: {known}")


def _read(column: pd.Series) -> Array:
    """Numbers and truth values become floats however they are stored. All else, dates too, becomes text."""
    if isinstance(column, pd.DataFrame):
        raise DesignError(f"the data have several columns called {column.columns[0]!r}")
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        column = column.astype(object).where(column.notna(), None).convert_dtypes()
    if pd.api.types.is_numeric_dtype(column) or column.isna().all():
        values = np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
        # Long ids stay text, since as floats they would fall together and merge their groups.
        if not (np.abs(values) >= _EXACT_IN_A_FLOAT).any() or pd.Series(values).nunique() == column.nunique():
            return values
    return np.where(column.isna(), np.nan, column.astype(str).to_numpy(dtype=object))


def _compare(op: type, first: Array, second: Array) -> Array:
    if op not in _COMPARISONS:
        raise DesignError("it uses `is`, or `in` within a chain; write ==, notna(x) or isna(x), joined by `and`")
    if is_text(first) != is_text(second):
        with contextlib.suppress(ValueError):  # year == "2010" means what it says
            first, second = first.astype(float), second.astype(float)
        _check_not_constant_text(first if is_text(first) else second)
        first, second = numeric(first), numeric(second)
    known = ~(missing(first) | missing(second))
    if is_text(first) and known.any():
        _check_dates(op, first[known.argmax()], second[known.argmax()])
    result = np.full(len(known), np.nan)
    result[known] = _COMPARISONS[op](first[known], second[known])
    return result


def _check_not_constant_text(values: Array) -> None:
    """Such a text stands in the design, so no row of the data is to blame."""
    if is_text(values) and len(values) > 1 and (values == values[0]).all():
        text = values[0][:40]
        remedy = "save the column's dates as 2024-01-31" if _DATE.fullmatch(text) else "compare it with a number"
        raise DesignError(f"it sets the text {text!r} against a column that holds only numbers or gaps; {remedy}")


def _check_dates(op: type, first: str, second: str) -> None:
    """Dates are compared as text, which is right only if both are written alike and from the year down."""
    dates = [text for text in (first, second) if _DATE.fullmatch(text[:80])]
    sorting = [_SORTING_DATE.fullmatch(text) for text in (first, second)]
    if op in (ast.Eq, ast.NotEq):
        is_sound = len(dates) < 2 or len({found and found[1] for found in sorting}) == 1
    else:
        is_sound = not dates or (all(sorting) and len({found[1] for found in sorting if found and found[1]}) == 1)
    if not is_sound:
        raise DesignError(f"it compares the dates {first[:40]!r} and {second[:40]!r} as text; write both as 2024-01-31")


def _members(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items) if items:
            return items
        case ast.Call(func=ast.Name(id="c"), args=items) if items:
            return items
    return [node]


def _join(truths: Iterable[Array], decisive: int) -> Array:
    """One decisive operand settles it (a 0 for "and", a 1 for "or"), whatever is missing in the others."""
    settled = unknown = np.array(False)
    for truth in truths:
        settled, unknown = settled | (truth == decisive), unknown | np.isnan(truth)
    return np.where(settled, float(decisive), np.where(unknown, np.nan, 1.0 - decisive))
