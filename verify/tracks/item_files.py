"""A user's items: DIR/<track>.items.jsonl, with one on each line."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from causalverify import InputError
from causalverify.scenarios.paths import folded, on_disk, read_bounded
from causalverify.scenarios.text import decode
from causalverify.verify.read.objects import objects_in
from causalverify.verify.store.files import write_atomically
from causalverify.verify.tracks.base import Item, Track
from causalverify.verify.verdict import later_format

_ENDING = ".items.jsonl"
_LARGEST_MB = 1000


def items_file(folder: Path, track: Track) -> Path:
    """The file may be named in place of its folder."""
    return folder if folder.is_file() else on_disk(folder / f"{track.name}{_ENDING}")


def read_items(file: Path, track: Track) -> dict[str, Item]:
    try:
        text = decode(read_bounded(file, _LARGEST_MB, "split it over several folders")).rstrip("\x1a")
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}); check its path and permissions") from None
    items: dict[str, Item] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if (line := line.lstrip("\ufeff").strip()) and not line.startswith(("#", "//")):
                item = item_of(_record_in(line), track)
                if items.setdefault(folded(item.id), item) != item:
                    raise InputError(f"an earlier line has the id {item.id!r} too; rename one")
        except InputError as error:
            raise InputError(f"{file}, line {number}: {error}") from None
    return {item.id: item for item in items.values()}


def item_of(record: Mapping[str, object], track: Track) -> Item:
    if isinstance(version := record.get("format_version"), int) and (later := later_format("it", version)):
        raise InputError(later)
    if not isinstance(kind := record.get("kind"), str) or kind not in track.kinds:
        raise InputError(f"its kind is {kind!r:.40}; in the track {track.name}, choose from {', '.join(track.kinds)}")
    try:
        return track.kinds[kind].model_validate(record)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    # A misspelt key also leaves the right one missing, and is the better clue.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    usual = {"missing": "it is missing; add it", "extra_forbidden": "unknown key; remove or rename it"}
    problem = usual.get(first["type"]) or first["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
    return ": ".join(filter(None, (".".join(map(str, first["loc"]))[:200], problem)))


def add_items(folder: Path, track: Track, items: Iterable[Item]) -> tuple[list[str], list[str]]:
    """None that is there is replaced. Returns the ids that were added, and those that another item already has."""
    file = items_file(folder, track)
    kept = {folded(name): item for name, item in read_items(file, track).items()}
    added, clashes = [], []
    for item in items:
        if folded(item.id) not in kept:
            kept[folded(item.id)] = item
            added.append(item.id)
        elif kept[folded(item.id)] != item:
            clashes.append(item.id)
    if added:
        write_atomically(file, (item.line() + "\n" for item in kept.values()))
    return added, clashes


def _record_in(line: str) -> dict[str, object]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        found = list(objects_in(line))
        record = found[0] if len(found) == 1 and line.startswith("{") and "id" in found[0] else None
    if not isinstance(record, dict):
        raise InputError("it is not one JSON object; put each item on a line of its own")
    return record
