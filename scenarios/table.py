"""A data set as scripts get it, in data.csv, and as the estimators get it: read back from those same bytes."""

import functools
import io
from collections.abc import Mapping
from typing import Self

import pandas as pd

from causalverify.references.data import Data
from causalverify.references.expressions import Array

DATA_FILE = "data.csv"


class Table:
    """Cells stay text, so that a column which a draw leaves alone is the same to the last digit.

    `unsure_points` has a cell of each column whose points were read as decimal, but may mark thousands.
    """

    def __init__(self, cells: pd.DataFrame, unsure_points: Mapping[str, str] | None = None) -> None:
        self.cells, self.unsure_points = cells, unsure_points or {}

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> Self:
        # Widened first: the short form of a single-precision number is another number.
        widened = frame.astype(dict.fromkeys(frame.select_dtypes(["float16", "float32"]), "float64"))
        text = io.StringIO(widened.to_csv(index=False))
        return cls(pd.read_csv(text, dtype=object, na_filter=False, skip_blank_lines=False))

    @functools.cached_property
    def csv(self) -> bytes:
        return str(self.cells.to_csv(index=False, lineterminator="\n")).encode(errors="replace")

    @functools.cached_property
    def data(self) -> Data:
        frame = pd.read_csv(io.BytesIO(self.csv), low_memory=False)
        truths = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "boolean"]
        return Data(frame.astype(dict.fromkeys(truths, float)).set_axis(self.cells.columns, axis=1))

    @functools.cached_property
    def numbers(self) -> Mapping[str, Array]:
        """The columns that hold numbers."""
        frame = self.data.frame
        return {name: frame[name].to_numpy(dtype=float) for name in frame.select_dtypes("number")}

    def with_cells(self, columns: Mapping[str, Array]) -> Self:
        cells = self.cells.copy()
        for name, texts in columns.items():
            cells[name] = pd.Series(texts, index=cells.index, dtype=object)
        return type(self)(cells)
