"""Write a report's files: the page, the tables and the figures."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from causalverify.verify.report.formats import FORMATS
from causalverify.verify.report.page import page_of
from causalverify.verify.report.results import Results
from causalverify.verify.report.tables import Table, tables_of
from causalverify.verify.store.files import write_atomically, write_bytes_atomically

PAGE, TABLES, FIGURES = "report.html", "tables", "figures"
FIGURE_NAMES = ("profile", "cascade", "paired", "tolerance", "calibration")


def write_report(results: Results, out: Path, *, figures: bool = True) -> dict[str, Table]:
    """An earlier report's figures go even if no new ones are drawn, since they may no longer fit the tables."""
    tables = tables_of(results)
    write_atomically(out / PAGE, page_of(results, tables))
    for stale in (out / FIGURES / f"{name}.{ending}" for name in FIGURE_NAMES for ending in ("svg", "pdf")):
        with contextlib.suppress(OSError):
            stale.unlink()
    for name, content in derived_files(tables, figures=figures):
        write_bytes_atomically(out / name, [content])
    return tables


def derived_files(tables: Mapping[str, Table], *, figures: bool = True) -> Iterator[tuple[str, bytes]]:
    for table in tables.values():
        for ending, written in FORMATS.items():
            yield f"{TABLES}/{table.name}.{ending}", written(table).encode()
    if figures:
        from causalverify.verify.report.figures import figures_of  # matplotlib takes a second to load

        yield from ((f"{FIGURES}/{name}", content) for name, content in figures_of(tables))
