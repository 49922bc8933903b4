"""One import from start to end."""

import importlib
from collections.abc import Callable, Mapping
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.verify.importers.formats import FORMATS
from causalverify.verify.importers.items import write_items
from causalverify.verify.importers.report import Log, Report
from causalverify.verify.importers.request import Contents, Request
from causalverify.verify.importers.tasks import TASKS, TaskWriter
from causalverify.verify.importers.workflows import WorkflowWriter
from causalverify.verify.store.files import locked
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.tracks import Catalogue, Item
from causalverify.verify.tracks.item_files import items_file, read_items


def convert(
    request: Request,
    out: Path,
    tasks: Path | None = None,
    advance: Callable[[int, int], None] = lambda *_: None,
    track: str = ANALYSIS,
) -> Report:
    """`tasks` are the user's own, beside those in `out` and the shipped. Replies answer the items of `track`."""
    track = FORMATS[request.format].track or track
    log, known = Log(track=None if track == ANALYSIS else track), _known(track, tasks, out)
    found: Contents = importlib.import_module(f"{__package__}.{FORMATS[request.format].reader}").read(request, log)
    if not (found.tasks or found.replies or found.items):
        cause = f" ({log.notes[0].subject}: {log.notes[0].reason})" if log.notes else ""
        raise InputError(f"{request.source} holds nothing that can be read{cause}; check the path and the format")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with locked(out):
            writer = TaskWriter(out, log)
            for done, (subject, draft) in enumerate(found.tasks.items(), start=1):
                writer.write(subject, draft)
                advance(done, len(found.tasks))
            write_items(found.items, out, log)
            WorkflowWriter(out, _known(track, tasks, out) if found.items else known, log).write(found.replies)
            return log.saved(request.format, request.source, out)
    except OSError as error:
        problem = f"{error.filename or out} cannot be used ({error.strerror})"
        raise InputError(f"{problem}; check its permissions, or choose another --out") from None


def _known(track: str, tasks: Path | None, out: Path) -> Mapping[str, Path | Item]:
    if track == ANALYSIS:
        return find_tasks(tasks)
    catalogue = Catalogue(track, tasks)
    return {**catalogue.entries, **read_items(items_file(out / TASKS, catalogue.track), catalogue.track)}
