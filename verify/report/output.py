"""Write a report's files: the page, the tables and the figures. A file that no report wrote is never touched."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from causalverify import InputError
from causalverify.verify.report.formats import FORMATS
from causalverify.verify.report.page import page_of
from causalverify.verify.report.results import Results
from causalverify.verify.report.tables import Table, tables_of
from causalverify.verify.store.files import inside, write_atomically, write_bytes_atomically

PAGE, TABLES, FIGURES = "report.html", "tables", "figures"

_LISTING, _LISTED = "report.json", "written_by_causalverify"


def write_report(results: Results, out: Path, *, figures: bool = True) -> dict[str, Table]:
    """An earlier report's figures go even if no new ones are drawn, since they may no longer fit the tables."""
    tables = tables_of(results)
    files, earlier = dict(derived_files(tables, figures=figures)), _written_before(out)
    names = {_LISTING, PAGE, *files}
    for name in sorted(name for name in names - earlier if os.path.lexists(out / name)):
        raise InputError(f"{out / name} is not from an earlier report there; move it, or give another --out")
    _list(names | earlier, out)  # first, so that a kill leaves no file unlisted
    write_files(results, tables, files, out)
    for name in earlier - names:
        with contextlib.suppress(OSError):
            inside(out, name).unlink()
    _list(names, out)
    return tables


def write_files(results: Results, tables: Mapping[str, Table], files: Mapping[str, bytes], out: Path) -> None:
    write_atomically(out / PAGE, page_of(results, tables))
    for name, content in files.items():
        write_bytes_atomically(out / name, [content])


def derived_files(tables: Mapping[str, Table], *, figures: bool = True) -> Iterator[tuple[str, bytes]]:
    for table in tables.values():
        for ending, written in FORMATS.items():
            yield f"{TABLES}/{table.name}.{ending}", written(table).encode()
    if figures:
        from causalverify.verify.report.figures import figures_of  # matplotlib takes a second to load

        yield from ((f"{FIGURES}/{name}", content) for name, content in figures_of(tables))


def _written_before(out: Path) -> set[str]:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        names = map(str, json.loads((out / _LISTING).read_bytes())[_LISTED])
        return {name for name in names if name in (_LISTING, PAGE) or os.path.dirname(name) in (TABLES, FIGURES)}
    return set()


def _list(names: set[str], out: Path) -> None:
    write_atomically(out / _LISTING, [json.dumps({_LISTED: sorted(names)}, indent=1), "\n"])
