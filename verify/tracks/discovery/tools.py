"""Data that an agent has collected, and the statistical tools that it may be given."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from causalverify.verify.tracks.base import Invalid
from causalverify.verify.tracks.discovery.actions import REACH
from causalverify.verify.tracks.discovery.system import OUTCOME, Column

POWERED = 2.8016  # standard errors in an effect that a two-sided 5% test finds 80% of the time


class Data(NamedTuple):
    """`spent` is the total once it was paid for."""

    columns: Mapping[str, Column]
    varied: tuple[str, ...]
    held: tuple[str, ...]
    spent: float


class Estimate(NamedTuple):
    value: float
    se: float
    freedom: int

    def shown(self) -> dict[str, float]:
        p = 2 * special.stdtr(self.freedom, -abs(self.value) / self.se) if self.se else float(not self.value)
        return {"estimate": round(self.value, 3) + 0.0, "se": round(self.se, 3), "p": round(float(p), 4)}


def least_squares(data: Sequence[Data], outcome: str, on: Sequence[str]) -> dict[str, Estimate] | None:
    """With an intercept for each data set. None if the rows cannot tell the coefficients apart."""

    def centred(name: str) -> Column:
        return np.concatenate([each.columns[name] - each.columns[name].mean() for each in data])

    x, y = np.column_stack([centred(name) for name in on]), centred(outcome)
    if (freedom := len(y) - len(data) - len(on)) < 1 or np.linalg.matrix_rank(x, 1e-6) < len(on):
        return None
    inverse = np.linalg.inv(x.T @ x)
    slopes = inverse @ x.T @ y
    errors = np.sqrt(np.abs(np.diag(inverse)) * np.sum((y - x @ slopes) ** 2) / freedom)
    return {
        name: Estimate(float(slope), float(se), freedom) for name, slope, se in zip(on, slopes, errors, strict=True)
    }


def describe(data: Data) -> dict[str, object]:
    def of(column: Column) -> dict[str, float | None]:
        sd, y = float(column.std(ddof=1)), data.columns[OUTCOME]
        link = round(float(np.corrcoef(column, y)[0, 1]), 3) + 0.0 if min(sd, y.std()) > 1e-9 else None
        return {"mean": round(float(column.mean()), 3) + 0.0, "sd": round(sd, 3), "correlation with Y": link}

    return {name: of(column) for name, column in data.columns.items()}


def compare(data: Data) -> dict[str, object]:
    if not data.varied:
        raise Invalid("illegal_action", "compare needs the data of an experiment")
    return regress([data], OUTCOME, data.varied)


def regress(data: Sequence[Data], outcome: str, on: Sequence[str]) -> dict[str, object]:
    found = least_squares(data, outcome, on)
    return {name: found[name].shown() if found else "too few rows, or no variation of its own" for name in on}


def rows_needed(effect: float, sd: float) -> dict[str, object]:
    return {"rows": math.ceil((POWERED * sd / (REACH * effect)) ** 2)}
