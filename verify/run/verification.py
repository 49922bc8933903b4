"""The run loop. Threads wait on the sandbox; this one reads, computes references, scores and stores."""

import contextlib
import functools
import itertools
import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import scipy.linalg  # noqa: F401  (loads its own BLAS, which has to be there to be limited)
from threadpoolctl import threadpool_limits

from causalverify import InputError
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.protocol import read_as_asked
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.plan import Item, Plan
from causalverify.verify.run.runner import Runner
from causalverify.verify.run.tasks import Preparations, ReadyTask
from causalverify.verify.score import unjudged
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import Verdict

Progress = Callable[[int, int], None]

# Enough that the sandbox stays busy while a task's known mistakes are being fitted.
_QUEUED_PER_JOB = 12
_RETRY = "retry "  # before the key of a verdict that the harness could not give, so that it is never kept


@dataclass(frozen=True)
class Summary:
    """The counts are of the selected workflows. `skipped` are files whose ending is not that of a workflow."""

    folder: RunFolder
    workflows: int
    unjudged: int
    scripts_run: int
    skipped: tuple[str, ...]


def verify(path: Path, options: Options | None = None, progress: Progress = lambda done, total: None) -> Summary:
    """Verify a directory of workflows, or one. Whatever stops it, finished work is kept and the same call resumes."""
    # One thread: sums then have one order, so that references are the same to the last bit.
    with threadpool_limits(1):
        return _Verification(Path(path), options or Options(), progress).complete()


class _Verification:
    def __init__(self, path: Path, options: Options, progress: Progress) -> None:
        self._options, self._progress, self._keys = options, progress, Keys(options)
        self._plan = Plan(path, options, self._keys)
        self._folder = RunFolder(self._plan.out)
        hidden = tuple(filter(None, (path, options.tasks, self._plan.out, *options.hidden)))
        self._runner = Runner(options, self._keys, self._folder, hidden)
        self._total = sum(item.selected for item in self._plan.items)
        self._done = self._unjudged = 0
        earlier = self._folder.earlier_manifest()
        self._has_record = functools.cache(lambda task: self._folder.task(task) is not None)
        self._earlier_sandbox = earlier.sandbox if earlier else None

    def complete(self) -> Summary:
        with contextlib.closing(self._runner):
            return self._complete()

    def _complete(self) -> Summary:
        todo = [item for item in self._plan.items if item.selected and not self._is_done(item)]
        todo.sort(key=lambda item: item.source.identity.task)
        self._done = self._total - len(todo)
        self._progress(self._done, self._total)
        tasks = Preparations(dict.fromkeys(item.task for item in todo if item.task), self._options)
        with self._folder.writing():
            self._publish(finished=False)
            try:
                self._work_through(todo, tasks)
            finally:
                self._publish(finished=self._done == self._total)
        return Summary(self._folder, self._total, self._unjudged, self._runner.scripts_run, self._plan.skipped)

    def _is_done(self, item: Item) -> bool:
        """With all that a report needs beside its verdict."""
        identity = item.source.identity
        if not (self._kept(item, item.key) and self._has_record(identity.task)):
            return False
        return self._folder.replies.digest(identity) == item.sha256

    def _kept(self, item: Item, *keys: str) -> Verdict | None:
        """Nothing is started or built for a workflow outside the selection."""
        is_current = functools.partial(self._runner.is_current, start=item.selected)
        return self._folder.verdict(item.name, *keys, is_current=is_current)

    def _work_through(self, todo: list[Item], tasks: Preparations) -> None:
        running: dict[Future[Observation | str | None], tuple[Item, Workflow, ReadyTask]] = {}
        waiting, room = self._runnable(todo, tasks), _QUEUED_PER_JOB * self._options.jobs
        threads = ThreadPoolExecutor(self._options.jobs)
        try:
            while True:
                for item, workflow, task in itertools.islice(waiting, room - len(running)):
                    running[threads.submit(self._runner.observe, item.source.identity, workflow, task)] = (
                        item,
                        workflow,
                        task,
                    )
                if not running:
                    return
                finished = next(iter(wait(running, return_when=FIRST_COMPLETED).done))
                item, workflow, task = running.pop(finished)
                seen = finished.result()
                with self._blaming_the_harness(item):
                    self._keep(
                        item, task.scorer.score(item.source.identity, workflow, seen), getattr(seen, "runtime", None)
                    )
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            self._runner.close()
            threads.shutdown()

    def _runnable(self, todo: list[Item], tasks: Preparations) -> Iterator[tuple[Item, Workflow, ReadyTask]]:
        for folder, items in itertools.groupby(todo, key=lambda item: item.task):
            task = tasks.take(folder) if folder else None
            for number, item in enumerate(items):
                if task is None:
                    self._keep(item, unjudged(item.source.identity, self._plan.why_unknown(item)))
                    continue
                if not number:
                    self._folder.save_task(item.source.identity.task, task.entry)
                workflow = None
                with self._blaming_the_harness(item):
                    workflow = read_as_asked(item.source)
                if workflow:
                    self._runner.get_ready(workflow.language if task.scorer.answers and not workflow.fault else None)
                    yield item, workflow, task

    @contextlib.contextmanager
    def _blaming_the_harness(self, item: Item) -> Iterator[None]:
        """One workflow that trips us up must neither count against its model nor stop the others."""
        try:
            yield
        except InputError:
            raise
        except OSError as error:
            self._keep(item, unjudged(item.source.identity, f"could not judge: it cannot be read ({error.strerror})"))
        except Exception as error:
            logging.getLogger(__name__).debug("while judging %r", item.name, exc_info=True)
            reason = f"could not judge: causalverify itself failed ({error!r:.200}); please report this"
            self._keep(item, unjudged(item.source.identity, reason))

    def _keep(self, item: Item, verdict: Verdict, runtime: str | None = None) -> None:
        self._folder.replies.keep(item.source)
        self._folder.save_verdict(verdict, item.key if verdict.judged else _RETRY + item.key, runtime)
        self._done, self._unjudged = self._done + 1, self._unjudged + (not verdict.judged)
        self._progress(self._done, self._total)

    def _publish(self, *, finished: bool) -> None:
        """Workflows outside the selection keep their lines, as long as nothing that they depend on has changed."""
        included: list[Item] = []

        def current() -> Iterator[Verdict]:
            for item in self._plan.items:
                if verdict := self._kept(item, item.key, _RETRY + item.key):
                    included.append(item)
                    yield verdict

        setting = {"sandbox": self._runner.sandbox(self._earlier_sandbox), "own_tasks": self._way_to_tasks()}
        manifest = self._keys.manifest.model_copy(update=setting)
        self._folder.save_manifest(manifest)
        digest = self._folder.save_verdicts(current())
        names = sorted({item.source.identity.task for item in included if item.task})
        tasks = {name: entry for name in names if (entry := self._folder.task(name))}
        workflows = {item.name: item.sha256 for item in included}
        contents = {"finished": finished, "tasks": tasks, "workflows": workflows, "verdicts_sha256": digest}
        self._folder.save_manifest(manifest.model_copy(update=contents))

    def _way_to_tasks(self) -> str | None:
        with contextlib.suppress(ValueError):  # on Windows there is none to another drive
            if tasks := self._options.tasks:
                return Path(os.path.relpath(tasks.resolve(), self._folder.path.resolve())).as_posix()
        return None
