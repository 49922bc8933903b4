"""Run a study's workflows again, as they were run then, and see which verdicts move."""

import dataclasses
import tempfile
from collections.abc import Iterator
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks, holds_tasks
from causalverify.scenarios.task_files import has_digest
from causalverify.verify.report.comparison import Comparison, compare_runs
from causalverify.verify.run import Options, verify
from causalverify.verify.run.tasks import prepare
from causalverify.verify.run.verification import Progress
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.study.record import Study
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.tracks.catalogue import find_track, own_entries


def rerun(
    study: Study, options: Options | None = None, progress: Progress = lambda done, total: None
) -> Iterator[tuple[str, Comparison]]:
    """By run. `options` say where scripts run; seeds, rule, limits and data are the study's. It is not written to."""
    study.check()
    options = options or Options()
    folders = [RunFolder(path) for path in study.runs]
    settings = [_as_frozen(folder, options, study) for folder in folders]
    for folder, setting in zip(folders, settings, strict=True):
        with tempfile.TemporaryDirectory() as scratch:
            again = verify(folder.replies.path, dataclasses.replace(setting, out=Path(scratch)), progress)
            yield folder.path.name, compare_runs(folder, again.folder)


def _as_frozen(folder: RunFolder, options: Options, study: Study) -> Options:
    manifest, real_data = folder.manifest(), False
    if manifest.salted and not options.salt:
        raise InputError(f"{folder.path} has private draws; give its --salt")
    for verdict in folder.checked_verdicts():
        real_data |= verdict.on_real_data
        if folder.replies.digest(verdict) != manifest.workflows[verdict.workflow]:
            remedy = "verify the replies again, and freeze that run"
            raise InputError(f"{folder.path} does not hold the reply {verdict.workflow!r}; {remedy}")
    options = dataclasses.replace(
        options,
        track=manifest.track,
        tasks=options.tasks or _own_tasks(study, manifest),
        seeds=manifest.seeds,
        rule=manifest.rule,
        extract=manifest.extract,
        limits=manifest.limits,
        cold=bool(manifest.sandbox and manifest.sandbox.cold),
        salt=options.salt if manifest.salted else "",
        real_data=real_data,
        hidden=(*options.hidden, study.path),
    )
    if manifest.salted and _draws_other_seeds(manifest, options):
        raise InputError(f"{folder.path} was verified with another --salt; give that one")
    return options


def _own_tasks(study: Study, manifest: Manifest) -> Path | None:
    """Those in the study may all belong to its other tracks."""
    if study.tasks is None or manifest.track == ANALYSIS:
        return study.tasks if study.tasks and holds_tasks(study.tasks) else None
    return study.tasks if own_entries(study.tasks, find_track(manifest.track)) else None


def _draws_other_seeds(manifest: Manifest, options: Options) -> bool:
    """One task that is still the same is enough to tell."""
    folders = find_tasks(options.tasks if options.tasks and holds_tasks(options.tasks) else None)
    for name, entry in manifest.tasks.items():
        if len(entry.draws) > 1 and has_digest(folders.get(name), entry.sha256):
            seeds = {draw.seed for draw in prepare(folders[name], options).entry.draws[1:]}
            return seeds.isdisjoint(draw.seed for draw in entry.draws[1:])
    return False
