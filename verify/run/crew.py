"""What the run loop asks of whoever runs and scores its workflows: threads of this process, or a cluster."""

import functools
import logging
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from causalverify import InputError
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.runner import language_to_run
from causalverify.verify.run.tasks import ReadyTask
from causalverify.verify.store import RunFolder
from causalverify.verify.store.manifest import SandboxEntry
from causalverify.verify.tracks.base import Interactive
from causalverify.verify.tracks.judging import verdict_on_script
from causalverify.verify.verdict import Identity, Verdict, our_own_fault, unjudged


class Judged(NamedTuple):
    """`runtime` is the fingerprint of the sandbox, if a script ran."""

    verdict: Verdict
    runtime: str | None = None


class Work(NamedTuple):
    identity: Identity
    workflow: Workflow
    task: ReadyTask | Interactive

    @property
    def language(self) -> str | None:
        """None if there is nothing to run."""
        return language_to_run(self.workflow, self.task)

    def scored(self, seen: Observation | str | None) -> Judged:
        try:
            task = self.task
            score = task.scorer.score if isinstance(task, ReadyTask) else functools.partial(verdict_on_script, task)
            return Judged(score(self.identity, self.workflow, seen), getattr(seen, "runtime", None))
        except Exception as error:
            return Judged(excused(self.identity, error))


class Crew(Protocol):
    """`is_current` and `sandbox` are those of a `Runner`. They still answer after `close`, and then start nothing."""

    @property
    def scripts_run(self) -> int: ...

    def judge(self, waiting: Iterator[Work]) -> Generator[Judged, None, None]:
        """In any order, with each one's runs stored. It takes only as much work ahead as keeps it busy."""

    def is_current(self, language: str | None, runtime: str | None, *, start: bool = True) -> bool: ...

    def sandbox(self, earlier: SandboxEntry | None = None) -> SandboxEntry | None: ...

    def close(self) -> None: ...


# The paths are those that scripts must not see.
Hire = Callable[[Options, Keys, RunFolder, tuple[Path, ...]], Crew]


def excused(identity: Identity, error: Exception) -> Verdict:
    """One workflow that trips us up must neither count against its model nor stop the others. Bad input does stop."""
    if isinstance(error, InputError):
        raise error
    if isinstance(error, OSError):
        return unjudged(identity, f"could not judge: it cannot be read ({error.strerror})")
    logging.getLogger(__name__).debug("while judging %r", identity.workflow, exc_info=error)
    return unjudged(identity, f"could not judge: {our_own_fault(error)}")
