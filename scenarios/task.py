"""Load a task, and check all of it before anything runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from causalverify.references import Conventions, Design, DesignError, Fit, canonical, fit
from causalverify.references.key import Key, roles_of
from causalverify.references.syntax import unknown_column
from causalverify.scenarios.arrows import graph_of
from causalverify.scenarios.blame import blaming
from causalverify.scenarios.context import check_key
from causalverify.scenarios.doubts import doubts_about
from causalverify.scenarios.prompted import as_prompted
from causalverify.scenarios.spec import (
    FILE_NAME,
    TaskError,
    TaskSpec,
    read_spec,
    tidy_design,
    validate,
    with_named_estimator,
)
from causalverify.scenarios.table import Table
from causalverify.scenarios.task_data import table_of
from causalverify.scenarios.twins.seal import SEAL_FILE, check_seal
from causalverify.scenarios.twins.starter import UNFINISHED


@dataclass(frozen=True)
class Problem:
    """The part of a task that has numbers: its data, its key, and the reference on that data."""

    table: Table
    key: Key
    reference: Fit


@dataclass(frozen=True)
class Task:
    """`problem` is None for a text-only context, and where the right answer is to decline."""

    id: str
    file: Path
    spec: TaskSpec
    designs: tuple[Design, ...]
    problem: Problem | None


def load_task(folder: Path) -> Task:
    """A frozen pair that was edited is refused, or its results would pass for those of the pair as sealed."""
    spec = read_spec(folder / FILE_NAME)
    if spec.twin:
        check_seal(folder)
    task = task_of(spec, folder)
    if spec.twin and task.problem:
        check_seal(folder, task.problem.table)
    return task


def on_real_data(spec: TaskSpec, folder: Path, source: Path | None = None) -> Task:
    """A pair with its real data, or those of a file, in place of the twin. As there, the key's columns have no gaps."""
    file, data = folder / FILE_NAME, str(source.resolve()) if source else spec.real and spec.real.data
    if not data:
        raise TaskError(file, "real.data", "the pair has no real data; name a file in its folder, or a package")
    spec = spec.model_copy(update={"twin": None, "data": data})
    try:
        table = table_of(spec, file)
    except TaskError as error:
        raise TaskError(file, "real.data", error.problem) from None
    _check_columns(spec, file, table)
    points, table = table.unsure_points, Table(table.cells[list(spec.columns)])
    with blaming(file, ""):
        texts = [text for role, text in spec.design.texts() if role not in ("cohort", "event_time", "sample")]
        whole = table.data.frame[sorted(table.data.columns_of(texts))].notna().all(axis=1)
    return task_of(spec, folder, Table(table.cells[whole.to_numpy()].reset_index(drop=True), points))


def task_of(spec: TaskSpec, folder: Path, table: Table | None = None) -> Task:
    file = folder / FILE_NAME
    variants = dict(_variants(spec, file))
    numeric = spec.kind == "twin" or (spec.kind != "context" and spec.design.method != "not_identified")
    designs = tuple(design for design, _ in variants.values())
    if spec.kind == "context" and spec.provenance:  # any other may list only some columns; the audit checks it
        check_key(spec, designs, file)
    try:
        problem = _problem(spec, file, variants, table or table_of(spec, file)) if numeric else None
        return Task(folder.resolve().name, file, spec, designs, problem)
    except TaskError as error:
        if spec.generator:
            raise TaskError(
                file, "generator", f"its parameters give data that cannot be fitted ({error.field}: {error.problem})"
            ) from None
        raise


def _variants(spec: TaskSpec, file: Path) -> Iterator[tuple[str, tuple[Design, Conventions]]]:
    """The reference and each alternative, by the prefix of its fields."""
    yield "", (spec.design, spec.conventions)
    for number, other in enumerate(spec.alternatives, start=1):
        prefix = f"alternatives[{number}]."
        design = validate(Design, tidy_design(spec.design.model_dump() | other.design), file, f"{prefix}design")
        inherited = spec.conventions.model_dump()
        changes = with_named_estimator({"design": other.design, "conventions": other.conventions})["conventions"]
        if "estimator" in changes or design.method != spec.design.method:
            inherited = {"rule": spec.conventions.rule}
        elif bool(design.cluster) != bool(spec.design.cluster):
            inherited["vcov"] = None
        yield prefix, (design, validate(Conventions, inherited | changes, file, f"{prefix}conventions"))


def _problem(spec: TaskSpec, file: Path, variants: dict[str, tuple[Design, Conventions]], table: Table) -> Problem:
    _check_columns(spec, file, table)
    analyses, fits = [], []
    for prefix, (design, conventions) in variants.items():
        with blaming(file, prefix):
            for role, text in design.texts():
                with blaming(file, prefix, f"design.{role}"):
                    _check_written(text, table)
                    _check_finite(text, table)
            _check_doubts(spec, file, table, design, prefix)
            analyses.append(as_prompted(canonical(design, conventions), spec))
            fits.append(fit(analyses[-1], table.data))
    names = [other.name for other in spec.alternatives]
    if len(set(names)) < len(names):
        raise TaskError(file, "alternatives", "two have the same name; rename one")
    alternatives = dict(zip(names, analyses[1:], strict=True))
    graph = graph_of(spec, file, table)
    key = Key(analyses[0], alternatives, spec.allow.covariates, spec.conventions.vcov is not None, graph)
    _check_allowed(key, file, table)
    return Problem(table, key, fits[0])


def _check_allowed(key: Key, file: Path, table: Table) -> None:
    allowed = table.data.columns_of(key.allowed)
    if not (key.graph and allowed & key.graph.others):
        return
    roles = roles_of(key.reference.design, key.graph, table.data)
    for name in sorted(allowed & key.graph.others) if key.graph.identifies(roles) else ():
        if not key.graph.can_add(name, roles):
            problem = f"on the causal graph, holding {name} fixed biases the effect; remove it, or mend the graph"
            raise TaskError(file, "allow.covariates", problem)


def _check_columns(spec: TaskSpec, file: Path, table: Table) -> None:
    for field, names in (("columns", spec.columns), ("draws.tied", spec.draws.tied)):
        for name in (name for name in names if name not in table.data.columns):
            raise TaskError(file, f"{field}.{name}", f"{unknown_column(name, table.data.columns)}; rename or remove it")
    with blaming(file, "", "allow.covariates"):
        table.data.terms(spec.allow.covariates)
    for name, formula in spec.draws.tied.items():
        with blaming(file, "", f"draws.tied.{name}"):
            table.data.numbers(formula)


def _check_written(text: str, table: Table) -> None:
    if text == UNFINISHED and text not in table.data.columns:
        raise DesignError(f"it is still {UNFINISHED}, and has to name one of {', '.join(table.data.columns[:30])}")


def _check_doubts(spec: TaskSpec, file: Path, table: Table, design: Design, prefix: str) -> None:
    """Of a user's file. The value that a benchmark lists rests on its data as they stand."""
    is_sealed = (file.parent / SEAL_FILE).exists()  # such a pair could not be given an answer
    if isinstance(spec.data, str) and not (spec.listed or is_sealed):
        with blaming(file, prefix, "design.sample"):
            for doubt in doubts_about(table, design, spec.missing):
                raise TaskError(file, doubt.field, doubt.problem)


def _check_finite(text: str, table: Table) -> None:
    """The reference would drop such a row as missing, and a script would not."""
    numbers = table.data.frame[sorted(table.data.columns_in(text))].select_dtypes("number")
    for row, column in np.argwhere(np.isinf(numbers.to_numpy(dtype=float))):
        raise DesignError(f"{numbers.columns[column]!r} is infinite in row {row + 1} of the data; empty that cell")
