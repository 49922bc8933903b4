"""Read a task's data file, as people and spreadsheets save it. What is ambiguous is refused or left as text."""

import collections
import contextlib
import csv
import gzip
import io
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from causalverify import InputError
from causalverify.references import DesignError
from causalverify.scenarios import limits
from causalverify.scenarios.cells import Marks, Sheet, plain_table, tidy
from causalverify.scenarios.layout import NO_TABLE, ROWS_TO_SNIFF, Row, check_last_row, names_of, sheet_of
from causalverify.scenarios.paths import MEGABYTE, read_bounded
from causalverify.scenarios.table import Table
from causalverify.scenarios.text import decode

_DELIMITERS = ",;\t|"
_CHARACTERS_TO_SNIFF = 2_000_000


def read_table(path: Path, missing: Marks | None = None) -> Table:
    """`missing` has, by column, further values that mark a gap. A column that is not there is a `DesignError`."""
    suffix = ending_of(path).removesuffix(".gz")
    if suffix not in _READERS:
        raise InputError(f"{path.name} is not of a kind that is read; save it as {', '.join(_READERS)} or .csv.gz")
    try:
        raw = read_bounded(path, limits.LARGEST_MB, limits.SHRINK)
        sheet = _READERS[suffix](_unzipped(raw) if path.suffix.lower() == ".gz" else raw)
        check_last_row(sheet, table := plain_table(sheet, missing or {}))
        return table
    except DesignError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"there is no file {path}; give its path relative to the task's folder") from None
    except PermissionError:
        raise InputError(f"{path} may not be read; check its permissions, and close it in other programs") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except Exception as error:  # each format's library has errors of its own
        raise InputError(f"{path.name} cannot be read as {suffix} ({error}); save it again") from None


def ending_of(path: Path) -> str:
    """Such as `.csv` or `.csv.gz`."""
    name = path.name.lower()
    return Path(name.removesuffix(".gz")).suffix + ".gz" * name.endswith(".gz")


def _unzipped(raw: bytes) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(raw)) as file:
        while piece := file.read(MEGABYTE):
            unpacked.write(piece)
            limits.check_unpacked(unpacked.tell())
    return unpacked.getvalue()


def _delimited(raw: bytes) -> Sheet:
    text = decode(raw).lstrip("\ufeff").rstrip("\x1a")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        remedy = "remove that, or give the file the ending of its real format"
        raise InputError(f"it is binary, not text, since line {line} has a NUL character; {remedy}")
    if text.startswith("version https://git-lfs"):
        raise InputError("it is a pointer of Git LFS, without the data; run `git lfs pull`")
    text = re.sub(r'\A"?sep=."?\n', "\n", text, flags=re.IGNORECASE)  # rows keep their numbers
    delimiter, width = _delimiter_and_width(text[:_CHARACTERS_TO_SNIFF])
    if not width and "\n" in text.strip():
        remedy = "part its cells by commas, semicolons, tabs or bars, with no quotes around a whole row"
        raise InputError(f"it holds no table, since each row is one cell; {remedy}")
    lines = text.count("\n")
    limits.check_shape(lines - 1, width, text.count(delimiter) + lines)
    try:
        return sheet_of(_rows(text, delimiter, strict=True), delimiter)
    except csv.Error:
        return sheet_of(_on_single_lines(_rows(text, delimiter)), delimiter)


def _delimiter_and_width(top: str) -> tuple[str, int]:
    """On a tie the commas are decimal, or part of the names, unless the other mark only pads them."""
    found = {each: _regularity(top, each) for each in _DELIMITERS}
    best = max(found, key=lambda each: (found[each][0], each != "," and f",{each}" not in top, found[each][1]))
    return best, found[best][1]


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Iterator[Row]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _on_single_lines(rows: Iterator[Row]) -> Iterator[Row]:
    """Where quotes are out of order, one that stays open would swallow the rows below it."""
    number = 0
    with contextlib.suppress(csv.Error):
        for row in rows:
            if any("\n" in cell for cell in row):
                break
            number += 1
            yield row
        else:
            return
    cause = f"a quote that does not close, or a cell of more than {csv.field_size_limit():,} characters"
    raise InputError(f"row {number + 1} has {cause}; mend that row")


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows have the commonest width above one, and that width."""
    widths: collections.Counter[int] = collections.Counter()
    with contextlib.suppress(csv.Error):
        for row in itertools.islice(filter(None, _rows(text, delimiter)), ROWS_TO_SNIFF):
            widths[len(row)] += 1
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _workbook(raw: bytes) -> Sheet:
    from causalverify.scenarios.workbook import read_workbook  # openpyxl is slow to import

    return read_workbook(raw)


def _stata(raw: bytes) -> Sheet:
    def read(rows: int, *, dates: bool) -> pd.DataFrame:
        options = {"convert_categoricals": False, "convert_dates": dates}
        with contextlib.suppress(StopIteration), pd.read_stata(io.BytesIO(raw), iterator=True, **options) as file:
            return file.read(rows)
        return pd.DataFrame()

    most = min(limits.MOST_ROWS, limits.MOST_CELLS // max(1, read(1, dates=False).shape[1]))
    frame = read(most + 1, dates=True)
    limits.check_shape(*frame.shape)
    if dates := list(frame.select_dtypes("datetime")):
        # A year that is formatted as one (%ty) is still that number.
        stored = read(most, dates=False)
        years = [name for name in dates if (frame[name].dt.year == stored[name])[stored[name].notna()].all()]
        frame[years] = stored[years]
    return _of_typed(frame)


def _parquet(raw: bytes) -> Sheet:
    from pyarrow import parquet

    about = parquet.read_metadata(io.BytesIO(raw))
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(each).total_byte_size for each in range(about.num_row_groups)))
    frame = pd.read_parquet(io.BytesIO(raw))
    if frame.columns.nlevels > 1:
        raise InputError("its columns have names on several levels; give each one name")
    is_kept = any(name and name not in frame for name in frame.index.names)
    return _of_typed(frame.reset_index() if is_kept else frame)


def _of_typed(frame: pd.DataFrame) -> Sheet:
    """A typed file's text has the same stray spaces and marks as any other."""
    if frame.empty:
        raise InputError(NO_TABLE)
    frame = frame.set_axis(names_of([tidy(str(name)) for name in frame]), axis=1)
    for name in (name for name in frame if pd.api.types.infer_dtype(frame[name]) == "bytes"):
        frame[name] = frame[name].map(decode, na_action="ignore")
    typed = {name for name in frame if pd.api.types.infer_dtype(frame[name]) != "string"}
    cells = Table.of_frame(frame).cells
    return Sheet(cells.map(tidy).astype(object), typed=typed)


_READERS: dict[str, Callable[[bytes], Sheet]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".txt": _delimited,
    ".parquet": _parquet,
    ".dta": _stata,
    ".xlsx": _workbook,
}
