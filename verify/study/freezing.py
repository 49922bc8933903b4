"""Copy runs into a study, with all that it takes to rebuild their tables and to run them again."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError, __version__
from causalverify.scenarios.catalogue import find_tasks, holds_tasks, tasks_under
from causalverify.scenarios.spec import FILE_NAME, read_spec
from causalverify.scenarios.task_files import has_digest, task_files
from causalverify.verify.read.workflow import source_files
from causalverify.verify.report.results import Results
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.store.files import UNFINISHED, inside, save_record
from causalverify.verify.study.recomputing import recompute
from causalverify.verify.study.record import FILE_NAME as RECORD_FILE
from causalverify.verify.study.record import RUNS, TASKS, Record, Study, hashes_under, own_tasks_of, results_of
from causalverify.verify.tracks import Catalogue, Item
from causalverify.verify.tracks.catalogue import own_entries
from causalverify.verify.tracks.item_files import add_items, items_file


@dataclass(frozen=True)
class Frozen:
    """`own_tasks` were copied, data included. `gaps` say what could not be run again from the study alone."""

    study: Study
    workflows: int
    own_tasks: tuple[str, ...]
    gaps: tuple[str, ...]
    unjudged: int = 0


def freeze(
    runs: Sequence[Path],
    out: Path,
    *,
    tasks: Path | None = None,
    families: Mapping[str, str] | None = None,
    track: str | None = None,
) -> Frozen:
    """`tasks` is needed only if the user's tasks have moved since the runs. The study appears whole or not at all."""
    out, results = Path(out), results_of([Path(run) for run in runs], families or {})
    if track:
        each_run = zip(results.of_track(track).folders, results.manifests, strict=True)
        results = results_of([folder.path for folder, manifest in each_run if manifest.track == track], families or {})
    _check(results, out)
    try:
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(UNFINISHED, ".", out.resolve().parent) as scratch:
            own, gaps = _build(results, Path(scratch, "study"), tasks)
            _move(Path(scratch, "study"), out)
    except OSError as error:
        where = error.filename or out
        raise InputError(f"{out} cannot be frozen ({where}: {error.strerror}); mend that, or choose another") from None
    unjudged = sum(not verdict.judged for _, verdict in results.verdicts())
    return Frozen(Study(out), len(results.rows) + len(results.answers), own, gaps, unjudged)


def _check(results: Results, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is already there, and a study is never overwritten; give a new folder last")
    for folder, manifest in zip(results.folders, results.manifests, strict=True):
        if not manifest.finished:
            raise InputError(f"{folder.path} was stopped early; the same `causalverify verify` completes it")
    if results.lacks_shards:
        raise InputError("some shards are missing; `causalverify merge` names them, and makes one run of them all")


def _build(results: Results, study: Path, tasks: Path | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    names, gaps = _names(results.folders), []
    for name, folder, manifest in zip(names, results.folders, results.manifests, strict=True):
        if lost := _copy_run(folder, manifest, RunFolder(study / RUNS / name)):
            gaps.append(f"{folder.path} does not hold {lost} of its replies; the same `causalverify verify` adds them")
    own, unfound = _copy_tasks(results, study / TASKS, tasks)
    own_items, unfound_items = _copy_items(results, study / TASKS, tasks)
    own, unfound = (*own, *own_items), [*unfound, *unfound_items]
    if unfound:
        gaps.append(
            f"these tasks have moved or changed, or their data lie elsewhere: {', '.join(unfound)}; see --tasks"
        )
    (study / ".gitattributes").write_bytes(
        b"# Files are held by hash, so git must not change their line ends.\n* -text\n"
    )
    files, families = hashes_under(study), dict(results.families)
    save_record(Record(version=__version__, runs=names, families=families, files=files), study / RECORD_FILE)
    recompute(Study(study))
    return own, tuple(gaps)


def _move(study: Path, out: Path) -> None:
    """An empty folder that is already there may be the working directory, so it is filled and not replaced."""
    if not out.exists():
        study.rename(out)
        return
    for entry in sorted(study.iterdir(), key=lambda entry: entry.suffix == ".json"):
        shutil.move(entry, out / entry.name)


def _names(folders: Sequence[RunFolder]) -> tuple[str, ...]:
    taken: dict[str, str] = {}
    for name in (folder.path.resolve().name for folder in folders):
        free = (f"{name}-{number}" if number > 1 else name for number in itertools.count(1))
        chosen = next(each for each in free if each.casefold() not in taken)
        taken[chosen.casefold()] = chosen
    return tuple(taken.values())


def _copy_run(folder: RunFolder, manifest: Manifest, copy: RunFolder) -> int:
    """Only what its verdicts rest on. Returns how many replies the run lacks."""
    lost = 0
    for verdict in folder.checked_verdicts():
        source = folder.replies.source(verdict)
        lost += folder.replies.digest(verdict) != manifest.workflows[verdict.workflow]
        for file in (*source_files(source), *folder.evidence(verdict.workflow)):
            if folder.holds(file):
                _copy(file, copy.path / file.relative_to(folder.path))
    changes = {"verdicts_sha256": copy.save_verdicts(folder.checked_verdicts()), "frozen": True}
    changes |= {"own_tasks": None, "source": None}
    copy.save_manifest(manifest.model_copy(update=changes))
    return lost


def _copy_tasks(results: Results, target: Path, given: Path | None) -> tuple[tuple[str, ...], list[str]]:
    """Shipped tasks are only named. Returns those that were copied, and those that were not found."""
    shipped, homes = find_tasks(), [tasks_under(each) for each in _homes(results, given) if holds_tasks(each)]
    entries = (each for manifest in results.manifests for each in manifest.tasks.items())
    wanted = {name: entry.sha256 for name, entry in entries if not entry.is_item}
    own: list[str] = []
    unfound: list[str] = []
    for name, digest in sorted(wanted.items()):
        if has_digest(shipped.get(name), digest):
            continue
        found = next((home[name] for home in homes if has_digest(home.get(name), digest)), None)
        (own if found and _copy_task(found, inside(target, name), digest) else unfound).append(name)
    return tuple(own), unfound


def _copy_items(results: Results, target: Path, given: Path | None) -> tuple[list[str], list[str]]:
    """As `_copy_tasks`, but it names only the files that hold the copies."""
    own, unfound = [], []
    for name, answers in results.by_track().items():
        catalogue, found = Catalogue(name), list[Item]()
        homes = [own_entries(each, catalogue.track) for each in _homes(results, given)]
        for item, digest in sorted({each.item: each.entry.sha256 for each in answers if each.entry.is_item}.items()):
            if not _is_same(catalogue.shipped.get(item), digest):
                same = [each for home in homes if isinstance(each := home.get(item), Item) and _is_same(each, digest)]
                found += same[:1]
                unfound += [item] * (not same)
        own += [items_file(target, catalogue.track).name] if add_items(target, catalogue.track, found)[0] else []
    return own, unfound


def _is_same(entry: Item | Path | None, digest: str) -> bool:
    return isinstance(entry, Item) and entry.digest() == digest


def _homes(results: Results, given: Path | None) -> Iterator[Path]:
    if given and not given.exists():
        raise InputError(f"{given} does not exist; give the folder of your own tasks")
    yield from [given] if given else []
    for folder, manifest in zip(results.folders, results.manifests, strict=True):
        yield from filter(None, [own_tasks_of(folder, manifest)])


def _copy_task(task: Path, target: Path, digest: str) -> bool:
    """Its data may lie beside its folder, as long as the copy stays among the study's tasks."""
    spec = read_spec(task / FILE_NAME)
    if isinstance(data := spec.real.data if spec.real else spec.data, str) and Path(data).is_absolute():
        return False
    files = [file for file in task_files(task) if file.is_file() and file.is_relative_to(task)]
    copies = {Path(os.path.normpath(target / file.relative_to(task))): file for file in files}
    if not all(copy.is_relative_to(target.parent) for copy in copies):
        return False
    for copy, file in copies.items():
        _copy(file, copy)
    return has_digest(target, digest)


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)
