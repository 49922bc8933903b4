"""Turn design text, as written for pandas, R, Stata or SQL, into a syntax tree. Nothing here runs the text."""

import ast
import difflib
import re
import unicodedata
from collections.abc import Sequence

from causalverify.references.design import DesignError
from causalverify.references.parsing import python_parser

_LONGEST = 4000
_DEEPEST = 120
_COLUMN = "_column_"
_QUOTED = r"""`[^`]+`|"[^"]*"|'[^']*'|\u201c[^\u201c\u201d]*\u201d|\u2018[^\u2018\u2019]*\u2019"""
_SPACES = dict.fromkeys((0xA0, 0x2007, 0x2009, 0x202F), " ") | dict.fromkeys((0x200B, 0x2060, 0xFEFF), "")
_NAME = rf"({_COLUMN}\d+)"
_NUMBER = r"(\d+(?:\.\d+)?)"
# The 1 of `1(x > 0)`, but not that of `x == 1 (employed)`.
_INDICATOR = r"(?<![\w.=<>])(?<![=<>] )1 ?"
_NAMESPACES = frozenset({"df", "data", "d", "dat", "np", "numpy", "pd", "math"})
# Words of the language that may also name a column, and what follows them when they do not.
_AS_PREFIX = r"""(?!\$|\[["']|\.[a-z_]\w*+(?!\())"""
_CODINGS = frozenset({"Treatment", "Sum", "Diff", "Helmert", "Poly"})
_KEYWORDS = frozenset({"and", "or", "not", "in", "is"})
# Words that mean something in a row filter alone.
_FILTER_PREFIX = re.compile(r"(^|(?<=\()) ?((keep )?if|where) ", re.IGNORECASE)
_EVERY_ROW = re.compile(
    r"(^|(?<=\()) ?(all|(the )?(full|whole|entire))( (rows|observations|sample|data ?(set)?))? ?(?=\)|$)", re.IGNORECASE
)
# Applied in order, outside quotes. pandas gives & and | the precedence of "and" and "or", and so do we.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        ("\N{MINUS SIGN}", "-"),
        ("\N{GREATER-THAN OR EQUAL TO}", ">="),
        ("\N{LESS-THAN OR EQUAL TO}", "<="),
        ("\N{NOT EQUAL TO}|<>|~=", "!="),
        ("\N{SUPERSCRIPT TWO}", "^2"),
        ("\N{SUPERSCRIPT THREE}", "^3"),
        (r"\b(base|stats|dplyr|fixest)::", ""),
        (rf"{_NAME} x (?={_COLUMN})", r"\1@"),
        ("[\N{MULTIPLICATION SIGN}#:]", "@"),
        ("@@", "*"),
        (r"\b(is|as|complete)\.(nan?|finite|factor|numeric|integer|cases)\b", r"\1_\2"),
        (r"\b(df|data|dat|d)\$", ""),
        (rf"(?:\bC\({_NAME}\)|{_NAME})\[T\.({_NUMBER}|true)\]", r"(\1\2 == \3)"),
        (rf"(?<![\w.])(\d+)\.{_NAME}", r"(\2 == \1)"),
        (rf"\b(?:i|i?b\d+|ibn)\.{_NAME}", r"factor(\1)"),
        (rf"\bc\.{_NAME}", r"\1"),
        (rf"{_NAME}\[{_NAME}\]", r"(factor(\1) + factor(\1)@\2)"),
        (rf"{_NAME} ?(!=|<) ?\.(?!\d)", r"notna(\1)"),
        (rf"{_NAME} ?(==|>=) ?\.(?!\d)", r"isna(\1)"),
        (rf"{_NAME} (is not |not |(is )?non-?)(missing|null|nan?|none)\b", r"notna(\1)"),
        (rf"{_NAME} (is )?observed\b", r"notna(\1)"),
        (rf"\bnon-?missing {_NAME}", r"notna(\1)"),
        (rf"{_NAME} is (missing|null|nan?|none)\b", r"isna(\1)"),
        (rf"{_NAME} between (-?[\d.]+) and (-?[\d.]+)", r"between(\1, \2, \3)"),
        (_INDICATOR + r"[\[{]([^\]}]*)[\]}]", r"(\1)"),
        (_INDICATOR + r"\(", "("),
        ("%in%", " in "),
        (r"\^", "**"),
        (r"(?<![<>=!])=(?!=)", "=="),
        (r"&+|\band\b", " and "),
        (r"\|+|\bor\b", " or "),
        (r"~|!(?!=)|\bnot\b", " not "),
        (r"\bin\b", " in "),
        (r"\btrue\b", "1"),
        (r"\bfalse\b", "0"),
    )
]


class Column(ast.expr):
    """A leaf of the tree: a column that exists."""

    def __init__(self, name: str = "") -> None:
        self.name = name


def quote(column: str) -> str:
    return column if column.isidentifier() else f"`{column}`"


def plain_text(text: str) -> str:
    """One spelling for texts that look the same: accents are composed, and spaces are plain and visible."""
    return unicodedata.normalize("NFC", text.translate(_SPACES))


def parse(text: str, columns: Sequence[str], *, as_filter: bool = False) -> ast.expr:
    if len(text) > _LONGEST:
        raise DesignError(f"an expression of {len(text)} characters is longer than the {_LONGEST} allowed")
    if (column := find_column(text, columns)) is not None:
        return Column(column)
    if not text.isascii() and all(name == plain_text(name) for name in columns):
        text = plain_text(text)
    try:
        with python_parser():
            tree = ast.parse(_as_python(text, columns, as_filter), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise DesignError(f"{text[:80]!r} is not a column or an expression of columns") from None
    if _depth(tree) > _DEEPEST:
        raise DesignError(f"an expression is nested more than {_DEEPEST} deep")
    resolved: ast.expr = _Resolver(columns).visit(tree)
    return resolved


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """Case, outer spaces and the form of accents count only between columns that differ in nothing else."""
    for spelling in (name, name.strip()):
        if spelling in columns:
            return spelling
    plain = _folded(name)
    alike = [column for column in columns if _folded(column) == plain]
    return alike[0] if len(alike) == 1 else None


def unknown_column(name: str, columns: Sequence[str]) -> DesignError:
    alike = [column for column in columns if _folded(column) == _folded(name)]
    nearest = alike or difflib.get_close_matches(name[:80], columns, n=1)
    hint = f"the nearest is {nearest[0]!r}" if nearest else f"the columns are {', '.join(columns[:30])}"
    return DesignError(f"there is no column {name[:80]!r} ({hint})")


def _folded(name: str) -> str:
    return (name if name.isascii() else plain_text(name)).strip().casefold()


def _as_python(text: str, columns: Sequence[str], as_filter: bool) -> str:
    """Columns become numbered names, so that keywords and odd characters in them do no harm."""
    folded = text.casefold()
    present = sorted((name.strip() for name in columns if name.strip().casefold() in folded), key=len, reverse=True)
    names = "|".join(_pattern(name) for name in present if not re.fullmatch(r"[\d.]*|[\W_]", name)) or "(?!)"
    for letter, truth in (("T", "1"), ("F", "0")):  # R's short forms, unless a column has exactly that name
        text = text if letter in columns else re.sub(rf"(?<=[=!]=)\s*{letter}(?=\s*($|[&|)]))", truth, text)
    strings: list[str] = []

    def replace(match: re.Match[str]) -> str:
        token = match.group()
        if token[0] in "'\"\u201c\u2018":
            strings.append(token[1:-1])
            return f"_text_{len(strings) - 1}_"
        column = find_column(token.strip("`"), columns)
        if column is None:
            raise unknown_column(token.strip("`"), columns)
        return f"{_COLUMN}{columns.index(column)}"

    source = re.sub(rf"{_QUOTED}|(?<!\w)(?:{names})(?![\w(])", replace, text, flags=re.IGNORECASE)
    if as_filter:
        source = _EVERY_ROW.sub("1", _FILTER_PREFIX.sub("", source))
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    return re.sub(r"_text_(\d+)_", lambda match: repr("".join(strings[int(match[1]) :][:1])), source).strip()


def _pattern(column: str) -> str:
    """A column called `OR`, `i` or `d` must not capture the operator or the prefix that is spelled like it."""
    if column.lower() in _KEYWORDS:
        return f"(?-i:{column})"
    if column.lower() == "t":
        return r"t(?!\.[\w.]+\])"  # patsy's C(arm)[T.1]
    return re.escape(column) + (_AS_PREFIX if column.lower() in {"i", "c", *_NAMESPACES} else "")


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


class _Resolver(ast.NodeTransformer):
    """Leaves columns as `Column`, and every call as a lower-case function name with its arguments."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._column(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if not _is_namespace(node.value):
            raise DesignError("an expression may not read attributes")
        return self._column(node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        owner = node.value.value if isinstance(node.value, ast.Attribute) and node.value.attr == "loc" else node.value
        if _is_namespace(owner) and isinstance(node.slice, ast.Constant):
            return self._named(str(node.slice.value))
        if _is_namespace(owner) and isinstance(node.slice, ast.Compare | ast.BoolOp | ast.Call | ast.UnaryOp):
            condition: ast.expr = self.visit(node.slice)
            return condition
        raise DesignError("an expression may not use an index")

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            # In a formula `a*b:c` is `a*(b:c)`. A left side in brackets starts later than the whole.
            case ast.BinOp(ast.BinOp(first, ast.Mult(), second) as left, ast.MatMult(), third):
                if left.col_offset == node.col_offset:
                    return ast.BinOp(self.visit(first), ast.Mult(), _times(self.visit(second), self.visit(third)))
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Name(id=name):
                arguments = node.args
            case ast.Attribute(value=owner, attr=name):
                arguments = node.args if _is_namespace(owner) else [owner, *node.args]
            case _:
                raise DesignError("an expression may call only the listed transforms")
        if node.keywords:
            raise DesignError("an expression may not unpack arguments")
        if name == "i" and arguments and isinstance(arguments[0], ast.Name):
            return self._fixest_i(arguments)
        return self._call(name.lower(), arguments)

    def _call(self, name: str, arguments: list[ast.expr]) -> ast.expr:
        match name, arguments:
            case "q", [ast.Constant(value=column)]:
                return self._named(str(column))
            case "astype", [values, ast.Name(id=kind) | ast.Constant(value=str(kind))]:
                name = "factor" if kind in ("category", "str") else re.sub(r"\d+$", "", kind.lower())
                arguments = [values]
            case "c" | "factor" | "relevel", [values, *options] if options and all(map(_is_option, options)):
                name, arguments = "factor", [values]  # the reference level changes no fit
            case "poly", [values, degree, option] if _is_option(option):
                arguments = [values, degree]  # raw = TRUE
            case "poly", [values, degree]:  # spans the same as orthogonal powers, and far from zero is as stable
                arguments = [ast.Call(ast.Name("center"), [values], []), degree]
            case "interaction", [first, second]:
                return _times(_factor(self.visit(first)), _factor(self.visit(second)))
        return ast.Call(ast.Name(name), [self.visit(argument) for argument in arguments], [])

    def _fixest_i(self, arguments: list[ast.expr]) -> ast.expr:
        """`i(year)` is a factor, unlike `I(year)`. `i(year, x, ref = 3)` is a slope for each year but one."""
        groups: ast.expr = self.visit(arguments[0])
        match arguments[1:]:
            case [] | [ast.Compare(ast.Name("ref"))]:
                return _factor(groups)
            case [ast.Name() as slope]:
                return _times(_factor(groups), self.visit(slope))
            case [ast.Name() as slope, ast.Compare(ast.Name("ref"), [ast.Eq()], [level])]:
                others = ast.Compare(groups, [ast.NotEq()], [self.visit(level)])
                return _times(_times(_factor(groups), self.visit(slope)), others)
        raise DesignError("write i() as i(groups), i(groups, x) or i(groups, x, ref = level)")

    def _column(self, name: str) -> Column:
        if (number := re.fullmatch(rf"{_COLUMN}(\d{{1,6}})", name)) and int(number[1]) < len(self._columns):
            return Column(self._columns[int(number[1])])
        return self._named(name)

    def _named(self, name: str) -> Column:
        if (column := find_column(name, self._columns)) is None:
            raise unknown_column(name, self._columns)
        return Column(column)


def _is_namespace(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in _NAMESPACES


def _is_option(node: ast.expr) -> bool:
    """`ref = 1`, which the rewrites have made a comparison, or patsy's `Treatment(1)` and `Sum`."""
    return isinstance(node, ast.Compare | ast.Call) or (isinstance(node, ast.Name) and node.id in _CODINGS)


def _factor(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("factor"), [node], [])


def _times(left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.BinOp(left, ast.MatMult(), right)
