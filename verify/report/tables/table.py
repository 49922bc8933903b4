"""A table, whatever its format, and the grouping and counting that all tables share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from causalverify.verify.report.rows import Row
from causalverify.verify.report.statistics.rates import Difference, Rate, rate

Cell = str | int | float | Rate | Difference | None
Lines = Sequence[Sequence[Cell]]
Columns = Mapping[str, type]
Key = TypeVar("Key", bound=str | int | tuple[Any, ...])

RESPONDENT: Columns = {"model": str, "arm": str}


@dataclass(frozen=True)
class Table:
    """`columns` gives the type of each. `note` states the denominators, and `needs` what it takes to have rows."""

    name: str
    title: str
    note: str
    columns: Columns
    rows: Lines
    needs: str = "a workflow with a verdict"

    @property
    def caption(self) -> str:
        return self.note if self.rows else f"No rows: it needs {self.needs}."


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return {name: groups[name] for name in sorted(groups)}


def by_respondent(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    return grouped(rows, lambda row: row.respondent)


def judged(rows: Iterable[Row]) -> list[Row]:
    """Those that count for recovery."""
    return [row for row in rows if row.recovered is not None]


def share(rows: Iterable[Row], test: Callable[[Row], bool | None]) -> Rate:
    """Of the rows for which `test` is not None."""
    return rate((row.cluster, found, 1) for row in rows if (found := test(row)) is not None)


def passing(rows: Iterable[Row], layer: str) -> Rate:
    return share(rows, lambda row: row.passed(layer))


def rates(*names: str) -> Columns:
    return dict.fromkeys(names, Rate)
