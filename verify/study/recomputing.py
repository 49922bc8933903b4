"""Rebuild a study's tables, figures and quotes from its artifacts. Nothing runs, and no task is loaded."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from causalverify.verify.report.figures import DRAWN_BY
from causalverify.verify.report.output import FIGURES, TABLES, derived_files, write_report
from causalverify.verify.report.tables import tables_of
from causalverify.verify.store.files import write_bytes_atomically
from causalverify.verify.study.quotes import requoted
from causalverify.verify.study.record import Study, files_under, write_record


def recompute(study: Study, quoted_in: Sequence[Path] = ()) -> list[str]:
    """Returns the files that changed."""
    before = _derived(study)
    tables = write_report(study.results(), study.path)
    after = _derived(study)
    changed = [name for name in sorted(before | after) if before.get(name) != after.get(name)]
    if study.record.drawn_by != DRAWN_BY:
        study.record = study.record.model_copy(update={"drawn_by": DRAWN_BY})
        write_record(study.record, study.path)
    for file, text in {file: requoted(file, tables) for file in quoted_in}.items():
        if text != file.read_bytes():
            write_bytes_atomically(file, [text])
            changed.append(str(file))
    return changed


def differences(study: Study, quoted_in: Sequence[Path] = ()) -> list[str]:
    """All that is not as the artifacts give it. Nothing is written."""
    if faults := study.faults():
        return faults
    tables, figures = tables_of(study.results()), can_check_figures(study)
    stored = {name: content for name, content in _derived(study).items() if figures or name.startswith(TABLES)}
    rebuilt = dict(derived_files(tables, figures=figures))
    found = [
        f"{name} {'is missing' if name not in stored else 'differs' if name in rebuilt else 'is not from the study'}"
        for name in sorted(stored | rebuilt)
        if stored.get(name) != rebuilt.get(name)
    ]
    return found + [f"{file} quotes other figures" for file in quoted_in if requoted(file, tables) != file.read_bytes()]


def can_check_figures(study: Study) -> bool:
    """Another matplotlib draws the same numbers in other bytes."""
    return study.record.drawn_by == DRAWN_BY


def _derived(study: Study) -> dict[str, bytes]:
    contents = {}
    for name in (name for part in (TABLES, FIGURES) for name in files_under(study.path, part)):
        with contextlib.suppress(OSError):
            contents[name] = (study.path / name).read_bytes()
    return contents
