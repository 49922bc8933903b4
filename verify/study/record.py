"""study.json, and whether a study's artifacts still fit it."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import Field

from causalverify import InputError
from causalverify.scenarios.text import decode, first_few
from causalverify.verify.report.results import Results, read_results
from causalverify.verify.store import Manifest, RunFolder
from causalverify.verify.store.files import inside
from causalverify.verify.verdict import FORMAT_VERSION, Stored, later_format

FILE_NAME, RUNS, TASKS = "study.json", "runs", "tasks"

_LEFT_BY_SYSTEMS = {".ds_store", "thumbs.db", "desktop.ini", "__pycache__"}
_MOST_NAMED = 5


class Record(Stored):
    """`files` has the hash of every artifact."""

    format_version: int = FORMAT_VERSION
    version: str
    runs: tuple[str, ...] = Field(min_length=1)
    families: dict[str, str] = Field(default_factory=dict)
    files: dict[str, str]


class Study:
    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self.record = _read(self.path / FILE_NAME)

    @property
    def runs(self) -> list[Path]:
        return [inside(self.path / RUNS, name) for name in self.record.runs]

    @property
    def tasks(self) -> Path | None:
        return self.path / TASKS if (self.path / TASKS).is_dir() else None

    def faults(self) -> list[str]:
        """Each artifact that is not as it was frozen."""
        frozen, found = self.record.files, hashes_under(self.path)
        return [
            f"{name} {'is missing' if name not in found else 'was changed' if name in frozen else 'was added'}"
            for name in sorted(frozen.keys() | found.keys())
            if frozen.get(name) != found.get(name)
        ]

    def check(self) -> None:
        if faults := self.faults():
            named = first_few(faults, _MOST_NAMED, "; ")
            raise InputError(f"{self.path} is not as it was frozen ({named}); restore it from a copy, or freeze anew")

    def results(self) -> Results:
        self.check()
        return read_results(self.runs, self.record.families)


def is_study(path: Path) -> bool:
    return (path / FILE_NAME).is_file()


def results_of(paths: Sequence[Path], families: Mapping[str, str]) -> Results:
    """A study stands for its runs."""
    runs: list[Path] = []
    known: dict[str, str] = {}
    for path in paths:
        if is_study(path):
            (study := Study(path)).check()
            runs += study.runs
            known |= study.record.families
        else:
            runs.append(path)
    return read_results(runs, known | dict(families))


def hashes_under(folder: Path) -> dict[str, str]:
    return {name: _hash(folder / name) for part in (RUNS, TASKS) for name in files_under(folder, part)}


def files_under(folder: Path, part: str) -> Iterator[str]:
    """Without those that a file manager leaves behind."""
    for file in sorted((folder / part).rglob("*")):
        name = file.relative_to(folder)
        is_stray = file.name.startswith("._") or _LEFT_BY_SYSTEMS.intersection(map(str.lower, name.parts))
        if not (file.is_dir() or is_stray):
            yield name.as_posix()


def _hash(file: Path) -> str:
    try:
        if not file.is_file():  # a pipe would never end
            return ""
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}); check its permissions") from None


def _read(file: Path) -> Record:
    try:
        content = json.loads(decode(file.read_bytes()))
        if not (later := later_format(file.parent, int(content["format_version"]))):
            return Record.model_validate(content)
    except OSError:
        raise InputError(f"{file.parent} is not a frozen study; give the DIR of a `causalverify freeze`") from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(f"{file} is damaged; restore it from a copy, or freeze anew") from None
    raise InputError(later)


def own_tasks_of(folder: RunFolder, manifest: Manifest) -> Path | None:
    """Where the user's tasks were when the run was made or frozen."""
    way = f"../../{TASKS}" if manifest.frozen else manifest.own_tasks
    return folder.path.resolve() / way if way else None
