"""Load a task, and check all of it before anything runs."""

import contextlib
import hashlib
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from causalverify import InputError
from causalverify.references import Analysis, Conventions, Design, DesignError, Fit, canonical, fit
from causalverify.references.key import Key, roles_of
from causalverify.references.syntax import find_column, unknown_column
from causalverify.scenarios import limits
from causalverify.scenarios.arrows import graph_of
from causalverify.scenarios.cells import without_marks
from causalverify.scenarios.context import check_key
from causalverify.scenarios.doubts import doubts_about
from causalverify.scenarios.files import read_table
from causalverify.scenarios.packages import packaged_file, packaged_table
from causalverify.scenarios.paths import MEGABYTE, is_stray, on_disk
from causalverify.scenarios.spec import (
    FILE_NAME,
    PackagedData,
    TaskError,
    TaskSpec,
    read_spec,
    tidy_design,
    validate,
    with_named_estimator,
)
from causalverify.scenarios.table import Table
from causalverify.scenarios.twins.instructions import SENTENCES
from causalverify.scenarios.twins.recipe import Recipe
from causalverify.scenarios.twins.seal import SEAL_FILE, check_seal
from causalverify.scenarios.twins.simulation import Simulation
from causalverify.scenarios.twins.starter import UNFINISHED

_RULES_OUT_CORRECTION = re.compile(
    r"\b(no|not|without)\b[^.;]{0,30}\b(correct|adjust)\w*[^.;]{0,20}\b(bias|curvature)"
    r"|\b(no|not|without)\b[^.;]{0,20}\b(bias|curvature)[ -](correct|adjust)"
    r"|\b(conventional|plain|uncorrected)\b[^.;]{0,30}\bestimate",
    re.IGNORECASE,
)
_INCLUDES_EDGES = re.compile(
    r"(\d|\b(ends?|endpoints|edges|bounds|limits|window|range|interval)\b)[^.;]{0,30}\binclusive\b"
    r"(?![ -]+(?!of\b|and\b|on\b|at\b|with\b)[a-z])"
    r"|\binclusive (of (both|the|its)\b|ends?|endpoints|edges|bounds|limits|window|range|interval)"
    r"|\b(ends?|endpoints|edges|bounds|limits) included\b"
    r"|\bincluding (both|the) (ends?|endpoints|edges|bounds|limits)\b"
    r"|\b(at most|no more than|no further than) [\d.]+[^.;]{0,30}\b(from|away|either side|each side)\b",
    re.IGNORECASE,
)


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
    with _blaming(file, ""):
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


def task_digest(folder: Path) -> str:
    """Changes when the task's file or its data does."""
    return hashlib.sha256(b"".join(map(_file_digest, task_files(folder)))).hexdigest()


def has_digest(folder: Path | None, digest: str) -> bool:
    """Whether a task is there, and still as it was."""
    with contextlib.suppress(InputError):
        return folder is not None and task_digest(folder) == digest
    return False


def task_files(folder: Path) -> list[Path]:
    file = folder / FILE_NAME
    spec = read_spec(file)
    source = spec.real.data if spec.real else spec.data
    paths = [on_disk(file), *(path for path in sorted(folder.glob("*")) if spec.twin and not is_stray(path.name))]
    with contextlib.suppress(InputError):  # loading the task says what is wrong
        paths += [packaged_file(source) if isinstance(source, PackagedData) else _file_in(folder, source or FILE_NAME)]
    return paths


def _file_in(folder: Path, name: str) -> Path:
    """As Windows would find it."""
    return folder / name if os.path.lexists(folder / name) else on_disk(folder / name.strip().replace("\\", "/"))


def _file_digest(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        if path.is_file() and path.stat().st_size <= limits.LARGEST_MB * MEGABYTE:  # any other is refused on loading
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return b""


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
        with _blaming(file, prefix):
            for role, text in design.texts():
                with _blaming(file, prefix, f"design.{role}"):
                    _check_written(text, table)
                    _check_finite(text, table)
            _check_doubts(spec, file, table, design, prefix)
            analyses.append(_as_prompted(canonical(design, conventions), spec))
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


def table_of(spec: TaskSpec, file: Path) -> Table:
    """The task's own data."""
    if spec.generator:
        return spec.generator.world().table(spec.generator.columns())
    if spec.twin:
        return _twin_table(spec, spec.twin, file)
    try:
        if isinstance(spec.data, PackagedData):
            return Table(without_marks(packaged_table(spec.data, list(spec.columns)).cells, spec.missing))
        return _named_as_shown(read_table(_file_in(file.parent, str(spec.data)), spec.missing), spec)
    except DesignError as error:
        raise TaskError(file, "missing", f"{error}; rename or remove it") from None
    except InputError as error:
        # In double quotes, the \t of "raw\trial.csv" is a tab.
        hint = ", with / in place of \\" if re.search(r"[\0-\x1f]", str(spec.data)) else ""
        raise TaskError(file, "data", f"{error}{hint}") from None


def _named_as_shown(table: Table, spec: TaskSpec) -> Table:
    """A script uses the names that its model was shown, whatever their letter case in the file."""
    found = ((find_column(name, table.data.columns), name) for name in spec.columns if name not in table.cells)
    names = {old: new for old, new in found if old and old not in spec.columns}
    points = {names.get(name, name): cell for name, cell in table.unsure_points.items()}
    return Table(table.cells.rename(columns=names), points) if names else table


def reference_of(spec: TaskSpec, file: Path) -> Analysis:
    """Of a pair."""
    with _blaming(file, ""):
        reference = canonical(spec.design, spec.conventions)
    if reference.conventions.estimator not in SENTENCES:
        raise TaskError(
            file, "design.method", f"no twin can be made for it; use one of the estimators {', '.join(SENTENCES)}"
        )
    return reference


def _twin_table(spec: TaskSpec, recipe: Recipe, file: Path) -> Table:
    remedy = f"run `causalverify twin calibrate {shlex.quote(str(file.parent))}`"
    if not recipe.columns:
        raise TaskError(file, "generator", f"the twin has no equations yet; {remedy}")
    shown = [name for name, each in recipe.columns.items() if not each.hidden]
    for name in sorted(set(shown) ^ set(spec.columns)):
        raise TaskError(file, f"columns.{name}", f"only one of [columns] and the twin has it; mend that, or {remedy}")
    reference = reference_of(spec, file)
    try:
        return Simulation(recipe, reference, recipe.seed).table(list(spec.columns))
    except DesignError as error:
        raise TaskError(file, f"generator.columns.{error.field}", str(error)) from None


def _check_columns(spec: TaskSpec, file: Path, table: Table) -> None:
    for field, names in (("columns", spec.columns), ("draws.tied", spec.draws.tied)):
        for name in (name for name in names if name not in table.data.columns):
            raise TaskError(file, f"{field}.{name}", f"{unknown_column(name, table.data.columns)}; rename or remove it")
    with _blaming(file, "", "allow.covariates"):
        table.data.terms(spec.allow.covariates)
    for name, formula in spec.draws.tied.items():
        with _blaming(file, "", f"draws.tied.{name}"):
            table.data.numbers(formula)


def _check_written(text: str, table: Table) -> None:
    if text == UNFINISHED and text not in table.data.columns:
        raise DesignError(f"it is still {UNFINISHED}, and has to name one of {', '.join(table.data.columns[:30])}")


def _check_doubts(spec: TaskSpec, file: Path, table: Table, design: Design, prefix: str) -> None:
    """Of a user's file. The value that a benchmark lists rests on its data as they stand."""
    is_sealed = (file.parent / SEAL_FILE).exists()  # such a pair could not be given an answer
    if isinstance(spec.data, str) and not (spec.listed or is_sealed):
        with _blaming(file, prefix, "design.sample"):
            for doubt in doubts_about(table, design, spec.missing):
                raise TaskError(file, doubt.field, doubt.problem)


def _check_finite(text: str, table: Table) -> None:
    """The reference would drop such a row as missing, and a script would not."""
    numbers = table.data.frame[sorted(table.data.columns_in(text))].select_dtypes("number")
    for row, column in np.argwhere(np.isinf(numbers.to_numpy(dtype=float))):
        raise DesignError(f"{numbers.columns[column]!r} is infinite in row {row + 1} of the data; empty that cell")


def _as_prompted(analysis: Analysis, spec: TaskSpec) -> Analysis:
    """A prompt can fix two conventions of a discontinuity in words, with or without their keys."""
    if analysis.conventions.estimator != "local_polynomial":
        return analysis
    for key, value, words in (
        ("inference", "conventional", _RULES_OUT_CORRECTION),
        ("edges", "included", _INCLUDES_EDGES),
    ):
        if getattr(analysis.conventions, key) is None and words.search(f"{spec.question} {spec.context}"):
            analysis = analysis.but(**{key: value})
    return analysis


@contextlib.contextmanager
def _blaming(file: Path, prefix: str, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except DesignError as error:
        table = "conventions" if error.field in Conventions.model_fields else "design"
        where = field or ".".join(filter(None, (table, error.field)))
        raise TaskError(file, prefix + where, f"{error}. Mend that key or the data") from None
