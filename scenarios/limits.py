"""How large a data file may be. Each reader checks before it builds any cells."""

from causalverify import InputError
from causalverify.scenarios.paths import MEGABYTE

LARGEST_MB = 500
MOST_ROWS = 5_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 100_000_000
SHRINK = "keep only the rows and columns that the task needs"


def check_unpacked(size: int) -> None:
    if size > LARGEST_MB * MEGABYTE:
        raise InputError(f"it unpacks to more than the {LARGEST_MB} MB allowed; {SHRINK}")


def check_shape(rows: int, columns: int, cells: int | None = None) -> None:
    cells = rows * columns if cells is None else cells
    for count, most, unit in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"it has more than the {most:,} {unit} allowed; {SHRINK}")
