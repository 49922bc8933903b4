"""Whether a model's stated confidence foretells its verdict."""

from collections.abc import Sequence
from statistics import fmean

from causalverify.verify.report.results import Results
from causalverify.verify.report.rows import Row
from causalverify.verify.report.statistics import chances
from causalverify.verify.report.tables.table import RESPONDENT, Cell, Table, by_respondent, grouped, rates, share
from causalverify.verify.verdict import LAYERS

_NEEDS = "a judged reply that states its confidence"
_RIGHT = "Right means recovery or, on a task without it, every layer that applies."


def calibration(results: Results) -> Table:
    groups = by_respondent(row for row in results.rows if _is_right(row) is not None)
    lines = [(*who, *_summary(rows)) for who, rows in groups.items() if _stating(rows)]
    note = (
        f"The first rate is out of the judged replies, and the rest is over those that state a confidence. {_RIGHT} "
        f"The calibration error is over {chances.BINS} equal bins. AUROC needs both right and wrong replies."
    )
    columns = {**RESPONDENT, **rates("states one"), "mean confidence": float, **rates("right")}
    columns |= {"Brier score": float, "calibration error": float, "AUROC": float}
    return Table("calibration", "Calibration of stated confidence", note, columns, lines, _NEEDS)


def bins(results: Results) -> Table:
    lines = [
        (*who, f"{low / chances.BINS:.1f} to {(low + 1) / chances.BINS:.1f}", _mean(some), share(some, _is_right))
        for who, rows in by_respondent(_stating(results.rows)).items()
        for low, some in grouped(rows, lambda row: chances.bin_of(row.confidence or 0)).items()
    ]
    note = f"Out of the judged replies in each bin, which includes its lower end. {_RIGHT}"
    columns = {**RESPONDENT, "confidence": str, "mean confidence": float, **rates("right")}
    return Table("calibration-bins", "Verdicts by stated confidence", note, columns, lines, _NEEDS)


def _is_right(row: Row) -> bool | None:
    if row.mark("recovery") != "not_applicable":
        return row.recovered
    found = [row.passed(layer) for layer in LAYERS if row.mark(layer) != "not_applicable"]
    # A pair without real data was asked about numbers, which nothing here can judge.
    return None if None in found or not found or row.is_real else all(found)


def _stating(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.confidence is not None and _is_right(row) is not None]


def _mean(rows: Sequence[Row]) -> float:
    return fmean(row.confidence or 0 for row in rows)


def _summary(rows: Sequence[Row]) -> tuple[Cell, ...]:
    stating = _stating(rows)
    forecasts = [(row.confidence or 0, bool(_is_right(row))) for row in stating]
    scores = chances.brier(forecasts), chances.calibration_error(forecasts), chances.area_under_roc(forecasts)
    return share(rows, lambda row: row.confidence is not None), _mean(stating), share(stating, _is_right), *scores
