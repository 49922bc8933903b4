"""Put several runs together, or refuse them if their rates could mislead."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from causalverify import InputError
from causalverify.verify.read.workflow import bounded_bytes
from causalverify.verify.report.rows import Row
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import Identity


def check_alike(folders: Sequence[RunFolder], manifests: Sequence[Manifest]) -> None:
    homes: dict[tuple[str, bool], tuple[Path, str]] = {}
    runs = list(zip(folders, manifests, strict=True))
    first_folder, first = next((run for run in runs if has_draws(run[1])), runs[0])
    for folder, manifest in runs:
        if has_draws(manifest) and manifest.rule != first.rule:
            rules = f"{first_folder.path} was judged by the {first.rule} rule and {folder.path} by {manifest.rule}"
            raise InputError(f"{rules}; verify them with one --rule, or see `causalverify compare`")
        for name, entry in manifest.tasks.items():
            # A user's item may have the id of a task.
            home, digest = homes.setdefault((name, entry.is_item), (folder.path, entry.sha256))
            if digest != entry.sha256:
                raise InputError(f"the task {name!r} differs between {home} and {folder.path}; verify both on the same")


def has_draws(manifest: Manifest) -> bool:
    """Whether seeds and the rule mean anything in it. They do not for the items of a track."""
    return manifest.track == ANALYSIS or any(entry.draws for entry in manifest.tasks.values())


def merged(runs: list[list[Row]], folders: Sequence[RunFolder], manifests: Sequence[Manifest]) -> list[Row]:
    """A reply that lies in several runs counts once. Another reply under the same name is one more sample."""
    named: dict[tuple[str, str, bool, str], list[Row]] = defaultdict(list)
    for row in (row for rows in runs for row in rows):
        named[row.model, PurePosixPath(row.workflow).name, row.is_real, row.track].append(row)
    copies: dict[tuple[object, ...], int] = {}
    kept: dict[tuple[int, str], Row] = {}
    for rows in sorted(named.values(), key=lambda rows: rows[0].round):
        replies: dict[object, list[Row]] = defaultdict(list)
        for row, content in zip(rows, _contents(rows, folders, manifests), strict=True):
            # Two repairs in the same words are two, if they mend different replies.
            replies[content, row.round and copies.get(_attempt(row))].append(row)
        for copy, same in enumerate(replies.values()):
            best = _best(same, folders)
            copies |= {} if best.round else dict.fromkeys(map(_attempt, same), copy)
            kept[best.run, best.workflow] = replace(best, copy=copies.get(_attempt(best), copy))
    return [kept[key] for rows in runs for row in rows if (key := (row.run, row.workflow)) in kept]


def _attempt(row: Row) -> tuple[object, ...]:
    return row.run, row.model, row.task, row.sample, row.arm


def _contents(rows: list[Row], folders: Sequence[RunFolder], manifests: Sequence[Manifest]) -> list[object]:
    """The hash in a manifest also covers the records beside a reply, which a later repair adds to."""
    if len(rows) == 1:
        return [None]
    with contextlib.suppress(OSError):
        return [_reply_and_design(folders[row.run], row) for row in rows]
    return [manifests[row.run].workflows.get(row.workflow) for row in rows]


def _reply_and_design(folder: RunFolder, row: Row) -> tuple[bytes, ...]:
    source = folder.replies.source(Identity(workflow=row.workflow, model=row.model, task=row.task, round=row.round))
    designs = source.design_path, source.exchange.reply_file("design")
    return bounded_bytes(source.path), *(bounded_bytes(path) for path in designs if path.exists())


def _best(same: list[Row], folders: Sequence[RunFolder]) -> Row:
    """The one that was judged most fully, and on most data sets."""
    best = max(same, key=lambda row: (-row.marks.count("harness"), row.seeds))
    for row in same:
        if any(pair[0] != pair[1] for pair in zip(row.marks, best.marks, strict=False) if "harness" not in pair):
            both = f"{folders[best.run].path} and {folders[row.run].path}"
            raise InputError(f"{both} judge {row.workflow!r} differently; leave one out, or see `causalverify compare`")
    return best
