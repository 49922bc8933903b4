"""Turn design text, as written for pandas, R, Stata or SQL, into a syntax tree. Nothing here runs the text."""

import ast
import difflib
import re
from collections.abc import Sequence

from causalverify.references.design import DesignError

_LONGEST = 4000
_DEEPEST = 120
_COLUMN = "_column_"
_QUOTED = r"""`[^`]+`|"[^"]*"|'[^']*'"""
# Applied in order, outside quotes. pandas gives & and | the precedence of "and" and "or", and so do we.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\s+", " "),
        ("\N{MINUS SIGN}", "-"),
        ("\N{GREATER-THAN OR EQUAL TO}", ">="),
        ("\N{LESS-THAN OR EQUAL TO}", "<="),
        ("\N{SUPERSCRIPT TWO}", "^2"),
        ("[\N{MULTIPLICATION SIGN}#:]", "@"),
        ("@@", "*"),
        (r"\b(is|as)\.(na|factor|numeric|integer)\b", r"\1_\2"),
        (r"\b(df|data|d)\$", ""),
        (rf"\bi\.({_COLUMN}\d+)", r"factor(\1)"),
        (rf"\bc\.({_COLUMN}\d+)", r"\1"),
        (rf"({_COLUMN}\d+) (is not |not |non-?)(missing|null|nan?|none)\b", r"notna(\1)"),
        (rf"({_COLUMN}\d+) (is )?observed\b", r"notna(\1)"),
        (rf"\bnon-?missing ({_COLUMN}\d+)", r"notna(\1)"),
        (rf"({_COLUMN}\d+) is (missing|null|nan?|none)\b", r"isna(\1)"),
        (r"(?<![\w.])1 ?[\[{]([^\]}]*)[\]}]", r"(\1)"),
        (r"(?<![\w.])1 ?\(", "("),
        ("%in%", " in "),
        (r"\^", "**"),
        ("<>", "!="),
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


def parse(text: str, columns: Sequence[str]) -> ast.expr:
    if (column := find_column(text.strip(), columns)) is not None:
        return Column(column)
    if len(text) > _LONGEST:
        raise DesignError(f"an expression of {len(text)} characters is longer than the {_LONGEST} allowed")
    try:
        tree = ast.parse(_as_python(text, columns), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise DesignError(f"{text[:80]!r} is not a column or an expression of columns") from None
    if _depth(tree) > _DEEPEST:
        raise DesignError(f"an expression is nested more than {_DEEPEST} deep")
    resolved: ast.expr = _Resolver(columns).visit(tree)
    return resolved


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """Case counts only between columns that differ in nothing else."""
    if name in columns:
        return name
    alike = [column for column in columns if column.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def unknown_column(name: str, columns: Sequence[str]) -> DesignError:
    nearest = difflib.get_close_matches(name[:80], columns, n=1)
    hint = f"the nearest is {nearest[0]!r}" if nearest else f"the columns are {', '.join(columns[:30])}"
    return DesignError(f"there is no column {name[:80]!r} ({hint})")


def _as_python(text: str, columns: Sequence[str]) -> str:
    """Columns become numbered names, so that keywords and odd characters in them do no harm."""
    present = sorted((name for name in columns if name.casefold() in text.casefold()), key=len, reverse=True)
    names = "|".join(re.escape(name) for name in present if not re.fullmatch(r"[\d.]*", name)) or "(?!)"
    strings: list[str] = []

    def replace(match: re.Match[str]) -> str:
        token = match.group()
        if token[0] in "'\"":
            strings.append(token[1:-1])
            return f"_text_{len(strings) - 1}_"
        column = find_column(token.strip("`"), columns)
        if column is None:
            raise unknown_column(token.strip("`"), columns)
        return f"{_COLUMN}{columns.index(column)}"

    source = re.sub(rf"{_QUOTED}|(?<!\w)(?:{names})(?![\w(])", replace, text, flags=re.IGNORECASE)
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    return re.sub(r"_text_(\d+)_", lambda match: repr("".join(strings[int(match[1]) :][:1])), source).strip()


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
        if not (_is_namespace(node.value) and isinstance(node.slice, ast.Constant)):
            raise DesignError("an expression may not use an index")
        return self._column(str(node.slice.value))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Name(id=name):
                arguments = node.args
            case ast.Attribute(value=owner, attr=name):
                arguments = node.args if _is_namespace(owner) else [owner, *node.args]
            case _:
                raise DesignError("an expression may call only the listed transforms")
        if name.lower() == "q" and len(arguments) == 1 and isinstance(arguments[0], ast.Constant):
            return self._column(str(arguments[0].value))
        return ast.Call(ast.Name(name.lower()), [self.visit(argument) for argument in arguments], [])

    def _column(self, name: str) -> Column:
        if (number := re.fullmatch(rf"{_COLUMN}(\d{{1,6}})", name)) and int(number[1]) < len(self._columns):
            return Column(self._columns[int(number[1])])
        if (column := find_column(name, self._columns)) is None:
            raise unknown_column(name, self._columns)
        return Column(column)


def _is_namespace(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in {"df", "data", "d", "np", "numpy", "pd", "math"}
