"""On a worker: one desk for each run, with a warm sandbox. It closes when the scheduler forgets the run's lease.

The lease is the key of the call that opened the desk. The scheduler releases a client's keys when its connection
ends, however it ends, so a killed client needs no goodbye.
"""

import dataclasses
import functools
import threading
import time
from pathlib import Path
from typing import NamedTuple

import scipy.linalg  # noqa: F401  (loads its own BLAS, which has to be there to be limited)
from distributed import Worker, get_worker
from distributed.core import Status
from threadpoolctl import ThreadpoolController

from causalverify import CausalVerifyError, InputError
from causalverify.verify.integrations.dask_parcels import unpacked
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.crew import Judged, Work
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.runner import Runner
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.store.manifest import SandboxEntry
from causalverify.verify.verdict import Identity

_RUNTIMES = ("python", "rscript", "image")  # where the client names none, the worker's variables do
_TASKS_KEPT = 4
_LOOK_SECONDS = 0.2
_STOPPING = (Status.closing, Status.closed, Status.failed)
_INSTALLERS = {"pip", "setuptools", "wheel", "uv"}

_THREAD_POOLS = ThreadpoolController()
_desks: dict[str, "_Desk"] = {}
# A task's caches are made for one thread, and so is the limit on BLAS threads, which is the whole process's.
_scoring = threading.Lock()


class DeskClosedError(CausalVerifyError):
    """The worker is stopping or has restarted. This says nothing about the workflow."""


class Setup(NamedTuple):
    """The keys are the client's, so that a run resumes with or without the cluster."""

    options: Options
    keys: Keys
    hidden: tuple[Path, ...]


class Answer(NamedTuple):
    """`is_new` if the script ran, and the kept runs did not serve."""

    judged: Judged
    seen: Observation | str | None
    is_new: bool


def open_desk(lease: str, setup: Setup) -> None:
    if difference := _difference(_as_loaded(), setup.keys.manifest):
        raise InputError(difference)
    if lease not in _desks:
        _desks[lease] = _Desk(setup)
        threading.Thread(target=_close_when_released, args=(lease, get_worker()), daemon=True).start()


def offer(lease: str, language: str) -> SandboxEntry | None:
    """None if this worker cannot run the language."""
    runner = _desk(lease).runner
    runner.get_ready(language)
    entry = runner.sandbox()
    _desk(lease)
    if entry is None or language not in entry.runtimes:
        return None
    return entry.model_copy(update={"platforms": (_as_loaded().platform,)})


def judge(lease: str, identity: Identity, workflow: Workflow, kept: Observation | None, parcel: bytes) -> Answer:
    answer = _desk(lease).judge(identity, workflow, kept, parcel)
    _desk(lease)  # what a closing sandbox said is no answer
    return answer


class _Handover(RunFolder):
    """In place of the run folder, which the client has: the runs that it kept of this thread's workflow."""

    def __init__(self) -> None:
        self.local = threading.local()

    def observation(self, workflow: str) -> Observation | None:
        kept: Observation | None = self.local.kept
        return kept

    def save_observation(self, observation: Observation, script: str) -> None:
        pass

    def forget_observation(self, workflow: str) -> None:
        pass


class _Desk:
    def __init__(self, setup: Setup) -> None:
        own = Options()
        runtimes = {name: getattr(setup.options, name) or getattr(own, name) for name in _RUNTIMES}
        self._handover = _Handover()
        self.runner = Runner(dataclasses.replace(setup.options, **runtimes), setup.keys, self._handover, setup.hidden)
        self._task = functools.lru_cache(_TASKS_KEPT)(unpacked)

    def judge(self, identity: Identity, workflow: Workflow, kept: Observation | None, parcel: bytes) -> Answer:
        work, self._handover.local.kept = Work(identity, workflow, self._task(parcel)), kept
        seen = self.runner.observe(*work)
        with _scoring, _THREAD_POOLS.limit(limits=1):
            return Answer(work.scored(seen), seen, isinstance(seen, Observation) and seen is not kept)


def _desk(lease: str) -> _Desk:
    if (desk := _desks.get(lease)) is None or get_worker().status in _STOPPING:
        raise DeskClosedError("its worker stopped")
    return desk


def _close_when_released(lease: str, worker: Worker) -> None:
    while lease in worker.state.tasks and worker.status not in _STOPPING:
        time.sleep(_LOOK_SECONDS)
    _desks.pop(lease).runner.close()


@functools.cache
def _as_loaded() -> Manifest:
    """Taken once, since an upgrade changes the files and not the code that a running worker has imported."""
    return Keys(Options()).manifest


def _difference(own: Manifest, client: Manifest) -> str | None:
    """A package that only one side has does not count: the client may have a notebook, or dask-jobqueue."""
    if own.code_sha256 != client.code_sha256:
        ours, theirs = (f"{each.version} ({each.code_sha256[:8]})" for each in (own, client))
        return f"it has causalverify {ours}, and the client {theirs}"
    if own.python.split(".")[:2] != client.python.split(".")[:2]:
        return f"it has Python {own.python}, and the client {client.python}"
    for name in sorted(own.packages.keys() & client.packages.keys() - _INSTALLERS):
        if own.packages[name] != client.packages[name]:
            return f"it has {name} {own.packages[name]}, and the client {client.packages[name]}"
    return None
