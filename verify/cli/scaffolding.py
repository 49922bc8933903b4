"""From the options of `task new` and `twin new` to a folder."""

import contextlib
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.references import Conventions, Design, DesignError
from causalverify.references.design import LIST_ROLES
from causalverify.references.methods import estimator_named
from causalverify.references.syntax import find_column
from causalverify.scenarios.spec import FILE_NAME, TaskError, tidy_design, validate
from causalverify.scenarios.twins.building import Request, calibrated_text
from causalverify.verify.read.declaration import split_at_commas
from causalverify.verify.store.files import write_atomically


def request_of(method: str, settings: Sequence[str], roles: dict[str, Any], columns: Sequence[str]) -> Request:
    for role in (*LIST_ROLES, "allow", "distractors"):
        lists = ([text] if find_column(text, columns) else split_at_commas(text) for text in roles[role])
        roles[role] = tuple(dict.fromkeys(text for texts in lists for text in texts if text))
    allowed, distractors = roles.pop("allow"), roles.pop("distractors")
    design = validate(Design, tidy_design({"method": method, **roles}), Path(FILE_NAME))
    told: dict[str, Any] = {"estimator": estimator} if (estimator := estimator_named(method)) else {}
    told |= {"fuzzy": True} if design.method == "rdd" and re.search(r"(?i)fuzzy|\bfrdd?\b", method) else {}
    for key, _, value in (map(str.strip, each.partition("=")) for each in settings):
        if not value:
            raise DesignError(f"{key!r} has no value; write it as KEY=VALUE", "conventions")
        try:
            told[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            told[key] = value
    conventions = validate(Conventions, told, Path(FILE_NAME), "conventions")
    return Request(design, conventions.model_dump(exclude_none=True), allowed, distractors)


def _option(field: str | None) -> str:
    """The option that stands for a field of task.toml, as the start of a message."""
    table, _, key = str(field).removeprefix("design.").partition(".")
    if table in Conventions.model_fields or table == "conventions":
        return f"--convention {key or table}: ".replace(" conventions:", ":")
    if table in (*Design.model_fields, "allow", "distractors"):
        return f"--{table.replace('_', '-')}: "
    return "--from-data: " * (table == "real")


def create_folder(folder: Path, text: str, copies: dict[str, Path], *, calibrate: bool) -> None:
    """Whole or not at all, so that the command can be mended and given again."""
    try:
        existing = next(each for each in folder.absolute().parents if each.exists())
        with tempfile.TemporaryDirectory(prefix=".", dir=existing) as scratch:
            draft = Path(scratch, folder.name)
            draft.mkdir()
            write_atomically(draft / FILE_NAME, [text])
            for name, source in copies.items():
                shutil.copyfile(source, draft / name)
            if calibrate:
                write_atomically(draft / FILE_NAME, [calibrated_text(draft)])
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}); choose another name or place") from None


@contextlib.contextmanager
def blaming_options(columns: Sequence[str] = ()) -> Iterator[None]:
    """A fault in the design is told in terms of the option that gave it."""
    try:
        yield
    except (DesignError, TaskError) as error:
        problem = error.problem if isinstance(error, TaskError) else error
        is_split = "is not a column" in str(problem) and any("," in name for name in columns)
        hint = ". Give a name that holds a comma an option of its own" if is_split else ""
        raise InputError(f"{_option(error.field)}{problem}{hint}. Nothing was written") from None
    except UnicodeError:
        raise InputError(f"an option is not valid UTF-8; leave it out, and write it into {FILE_NAME}") from None
