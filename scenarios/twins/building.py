"""Make the text of a pair's task.toml: a new one, and one that is calibrated."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from causalverify.references import Analysis, Conventions, Data, Design, DesignError, canonical
from causalverify.references.choices import spelt_out
from causalverify.references.sample import blame
from causalverify.references.syntax import quote
from causalverify.scenarios.provenance import Calibration, Figures
from causalverify.scenarios.spec import FILE_NAME, PackagedData, TaskError, TaskSpec, read_spec
from causalverify.scenarios.task import Problem, on_real_data, task_of
from causalverify.scenarios.task_data import reference_of
from causalverify.scenarios.text import decode
from causalverify.scenarios.twins.calibration import fault_of, recipe_for, tuned
from causalverify.scenarios.twins.figures import check_size, figures_of
from causalverify.scenarios.twins.recipe import Noisy, Recipe
from causalverify.scenarios.twins.simulation import Simulation
from causalverify.scenarios.twins.sketch import sketch
from causalverify.scenarios.twins.starter import UNFINISHED, starter_text, with_placeholders
from causalverify.scenarios.twins.writing import with_calibration

_MOST_DISTRACTORS = 6  # of those that are taken when none are named
_MOST_LABELS = 60
_OPERATOR = re.compile(r"\w\(|[\^*:+/<>=`]")
_NAME = re.compile(r"""`([^`]+)`|'[^']*'|"[^"]*"|(?<![\w.])(?!(?:and|or|not|in)\b)([^\W\d][\w.]*+)(?!\()""")
# Roles that cannot be filled by the very same text as the role that is their key.
_EXCLUDED = {
    "outcome": ("treatment", "instruments", "running", "weights", "covariates", "allow"),
    "treatment": ("instruments", "covariates", "allow"),
    "instruments": ("covariates", "allow"),
}


@dataclass(frozen=True)
class Request:
    """What the builder asked for. A `DesignError` from here names a role, a convention, `allow` or `distractors`."""

    design: Design
    conventions: Mapping[str, Any]
    allowed: Sequence[str] = ()
    distractors: Sequence[str] = ()

    def texts(self) -> Iterator[tuple[str, str]]:
        yield from self.design.texts()
        yield from (("allow", text) for text in self.allowed)
        yield from (("distractors", text) for text in self.distractors)


def text_without_data(asked: Request) -> str:
    """It has no equations yet, so that its names are free to change, and no figures, since ours would be invented."""
    design, needed = with_placeholders(asked.design)
    allowed, distractors = asked.allowed or ["earlier_measure"], asked.distractors or ["later_measure"]
    asked = Request(design, needed | dict(asked.conventions), allowed, distractors)
    columns = list({name.casefold(): name for _, text in asked.texts() for name in _names_in(text)}.values())
    names = Data(pd.DataFrame(columns=columns))
    _check_roles(asked, names)
    reference = canonical(design, Conventions(**asked.conventions))
    sketch(reference, columns, allowed)  # for its account of a design that it cannot take
    return starter_text(_roles(design), _conventions(reference), columns, allowed, names.columns_of(distractors), None)


def text_with_data(asked: Request, data: Data, file: str) -> str:
    """With no outcome, the roles are left for the builder to write."""
    _check_roles(asked, data)
    if not asked.design.outcome:
        blank, needed = with_placeholders(asked.design)
        given = _roles(asked.design)
        roles = {role: [UNFINISHED] if isinstance(each, tuple) else UNFINISHED for role, each in _roles(blank).items()}
        conventions = dict.fromkeys(needed, UNFINISHED) | dict(asked.conventions)
        filled = [name for name in data.columns if not fault_of(name, data)]
        return starter_text(roles | given, conventions, filled, asked.allowed, (), file)
    reference = canonical(asked.design, Conventions(**asked.conventions))
    used = data.columns_of(text for role, text in asked.texts() if role != "distractors")
    others = [
        name for name in data.columns if name not in used and not fault_of(name, data) and _can_distract(name, data)
    ]
    distractors = data.columns_of(asked.distractors) or others[:_MOST_DISTRACTORS]
    columns = used.union(distractors)
    return starter_text(_roles(asked.design), _conventions(reference), columns, asked.allowed, distractors, file)


def calibrated_text(folder: Path, source: Path | None = None, *, keep_equations: bool = False) -> str:
    """`source` is real data that stays outside the folder."""
    file = folder / FILE_NAME
    spec = read_spec(file)
    if not spec.twin:
        raise TaskError(file, None, "it is no pair; start one with `causalverify twin new`")
    _check_written(spec, file)
    reference, recipe, data = reference_of(spec, file), spec.twin, spec.real and spec.real.data
    with _calibrating(file):
        _check_roles(Request(spec.design, {}, spec.allow.covariates), Data(pd.DataFrame(columns=list(spec.columns))))
        if source or data:
            problem = _real_problem(spec, folder, source)
            real = figures_of(reference, problem.table.data)
            if not (keep_equations and recipe.columns):
                stated = data.derive.values() if isinstance(data, PackagedData) else ()
                recipe = recipe_for(problem.key, problem.table.data, stated)
        else:
            real = _typed_figures(spec, file)
            recipe = recipe if recipe.columns else sketch(reference, list(spec.columns), spec.allow.covariates, real)
        _check_equations(spec.model_copy(update={"twin": recipe}), recipe, folder)
        is_kept = keep_equations and spec.twin.columns
        recipe = tuned(recipe, reference, real, resize=not (source or data or is_kept))
        twin = figures_of(reference, Simulation(recipe, reference, recipe.seed).table(list(spec.columns)).data)
    return with_calibration(decode(file.read_bytes()), recipe, Calibration(real=real, twin=twin))


def drawn_too_late(recipe: Recipe, problem: Problem) -> list[str]:
    """Columns that were distractors when the equations were made, and that the key has taken up since."""
    texts = [text for role, text in problem.key.reference.design.texts() if role != "outcome"]
    read, order = problem.table.data.columns_of([*texts, *problem.key.allowed]), list(recipe.columns)
    later = order[order.index(recipe.outcome[0]) + 1 :]
    return [name for name in later if name in read and isinstance(recipe.columns[name], Noisy)]


def _names_in(text: str) -> list[str]:
    """With no data to ask, a text is one name unless it has an operator."""
    if not _OPERATOR.search(text):
        return [text.strip()]
    return [name for quoted, bare in _NAME.findall(text) if (name := quoted or bare)]


def _can_distract(name: str, data: Data) -> bool:
    """No one would take an id or a constant for a part of the design."""
    column, count = data.frame[name], data.levels[name]
    if name not in data.numeric:
        return 1 < count <= min(_MOST_LABELS, len(data) / 2)
    is_id = count == len(data) and (re.search(r"(^|[\W_])id$", name.lower()) or np.ptp(column) == count - 1)
    return count > 1 and not is_id


def _check_roles(asked: Request, data: Data) -> None:
    for role, text in asked.texts():
        with blame(role):
            data.columns_in(text)
    for (role, text), (other, other_text) in itertools.product(asked.texts(), repeat=2):
        is_excluded = role in _EXCLUDED.get(other, ()) and text.casefold() == other_text.casefold()
        if is_excluded or (role == "distractors" != other and data.columns_in(text) & data.columns_in(other_text)):
            raise DesignError(f"{text!r} is also given for {other}; remove it from one of the two", role)


def _check_written(spec: TaskSpec, file: Path) -> None:
    for role in (role for role, text in spec.design.texts() if text == UNFINISHED):
        raise TaskError(file, f"design.{role}", "name its column, or remove the line if the design has none")
    if spec.conventions.treated_unit == UNFINISHED:
        raise TaskError(file, "conventions.treated_unit", "name that unit, as the data spell it")


def _real_problem(spec: TaskSpec, folder: Path, source: Path | None) -> Problem:
    try:
        problem = on_real_data(spec, folder, source).problem
    except TaskError as error:
        if error.field == "design.treatment" and "holds text" in error.problem:
            example = f"{quote(str(spec.design.treatment))} == 'yes'"
            remedy = f'. Give the condition that marks the treated rows, as in "{example}"'
            raise TaskError(error.file, error.field, error.problem.partition(". Mend")[0] + remedy) from None
        raise
    assert problem is not None
    return problem


def _typed_figures(spec: TaskSpec, file: Path) -> Figures:
    if not spec.calibration:
        remedy = "Type the paper's figures under [calibration], with no # before the two lines, or give --from-data"
        raise TaskError(file, "calibration.real", f"there is nothing to calibrate to. {remedy}")
    real = spec.calibration.real
    check_size(real.rows, "calibration.real")
    if real.clusters and not 1 < real.clusters <= real.rows:
        raise TaskError(file, "calibration.real.clusters", "it has to lie between 2 and `rows`; mend or remove it")
    return real


def _check_equations(spec: TaskSpec, recipe: Recipe, folder: Path) -> None:
    shown = {name for name, each in recipe.columns.items() if not each.hidden}
    for name in sorted(shown ^ set(spec.columns)):
        remedy = "Mend that, or delete [generator] and [generator.columns] to get new equations"
        fault = f"only one of [columns] and [generator.columns] has it. {remedy}"
        raise TaskError(folder / FILE_NAME, f"columns.{name}", fault)
    problem = task_of(spec, folder).problem  # it also gives an account of an equation that cannot run
    assert problem is not None
    for name in drawn_too_late(recipe, problem):
        remedy = "Move its equation above, with no pull from the outcome, or delete the equations to get new ones"
        fault = f"the key reads it or allows it, but it is drawn after the outcome. {remedy}"
        raise TaskError(folder / FILE_NAME, f"generator.columns.{name}", fault)


@contextlib.contextmanager
def _calibrating(file: Path) -> Iterator[None]:
    try:
        yield
    except DesignError as error:
        tables = {
            **dict.fromkeys(Design.model_fields, "design"),
            **dict.fromkeys(Conventions.model_fields, "conventions"),
        }
        field = f"{tables[error.field]}.{error.field}" if error.field in tables else error.field
        listed = ". [columns] has to list all that the design reads" * str(error).startswith("there is no column")
        raise TaskError(file, field, f"{error}{listed}") from None
    except (ValidationError, np.linalg.LinAlgError) as error:
        cause = _first_fault(error) if isinstance(error, ValidationError) else error
        remedy = "See whether a column of the design is constant, or follows exactly from the others"
        raise TaskError(file, None, f"no twin could be calibrated ({cause}). {remedy}") from None


def _first_fault(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"][:1]), first["msg"]])


def _roles(design: Design) -> dict[str, Any]:
    return design.model_dump(exclude_defaults=True)


def _conventions(reference: Analysis) -> dict[str, Any]:
    return spelt_out(reference).conventions.model_dump(exclude_none=True, exclude={"edges"})
