"""Find the table among the rows of a sheet: below its titles, and above its notes."""

import collections
import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from causalverify import InputError
from causalverify.scenarios import limits
from causalverify.scenarios.cells import Sheet, is_gap, is_number, tidy
from causalverify.scenarios.table import Table

Row = list[str]
Numbered = list[tuple[int, Row]]

ROWS_TO_SNIFF = 50
NO_TABLE = "it holds no table; it needs a header of at least two columns, and rows below it"
_TOTAL = re.compile(r"(grand )?(totals?|sum)\W*", re.IGNORECASE)
# These may also be labels, as in a column of ratings.
_SUMMARY = re.compile(r"(mean|average|median|subtotal|totale|gesamt|summe|total \(.*\))\W*", re.IGNORECASE)
_NOTE = re.compile(r"(data )?(sources?|notes?|quelle|fuente) ?:", re.IGNORECASE)
_RULE = re.compile(r":?-{3,}:?|")
_SENTENCE = re.compile(r"[*#©`]|(\S+ ){4}")


def sheet_of(rows: Iterable[Sequence[str]], delimiter: str = "", typed: Collection[int] = ()) -> Sheet:
    """`typed` are the positions of columns that were stored as numbers."""
    numbered = [(number, row) for number, cells in enumerate(rows, start=1) if any(row := list(map(tidy, cells)))]
    start = _header_at(numbered[:ROWS_TO_SNIFF])
    header = [] if start is None else numbered[start][1]
    body = [] if start is None else _above_notes(numbered[start:])[1:]
    if body and all(map(_RULE.fullmatch, body[0][1])):  # as Markdown and database shells underline a header
        body = body[1:]
    if not body:
        raise InputError(NO_TABLE)
    limits.check_shape(len(body), len(header))
    for number, row in body:
        _check_row(number, row, header)
    names = names_of(header)
    cells = pd.DataFrame([(row + [""] * len(header))[: len(header)] for _, row in body], columns=names, dtype=object)
    spare = [name for name, given in zip(names, header, strict=True) if not given and (cells[name] == "").all()]
    return Sheet(cells.drop(columns=spare), delimiter, {names[at] for at in typed if at < len(names)}, body[-1][0])


def check_last_row(sheet: Sheet, table: Table) -> None:
    if sheet.last_row and (_is_labelled_total(sheet.cells) or _ends_in_sums(table)):
        raise InputError(f"row {sheet.last_row} is a total, which would count as an observation; remove it")


def names_of(header: Sequence[str]) -> list[str]:
    names = [name or f"Unnamed: {position}" for position, name in enumerate(header)]
    for name, count in collections.Counter(names).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}; the first row must give each a name of its own")
    return names


def _filled(row: Row) -> Row:
    return list(filter(None, row))


def _header_at(top: Numbered) -> int | None:
    """Most titles fill a cell or two. A longer one gives way to a full row of names that stands over numbers."""
    widths = [len(_filled(row)) for _, row in top]
    first = next((at for at, width in enumerate(widths) if width >= max(2, max(widths) * 0.6)), None)
    for at in range(len(top) if first is None else first + 1, len(top) - 1):
        are_names = not any(is_number(cell) or is_gap(cell) for cell in _filled(top[at][1]))
        is_apart = widths[at] > max(widths[:at]) or (at - 1 == first and top[at][0] > top[at - 1][0] + 1)
        if are_names and is_apart and widths[at] == max(widths) and any(map(is_number, top[at + 1][1])):
            return at if top[at][1] != top[first or 0][1] else first
    return first if first is None else _below_long_titles(top, first)


def _below_long_titles(top: Numbered, first: int) -> int:
    """Delimiters in a title or a comment may give it as many cells as the table has, or more."""
    rows = [row for _, row in top]
    for at in range(first + 1, len(rows) - 1):
        row, above = rows[at], rows[first:at]
        are_names = all(row) and not any(is_number(cell) or is_gap(cell) for cell in row)
        is_table = len(row) > 1 and all(len(below) == len(row) for below in rows[at + 1 : at + 6])
        if are_names and is_table and any(map(is_number, rows[at + 1])):
            misfits = [len(_filled(each)) > len(row) or len(each) < len(row) for each in above]
            are_comments = all(each[0].startswith("#") for each in above)
            is_title = len(above[0]) > len(row) and all(misfits) and not any(is_number(each[0]) for each in above)
            return at if is_title or (are_comments and any(misfits)) else first
    return first


def _above_notes(rows: Numbered) -> Numbered:
    """A note is text, so no number is lost with it. A last label with empty cells beside it stays an observation."""
    width, end = len(_filled(rows[0][1])), len(rows)
    for at in range(len(rows) - 1, 1, -1):
        (number, row), (above, row_above) = rows[at], rows[at - 1]
        first, *rest = _filled(row)
        is_apart, is_short = number > above + 1, len(row) < width
        if _NOTE.match(first) and (is_apart or len(rest) + 1 < width):
            end = at
        elif any(map(is_number, (first, *rest))) or is_gap(first) or (rest and not (is_short and is_apart)):
            break
        elif is_apart or _SENTENCE.match(first) or (is_short and " " in first) or (is_number(row_above[0]) and row[0]):
            end = at
    return rows[:end]


def _check_row(number: int, row: Row, header: Row) -> None:
    if any(row[len(header) :]) or any(header[len(row) :]):
        raise InputError(f"row {number} has {len(row)} cells and the header {len(header)}; mend or remove that row")
    if row == header:
        raise InputError(f"row {number} repeats the header; remove it")


def _is_labelled_total(cells: pd.DataFrame) -> bool:
    name, label = next((name, cell) for name, cell in cells.iloc[-1].items() if cell)
    is_summary = _SUMMARY.fullmatch(label) and len(cells) >= 10 and (cells[name] == label).sum() == 1
    return bool(_TOTAL.fullmatch(label) or is_summary)


def _ends_in_sums(table: Table) -> bool:
    """Under any label or none. One column may add up by chance, unless the rest of the row is empty."""
    numbers = table.data.frame.select_dtypes("number").to_numpy(dtype=float)
    above, last = np.nan_to_num(numbers[:-1], posinf=0, neginf=0), numbers[-1]
    with np.errstate(all="ignore"):
        is_beyond = ((above != 0).sum(axis=0) >= 5) & (last > 2 * np.abs(above).max(axis=0, initial=0))
        sums = (is_beyond & np.isclose(last, above.sum(axis=0), rtol=1e-6, atol=0)).sum()
    return bool(sums >= 2 or sums == np.isfinite(last).sum() == 1)
