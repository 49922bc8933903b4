"""Make a task ready for its workflows: its draws, its references, and its entry in the run folder."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.draws import Draws, draws_of
from causalverify.scenarios.task import Task, load_task, on_real_data
from causalverify.scenarios.task_files import task_digest
from causalverify.scenarios.twins.arms import for_own_design, for_reference_design
from causalverify.scenarios.twins.seal import read_seal
from causalverify.verify.run.options import Options
from causalverify.verify.score import Answers, Scorer
from causalverify.verify.store import TaskEntry
from causalverify.verify.store.manifest import DrawEntry
from causalverify.verify.verdict import PairEntry

_KEPT_CELLS = 5e6


@dataclass(frozen=True)
class ReadyTask:
    scorer: Scorer
    entry: TaskEntry


class Preparations:
    """Checks every task before anything runs. Those that fit in a fixed budget are kept; others are made again."""

    def __init__(self, folders: Iterable[Path], options: Options) -> None:
        self._options = options
        self._kept: dict[Path, ReadyTask] = {}
        problems, cells = [], 0
        for folder in folders:
            try:
                ready = prepare(folder, options)
            except InputError as error:
                problems.append(str(error))
                continue
            cells += sum(draw.table.cells.size for draw in ready.scorer.answers.draws) if ready.scorer.answers else 0
            if cells <= _KEPT_CELLS or not self._kept:
                self._kept[folder] = ready
        if problems:
            raise InputError("\n".join(problems))

    def take(self, folder: Path) -> ReadyTask:
        return self._kept.pop(folder, None) or prepare(folder, self._options)


def prepare(folder: Path, options: Options) -> ReadyTask:
    task = load_task(folder)
    kind, pair = task.spec.kind, _pair(task, options)
    if pair and options.real_data:
        has_data = task.spec.real and task.spec.real.data
        task = on_real_data(task.spec, folder) if has_data else replace(task, problem=None)
    draws = draws_of(task, task.problem, options.seeds, options.salt) if task.problem else Draws(())
    is_open = pair or task.spec.open_conventions
    answers = Answers(for_own_design(task.problem) if is_open else task.problem, draws) if task.problem else None
    if answers and task.problem and task.spec.listed:
        answers.flags += task.spec.listed.flags(task.problem.reference)
    given = Answers(for_reference_design(task.problem), draws, answers) if pair and task.problem else None
    entries = (
        DrawEntry(
            seed=draw.seed,
            data_sha256=hashlib.sha256(draw.table.csv).hexdigest(),
            estimate=draw.reference.estimate,
            se=draw.reference.se,
            nobs=draw.reference.nobs,
        )
        for draw in draws.each
    )
    extract = task.spec.extract if options.extract is None else options.extract
    entry = TaskEntry(
        sha256=task_digest(folder),
        extract=extract,
        kind=kind,
        method=task.spec.design.method,
        draws=tuple(entries),
        altered=draws.altered,
        flags=answers.flags if answers else (),
    )
    return ReadyTask(Scorer(task, answers, options.rule, given, pair, extract), entry.with_traits(task.id, task.spec))


def _pair(task: Task, options: Options) -> PairEntry | None:
    if not task.spec.twin:
        return None
    made, seal = task.spec.provenance, read_seal(task.file.parent)
    return PairEntry(
        data="real" if options.real_data else "twin",
        **(made.model_dump(include={"cohort", "builder", "family"}) if made else {}),
        protocol=seal.protocol if seal else None,
        seal=seal.sha256 if seal else None,
    )
