"""Put a task's checks together, and run them for many tasks."""

import functools
import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads its own BLAS, which has to be there to be limited)
from pydantic import computed_field
from threadpoolctl import threadpool_limits

from causalverify import CausalVerifyError, InputError
from causalverify.scenarios.context import check_key
from causalverify.scenarios.draws import draws_of
from causalverify.scenarios.task import Problem, Task, load_task
from causalverify.scenarios.task_data import table_of
from causalverify.scenarios.twins.arms import for_own_design, for_reference_design
from causalverify.scenarios.twins.figures import ineligibility
from causalverify.scenarios.twins.recipe import Recipe
from causalverify.verify.audit import identification, wording
from causalverify.verify.audit.separation import Separation
from causalverify.verify.audit.truth import Coverage, coverage_of, coverage_of_twin
from causalverify.verify.run import Options
from causalverify.verify.score import Answers
from causalverify.verify.verdict import Stored

# Twins can be large. A mistake or a constant that fails on the first three seeds fails on more.
_SEEDS_OF_A_PAIR = 3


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


Found = TypeVar("Found", bound=Certificate)


def audit_tasks(folders: Sequence[Path], jobs: int = 1, salt: str = "") -> Iterator[Certificate]:
    """In the order given."""
    return in_processes(functools.partial(audit_task, salt=salt), folders, jobs)


def in_processes(audit: Callable[[Path], Found], folders: Sequence[Path], jobs: int) -> Iterator[Found]:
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
            return certify(load_task(folder), salt)
    except InputError as error:
        return Certificate(task=folder.resolve().name, problems=(str(error),))


def certify(task: Task, salt: str = "") -> Certificate:
    if task.spec.kind == "context":
        check_key(task.spec, task.designs, task.file)
    table = (
        task.problem.table if task.problem else None if task.spec.kind == "context" else table_of(task.spec, task.file)
    )
    problems = [
        *wording.faults(task.spec, table.data.columns if table else None),
        *(identification.faults(task, table) if table else ()),
    ]
    if task.problem is None:
        return Certificate(task=task.id, problems=tuple(problems))
    if task.spec.twin:
        return _in_both_arms(task, task.spec.twin, task.problem, problems, salt)
    return _with_numbers(task, task.problem, problems, salt)


def _in_both_arms(task: Task, recipe: Recipe, problem: Problem, problems: list[str], salt: str) -> Certificate:
    draws, reference = draws_of(task, problem, _SEEDS_OF_A_PAIR, salt), problem.key.reference
    own = Answers(for_own_design(problem), draws)
    given = Answers(for_reference_design(problem), draws, own)
    arms = {"own-design": Separation(own, ()), "reference-design": Separation(given, ())}
    coverage = coverage_of_twin(recipe, reference)
    for fault in ineligibility(reference, problem.table.data):
        problems.append(f"its own data are not eligible: {fault}; choose another seed, or more rows")
    problems += filter(None, [coverage.problem])
    problems += [f"in the {name} arm, {fault}" for name, each in arms.items() for fault in each.problems]
    return Certificate(
        task=task.id,
        problems=tuple(problems),
        inseparable=tuple(dict.fromkeys(arms["reference-design"].inseparable)),
        flags=own.flags,
        coverage=coverage,
        accepted=sum(each.accepted for each in arms.values()),
        mistakes=sum(each.mistakes for each in arms.values()),
        constants=sum(each.constants for each in arms.values()),
    )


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
