"""Find the workflows of a directory: DIR/<model>/<task>[.<sample>].<ext>."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from causalverify import InputError
from causalverify.verify.verdict import Identity

SUFFIXES = (".md", ".txt", ".py", ".r", ".ipynb")
DESIGN_SUFFIX = ".design.json"

_NOT_WORKFLOWS = frozenset({"readme", "license", "licence", "changelog", "requirements", "notes", "__init__"})
# Folders of tasks, of runs and of libraries may lie among the models' own, which may have a manifest too.
_MARKS_OF_OTHER_FOLDERS = (("task.toml",), ("manifest.json", "verdicts.jsonl"), ("pyvenv.cfg",))


@dataclass(frozen=True)
class Source:
    path: Path
    identity: Identity

    @property
    def design_path(self) -> Path:
        return self.path.with_suffix(DESIGN_SUFFIX)


@dataclass
class Found:
    """`skipped` are files that may have been meant as workflows, but have no ending that is read."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def discover(path: Path, task_ids: Collection[str]) -> Found:
    """Everything under a directory, or one file. A folder within a model's folder extends the model's name."""
    if not path.exists():
        raise InputError(f"{path} does not exist; give a directory of workflows, or one workflow")
    root = path if path.is_dir() else path.parent
    found = Found()
    for file in _files(path, task_ids, set()) if path.is_dir() else [path]:
        name = _printable(file.relative_to(root).as_posix())
        if file.suffix.lower() in SUFFIXES:
            model = name.rpartition("/")[0] or _printable(root.resolve().name)
            task, sample = _task_and_sample(_printable(file.stem), task_ids)
            found.sources.append(Source(file, Identity(workflow=name, model=model, task=task, sample=sample)))
        elif not file.name.lower().endswith(DESIGN_SUFFIX):
            found.skipped.append(name)
    if not found.sources:
        raise InputError(f"{path} holds no workflow; name them <model>/<task>.md, or .txt, .py, .R or .ipynb")
    found.sources.sort(key=lambda source: source.identity.workflow)
    return found


def _files(folder: Path, task_ids: Collection[str], seen: set[Path]) -> Iterator[Path]:
    seen = seen | {folder.resolve()}
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__")))
    except OSError as error:
        raise InputError(f"{folder} cannot be listed ({error.strerror}); check its permissions") from None
    for entry in entries:
        if not os.path.isdir(entry):
            if entry.stem.lower() not in _NOT_WORKFLOWS or entry.stem in task_ids:
                yield entry
        elif entry.resolve() not in seen and not _is_no_models(entry):
            yield from _files(entry, task_ids, seen)


def _is_no_models(folder: Path) -> bool:
    return any(all(os.path.exists(folder / name) for name in marks) for marks in _MARKS_OF_OTHER_FOLDERS)


def _task_and_sample(stem: str, task_ids: Collection[str]) -> tuple[str, str | None]:
    """An id may hold dots, so the longest one that is known wins."""
    parts = stem.split(".")
    known = (length for length in range(len(parts), 0, -1) if ".".join(parts[:length]) in task_ids)
    length = next(known, max(1, len(parts) - 1))
    return ".".join(parts[:length]), ".".join(parts[length:]) or None


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, and JSON must be."""
    return os.fsencode(name).decode(errors="backslashreplace")
