"""Make one whole run of a job array's shards. All of them are checked before anything is written."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.text import first_few
from causalverify.verify.run.keys import listing_digest
from causalverify.verify.run.verification import Summary
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.store.manifest import SandboxEntry, ShardEntry, TaskEntry

_SETTINGS = {
    "code_sha256": "versions of causalverify",
    "python": "versions of Python",
    "packages": "installed packages",
    "track": "--track",
    "seeds": "--seeds",
    "rule": "--rule",
    "extract": "--extract",
    "limits": "limits",
    "salted": "--salt",
}
_PLANS = {
    "count": "numbers of shards",
    "settings_sha256": "--salt, --real-data or --cold",
    "workflows_sha256": "workflows or filters",
    "models_sha256": "names of DIR, which names the model of the files directly in it",
    "tasks_sha256": "tasks",
}
_MOST_NAMED = 20


@dataclass(frozen=True)
class _Part:
    folder: RunFolder
    manifest: Manifest
    shard: ShardEntry

    def damaged(self, cause: str, distrusted: Path | None = None) -> InputError:
        """`distrusted` is what a resumed run would take on trust."""
        removal = f"remove {distrusted} if it is there, and " if distrusted else ""
        remedy = f"{removal}run the same `causalverify verify --shard {self.shard}` again"
        return InputError(f"{self.folder.path} was damaged or edited ({cause}); {remedy}")


def merge(runs: Sequence[Path], out: Path) -> Summary:
    """The shards are left as they are. `out` is the run that one `verify` of all their workflows would have made."""
    parts, whole = sorted((_part(Path(run)) for run in runs), key=lambda part: part.shard.index), RunFolder(Path(out))
    _check_set(parts)
    unjudged = sum(not verdict.judged for part in parts for verdict in part.folder.checked_verdicts())
    for part in parts:
        _check_records(part)
    manifest = _manifest(parts, whole)
    _check_target(whole, manifest)
    with whole.writing():
        whole.save_manifest(manifest.model_copy(update={"finished": False, "workflows": {}}))
        for name, entry in manifest.tasks.items():
            whole.save_task(name, entry)
        for part in parts:
            for verdict in part.folder.verdicts():
                whole.copy_workflow(verdict, part.folder)
        digest = whole.save_verdicts(filter(None, map(whole.latest_verdict, manifest.workflows)))
        whole.save_manifest(manifest.model_copy(update={"verdicts_sha256": digest}))
    return Summary(whole, len(manifest.workflows), unjudged, 0, ())


def _part(path: Path) -> _Part:
    manifest = (folder := RunFolder(path)).manifest()
    if manifest.shard is None:
        remedy = "give only runs that were made with --shard. `causalverify report RUN...` puts other runs together"
        raise InputError(f"{path} is not a shard; {remedy}")
    return _Part(folder, manifest, manifest.shard)


def _check_set(parts: list[_Part]) -> None:
    if not parts:
        raise InputError("no shard was named; give the --out of each `causalverify verify --shard I/N`")
    first, homes = parts[0], dict[int, _Part]()
    for part in parts:
        for difference in _differences(first, part):
            raise _unlike(first, part, difference)
        if (home := homes.setdefault(part.shard.index, part)) is not part:
            raise InputError(f"{home.folder.path} and {part.folder.path} are both shard {part.shard}; leave one out")
    missing = [index for index in range(1, first.shard.count + 1) if index not in homes]
    unfinished = [part.shard.index for part in parts if not part.manifest.finished]
    found = {"missing": missing, "still running or stopped early": unfinished}
    if problems := [f"{state}: {_named(indices)}" for state, indices in found.items() if indices]:
        remedy = f"Complete each with the same `causalverify verify --shard I/{first.shard.count}`, and name them all"
        raise InputError(f"of the {first.shard.count} shards, these are {'; '.join(problems)}. {remedy}")


def _named(indices: list[int]) -> str:
    """As a job array takes them."""
    return first_few([str(index) for index in indices], _MOST_NAMED, ",")


def _differences(first: _Part, second: _Part) -> Iterator[str]:
    for one, other, fields in ((first.manifest, second.manifest, _SETTINGS), (first.shard, second.shard, _PLANS)):
        yield from (words for name, words in fields.items() if getattr(one, name) != getattr(other, name))


def _unlike(first: _Part, second: _Part, difference: str) -> InputError:
    remedy = "verify every shard with one command, on one DIR and one installation. What is still valid is kept"
    return InputError(f"{first.folder.path} and {second.folder.path} were made with different {difference}; {remedy}")


def _manifest(parts: list[_Part], whole: RunFolder) -> Manifest:
    listed = sorted(each for part in parts for each in part.manifest.workflows.items())
    workflows = dict(listed)
    if len(workflows) < len(listed) or listing_digest(workflows) != parts[0].shard.workflows_sha256:
        remedy = "run the same `causalverify verify --shard I/N` again for each, which mends them"
        raise InputError(f"the shards do not add up to the workflows that they were cut from; {remedy}")
    homes = (part.folder.path.resolve() / way for part in parts if (way := part.manifest.own_tasks))
    contents = {
        "workflows": workflows,
        "tasks": _tasks(parts),
        "sandbox": _sandbox(parts),
        "own_tasks": whole.way_to(next((home for home in homes if home.is_dir()), None)),
        "shard": None,
        "verdicts_sha256": None,
    }
    return parts[0].manifest.model_copy(update=contents)


def _tasks(parts: list[_Part]) -> dict[str, TaskEntry]:
    homes: dict[str, _Part] = {}
    for part in parts:
        for name, entry in part.manifest.tasks.items():
            if not entry.agrees_with((home := homes.setdefault(name, part)).manifest.tasks[name]):
                both = f"{home.folder.path} and {part.folder.path}"
                remedy = "remove one of them, and verify it again on the kind of machine that made the other"
                raise InputError(f"{both} have different draws or references for the task {name!r}; {remedy}")
    return {name: homes[name].manifest.tasks[name] for name in sorted(homes)}


def _sandbox(parts: list[_Part]) -> SandboxEntry | None:
    entries = [(part, entry) for part in parts if (entry := part.manifest.sandbox)]
    # Only some shards have met a language, so each is held against the first that has the same ones.
    examples: dict[frozenset[str], tuple[_Part, SandboxEntry]] = {}
    for part, entry in entries:
        for earlier, example in examples.values():
            if difference := example.difference(entry):
                raise _unlike(earlier, part, f"sandboxes ({difference})")
        examples.setdefault(frozenset(entry.runtimes), (part, entry))
    return functools.reduce(SandboxEntry.joined, (entry for _, entry in entries)) if entries else None


def _check_records(part: _Part) -> None:
    folder = part.folder
    for name in (name for name, entry in part.manifest.tasks.items() if folder.task(name) != entry):
        raise part.damaged(f"its two records of the task {name!r} differ", folder.task_file(name))
    for verdict in folder.verdicts():
        name = verdict.workflow
        if link := folder.link_out(verdict):
            raise InputError(f"{link} is not a file of that run; put the file itself in place of the link")
        if folder.replies.digest(verdict) != part.manifest.workflows[name]:
            raise part.damaged(f"its copy of {name!r} is not the reply that was judged")
        if not folder.backs(verdict):
            raise part.damaged(f"the records of {name!r} are missing, or do not fit its verdict", folder.records(name))


def _check_target(whole: RunFolder, manifest: Manifest) -> None:
    if (earlier := whole.earlier_manifest()) is None:
        return
    if earlier.shard:
        raise InputError(f"{whole.path} is a shard itself; choose another --out")
    if others := earlier.workflows.keys() - manifest.workflows.keys():
        raise InputError(f"{whole.path} is a run of other workflows, such as {min(others)!r}; choose another --out")
