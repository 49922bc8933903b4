"""Read and write a run folder."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from causalverify import InputError
from causalverify.sandbox.worker.plan import SCRIPTS
from causalverify.scenarios.text import decode
from causalverify.verify.read.exchange import text_in
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import source_files
from causalverify.verify.store.files import (
    UNFINISHED,
    inside,
    locked,
    save_record,
    write_atomically,
    write_bytes_atomically,
)
from causalverify.verify.store.lines import read_checked_lines, read_lines, write_lines
from causalverify.verify.store.manifest import Manifest, ShardEntry, TaskEntry
from causalverify.verify.store.replies import Replies
from causalverify.verify.verdict import FORMAT_VERSION, Identity, Stored, Verdict, later_format

Model = TypeVar("Model", bound=BaseModel)

_MANIFEST, _VERDICTS, _KEPT = "manifest.json", "verdicts.jsonl", "verdict.json"


class _KeptVerdict(Stored):
    """`key` and, if a script ran, `runtime` are hashes of all that the verdict depends on."""

    key: str
    runtime: str | None = None
    verdict: Verdict


class RunFolder:
    """A record that is damaged counts as absent, so the work is done again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.replies = Replies(path / "replies")

    @contextlib.contextmanager
    def writing(self, shard: ShardEntry | None = None) -> Iterator[None]:
        """Holds the folder against other runs. One with other files is refused, and so is another's to a shard."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            strangers = [entry for entry in self.path.iterdir() if not entry.name.endswith(UNFINISHED)]
        except OSError as error:
            raise InputError(f"{self.path} cannot be a run folder ({error.strerror}); choose another --out") from None
        with locked(self.path):
            if strangers:
                self._check_format(f"{self.path} holds other files and is not a run; choose another --out")
            if (earlier := self.earlier_manifest()) and earlier.frozen:
                raise InputError(f"{self.path} is part of a frozen study; choose another --out")
            if shard and earlier and str(earlier.shard) != str(shard):
                held = f"shard {earlier.shard}" if earlier.shard else "a whole run"
                raise InputError(f"{self.path} holds {held}; give each shard an --out of its own, or none")
            yield

    def manifest(self) -> Manifest:
        self._check_format(f"{self.path} is not a run folder; give the --out of a `causalverify verify`")
        if manifest := self.earlier_manifest():
            return manifest
        raise InputError(f"{self.path / _MANIFEST} is damaged; run the same `causalverify verify` again")

    def earlier_manifest(self) -> Manifest | None:
        return _load(Manifest, self.path / _MANIFEST)

    def verdicts(self) -> Iterator[Verdict]:
        yield from read_lines(self.path / _VERDICTS, self.manifest())

    def checked_verdicts(self) -> Iterator[Verdict]:
        """Held against the manifest. A lost or edited line raises only after the last, so read all before reporting."""
        yield from read_checked_lines(self.path / _VERDICTS, self.manifest())

    def verdict(
        self, workflow: str, *keys: str, is_current: Callable[[str | None, str | None], bool] = lambda *_: True
    ) -> Verdict | None:
        """`is_current` is asked about its language and runtime."""
        kept = self._kept(workflow)
        return kept.verdict if kept and kept.key in keys and is_current(kept.verdict.language, kept.runtime) else None

    def latest_verdict(self, workflow: str) -> Verdict | None:
        """Whether or not it is still valid."""
        return kept.verdict if (kept := self._kept(workflow)) else None

    def backs(self, verdict: Verdict) -> bool:
        """Whether a line is the verdict that was recorded, and its script and runs are there if it rests on any."""
        kept, seen = self._kept(verdict.workflow), self.observation(verdict.workflow)
        if kept is None or kept.verdict != verdict:
            return False
        has_runs = seen and seen.runtime == kept.runtime and self.script(verdict.workflow, seen.language) is not None
        return bool(has_runs or not kept.runtime)

    def observation(self, workflow: str) -> Observation | None:
        return _load(Observation, self.records(workflow) / "runs.json")

    def script(self, workflow: str, language: str) -> str | None:
        return self.text(self.records(workflow) / SCRIPTS[language]) if language in SCRIPTS else None

    def holds(self, file: Path) -> bool:
        """A link in someone else's run must not bring a file of this machine into a report or a study."""
        return os.path.isfile(file) and Path(os.path.realpath(file)).is_relative_to(os.path.realpath(self.path))

    def text(self, file: Path) -> str | None:
        with contextlib.suppress(OSError):
            return text_in(file) if self.holds(file) else None
        return None

    def records(self, workflow: str) -> Path:
        """The folder of its script, its runs and its verdict."""
        return inside(self.path / "workflows", workflow)

    def link_out(self, identity: Identity) -> Path | None:
        """A file of the workflow that the run does not hold, if there is one."""
        files = *source_files(self.replies.source(identity)), *self._record_files(identity.workflow)
        return next((file for file in files if file.exists() and not self.holds(file)), None)

    def evidence(self, workflow: str) -> list[Path]:
        """Where its script and its runs lie, if it has any."""
        return [self.records(workflow) / name for name in ("runs.json", *SCRIPTS.values())]

    def task(self, name: str) -> TaskEntry | None:
        return _load(TaskEntry, self.task_file(name))

    def task_file(self, name: str) -> Path:
        return inside(self.path / "tasks", f"{name}.json")

    def way_to(self, target: Path | None) -> str | None:
        with contextlib.suppress(ValueError):  # on Windows there is none to another drive
            if target:
                return Path(os.path.relpath(target.resolve(), self.path.resolve())).as_posix()
        return None

    def save_manifest(self, manifest: Manifest) -> None:
        save_record(manifest, self.path / _MANIFEST)

    def save_verdicts(self, verdicts: Iterable[Verdict]) -> str:
        """Returns the hash for the manifest."""
        return write_lines(self.path / _VERDICTS, verdicts)

    def save_verdict(self, verdict: Verdict, key: str, runtime: str | None = None) -> None:
        save_record(_KeptVerdict(key=key, runtime=runtime, verdict=verdict), self.records(verdict.workflow) / _KEPT)

    def save_observation(self, observation: Observation, script: str) -> None:
        folder = self.records(observation.workflow)
        self.forget_observation(observation.workflow)  # so that a kill cannot leave new code beside old runs
        write_atomically(folder / SCRIPTS[observation.language], [script])
        save_record(observation, folder / "runs.json")

    def forget_observation(self, workflow: str) -> None:
        for file in self.evidence(workflow):
            with contextlib.suppress(OSError):
                file.unlink()

    def save_task(self, name: str, entry: TaskEntry) -> None:
        save_record(entry, self.task_file(name))

    def copy_workflow(self, identity: Identity, origin: "RunFolder") -> None:
        """With its reply and its evidence. The verdict comes last, so that a kill leaves none without them."""
        name = identity.workflow
        self.forget_observation(name)
        self.replies.keep(origin.replies.source(identity))
        for file in filter(origin.holds, origin._record_files(name)):
            try:
                write_bytes_atomically(self.records(name) / file.name, [file.read_bytes()])
            except OSError as error:
                raise InputError(f"{file} cannot be read ({error.strerror}); check its permissions") from None

    def _record_files(self, workflow: str) -> list[Path]:
        return [*self.evidence(workflow), self.records(workflow) / _KEPT]

    def _kept(self, workflow: str) -> _KeptVerdict | None:
        return _load(_KeptVerdict, self.records(workflow) / _KEPT)

    def _check_format(self, refusal: str) -> None:
        try:
            header = json.loads((self.path / _MANIFEST).read_bytes())
            is_ours, version = header["tool"] == "causalverify", int(header["format_version"])
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            # A manifest that a crash of the machine emptied must not cost the results beside it.
            is_ours, version = any(self.path.glob("workflows/**/verdict.json")), FORMAT_VERSION
        if not is_ours:
            raise InputError(refusal)
        if later := later_format(self.path, version):
            raise InputError(later)


def _load(model: type[Model], path: Path) -> Model | None:
    try:
        return model.model_validate_json(decode(path.read_bytes()))
    except (OSError, ValueError):
        return None
