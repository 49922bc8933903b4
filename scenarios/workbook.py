"""The table of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from causalverify import InputError
from causalverify.scenarios import limits
from causalverify.scenarios.cells import Sheet
from causalverify.scenarios.layout import NO_TABLE, sheet_of

Values = list[list[Any]]

# openpyxl's streaming reader tells of neither, and its other reader takes unbounded memory.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


def read_workbook(raw: bytes) -> Sheet:
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password, or is in the old format .xls; save it as .xlsx without a password")
    if raw and not zipfile.is_zipfile(io.BytesIO(raw)):
        raise InputError("it is no whole workbook; save it again, or give the file the ending of its real format")
    with zipfile.ZipFile(io.BytesIO(raw)) as archive, warnings.catch_warnings(action="ignore"):
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: _values(sheet) for sheet in book.worksheets}
        filled = [name for name, rows in sheets.items() if sum(map(bool, rows)) > 1 and max(map(len, rows)) > 1]
        if not filled:
            raise InputError(NO_TABLE)
        if len(filled) > 1:
            raise InputError(f"it has {len(filled)} sheets with a table, {filled}; keep exactly one")
        rows, source = sheets[filled[0]], archive.read(book[filled[0]]._worksheet_path)
    if cell := _UNCOMPUTED.search(source):
        raise InputError(f"the formula in {cell[1].decode()} has no stored value; save the file from a spreadsheet")
    limits.check_shape(len(rows), width := max(map(len, rows)))
    rows = [row + [None] * (width - len(row)) for row in rows]
    _fill_merged(rows, _MERGED.findall(source))
    columns = list(zip(*rows, strict=True))
    typed = [position for position, column in enumerate(columns) if any(isinstance(each, float) for each in column)]
    return sheet_of(zip(*map(_texts, columns), strict=True), typed=typed)


def _values(sheet: Any) -> Values:
    """Without the empty cells at the right and below, which a formatted sheet has by the million."""
    sheet.reset_dimensions()
    rows: Values = []
    cells = 0
    for found in sheet.iter_rows(values_only=True):
        limits.check_shape(len(rows) + 1, len(found), cells := cells + len(found))
        rows.append(row := list(found))
        while row and row[-1] is None:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _fill_merged(rows: Values, ranges: Iterable[bytes]) -> None:
    """A cell that is merged down over several rows holds for each, but is stored in the first alone."""
    for left, top, _, bottom in (range_boundaries(each.decode()) for each in ranges):
        for row in rows[top:bottom] if left <= len(rows[0]) else ():
            if any(each is not None for each in row):  # a row that only makes the one above taller is no second one
                row[left - 1] = rows[top - 1][left - 1]


def _texts(column: tuple[Any, ...]) -> list[str]:
    """Dates get no time of day unless one of them has it, so that `day == '2020-01-31'` holds."""
    has_times = any(isinstance(each, datetime.datetime) and each.time() != datetime.time() for each in column)

    def text(value: Any) -> str:
        if isinstance(value, datetime.datetime) and not has_times:
            return str(value.date())
        if isinstance(value, float) and value.is_integer():
            return str(int(value))
        return "" if value is None else str(value).replace("_x000D_", "")  # how Excel stores a carriage return

    return list(map(text, column))
