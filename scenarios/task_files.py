"""The files that a task consists of, and their hash."""

import contextlib
import hashlib
import os
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios import limits
from causalverify.scenarios.packages import packaged_file
from causalverify.scenarios.paths import MEGABYTE, is_stray, on_disk
from causalverify.scenarios.spec import FILE_NAME, PackagedData, read_spec

# Stored runs name a shipped task by its hash. These had other words, and the same data and key: from hash to hash.
_REWORDED = {
    "3a166134278fb8b7": "857fa91400d137d1",  # college-proximity
    "f6667f83424eea7f": "d2e9f2f7b1db042c",  # insurance-peers
    "8a8b5d171e4bc8df": "f71f8703e8a7a886",  # result-vouchers
    "00135038eb08a17b": "646b724aad7f13e1",  # parents-schooling
    "07b4265389284ec4": "bdd5244dca5c47ac",  # self-defence-laws
    "ab3dc54a53218d41": "0fdf47d5d1f1e5de",  # training-grants
}


def task_digest(folder: Path) -> str:
    """Changes when the task's file or its data does."""
    return hashlib.sha256(b"".join(map(_file_digest, task_files(folder)))).hexdigest()


def has_digest(folder: Path | None, digest: str) -> bool:
    """Whether a task is there, and still gives the verdicts that it gave."""
    with contextlib.suppress(InputError):
        now = task_digest(folder) if folder else ""
        return bool(now) and (now == digest or now[:16] == _REWORDED.get(digest[:16]))
    return False


def task_files(folder: Path) -> list[Path]:
    file = folder / FILE_NAME
    spec = read_spec(file)
    source = spec.real.data if spec.real else spec.data
    paths = [on_disk(file), *(path for path in sorted(folder.glob("*")) if spec.twin and not is_stray(path.name))]
    with contextlib.suppress(InputError):  # loading the task says what is wrong
        paths += [packaged_file(source) if isinstance(source, PackagedData) else file_in(folder, source or FILE_NAME)]
    return paths


def file_in(folder: Path, name: str) -> Path:
    """As Windows would find it."""
    return folder / name if os.path.lexists(folder / name) else on_disk(folder / name.strip().replace("\\", "/"))


def _file_digest(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        if path.is_file() and path.stat().st_size <= limits.LARGEST_MB * MEGABYTE:  # any other is refused on loading
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return b""
