"""Try a task as `verify` will, and write it as DIR/tasks/<id>, unless something else lies there."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from causalverify import InputError
from causalverify.references import Fit
from causalverify.scenarios.draws import draws_of
from causalverify.scenarios.files import read_table
from causalverify.scenarios.spec import FILE_NAME, TaskError, TaskSpec, validate
from causalverify.scenarios.table import Table
from causalverify.scenarios.task import task_of
from causalverify.scenarios.twins.arms import for_own_design
from causalverify.verify.importers.report import ImportedTask, Log
from causalverify.verify.importers.sources import bytes_of
from causalverify.verify.store.files import write_bytes_atomically

TASKS = "tasks"

Keys = dict[str, Any]


@dataclass(frozen=True)
class DataFile:
    path: Path
    table: Table

    @classmethod
    def read(cls, path: Path) -> "DataFile":
        return cls(path, read_table(path))

    def keys(self, expected_at: str) -> Keys:
        """`expected_at` is where the source told scripts to read it. A path that no script can have is left out."""
        name = self.path.name.lower()
        keys = {"data": f"data{Path(name.removesuffix('.gz')).suffix}{'.gz' * name.endswith('.gz')}"}
        keys |= {"data_path": expected_at} if _is_data_path(expected_at) else {}
        return keys | {"columns": dict.fromkeys(self.table.data.columns, "")}


@dataclass(frozen=True)
class Draft:
    """`keys` are those of task.toml."""

    entry: ImportedTask
    keys: Keys
    data: DataFile | None = None


# By what each is called in its source. They are made one at a time, since each holds its data.
Drafts = dict[str, Callable[[], Draft]]


def tried(keys: Keys, data: DataFile) -> tuple[Keys, Fit]:
    """The keys without the alternatives that this data cannot fit, and the reference. One bad task stops a run."""
    while True:
        try:
            task = task_of(validate(TaskSpec, keys, Path(FILE_NAME)), Path(), data.table)
            assert task.problem
            draws_of(task, for_own_design(task.problem), 2)
            return keys, task.problem.reference
        except TaskError as error:
            if not (found := re.match(r"alternatives\[(\d+)\]", error.field or "")):
                problem = re.sub(r"\. (Mend that key|Add such a column).*", "", error.problem)
                raise InputError(f"{error.field}: {problem}") from None
            others = keys["alternatives"]
            keys = keys | {"alternatives": others[: int(found[1]) - 1] + others[int(found[1]) :]}


class TaskWriter:
    def __init__(self, out: Path, log: Log) -> None:
        self._out, self._log, self._seen = out, log, set[str]()

    def write(self, subject: str, make: Callable[[], Draft]) -> None:
        try:
            draft = make()
        except InputError as error:
            return self._log.skip(subject, error)
        entry = draft.entry
        if entry.id.casefold() in self._seen:
            return self._log.skip(entry.id, "an earlier task of the source has this id; rename one of them")
        self._seen.add(entry.id.casefold())
        folder = self._folder(entry)
        # The task's own file goes last, so that a kill leaves no task without its data.
        files = {folder / draft.keys["data"]: bytes_of(draft.data.path)} if draft.data else {}
        files[folder / FILE_NAME] = _toml(draft.keys).encode()
        if folder.name != entry.id or any(_holds_other(path, content) for path, content in files.items()):
            return self._log.skip(entry.id, f"{TASKS}/ has another version, which is kept; remove it to import this")
        lacking = {path: content for path, content in files.items() if not path.exists()}
        for path, content in lacking.items():
            write_bytes_atomically(path, [content])
        return self._log.tasks.append(entry.model_copy(update={"written": bool(lacking)}))

    def _folder(self, entry: ImportedTask) -> Path:
        """One that differs only in case is the same folder on some systems."""
        home = self._out / TASKS
        names = sorted(os.listdir(home)) if home.is_dir() else []
        alike = (name for name in names if name.casefold() == entry.id.casefold() and entry.id not in names)
        return home / next(alike, entry.id)


def _holds_other(path: Path, content: bytes) -> bool:
    if os.path.lexists(path.parent) and not path.parent.is_dir():
        return True
    return os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content)


def _is_data_path(path: str) -> bool:
    try:
        return bool(validate(TaskSpec, {"data_path": path, "design": {"method": "regression"}}, Path()).data_path)
    except TaskError:
        return False


def _toml(keys: Keys) -> str:
    document = {key: value for key, value in keys.items() if value not in ("", [], {}, None)}
    if others := document.pop("alternatives", None):
        document["alternatives"] = [{key: _inline(value) for key, value in each.items() if value} for each in others]
    # Controls are spelled as TOML 1.0 has them; tomlkit would write an escape as \e, which tomllib refuses.
    return re.sub(r"\\(.)", lambda found: r"\u001b" if found[1] == "e" else found[0], tomlkit.dumps(document))


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table
