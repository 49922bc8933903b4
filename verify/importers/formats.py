"""The table of formats, and one import from start to end."""

import os
from collections.abc import Callable
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.importers import causcibench, inspect_logs, release, sheets
from causalverify.verify.importers.replies import Reply
from causalverify.verify.importers.report import Log, Report
from causalverify.verify.importers.tasks import Drafts, TaskWriter
from causalverify.verify.importers.workflows import WorkflowWriter
from causalverify.verify.store.files import locked

FORMATS = ("causalverify", "causcibench", "inspect", "jsonl", "csv")


def import_source(
    kind: str,
    source: Path,
    out: Path,
    *,
    columns: sheets.Columns | None = None,
    model: str | None = None,
    tasks: Path | None = None,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """`model` names the model of every reply. `tasks` are the user's own, beside those in `out` and the shipped."""
    log, columns = Log(), columns or sheets.Columns()
    _check(kind, source, columns, model)
    known = find_tasks(tasks)
    drafts, replies = _read(kind, source, columns, model, log)
    if not (drafts or replies):
        cause = f" ({log.notes[0].subject}: {log.notes[0].reason})" if log.notes else ""
        raise InputError(f"{source} holds nothing that can be read{cause}; check the path and the format")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with locked(out):
            writer = TaskWriter(out, log)
            for done, (subject, draft) in enumerate(drafts.items(), start=1):
                writer.write(subject, draft)
                advance(done, len(drafts))
            WorkflowWriter(out, known, log).write(replies)
            return log.saved(kind, source, out)
    except OSError as error:
        problem = f"{error.filename or out} cannot be used ({error.strerror})"
        raise InputError(f"{problem}; check its permissions, or choose another --out") from None


def _check(kind: str, source: Path, columns: sheets.Columns, model: str | None) -> None:
    if kind not in FORMATS:
        raise InputError(f"{kind!r} is no format that is read; choose from {', '.join(FORMATS)}")
    if not os.path.exists(source):
        raise InputError(f"{source} does not exist; give the file or folder to import")
    if columns != sheets.Columns() and kind not in ("jsonl", "csv"):
        raise InputError(f"the format {kind} has no columns to name; leave those options out")
    if model and kind in ("causalverify", "causcibench"):
        raise InputError(f"--model names the model of replies, and does not go with {kind}; leave it out")


def _read(kind: str, source: Path, columns: sheets.Columns, model: str | None, log: Log) -> tuple[Drafts, list[Reply]]:
    match kind:
        case "causalverify":
            return release.read(source, log)
        case "causcibench":
            return causcibench.read(source, log), []
        case "inspect":
            return {}, inspect_logs.read(source, model, log)
    return {}, sheets.read(source, kind, columns, model, log)
