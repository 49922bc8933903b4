"""What other tolerances would accept, rescored from the stored results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from causalverify.verify.report.results import Results
from causalverify.verify.report.rows import Row
from causalverify.verify.report.tables.table import RESPONDENT, Cell, Table, by_respondent, judged, rates, share
from causalverify.verify.score.distance import Distance
from causalverify.verify.score.equality import BAND_ESTIMATE, BAND_SE

GAPS = (0.01, 0.1, 0.25, BAND_ESTIMATE, 1, 2)
_FACTORS = (1.01, 1.1, 1.5, 2)
_SHARES = (0.01, 0.05, 0.1, 0.25, 0.5)


@dataclass(frozen=True)
class _Tolerance:
    name: str
    most: Distance
    distance: Callable[[Row], Distance]

    def is_near(self, row: Row) -> bool:
        return self.distance(row).gap <= self.most.gap

    def accepts(self, row: Row) -> bool:
        return self.is_near(row) and self.distance(row).factor <= self.most.factor


def _label_of(gap: float) -> str:
    return f"{gap:g} SE"


_TOLERANCES = (
    *(_Tolerance(_label_of(gap), Distance(gap, BAND_SE[1]), lambda row: row.worst) for gap in GAPS),
    *(
        _Tolerance(_label_of(BAND_ESTIMATE), Distance(BAND_ESTIMATE, factor), lambda row: row.worst)
        for factor in _FACTORS
    ),
    *(_Tolerance(f"{gap:.0%}", Distance(gap, BAND_SE[1]), lambda row: row.own) for gap in _SHARES),
)


def sweep(results: Results) -> Table:
    groups = by_respondent(row for row in judged(results.rows) if not row.round)
    lines = [(*who, *_line(rows, tolerance)) for who, rows in groups.items() for tolerance in _TOLERANCES]
    note = (
        "Out of the first replies that were judged on recovery, and held to the reference alone, so that another right "
        "analysis can miss. A tolerance in standard errors holds on every draw, "
        "and one in percent of the reference on the task's own data alone. Joint also holds the standard error "
        "within that factor of the reference's. The last two columns are out of the scripts that ran and failed "
        "recovery."
    )
    columns = {**RESPONDENT, "estimate within": str, "SE factor": str, **rates("point only", "joint")}
    columns |= rates("wrong, passes point", "wrong, passes joint")
    return Table("tolerance", "Tolerance sweep", note, columns, lines, "a judged workflow on a task with data")


def source_rule(results: Results) -> Table:
    listed = (row for row in judged(results.rows) if row.within_listed is not None)
    lines = [
        (
            *who,
            share(rows, lambda row: row.within_listed),
            share(rows, lambda row: row.recovered),
            share(rows, lambda row: row.within_listed and not row.recovered),
            share(rows, lambda row: row.recovered and not row.within_listed),
        )
        for who, rows in by_respondent(listed).items()
    ]
    note = (
        "Out of the workflows that were judged on recovery, on tasks for which another benchmark lists a value. "
        "That benchmark's rule looks at the estimate on the task's own data, and at nothing else."
    )
    columns = {**RESPONDENT, **rates("source's rule", "recovery", "source's rule only", "recovery only")}
    return Table("source-rule", "The source's rule beside ours", note, columns, lines)


def _line(rows: Sequence[Row], tolerance: _Tolerance) -> tuple[Cell, ...]:
    wrong = [row for row in rows if row.passed("implementation") and not row.recovered]
    found = (share(some, test) for some in (rows, wrong) for test in (tolerance.is_near, tolerance.accepts))
    return tolerance.name, f"{tolerance.most.factor:g}", *found
