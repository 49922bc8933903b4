"""The run loop: read what has to be done, hand it to a crew, and store the verdicts."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import scipy.linalg  # noqa: F401  (loads its own BLAS, which has to be there to be limited)
from threadpoolctl import threadpool_limits

from causalverify.verify import tracks
from causalverify.verify.read.protocol import read_as_asked
from causalverify.verify.run.crew import Hire, Work, excused
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.plan import Plan, Planned
from causalverify.verify.run.tasks import Preparations, ReadyTask
from causalverify.verify.run.threads import Threads
from causalverify.verify.store import RunFolder
from causalverify.verify.tracks.base import is_scripted
from causalverify.verify.verdict import Verdict, unjudged

Progress = Callable[[int, int], None]

_RETRY = "retry "  # before the key of a verdict that the harness could not give, so that it is never kept


@dataclass(frozen=True)
class Summary:
    """The counts are of the selected workflows. `skipped` are files whose ending is not that of a workflow."""

    folder: RunFolder
    workflows: int
    unjudged: int
    scripts_run: int
    skipped: tuple[str, ...]


def verify(
    path: Path, options: Options | None = None, progress: Progress = lambda done, total: None, *, crew: Hire = Threads
) -> Summary:
    """Verify a directory of workflows, or one. Whatever stops it, finished work is kept and the same call resumes."""
    # One thread: sums then have one order, so that references are the same to the last bit.
    with threadpool_limits(1):
        return _Verification(Path(path), options or Options(), progress, crew).complete()


class _Verification:
    def __init__(self, path: Path, options: Options, progress: Progress, hire: Hire) -> None:
        self._options, self._progress, self._keys = options, progress, Keys(options)
        self._plan = Plan(path, options, self._keys)
        self._folder = RunFolder(self._plan.out)
        self._total = sum(item.selected for item in self._plan.items)
        self._done = self._unjudged = 0
        self._has_record = functools.cache(lambda task: self._folder.task(task) is not None)
        if earlier := self._folder.earlier_manifest():
            self._plan.check_against(earlier)
        self._earlier_sandbox = earlier.sandbox if earlier else None
        self._handed_out: dict[str, Planned] = {}
        hidden = tuple(filter(None, (path, options.tasks, self._plan.out, *options.hidden)))
        self._crew = hire(options, self._keys, self._folder, hidden)

    def complete(self) -> Summary:
        with contextlib.closing(self._crew):
            return self._complete()

    def _complete(self) -> Summary:
        todo = [item for item in self._plan.items if item.selected and not self._is_done(item)]
        todo.sort(key=lambda item: item.source.identity.task)
        self._done = self._total - len(todo)
        self._progress(self._done, self._total)
        tasks = Preparations(dict.fromkeys(item.task for item in todo if isinstance(item.task, Path)), self._options)
        with self._folder.writing(self._plan.shard):
            self._publish(finished=False)
            try:
                with contextlib.closing(self._crew.judge(self._work(todo, tasks))) as judged:
                    for verdict, runtime in judged:
                        self._keep(self._handed_out.pop(verdict.workflow), verdict, runtime)
            finally:
                self._crew.close()
                lacking = self._publish(finished=self._done == self._total)
        if lacking:
            note = "%d kept verdicts are of a runtime that has since changed; run the same command again"
            logging.getLogger(__name__).warning(note, lacking)
            self._unjudged += lacking
        return Summary(self._folder, self._total, self._unjudged, self._crew.scripts_run, self._plan.skipped)

    def _is_done(self, item: Planned) -> bool:
        """With all that a report needs beside its verdict."""
        identity = item.source.identity
        if not (self._kept(item, item.key) and self._has_record(identity.task)):
            return False
        return self._folder.replies.digest(identity) == item.sha256

    def _kept(self, item: Planned, *keys: str) -> Verdict | None:
        """Nothing is started or built for a workflow outside the selection."""
        is_current = functools.partial(self._crew.is_current, start=item.selected)
        return self._folder.verdict(item.name, *keys, is_current=is_current)

    def _work(self, todo: list[Planned], tasks: Preparations) -> Iterator[Work]:
        """What needs no sandbox is judged here, and never reaches the crew."""
        for name, items in itertools.groupby(todo, key=lambda item: item.source.identity.task):
            found = self._plan.tasks.get(name)
            task = tasks.take(found) if isinstance(found, Path) else found
            if task:
                self._folder.save_task(name, task.entry if isinstance(task, ReadyTask) else task.entry())
            for item in items:
                if isinstance(outcome := self._begun(item, task), Verdict):
                    self._keep(item, outcome)
                else:
                    self._handed_out[item.name] = item
                    yield outcome

    def _begun(self, item: Planned, task: ReadyTask | tracks.Item | None) -> Work | Verdict:
        identity = item.source.identity
        if task is None:
            return unjudged(identity, self._plan.why_unknown(item))
        try:
            workflow = read_as_asked(item.source, as_code=is_scripted(task))
            if isinstance(task, ReadyTask) or is_scripted(task):
                return Work(identity, workflow, task)
            return tracks.verdict_on(task, identity, workflow)
        except Exception as error:
            return excused(identity, error)

    def _keep(self, item: Planned, verdict: Verdict, runtime: str | None = None) -> None:
        try:
            self._folder.replies.keep(item.source)
            self._folder.save_verdict(verdict, item.key if verdict.judged else _RETRY + item.key, runtime)
        except Exception as error:
            verdict = excused(item.source.identity, error)
            self._folder.save_verdict(verdict, _RETRY + item.key)
        self._done, self._unjudged = self._done + 1, self._unjudged + (not verdict.judged)
        self._progress(self._done, self._total)

    def _publish(self, *, finished: bool) -> int:
        """Returns how many selected workflows have no line. Others keep theirs, as long as they are still valid."""
        included: list[Planned] = []

        def current() -> Iterator[Verdict]:
            for item in self._plan.items:
                if verdict := self._kept(item, item.key, _RETRY + item.key):
                    included.append(item)
                    yield verdict

        setting = {
            "sandbox": self._crew.sandbox(self._earlier_sandbox),
            "own_tasks": self._folder.way_to(self._options.tasks),
            "source": self._folder.way_to(self._plan.named_after),
            "shard": self._plan.shard,
        }
        manifest = self._keys.manifest.model_copy(update=setting)
        self._folder.save_manifest(manifest)
        digest = self._folder.save_verdicts(current())
        # A worker that joined late may have shown that a kept verdict came from another runtime.
        lacking = self._total - sum(item.selected for item in included)
        finished = finished and not lacking
        names = sorted({item.source.identity.task for item in included if item.task})
        tasks = {name: entry for name in names if (entry := self._folder.task(name))}
        workflows = {item.name: item.sha256 for item in included}
        contents = {"finished": finished, "tasks": tasks, "workflows": workflows, "verdicts_sha256": digest}
        self._folder.save_manifest(manifest.model_copy(update=contents))
        return lacking
