"""Decide what a run has to do: which workflows there are, which are asked for, and which have changed."""

import contextlib
import functools
import itertools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.sandbox.backends import check_backend_name
from causalverify.scenarios.catalogue import find_tasks, holds_tasks
from causalverify.scenarios.spec import FILE_NAME, nearest, read_spec
from causalverify.scenarios.task_files import task_digest
from causalverify.verify import tracks
from causalverify.verify.read.discovery import Source, discover
from causalverify.verify.read.workflow import source_digest
from causalverify.verify.run.keys import Keys, listing_digest
from causalverify.verify.run.options import Options, matches
from causalverify.verify.run.shards import Shard
from causalverify.verify.store import RunFolder
from causalverify.verify.store.manifest import Manifest, ShardEntry
from causalverify.verify.track_names import ANALYSIS, likely_track


@dataclass(frozen=True, slots=True)
class Planned:
    """`task` is None if no task has the id that the file's name gives. `key` is that of its verdict."""

    source: Source
    task: Path | tracks.Item | None
    selected: bool
    sha256: str
    key: str

    @property
    def name(self) -> str:
        return self.source.identity.workflow


class Plan:
    """A shard plans its own workflows alone."""

    def __init__(self, path: Path, options: Options, keys: Keys) -> None:
        check_backend_name(options.sandbox)
        self._track, self._own_tasks = options.track, options.tasks
        self.tasks: Mapping[str, Path | tracks.Item] = (
            find_tasks(options.tasks)
            if options.track == ANALYSIS
            else tracks.Catalogue(options.track, options.tasks).entries
        )
        found = discover(path, self.tasks, functools.cache(self._is_pair), self._track_of)
        self._check_track(path, found.sources)
        for name in (each for each in options.only_tasks if each not in self.tasks and holds_tasks(Path(each))):
            raise InputError(f"--task only filters by id; give the folder {name} as --tasks")
        _check_filters(found.sources, options)
        self.skipped = tuple(found.skipped)
        self.out = options.out or _default_out(path, found.sources, options)
        self.named_after = None if options.out or options.shard else path
        self.items: list[Planned] = []
        digest_of = functools.cache(lambda name: _digest(self.tasks.get(name)))
        for source in found.sources:
            task, sha256 = self.tasks.get(source.identity.task), source_digest(source)
            key = keys.of_verdict(source.identity.model_dump(), sha256, digest_of(source.identity.task))
            self.items.append(Planned(source, task, options.selects(source.identity), sha256, key))
        self.shard = self._cut(options.shard, keys, digest_of) if options.shard else None

    def _cut(self, shard: Shard, keys: Keys, digest_of: Callable[[str], str | None]) -> ShardEntry:
        chosen = [item for item in self.items if item.selected]
        identities = [item.source.identity for item in chosen]
        own = shard.of(identities)
        self.items = [item for item in chosen if item.name in own]
        return ShardEntry(
            index=shard.index,
            count=shard.count,
            settings_sha256=keys.of_verdict(),
            workflows_sha256=listing_digest({item.name: item.sha256 for item in chosen}),
            models_sha256=listing_digest({each.workflow: each.model for each in identities}),
            tasks_sha256=listing_digest({each.task: digest_of(each.task) for each in identities}),
        )

    def _is_pair(self, name: str) -> bool:
        with contextlib.suppress(InputError):  # it is reported when the task is loaded, if it is
            return isinstance(task := self.tasks.get(name), Path) and read_spec(task / FILE_NAME).kind == "twin"
        return False

    def _track_of(self, name: str) -> str:
        return ANALYSIS if isinstance(self.tasks.get(name), Path) else self._track

    def _check_track(self, path: Path, sources: list[Source]) -> None:
        hints = {None if (name := each.identity.task) in self.tasks else likely_track(name) for each in sources}
        if len(hints) == 1 and (hint := hints.pop()) not in (None, self._track):
            raise InputError(f"{path} holds answers to the track {hint}; give --track {hint}")

    def check_against(self, earlier: Manifest) -> None:
        """A forgotten --tasks would put "could not judge" in the place of that run's verdicts."""
        unknown = {item.source.identity.task for item in self.items if item.task is None}
        if earlier.own_tasks and not self._own_tasks and (lost := unknown & earlier.tasks.keys()):
            folder = os.path.relpath(self.out / earlier.own_tasks)
            raise InputError(f"{self.out} has verdicts on your own task {min(lost)!r}; give --tasks {folder} again")

    def why_unknown(self, item: Planned) -> str:
        name = item.source.identity.task
        if (hint := likely_track(name)) not in (None, self._track):
            return f"could not judge: {name!r} is an item of another track; verify it with --track {hint}"
        if self._track != ANALYSIS:  # with thousands of items, a search for the nearest would take minutes
            return (
                f"could not judge: {self._track} has no item {name!r}. Rename the file, or give its folder as --tasks"
            )
        remedy = "Rename the file, or give the task's folder with --tasks"
        return f"could not judge: there is no task {name!r}; the nearest is {nearest(name, self.tasks)!r}. {remedy}"


def _default_out(path: Path, sources: list[Source], options: Options) -> Path:
    """Folders in several places are called `replies`, and the run of one must not replace that of another."""
    name = path.resolve().name + "-real" * options.real_data
    if options.shard:
        return Path("runs", name + options.shard.suffix)
    workflows = {source.identity.workflow for source in sources}

    def is_free(out: Path) -> bool:
        earlier = RunFolder(out).earlier_manifest()
        if earlier and earlier.source and (home := out.resolve() / earlier.source).exists():
            return home.resolve() == path.resolve()
        return not (earlier and earlier.workflows) or not workflows.isdisjoint(earlier.workflows)

    return next(filter(is_free, (Path("runs", name + f"-{number}" * (number > 1)) for number in itertools.count(1))))


def _digest(task: Path | tracks.Item | None) -> str | None:
    with contextlib.suppress(InputError):  # it is reported when the task is loaded, if it is
        return task_digest(task) if isinstance(task, Path) else task.digest() if task else None
    return None


def _check_filters(sources: list[Source], options: Options) -> None:
    for field, patterns in options.filters().items():
        names = {getattr(source.identity, field) for source in sources}
        for pattern in patterns:
            if not any(matches(name, pattern) for name in names):
                raise InputError(f"no {field} here is {pattern!r}; the nearest is {nearest(pattern, sorted(names))!r}")
    if not any(options.selects(source.identity) for source in sources):
        raise InputError("no workflow passes all the filters together; drop one")
