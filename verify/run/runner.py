"""Run one workflow on its task's draws, unless the run folder already holds those very runs."""

import threading
from pathlib import Path

from causalverify.sandbox import Backend, Job, SandboxError, Settings, open_backend
from causalverify.scenarios.table import DATA_FILE
from causalverify.verify.read.observation import Observation, observed
from causalverify.verify.read.result import RESULT_FILE
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.prelude import EACH_RUN, prelude_for
from causalverify.verify.run.tasks import ReadyTask
from causalverify.verify.store import RunFolder
from causalverify.verify.store.manifest import SandboxEntry
from causalverify.verify.verdict import Identity


class Runner:
    """Safe to call from threads. The sandbox starts when the first script needs it."""

    def __init__(self, options: Options, keys: Keys, folder: RunFolder, hidden: tuple[Path, ...]) -> None:
        self._options, self._keys, self._folder = options, keys, folder
        self._settings = Settings(cold=options.cold, hidden=hidden)
        self._lock = threading.Lock()
        self._backend: Backend | None = None
        self._refusal: str | None = None
        self.scripts_run = 0

    def observe(self, identity: Identity, workflow: Workflow, task: ReadyTask) -> Observation | str | None:
        """What the runs showed, or why the harness could not run the script, or None if there is nothing to run."""
        if workflow.fault or not workflow.language or not task.scorer.answers:
            self._folder.forget_observation(identity.workflow)
            return None
        key = self._keys.of_runs(
            workflow.language, workflow.script, EACH_RUN, [each.data_sha256 for each in task.entry.draws]
        )
        if (kept := self._folder.observation(identity.workflow)) and kept.key == key:
            return kept
        self._folder.forget_observation(identity.workflow)
        if workflow.language != "python":
            return "could not judge: this version runs Python only, and the workflow is in R"
        draws, limits = task.scorer.answers.draws, self._options.limits
        files = [{DATA_FILE: draw.table.csv} for draw in draws]
        job = Job(workflow.script, files, workflow.language, limits, prelude_for(workflow.script), RESULT_FILE)
        try:
            outcomes = self._open().run(job)
        except SandboxError as error:
            return f"could not judge: {error}"
        runs = tuple(observed(outcome, draw.seed) for outcome, draw in zip(outcomes, draws, strict=False))
        seen = Observation(**identity.model_dump(), key=key, language=workflow.language, limits=limits, runs=runs)
        self._folder.save_observation(seen, workflow.script)
        with self._lock:
            self.scripts_run += 1
        return seen

    def sandbox(self) -> SandboxEntry | None:
        """None if no script had to run."""
        backend = self._backend
        if backend is None:
            return None
        return SandboxEntry(name=backend.name, cold=self._settings.cold, enforced=dict(backend.enforced))

    def close(self) -> None:
        with self._lock:
            self._refusal = self._refusal or "the run was stopped"
            if self._backend:
                self._backend.close()

    def _open(self) -> Backend:
        with self._lock:
            if self._backend is None and self._refusal is None:
                try:
                    self._backend = open_backend(self._options.sandbox, self._settings)
                except SandboxError as error:
                    self._refusal = str(error)
            if self._backend is None:
                raise SandboxError(self._refusal)
            return self._backend
