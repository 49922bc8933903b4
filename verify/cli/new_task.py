"""The command `task new`."""

import os
import re
import shlex
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.references.methods import STRATEGIES, method_named
from causalverify.references.sample import blame
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.doubts import alike_labels
from causalverify.scenarios.files import ending_of, read_table
from causalverify.scenarios.paths import is_stray, on_disk
from causalverify.scenarios.scaffold import open_keys, scaffold_text
from causalverify.scenarios.spec import FILE_NAME, TaskError, spec_in
from causalverify.scenarios.table import Table
from causalverify.scenarios.task import task_of
from causalverify.scenarios.twins.starter import UNFINISHED
from causalverify.verify.cli.scaffolding import blaming_options, create_folder, request_of
from causalverify.verify.cli.tasks import run_reference
from causalverify.verify.report.terminal import console, say


def run_new(
    source: Path,
    out: Path | None,
    method: str | None,
    question: str,
    context: str,
    conventions: Sequence[str],
    **roles: Any,
) -> None:
    if method is not None and not method_named(method):
        raise InputError(f"--method: {method!r} names no one method; choose from {', '.join(STRATEGIES)}")
    if not os.path.lexists(source := on_disk(source)):
        raise InputError(f"there is no file {source}; check its path")
    table, folder = read_table(source), out or Path(_id_for(source))
    _check_place(folder)
    story = {"question": question, "context": context, "data": f"data{ending_of(source)}"}
    with blaming_options(table.data.columns):
        "".join(map(str, (question, context, *conventions, *filter(None, roles.values())))).encode()
        asked = request_of(method or UNFINISHED, conventions, roles | {"distractors": ()}, table.data.columns)
        for role, text in asked.texts():
            with blame(role):
                table.data.columns_in(text)
        text = scaffold_text(story, table.data, asked.design, asked.conventions, asked.allowed)
        wanted = open_keys(asked.design, asked.conventions)
        left = f"Replace {UNFINISHED} in it for {', '.join(wanted)}" if wanted else _doubt(text, folder, table)
    create_folder(folder, text, {story["data"]: source}, calibrate=False)
    say(console(), f"Wrote {folder / FILE_NAME}, for {len(table.data):,} rows and {len(table.data.columns):,} columns.")
    for name in (name for name in table.data.columns if name not in table.data.numeric):
        if pair := alike_labels(table.data.frame[name]):
            found = f"In {name!r}, {pair[0]!r:.60} and {pair[1]!r:.60} count as two groups"
            say(console(), f"{found}. If they are one, spell them alike in {folder / story['data']}.", "yellow")
    if folder.name in find_tasks():
        say(console(), f"With --tasks it takes the place of the shipped task {folder.name}.", "yellow")
    if left:
        say(console(), f"{left}. Then run `causalverify reference {_quoted(folder)}`.", "yellow")
        return
    if asked.design.method != "not_identified":
        run_reference(str(folder.absolute()), None, as_json=False)
    _print_next(folder, has_question=bool(question))


def _id_for(source: Path) -> str:
    stem = unicodedata.normalize("NFC", source.name[: -len(ending_of(source))])
    return "-".join(re.findall(r"[^\W_]+(?:_[^\W_]+)*", stem.lower())) or "task"


def _check_place(folder: Path) -> None:
    if not folder.name.strip(". ") or is_stray(folder.name) or not folder.name.isprintable():
        remedy = "give --out a new folder whose name starts with a letter or a digit"
        raise InputError(f"{folder.name or str(folder)!r} cannot be a task's id; {remedy}")
    if os.path.lexists(folder):
        raise InputError(f"{folder} exists, and is left as it is; give --out a new folder")


def _doubt(text: str, folder: Path, table: Table) -> str | None:
    """Loads the task. A cell that may be missing is settled in its file, and any other fault in the options."""
    try:
        task_of(spec_in(text.encode(), folder / FILE_NAME), folder, table)
    except TaskError as error:
        if not str(error.field).startswith("missing."):
            raise
        return f"Settle {error.field} in it: {error.problem}"
    return None


def _print_next(folder: Path, *, has_question: bool) -> None:
    shown = _quoted(folder)
    say(console(), f"Next, {'' if has_question else 'write its question and '}describe its columns. Then:")
    say(console(), f"  causalverify audit {shown}  # does it tell right from wrong?")
    say(console(), f"  causalverify prompt {shown}  # what to ask a model")
    say(console(), f"  causalverify verify replies --tasks {shown}  # with its reply in replies/MODEL/{folder.name}.md")


def _quoted(folder: Path) -> str:
    return shlex.quote(f"./{folder}" if str(folder).startswith("-") else str(folder))
