"""Make a task ready for its workflows: its draws, its references, and its entry in the run folder."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.draws import Draws, draws_of
from causalverify.scenarios.task import load_task, task_digest
from causalverify.verify.run.options import Options
from causalverify.verify.score import Answers, Scorer
from causalverify.verify.store import TaskEntry
from causalverify.verify.store.manifest import DrawEntry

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
    draws = draws_of(task, task.problem, options.seeds, options.salt) if task.problem else Draws(())
    answers = Answers(task.problem, draws) if task.problem else None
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
    entry = TaskEntry(
        sha256=task_digest(folder),
        kind=task.spec.kind,
        method=task.spec.design.method,
        draws=tuple(entries),
        altered=draws.altered,
        flags=answers.flags if answers else (),
    )
    return ReadyTask(Scorer(task, answers, options.rule), entry)
