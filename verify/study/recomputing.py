"""Rebuild a study's tables, figures and quotes from its artifacts. Nothing runs, and no task is loaded."""

import contextlib
import importlib.metadata
from collections.abc import Mapping, Sequence
from pathlib import Path

from causalverify.verify.report.output import FIGURES, TABLES, derived_files, write_files
from causalverify.verify.report.results import read_results
from causalverify.verify.report.tables import Table, tables_of
from causalverify.verify.store.files import write_bytes_atomically
from causalverify.verify.study.quotes import requoted
from causalverify.verify.study.record import Study, files_under

_DRAWN_BY, _OURS = f"{FIGURES}/drawn-by", f"matplotlib {importlib.metadata.version('matplotlib')}\n".encode()


def recompute(study: Study, quoted_in: Sequence[Path] = ()) -> list[str]:
    """Returns the files that changed."""
    results, before = study.results(), _stored(study)
    tables = tables_of(results)
    rebuilt, texts = _rebuilt(tables), {file: requoted(file, tables) for file in quoted_in}
    write_files(results, tables, rebuilt, study.path)
    stale = [file for file, text in texts.items() if text != file.read_bytes()]
    for file in stale:
        target, mode = file.resolve(), file.stat().st_mode
        write_bytes_atomically(target, [texts[file]])
        target.chmod(mode)
    return [*(name for name in sorted(rebuilt) if before.get(name) != rebuilt[name]), *map(str, stale)]


def differences(study: Study, quoted_in: Sequence[Path] = ()) -> list[str]:
    """All that is not as the artifacts give it. Nothing is written."""
    if faults := study.faults():
        return faults
    tables, stored = tables_of(read_results(study.runs, study.record.families)), _stored(study)
    rebuilt = _rebuilt(tables)
    if not can_compare_figures(study):
        stored |= {name: rebuilt[name] for name in stored.keys() & rebuilt.keys() if name.startswith(FIGURES)}
    found = [f"{name} is not from the study; move it elsewhere" for name in sorted(stored.keys() - rebuilt.keys())]
    found += [
        f"{name} {'differs' if name in stored else 'is missing'}"
        for name in sorted(rebuilt)
        if stored.get(name) != rebuilt[name]
    ]
    return found + [f"{file} quotes other figures" for file in quoted_in if requoted(file, tables) != file.read_bytes()]


def can_compare_figures(study: Study) -> bool:
    """Another matplotlib draws the same numbers in other bytes."""
    with contextlib.suppress(OSError):
        return (study.path / _DRAWN_BY).read_bytes() == _OURS
    return True


def _rebuilt(tables: Mapping[str, Table]) -> dict[str, bytes]:
    return dict(derived_files(tables)) | {_DRAWN_BY: _OURS}


def _stored(study: Study) -> dict[str, bytes]:
    contents = {}
    for name in (name for part in (TABLES, FIGURES) for name in files_under(study.path, part)):
        with contextlib.suppress(OSError):
            contents[name] = (study.path / name).read_bytes()
    return contents
