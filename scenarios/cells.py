"""Rewrite cells so that a plain `read_csv`, in Python or in R, gets the numbers and the gaps that were meant."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from causalverify.references.syntax import find_column, plain_text, unknown_column
from causalverify.scenarios.table import Table

Marks = Mapping[str, Sequence[str | float]]

_GAP = re.compile(
    r"|\.|n ?/ ?a|n\.? ?a\.?|nan|-nan|(?-i:NaT|\\N)|<na>|\(?null\)?"
    r"|#(n/a( n/a)?|na|nv|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)|-?1\.#(ind|qnan)"
    r"|#(n/[bd]|[¡¿]?(wert|zahl|bezug|valeur|nombre|nom|valore?|waarde|getal|deel/0|div/0|ref|num)[!?])",
    re.IGNORECASE,
)
# Gaps among numbers. Among labels, they may be labels.
_DASH = re.compile(r"[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]+")
UNSURE_GAP = re.compile(rf"{_DASH.pattern}|\?+|\.\.+|\.[a-z]|None|Nan?|Null")
_GAP_IN_WORDS = re.compile(r"missing|not available", re.IGNORECASE)
_READ_BY_ALL = ("", "NA")

_EXPONENT = r"([eE][-+]?\d+)?"
_PLAIN = re.compile(rf"[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|inf(inity)?)", re.ASCII | re.IGNORECASE)
_WITH_POINT = re.compile(rf"{_PLAIN.pattern}|[-+]?[1-9]\d{{0,2}}(,\d{{3}})+(\.\d+)?", re.ASCII | re.IGNORECASE)
_WITH_COMMA = re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}(\.\d{{3}})+)(,\d+)?|,\d+){_EXPONENT}", re.ASCII)
_ZERO = re.compile(r"[-+]?[0.,]+")
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}([ '\N{RIGHT SINGLE QUOTATION MARK}]\d{3})+([.,]\d+)?")
_CURRENCY = re.compile(r" ?([$€£¥₹₩]) ?")
_PRICED = re.compile(rf"[-+]?{_CURRENCY.pattern}[-+]?[\d.][^$€£¥₹₩]*|[^$€£¥₹₩]*\d{_CURRENCY.pattern}")
_AS_ASCII = {ord("\N{MINUS SIGN}"): "-", ord("\N{EN DASH}"): "-"} | {0xFEE0 + ord(c): c for c in "0123456789+-.,"}


@dataclass(frozen=True)
class Sheet:
    """Cells as they were saved. `typed` columns were stored as numbers, so their points are decimal.

    `last_row` is the number that the last row has in the file, where a total could stand.
    """

    cells: pd.DataFrame
    delimiter: str = ""
    typed: Collection[str] = ()
    last_row: int | None = None


@dataclass(frozen=True)
class _Numbers:
    """A column's distinct cells without their gaps and ornaments, and the decimal marks that all of them allow."""

    bare: dict[str, str]
    marks: str

    def has(self, pattern: str) -> bool:
        return any(map(re.compile(pattern).search, self.bare.values()))

    def has_open_comma(self) -> bool:
        return self.has(",") and not self.has(",.*[.,]")


def tidy(cell: str) -> str:
    return cell.strip() if cell.isascii() else plain_text(cell).strip()


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell) or UNSURE_GAP.fullmatch(cell) or _GAP_IN_WORDS.fullmatch(cell))


def is_number(cell: str) -> bool:
    return bool(_WITH_POINT.fullmatch(cell) or _WITH_COMMA.fullmatch(cell))


def without_marks(cells: pd.DataFrame, marks: Marks) -> pd.DataFrame:
    """With the values under a task's `[missing]` as gaps."""
    cells = cells.copy() if marks else cells
    for given, values in marks.items():
        if (name := find_column(given, list(cells))) is None:
            raise unknown_column(given, list(cells))
        numbers = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce").dropna()
        is_mark = cells[name].isin([tidy(str(each)) for each in values])
        cells.loc[is_mark | pd.to_numeric(cells[name], errors="coerce").isin(numbers), name] = "NA"
    return cells


def plain_table(sheet: Sheet, missing: Marks) -> Table:
    # Words go first, so that the numbers around them are seen, and numbers once they are plain.
    words = {name: [each for each in values if not is_number(str(each))] for name, values in missing.items()}
    cells, typed = without_marks(sheet.cells, words), sheet.typed
    distinct = {name: cells[name].unique() for name in cells}
    numbers = {name: found for name in cells if (found := _numbers(distinct[name], "." if name in typed else ".,"))}
    marks = _decimal_marks({name: each for name, each in numbers.items() if name not in typed}, sheet.delimiter)
    # A workbook's stored numbers do not tell what the comma means in a cell that was typed as text among them.
    if not any(each.marks == "." and each.has("[.,]") for name, each in numbers.items() if name not in typed):
        marks |= {name: "" for name, each in numbers.items() if name in typed and each.has_open_comma()}
    columns, doubts = {}, {}
    for name in cells:
        found, mark = numbers.get(name), marks.get(name, ".")
        if found and not mark and not found.has(","):
            doubts[name], mark = next(cell for cell, bare in found.bare.items() if "." in bare), "."
        changes = _as_numbers(distinct[name], found, mark) if found and mark else _as_labels(distinct[name])
        changes = {old: new for old, new in changes.items() if old != new and old not in _READ_BY_ALL}
        columns[name] = [changes.get(cell, cell) for cell in cells[name]] if changes else cells[name].to_numpy()
    return Table(without_marks(pd.DataFrame(columns, dtype=object), missing), doubts)


def _numbers(distinct: Iterable[str], marks: str) -> _Numbers | None:
    bare, currencies, has_dash = {}, set(), False
    for cell in distinct:
        text = cell
        if not _PLAIN.fullmatch(cell):
            if is_gap(cell):
                has_dash |= bool(_DASH.fullmatch(cell))
                continue
            text = cell.translate(_AS_ASCII)
            if _PRICED.fullmatch(text):
                currencies.update(_CURRENCY.findall(text))
                text = _CURRENCY.sub("", text)
            text = re.sub(r"[^-+\d.,]", "", text) if _SPACED.fullmatch(text) else text
            marks = marks if _WITH_POINT.fullmatch(text) else marks.replace(".", "")
        if "," in marks and not _WITH_COMMA.fullmatch(text):
            marks = marks.replace(",", "")
        if not marks or len(currencies) > 1:
            return None
        bare[cell] = text
    # A spreadsheet's accounting format writes zero as a dash, so that is a gap only where zeros are written out.
    is_unsure = has_dash and not any(map(_ZERO.fullmatch, bare.values()))
    return _Numbers(bare, marks) if bare and not is_unsure else None


def _decimal_marks(columns: Mapping[str, _Numbers], delimiter: str) -> dict[str, str]:
    """`1,234` and `1.234` allow either mark, so the rest of the file decides. The mark is empty where it does not."""
    points = any(each.marks == "." and each.has("[.,]") for each in columns.values())
    commas = any(each.marks == "," for each in columns.values())
    grouped = any(each.marks == "," and each.has(r"\..*[.,]") for each in columns.values())

    def mark(column: _Numbers) -> str:
        if column.marks == ",":  # 1.234 beside 2,5 may be a slip of the hand
            return "," if grouped or not column.has(r"\.") else ""
        if column.marks == "." or not column.has("[.,]"):
            return "."
        if column.has(",") and column.has(r"\."):
            return "," if grouped and not points else ""
        if column.has(r"\."):
            if commas:
                return "," if grouped and not points else ""
            return "." if points or delimiter != ";" else ""
        if delimiter == ";":
            return "," if commas or not points else ""
        return "" if commas == points else "," if commas else "."

    return {name: mark(column) for name, column in columns.items()}


def _as_numbers(distinct: Iterable[str], found: _Numbers, mark: str) -> dict[str, str]:
    table = str.maketrans({",": ""} if mark == "." else {".": "", ",": "."})
    is_plain = mark == "." and not found.has(",")
    bare = {cell: found.bare.get(cell, "") for cell in distinct if cell != "NaN"}  # both languages read that one
    return bare if is_plain else {cell: text.translate(table) for cell, text in bare.items()}


def _as_labels(distinct: Iterable[str]) -> dict[str, str]:
    """NA is the one mark that both R and pandas take for a gap among labels."""
    return {cell: "NA" for cell in distinct if _GAP.fullmatch(cell) and not UNSURE_GAP.fullmatch(cell)}
