"""Read a task's data file, as people and spreadsheets save it. What is ambiguous is refused or left as text."""

import collections
import contextlib
import csv
import gzip
import io
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from causalverify import InputError
from causalverify.scenarios.table import Table
from causalverify.scenarios.text import decode

Rows = list[list[str]]

_DELIMITERS = ",;\t|"
_ROWS_TO_SNIFF = 50
_MISSING = r"|\.|NA|N/A|n/a|#N/A|NaN|nan|NULL|null|None"
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_COMMA_DECIMAL = r"[-+]?(\d+|\d{1,3}(\.\d{3})+(?=,))(,\d+)?([eE][-+]?\d+)?"
_COMMA_GROUPED = r"[-+]?(\d{1,3}|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?"
_SPACED_THOUSANDS = r"(?<=\d)['\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}](?=\d{3}(?!\d))"
_TOTAL = re.compile(r"(grand )?(totals?|sum)\W*", re.IGNORECASE)


def read_table(path: Path) -> Table:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise InputError(f"{path.name} is not of a kind that is read; save it as {', '.join(_READERS)} or .csv.gz")
    try:
        raw = path.read_bytes()
        return _READERS[suffix](gzip.decompress(raw) if path.suffix.lower() == ".gz" else raw)
    except FileNotFoundError:
        raise InputError(f"there is no file {path}; give its path relative to the task's folder") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except Exception as error:  # each format's library has errors of its own
        raise InputError(f"{path.name} cannot be read as {suffix} ({error}); save it again") from None


def _delimited(raw: bytes) -> Table:
    text = re.sub(r"\Asep=.\n", "", decode(raw)).rstrip("\x1a")
    if "\0" in text:
        raise InputError("it is binary, not text; give it the ending of its real format")
    delimiter = max(_DELIMITERS, key=lambda each: _regularity(text, each))
    return _from_rows(list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)), delimiter)


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows have the commonest width above one, and that width."""
    widths: collections.Counter[int] = collections.Counter()
    with contextlib.suppress(csv.Error):
        for _, row in zip(range(_ROWS_TO_SNIFF), csv.reader(io.StringIO(text), delimiter=delimiter), strict=False):
            widths[len(row)] += 1
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _workbook(raw: bytes) -> Table:
    sheets = pd.read_excel(io.BytesIO(raw), sheet_name=None, header=None, dtype=object, na_filter=False)
    filled = {name: sheet for name, sheet in sheets.items() if min(sheet.shape) > 1}
    if len(filled) != 1:
        raise InputError(f"it has {len(filled)} sheets with a table, {list(filled)}; keep exactly one")
    (sheet,) = filled.values()
    return _from_rows([[str(cell) for cell in row] for row in sheet.to_numpy()], delimiter=",")


def _stata(raw: bytes) -> Table:
    return Table.of_frame(pd.read_stata(io.BytesIO(raw), convert_categoricals=False))


def _parquet(raw: bytes) -> Table:
    frame = pd.read_parquet(io.BytesIO(raw))
    return Table.of_frame(frame.reset_index() if any(frame.index.names) else frame)


def _from_rows(rows: Rows, delimiter: str) -> Table:
    numbered = [(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, start=1)]
    numbered = [(number, row) for number, row in numbered if any(row)]
    widest = max((sum(map(bool, row)) for _, row in numbered[:_ROWS_TO_SNIFF]), default=0)
    # Titles and notes above the header fill a cell or two.
    start = next((i for i, (_, row) in enumerate(numbered) if sum(map(bool, row)) >= max(2, widest * 0.6)), None)
    if start is None or start + 1 == len(numbered):
        raise InputError("it holds no table; it needs a header of at least two columns, and rows below it")
    header = numbered[start][1]
    for number, row in numbered[start + 1 :]:
        _check_row(number, row, header, last=number == numbered[-1][0])
    body = [(row + [""] * len(header))[: len(header)] for _, row in numbered[start + 1 :]]
    cells = pd.DataFrame(body, columns=_names(header), dtype=object)
    spare = [name for name, given in zip(cells, header, strict=True) if not given and (cells[name] == "").all()]
    return Table(cells.drop(columns=spare).apply(_plain_numbers, commas_are_decimal=delimiter == ";"))


def _check_row(number: int, row: list[str], header: list[str], *, last: bool) -> None:
    if any(row[len(header) :]) or any(header[len(row) :]):
        raise InputError(f"row {number} has {len(row)} cells and the header {len(header)}; mend or remove that row")
    if row == header:
        raise InputError(f"row {number} repeats the header; remove it")
    if last and _TOTAL.fullmatch(next(filter(None, row))):
        raise InputError(f"row {number} is a total, which would count as an observation; remove it")


def _names(header: list[str]) -> list[str]:
    names = [name or f"Unnamed: {position}" for position, name in enumerate(header)]
    for name, count in collections.Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}; the first row must give each a name of its own")
    return names


def _plain_numbers(cells: pd.Series, commas_are_decimal: bool) -> pd.Series:
    """Rewrite a column of numbers so that a script's plain `read_csv` gets them."""
    distinct = pd.Series(cells.unique(), dtype=object)
    filled = distinct[~distinct.str.fullmatch(_MISSING)].str.replace("\N{MINUS SIGN}", "-")
    filled = filled.str.replace(_SPACED_THOUSANDS, "", regex=True)
    if filled.str.fullmatch(_NUMBER).all():
        plain = filled
    else:
        decimal, grouped = (filled.str.fullmatch(pattern).all() for pattern in (_COMMA_DECIMAL, _COMMA_GROUPED))
        if decimal and (commas_are_decimal or not grouped):
            plain = filled.str.replace(".", "").str.replace(",", ".")
        elif grouped and not decimal:
            plain = filled.str.replace(",", "")
        else:
            return cells
    changes = {old: new for old, new in zip(distinct[plain.index], plain, strict=True) if old != new} | {".": ""}
    return pd.Series([changes.get(cell, cell) for cell in cells], index=cells.index, dtype=object)


_READERS: dict[str, Callable[[bytes], Table]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".parquet": _parquet,
    ".dta": _stata,
    ".xlsx": _workbook,
}
