"""Cells that only the task's author can read: `-999` or `None` may be a gap or a value, and `1.234` a thousand."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalverify.references import Design
from causalverify.references.expressions import Array
from causalverify.references.syntax import find_column
from causalverify.scenarios.cells import UNSURE_GAP, Marks
from causalverify.scenarios.table import Table

# In the other roles such a number often stands for "never", and it only names a group.
_AMOUNTS = ("outcome", "treatment", "covariates", "instruments", "weights", "running", "mediator")
_CODE = re.compile(r"-9+|99+")
_FEWEST_OTHERS = 10


@dataclass(frozen=True)
class Doubt:
    """`field` is the key of task.toml that is to blame, or that would settle it."""

    field: str
    problem: str


def doubts_about(table: Table, design: Design, marks: Marks) -> Iterator[Doubt]:
    """In the rows and columns that the design reads."""
    data, settled = table.data, {find_column(name, table.data.columns) for name in marks}
    kept = data.keeps(design.sample)
    for role, text in design.texts():
        for name in sorted(data.columns_in(text)):
            if cell := table.unsure_points.get(name):
                problem = f"{name!r} has {cell!r}, whose point may mark thousands or decimals"
                yield Doubt("data", f"{problem}; save the file with commas between cells and no thousands marks")
            if name not in data.numeric:
                rows = np.ones_like(kept) if role == "sample" else kept  # a gap there decides which rows are kept
                yield from _labels(name, table.cells[name].to_numpy(), rows, name in settled)
            elif role in _AMOUNTS and name not in settled and not re.search("[<>=]", text):
                yield from _codes(name, table.numbers[name], kept)


def alike_labels(column: pd.Series) -> tuple[str, str] | None:
    """Two that differ only in case, width or a last point. They stay two groups, which may not be meant."""
    seen: dict[str, str] = {}
    for label in map(str, column.dropna().unique()):
        if (other := seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)) != label:
            return other, label
    return None


def _labels(name: str, cells: Array, kept: Array, is_settled: bool) -> Iterator[Doubt]:
    labels = pd.unique(cells[kept])
    for label in filter(UNSURE_GAP.fullmatch, labels):
        if label == "None":  # pandas reads it as a gap and R as a label, so it cannot stay
            yield _doubt(name, f'"{label}"', (cells == label) & kept, "rename it in the file, as to none")
        elif not is_settled and not (label == "-" and "+" in labels):
            yield _doubt(name, f'"{label}"', (cells == label) & kept)


def _codes(name: str, values: Array, kept: Array) -> Iterator[Doubt]:
    """A run of nines that lies far from every other value, or that is the only negative one."""
    known = values[np.isfinite(values)]
    ends = [end for end in np.unique(known)[[0, -1]] if _CODE.fullmatch(f"{end:.15g}")] if len(known) else []
    others = known[~np.isin(known, ends)]
    for code in ends if len(others) >= _FEWEST_OTHERS and np.ptp(others) else ():
        is_far = np.abs(others - code).min() > np.ptp(others) or code < 0 <= others.min()
        if is_far and (rows := (values == code) & kept).any():
            yield _doubt(name, f"{code:.15g}", rows)


def _doubt(name: str, value: str, rows: Array, otherwise: str = "set it to []") -> Doubt:
    found = f"row {rows.argmax() + 1} of the data has {value} in {name!r}, which may mark a missing value"
    return Doubt(f"missing.{name}", f"{found}. If so, set this key to [{value}] under [missing]; if not, {otherwise}")
