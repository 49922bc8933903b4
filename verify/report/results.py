"""Read one or several runs as one set of rows."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.spec import FILE_NAME, nearest, read_spec
from causalverify.scenarios.task_files import has_digest
from causalverify.verify.report.merging import check_alike, merged
from causalverify.verify.report.rows import NO_SUCH_TASK, Row, row_of
from causalverify.verify.run.options import matches
from causalverify.verify.store import Manifest, RunFolder, TaskEntry
from causalverify.verify.tabulate import grouped
from causalverify.verify.tracks import Answered
from causalverify.verify.verdict import Verdict

_FAMILY_OF_PROVIDER = {"anthropic": "claude", "openai": "gpt"}


@dataclass(frozen=True)
class Results:
    """`rows` are in the order of the runs and of their lines. `families` holds those that a user gave, by model.

    The `answers` to the items of tracks are kept apart from the `rows` of the four layers.
    """

    folders: tuple[RunFolder, ...]
    manifests: tuple[Manifest, ...]
    rows: tuple[Row, ...]
    families: Mapping[str, str] = field(default_factory=dict)
    answers: tuple[Row, ...] = ()

    @property
    def has_layers(self) -> bool:
        return bool(self.rows) or not self.answers

    def every_row(self) -> Iterator[Row]:
        return heapq.merge(self.rows, self.answers, key=lambda row: (row.run, row.workflow))

    def by_track(self) -> dict[str, list[Answered]]:
        return {
            track: [
                Answered(row.model, row.round, row.task, (row.sample, row.copy), row.entry, row.score)
                for row in rows
                if row.score
            ]
            for track, rows in grouped(self.answers, lambda row: row.track).items()
        }

    def verdicts(self) -> Iterator[tuple[Row, Verdict]]:
        """Read again on each call."""
        rows = {(row.run, row.workflow): row for row in self.every_row()}
        for number, folder in enumerate(self.folders):
            for verdict in folder.checked_verdicts():
                if row := rows.get((number, verdict.workflow)):
                    yield row, verdict

    def of_models(self, patterns: Sequence[str]) -> Self:
        """With no pattern, all."""
        models = sorted({row.model for row in self.every_row()})
        for pattern in (each for each in patterns if not any(matches(model, each) for model in models)):
            raise InputError(f"no model here is {pattern!r}; the nearest is {nearest(pattern, models)!r}")
        chosen = {model for model in models if any(matches(model, each) for each in patterns or [model])}
        return self._only(lambda row: row.model in chosen)

    def of_track(self, track: str | None) -> Self:
        """With None, all."""
        tracks = sorted({manifest.track for manifest in self.manifests})
        if track and track not in tracks:
            raise InputError(f"no run here is of the track {track}; choose from {', '.join(tracks)}")
        return self._only(lambda row: track in (None, self.manifests[row.run].track))

    def _only(self, test: Callable[[Row], bool]) -> Self:
        return replace(self, rows=tuple(filter(test, self.rows)), answers=tuple(filter(test, self.answers)))

    def caveats(self) -> list[str]:
        """What a reader of any table has to know of the runs."""
        conditions, extractions = defaultdict(set), defaultdict(set)
        for row in self.rows:
            conditions[row.task, row.is_real].add((self.manifests[row.run].seeds, self.manifests[row.run].limits))
            extractions[row.task].add(row.entry.extract)
        found = {
            "A run was stopped early, so some workflows are missing.": not all(run.finished for run in self.manifests),
            "Replies to one task had different numbers of data sets, or different limits, and fewer data sets are "
            "easier to pass.": any(len(each) > 1 for each in conditions.values()),
            "Replies to one task were verified with different settings of --extract, which lets more scripts "
            "pass.": any(each >= {True, False} for each in extractions.values()),
            "Some shards are missing, and so are their workflows.": self.lacks_shards,
        }
        return [caveat for caveat, holds in found.items() if holds]

    @property
    def lacks_shards(self) -> bool:
        present = defaultdict(set)
        for shard in filter(None, (manifest.shard for manifest in self.manifests)):
            present[shard.workflows_sha256, shard.count].add(shard.index)
        return any(len(indices) < count for (_, count), indices in present.items())

    def is_of_family(self, model: str, family: str) -> bool:
        """Unless its family was given, a model is of one that its name holds as a word."""
        if model in self.families:
            return self.families[model].casefold() == family.casefold()
        return bool(_words(family)) and _words(family) <= _words(model)


def read_results(paths: Iterable[Path], families: Mapping[str, str] | None = None) -> Results:
    folders = tuple(RunFolder(path) for path in {Path(path).resolve(): Path(path) for path in paths}.values())
    if not folders:
        raise InputError("no run was named; give the --out of a `causalverify verify`")
    manifests = tuple(_with_traits(folder) for folder in folders)
    check_alike(folders, manifests)
    runs = [list(_rows(number, *run)) for number, run in enumerate(zip(folders, manifests, strict=True))]
    rows = merged(runs, folders, manifests) if len(runs) > 1 else runs[0]
    models = sorted({row.model for row in rows})
    for model in sorted(set(families or ()) - set(models)):
        raise InputError(f"--family names {model!r}, which is no model here; the nearest is {nearest(model, models)!r}")
    answers = tuple(row for row in rows if row.score)
    return Results(folders, manifests, tuple(row for row in rows if not row.score), dict(families or {}), answers)


def _words(name: str) -> set[str]:
    return {_FAMILY_OF_PROVIDER.get(word, word) for word in re.findall(r"[^\W\d_]+", name.casefold())}


def _with_traits(folder: RunFolder) -> Manifest:
    """A run that lacks its tasks' traits gets them from the catalogue, if the tasks there are still the same."""
    manifest = folder.manifest()
    catalogue = find_tasks() if any(entry.cluster is None for entry in manifest.tasks.values()) else {}

    def completed(name: str, entry: TaskEntry) -> TaskEntry:
        if entry.cluster is None and has_digest(catalogue.get(name), entry.sha256):
            return entry.with_traits(name, read_spec(catalogue[name] / FILE_NAME))
        return entry

    return manifest.model_copy(update={"tasks": {name: completed(name, each) for name, each in manifest.tasks.items()}})


def _rows(number: int, folder: RunFolder, manifest: Manifest) -> Iterator[Row]:
    entries = dict(manifest.tasks)
    for verdict in folder.checked_verdicts():
        if verdict.task not in entries:  # a run that was killed has listed none
            entries[verdict.task] = folder.task(verdict.task) or NO_SUCH_TASK
        if entries[verdict.task] is NO_SUCH_TASK and verdict.judged:
            remedy = "run the same `causalverify verify` again"
            raise InputError(f"{folder.path} is damaged (it has no record of the task {verdict.task!r}); {remedy}")
        yield row_of(verdict, entries[verdict.task], number)
