"""Put a task's checks together, and run them for many tasks."""

import functools
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import scipy.linalg  # noqa: F401  (loads its own BLAS, which has to be there to be limited)
from pydantic import computed_field
from threadpoolctl import threadpool_limits

from causalverify import CausalVerifyError, InputError
from causalverify.scenarios.draws import draws_of
from causalverify.scenarios.task import Problem, Task, load_task, table_of
from causalverify.verify.audit import identification, wording
from causalverify.verify.audit.separation import Separation
from causalverify.verify.audit.truth import Coverage, coverage_of
from causalverify.verify.run import Options
from causalverify.verify.score import Answers
from causalverify.verify.verdict import Stored


class Certificate(Stored):
    """`accepted`, `mistakes` and `constants` count the results that were tried and got the right verdict.

    `inseparable` are the known mistakes that this data cannot tell from the right answer.
    """

    task: str
    problems: tuple[str, ...] = ()
    inseparable: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    coverage: Coverage | None = None
    accepted: int = 0
    mistakes: int = 0
    constants: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def certified(self) -> bool:
        return not self.problems


def audit_tasks(folders: Sequence[Path], jobs: int = 1, salt: str = "") -> Iterator[Certificate]:
    """In the order given."""
    audit = functools.partial(audit_task, salt=salt)
    if min(jobs, len(folders)) <= 1:
        yield from map(audit, folders)
        return
    # Ctrl-C is left to this process, which lets the workers finish the tasks in hand.
    context, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(min(jobs, len(folders)), context, signal.signal, quiet)
    try:
        yield from pool.map(audit, folders)
    except BrokenProcessPool:
        raise CausalVerifyError("a worker was ended, perhaps for lack of memory; try again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def audit_task(folder: Path, salt: str = "") -> Certificate:
    """A task that cannot be loaded is uncertified for that reason."""
    try:
        with threadpool_limits(1):
            return _audit(load_task(folder), salt)
    except InputError as error:
        return Certificate(task=folder.resolve().name, problems=(str(error),))


def _audit(task: Task, salt: str) -> Certificate:
    table = (
        task.problem.table if task.problem else None if task.spec.kind == "context" else table_of(task.spec, task.file)
    )
    problems = [
        *wording.faults(task.spec, table.data.columns if table else None),
        *(identification.faults(task, table) if table else ()),
    ]
    if task.problem is None:
        return Certificate(task=task.id, problems=tuple(problems))
    return _with_numbers(task, task.problem, problems, salt)


def _with_numbers(task: Task, problem: Problem, problems: list[str], salt: str) -> Certificate:
    answers, generator = Answers(problem, draws_of(task, problem, Options().seeds, salt)), task.spec.generator
    separation = Separation(answers, generator.traps() if generator else ())
    coverage = coverage_of(generator, problem.key.reference) if generator else None
    return Certificate(
        task=task.id,
        problems=(*problems, *filter(None, [coverage and coverage.problem]), *separation.problems),
        inseparable=tuple(dict.fromkeys(separation.inseparable)),
        flags=answers.flags,
        coverage=coverage,
        accepted=separation.accepted,
        mistakes=separation.mistakes,
        constants=separation.constants,
    )
