"""Run one workflow on its task's draws, unless the run folder already holds those very runs."""

import contextlib
import dataclasses
import functools
import threading
from collections.abc import Callable
from pathlib import Path

from causalverify.sandbox import Job, SandboxError, Settings
from causalverify.sandbox.job import Outcome
from causalverify.scenarios.table import DATA_FILE
from causalverify.verify.read import libraries
from causalverify.verify.read.headline.record import RECORD_FILE
from causalverify.verify.read.observation import Observation, Run, observed
from causalverify.verify.read.result import RESULT_FILE
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.observing import with_headline
from causalverify.verify.run.options import Options
from causalverify.verify.run.policies import play_of
from causalverify.verify.run.prelude import prelude_for, with_recorder
from causalverify.verify.run.runtimes import Runtimes
from causalverify.verify.run.tasks import ReadyTask
from causalverify.verify.store import RunFolder
from causalverify.verify.store.manifest import SandboxEntry
from causalverify.verify.tracks.base import Interactive
from causalverify.verify.verdict import OWN_DESIGN, Identity

_FROM_OUTSIDE = {-1, -2, -9, -15}  # the signals with which a batch system or a person ends every process of a job


def language_to_run(workflow: Workflow, task: ReadyTask | Interactive) -> str | None:
    """None if there is nothing to run."""
    can_run = task.scorer.answers if isinstance(task, ReadyTask) else workflow.language == "python"
    return workflow.language if can_run and not workflow.fault else None


class Runner:
    """Safe to call from threads. The sandbox starts when the first script needs it. With no folder, nothing is kept."""

    def __init__(self, options: Options, keys: Keys, folder: RunFolder | None, hidden: tuple[Path, ...]) -> None:
        self._options, self._keys, self._folder = options, keys, folder
        settings = Settings(options.cold, hidden, options.python, options.rscript, options.image)
        self._runtimes = Runtimes(options.sandbox, settings)
        self._lock = threading.Lock()
        self.scripts_run = 0

    def observe(
        self, identity: Identity, workflow: Workflow, task: ReadyTask | Interactive
    ) -> Observation | str | None:
        """What the runs showed, or why the harness could not run the script, or None if there is nothing to run."""
        if not (language := language_to_run(workflow, task)):
            self._forget(identity)
            return None
        if isinstance(task, ReadyTask):
            inputs, run = self._on_draws(identity, workflow, language, task)
        else:
            inputs, run = (
                (task.digest(), self._keys.manifest.code_sha256),
                functools.partial(self._play, workflow, task),
            )
        key = self._keys.of_runs(language, workflow.script, *inputs)
        kept = self._folder.observation(identity.workflow) if self._folder else None
        if kept and kept.key == key and self.is_current(language, kept.runtime):
            return kept
        self._forget(identity)
        try:
            facts = identity.model_dump() | {"key": key, "language": language, "limits": self._options.limits}
            facts["runtime"] = self._runtimes.fingerprint(language)
            seen = Observation(**facts | run())
            if any(each.status == "error" and each.exit_code in _FROM_OUTSIDE for each in seen.runs):
                seen = Observation(**facts | run())  # a script that ends itself does so again
        except SandboxError as error:
            return f"could not judge: {' '.join(str(error).splitlines())}"
        if self._folder:
            self._folder.save_observation(seen, workflow.script)
        with self._lock:
            self.scripts_run += 1
        return seen

    def get_ready(self, language: str | None) -> None:
        """On the main thread, where Ctrl-C can stop a build. A refusal is met again by each script."""
        with contextlib.suppress(SandboxError):
            if language:
                self._runtimes.fingerprint(language)

    def is_current(self, language: str | None, runtime: str | None, *, start: bool = True) -> bool:
        """Whether runs in that runtime still count. They do where there is none to repeat them in."""
        if not language or not runtime or not (start or self._runtimes.knows(language)):
            return True
        try:
            return self._runtimes.fingerprint(language) == runtime
        except SandboxError:
            return True

    def sandbox(self, earlier: SandboxEntry | None = None) -> SandboxEntry | None:
        """`earlier` if no sandbox was needed."""
        return self._runtimes.entry(earlier)

    def close(self) -> None:
        self._runtimes.close()

    def _forget(self, identity: Identity) -> None:
        if self._folder:
            self._folder.forget_observation(identity.workflow)

    def _on_draws(
        self, identity: Identity, workflow: Workflow, language: str, task: ReadyTask
    ) -> tuple[tuple[object, ...], Callable[[], dict[str, object]]]:
        """What else its runs depend on, and how to make them."""
        script, spec, extract = workflow.script, task.scorer.task.spec, task.scorer.extract
        is_recorded = extract or (workflow.declaration is None and identity.arm == OWN_DESIGN)
        prelude = prelude_for(script, language)
        prelude = with_recorder(prelude, language) if is_recorded else prelude

        def run() -> dict[str, object]:
            assert task.scorer.answers
            draws, data_path = task.scorer.answers.draws, spec.data_path or DATA_FILE
            files = [dict.fromkeys((DATA_FILE, data_path), draw.table.csv) for draw in draws]
            record_file = RECORD_FILE * is_recorded or None
            job = Job(script, files, language, self._options.limits, prelude, RESULT_FILE, record_file=record_file)
            outcomes = self._outcomes(job, every_seed=bool(task.scorer.pair))
            pairs = zip(outcomes, draws, strict=False)
            runs, headline = tuple(observed(outcome, draw.seed, data_path) for outcome, draw in pairs), None
            if is_recorded:
                runs, headline = with_headline(script, outcomes, runs, task.scorer.answers, extract=extract)
            return {"runs": tuple(self._with_absent_packages(each, job) for each in runs), "headline": headline}

        # What is read from a record depends on the task's outcome and treatment.
        setting = (spec.data_path, is_recorded and (extract, task.scorer.task.designs))
        return (prelude, [each.data_sha256 for each in task.entry.draws], setting), run

    def _play(self, workflow: Workflow, item: Interactive) -> dict[str, object]:
        job, dialogue = play_of(item, workflow.script, self._options.limits)
        run = self._with_absent_packages(observed(self._runtimes.backend().run(job)[0], None), job)
        return {"runs": (run.model_copy(update={"log": dialogue.log()}),)}

    def _outcomes(self, job: Job, *, every_seed: bool) -> list[Outcome]:
        """A job stops at its first bad run. A pair's seeds count one by one, so one crash must not cost the rest."""
        outcomes = list(self._runtimes.backend().run(job))
        while every_seed and 1 < len(outcomes) < len(job.draws) and outcomes[-1].status == "error":
            outcomes += self._runtimes.backend().run(dataclasses.replace(job, draws=job.draws[len(outcomes) :]))
        return outcomes

    def _with_absent_packages(self, run: Run, job: Job) -> Run:
        """Only the sandbox knows them, and scoring never asks it anything."""
        failed = run.status != "ok" or run.reported.estimate is None
        named = libraries.named_in(f"{job.script}\n{run.stderr}\n{run.stdout}", job.language) if failed else []
        return run.model_copy(update={"absent": self._runtimes.absent(job.language, named) if named else ()})
