"""A task's own data: read from a file or a package, generated, or simulated for a twin."""

import re
import shlex
from pathlib import Path

from causalverify import InputError
from causalverify.references import Analysis, DesignError, canonical
from causalverify.references.syntax import find_column
from causalverify.scenarios.blame import blaming
from causalverify.scenarios.cells import without_marks
from causalverify.scenarios.files import read_table
from causalverify.scenarios.packages import packaged_table
from causalverify.scenarios.spec import (
    PackagedData,
    TaskError,
    TaskSpec,
)
from causalverify.scenarios.table import Table
from causalverify.scenarios.task_files import file_in
from causalverify.scenarios.twins.instructions import SENTENCES
from causalverify.scenarios.twins.recipe import Recipe
from causalverify.scenarios.twins.simulation import Simulation


def table_of(spec: TaskSpec, file: Path) -> Table:
    """The task's own data."""
    if spec.generator:
        return spec.generator.world().table(spec.generator.columns())
    if spec.twin:
        return _twin_table(spec, spec.twin, file)
    try:
        if isinstance(spec.data, PackagedData):
            return Table(without_marks(packaged_table(spec.data, list(spec.columns)).cells, spec.missing))
        return _named_as_shown(read_table(file_in(file.parent, str(spec.data)), spec.missing), spec)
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
    with blaming(file, ""):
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
