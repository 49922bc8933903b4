"""Find tasks by id: the shipped ones, and a user's."""

import os
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.paths import folded, is_stray, on_disk, spelt_like
from causalverify.scenarios.spec import FILE_NAME, nearest

# It rises when a shipped scenario's story or key is mended. Its data never change, and a test holds their hashes.
CATALOGUE_VERSION = 1

_SHIPPED = tuple(Path(__file__).parent / name for name in ("shipped", "generated", "pairs", "contexts"))


def find_tasks(user_folder: Path | None = None) -> dict[str, Path]:
    """Each task's folder, by id. On a clash the user's wins."""
    if user_folder is None:
        return dict(sorted(item for folder in _SHIPPED for item in _tasks_in(folder).items()))
    return dict(sorted((find_tasks() | tasks_under(user_folder)).items()))


def tasks_under(folder: Path) -> dict[str, Path]:
    """A user's tasks alone. The folder may be one task itself."""
    if not os.path.isdir(folder):
        is_id = str(folder) in find_tasks() and not os.path.lexists(folder)
        hint = ". It is a shipped task's id, which needs no --tasks; `verify --task` keeps that task alone" * is_id
        remedy = f"give the folder of a {FILE_NAME}, or the one above it"
        raise InputError(f"{folder} holds no task, since it is no folder; {remedy}{hint}")
    own = {folder.resolve().name: folder} if _is_task(folder) else _tasks_in(folder)
    if not own:
        hint = ". For the items there, give their --track" * any(folder.glob("*.items.jsonl"))
        raise InputError(f"{folder} holds no task; a task is a folder in it with a {FILE_NAME}{hint}")
    return own


def holds_tasks(folder: Path) -> bool:
    return folder.is_dir() and (_is_task(folder) or bool(_tasks_in(folder)))


def locate_task(name: str, user_folder: Path | None = None) -> Path:
    """The folder of a task that is given by its folder, its file or its id."""
    path = Path(name)
    if folded(path.name) == FILE_NAME and _is_task(path.parent):
        return on_disk(path).parent
    if os.path.isdir(path) and _is_task(path):
        return path
    tasks = find_tasks(user_folder)
    ids = spelt_like(name, tasks)
    if not ids and _is_task(path):
        return on_disk(path)
    if len(ids) != 1:
        hint = f"the nearest id is {nearest(name, tasks)!r}"
        raise InputError(f"{name!r} is neither a task's id nor a folder with a {FILE_NAME}; {hint}")
    return tasks[ids[0]]


def _tasks_in(folder: Path) -> dict[str, Path]:
    return {each.name: each for each in sorted(folder.glob("*/")) if not is_stray(each.name) and _is_task(each)}


def _is_task(folder: Path) -> bool:
    """If a task were passed over for its file's name, a shipped one of the same id would answer for it."""
    if os.path.isfile(on_disk(folder / FILE_NAME)):
        return True
    if os.path.isfile(misnamed := on_disk(folder / f"{FILE_NAME}.txt")):
        raise InputError(f"{misnamed} has an ending that its editor added; rename it to {FILE_NAME}")
    return False
