"""Play a stored episode again from its log. No script runs."""

from pathlib import Path

from causalverify import InputError
from causalverify.verify.store import RunFolder
from causalverify.verify.study.record import own_tasks_of
from causalverify.verify.tracks import Catalogue
from causalverify.verify.tracks.base import Dialogue, Interactive, Invalid, is_scripted
from causalverify.verify.tracks.catalogue import own_entries
from causalverify.verify.verdict import Verdict


def episode_of(folder: RunFolder, verdict: Verdict, tasks: Path | None = None) -> Dialogue:
    """`tasks` is needed only if the user's items have moved since the run."""
    manifest, none = folder.manifest(), InputError(f"{verdict.workflow} is no episode; `causalverify show` explains it")
    if not verdict.score or verdict.task not in manifest.tasks:
        raise none
    catalogue, home = Catalogue(verdict.track), tasks or own_tasks_of(folder, manifest)
    own = own_entries(home, catalogue.track) if home and home.exists() else {}
    item = own.get(verdict.task) or catalogue.shipped.get(verdict.task)
    if item and not isinstance(item, Interactive):
        raise none
    if not isinstance(item, Interactive) or item.digest() != manifest.tasks[verdict.task].sha256:
        raise InputError(f"the item {verdict.task} has moved or changed since the run; give its folder as --tasks")
    if is_scripted(item):
        seen = folder.observation(verdict.workflow)
        return item.replayed((seen.runs[0].log or "").splitlines() if seen else [])
    try:
        found: Dialogue = item.answer(folder.text(folder.replies.source(verdict).path) or "")
    except Invalid:
        return item.start()
    return found
