"""The commented task.toml with which a task on a user's own data starts."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from causalverify.references import Data, Design
from causalverify.references.estimators import ESTIMATORS, default_estimator
from causalverify.scenarios.twins.starter import UNFINISHED

_TEXT = """\
# A task. `causalverify reference` on this folder checks it and prints its result.

# A model sees the question, the context and the columns, so they name no method. State all that moves the number:
# the estimand, its units, the sample and the controls. They may stay empty if you only verify scripts.
{story}

# Say what each column is, and when it is measured.
[columns]
{columns}

# The answer key. Its other keys are:
# {roles}
[design]
{design}

# How the reference is computed. A key that you set counts as fixed by the prompt, so say it there.
[conventions]
{conventions}

# Harmless extra controls. To hold any other column fixed is a fault of design.
[allow]
{allow}

# Marks of a missing value beside the usual ones, by column:
# [missing]
# income = [-999, "refused"]

# Other right analyses, as changes to [design] and [conventions]:
# [[alternatives]]
# name = "with another control"
# design = {{ covariates = ["age"] }}
"""
# A text in their place would hide the message that they are missing behind one about their type.
_NUMBERS = {"cutoff": "a number", "first_treated": "a number", "treated_unit": "a number or a name in quotes"}
_WINDOW = "[first, last]"


def open_keys(design: Design, conventions: Mapping[str, Any]) -> list[str]:
    """The keys that the method cannot do without, and that were not given. None is ever guessed."""
    if design.method == "not_identified":
        return []
    if design.method == UNFINISHED:
        return ["method", *(role for role in ("outcome", "treatment") if not getattr(design, role))]
    estimator = ESTIMATORS.get(conventions.get("estimator", "")) or ESTIMATORS[default_estimator(design.method)]
    # Without any effects, a difference in differences would be fitted as a plain difference.
    panel = ("unit", "time") if design.method == "did" and not (design.fixed_effects or design.covariates) else ()
    complete = estimator.complete(design)
    roles = [role for role in dict.fromkeys(estimator.needs + panel) if getattr(complete, role) in (None, ())]
    return roles + [key for key in estimator.needed_keys if key not in conventions]


def scaffold_text(
    story: Mapping[str, str], data: Data, design: Design, conventions: Mapping[str, Any], allowed: Sequence[str]
) -> str:
    """`story` has the keys at the top: the question, the context and the data file."""
    wanted = open_keys(design, conventions)
    roles = design.model_dump(exclude_defaults=True) | {key: UNFINISHED for key in wanted if key in Design.model_fields}
    settings = dict(conventions) | {key: UNFINISHED for key in wanted if key not in Design.model_fields}
    return _TEXT.format(
        story=_lines(story),
        columns="\n".join(f'{_key(name)} = ""  # {_summary(name, data)}' for name in data.columns),
        roles="\n# ".join(textwrap.wrap(", ".join(key for key in Design.model_fields if key not in roles), 118)),
        design=_lines(roles),
        conventions=_lines(settings) or '# vcov = "HC1"',
        allow=_lines({"covariates": allowed}),
    )


def _summary(name: str, data: Data) -> str:
    """It shows how the file was read. No cell is quoted, since a comment cannot escape its text."""
    column = data.frame[name]
    if column.isna().all():
        return "empty"
    kind = f"numbers from {column.min():.6g} to {column.max():.6g}" if name in data.numeric else "text"
    return f"{kind}, {data.levels[name]} distinct" + f", {column.isna().sum()} missing" * bool(column.isna().any())


def _lines(table: Mapping[str, Any]) -> str:
    return "\n".join(
        f"# {key} = {UNFINISHED}: {_NUMBERS.get(key, _WINDOW)}, and remove the #"
        if value == UNFINISHED and (key in _NUMBERS or key.endswith("_window"))
        else f"{key} = {_value(value)}"
        for key, value in table.items()
    )


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    """Not by tomlkit, which leaves invisible characters as they are, and spells some as tomllib cannot read them."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    return str(value).lower()


def _escaped(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    if character == "\n":
        return "\\n"
    return character if character.isprintable() else f"\\U{ord(character):08X}"
