"""Decide what a run has to do: which workflows there are, which are asked for, and which have changed."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.sandbox import BACKENDS
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.spec import FILE_NAME, nearest, read_spec
from causalverify.scenarios.task import task_digest
from causalverify.verify.read.discovery import Source, discover
from causalverify.verify.read.workflow import source_digest
from causalverify.verify.run.keys import Keys, listing_digest
from causalverify.verify.run.options import Options, matches
from causalverify.verify.run.shards import Shard
from causalverify.verify.store.manifest import ShardEntry


@dataclass(frozen=True, slots=True)
class Item:
    """`task` is None if no task has the id that the file's name gives. `key` is that of its verdict."""

    source: Source
    task: Path | None
    selected: bool
    sha256: str
    key: str

    @property
    def name(self) -> str:
        return self.source.identity.workflow


class Plan:
    """A shard's items are its own workflows alone."""

    def __init__(self, path: Path, options: Options, keys: Keys) -> None:
        if options.sandbox not in ("auto", *BACKENDS):
            raise InputError(f"there is no {options.sandbox} sandbox; choose from auto, {', '.join(BACKENDS)}")
        self.tasks = find_tasks(options.tasks)
        found = discover(path, self.tasks, functools.cache(self._is_pair))
        _check_filters(found.sources, options)
        self.skipped = tuple(found.skipped)
        endings = "-real" * options.real_data + (options.shard.suffix if options.shard else "")
        self.out = options.out or Path("runs", path.resolve().name + endings)
        self.items: list[Item] = []
        digest_of = functools.cache(_task_digest)
        for source in found.sources:
            task, sha256 = self.tasks.get(source.identity.task), source_digest(source)
            key = keys.of_verdict(source.identity.model_dump(), sha256, task and digest_of(task))
            self.items.append(Item(source, task, options.selects(source.identity), sha256, key))
        self.shard = self._cut(options.shard, keys, digest_of) if options.shard else None

    def _cut(self, shard: Shard, keys: Keys, digest_of: Callable[[Path], str | None]) -> ShardEntry:
        chosen = [item for item in self.items if item.selected]
        identities = [item.source.identity for item in chosen]
        own, tasks = shard.of(identities), {each.task: self.tasks.get(each.task) for each in identities}
        self.items = [item for item in chosen if item.name in own]
        return ShardEntry(
            index=shard.index,
            count=shard.count,
            settings_sha256=keys.of_verdict(),
            workflows_sha256=listing_digest({item.name: item.sha256 for item in chosen}),
            models_sha256=listing_digest({each.workflow: each.model for each in identities}),
            tasks_sha256=listing_digest({name: digest_of(task) if task else None for name, task in tasks.items()}),
        )

    def _is_pair(self, name: str) -> bool:
        with contextlib.suppress(InputError):  # it is reported when the task is loaded, if it is
            return name in self.tasks and read_spec(self.tasks[name] / FILE_NAME).kind == "twin"
        return False

    def why_unknown(self, item: Item) -> str:
        name = item.source.identity.task
        remedy = "Rename the file, or give the task's folder with --tasks"
        return f"could not judge: there is no task {name!r}; the nearest is {nearest(name, self.tasks)!r}. {remedy}"


def _task_digest(folder: Path) -> str | None:
    with contextlib.suppress(InputError):  # it is reported when the task is loaded, if it is
        return task_digest(folder)
    return None


def _check_filters(sources: list[Source], options: Options) -> None:
    for field, patterns in options.filters().items():
        names = {getattr(source.identity, field) for source in sources}
        for pattern in patterns:
            if not any(matches(name, pattern) for name in names):
                raise InputError(f"no {field} here is {pattern!r}; the nearest is {nearest(pattern, sorted(names))!r}")
    if not any(options.selects(source.identity) for source in sources):
        raise InputError("no workflow passes all the filters together; drop one")
