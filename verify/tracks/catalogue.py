"""Find a track, and its items by id: the shipped ones, and a user's."""

import fnmatch
import functools
import importlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks, holds_tasks, tasks_under
from causalverify.scenarios.paths import spelt_like
from causalverify.scenarios.spec import FILE_NAME, nearest, read_spec
from causalverify.verify.track_names import ANALYSIS, TRACKS
from causalverify.verify.tracks.base import Item, Track
from causalverify.verify.tracks.item_files import items_file, read_items

Entries = Mapping[str, Item | Path]


def find_track(name: str) -> Track:
    if name not in TRACKS:
        raise InputError(f"there is no track {name!r:.80}; choose from {', '.join([ANALYSIS, *TRACKS])}")
    track: Track = importlib.import_module(f"{__package__}.{name.replace('-', '_')}").TRACK
    return track


class Catalogue:
    """A folder among the entries is a task that the four layers judge. On a clash of ids the user's wins."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self.track = find_track(name)
        self.shipped = _shipped(name)
        self.own = own_entries(folder, self.track) if folder else {}
        if folder and not self.own:
            place = f"they go in {items_file(folder, self.track).name}, which `import` and `generate` write"
            raise InputError(f"{folder} holds no item of the track {name}; {place}")
        self.entries: Entries = {**self.shipped, **self.own}

    def chosen(self, names: Sequence[str]) -> Entries:
        """By id or pattern. With none: the user's, or else all."""
        ids = [each for name in names for each in self._named(name)]
        return {each: self.entries[each] for each in ids} or self.own or self.shipped

    def _named(self, name: str) -> list[str]:
        if found := fnmatch.filter(self.entries, name) if "*" in name else spelt_like(name, self.entries):
            return found
        raise InputError(f"no item of {self.track.name} is {name!r}; the nearest is {nearest(name, self.entries)!r}")


def own_entries(folder: Path, track: Track) -> Entries:
    tasks = tasks_under(folder) if holds_tasks(folder) else {}
    return {**dict(_among(tasks, track)), **read_items(items_file(folder, track), track)}


@functools.cache
def _shipped(name: str) -> Entries:
    track = find_track(name)
    return {item.id: item for item in track.shipped()} | dict(_among(find_tasks(), track))


def _among(tasks: Mapping[str, Path], track: Track) -> Iterator[tuple[str, Item | Path]]:
    for name, folder in tasks.items():
        if track.of_task and (entry := track.of_task(name, folder, read_spec(folder / FILE_NAME))):
            yield name if isinstance(entry, Path) else entry.id, entry
