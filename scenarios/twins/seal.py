"""Freeze a pair by hash, and tell whether it has changed since."""

import datetime
import hashlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from causalverify.scenarios.paths import is_stray
from causalverify.scenarios.spec import FILE_NAME, TaskError, read_spec
from causalverify.scenarios.table import Table
from causalverify.scenarios.text import decode, text_digest

SEAL_FILE = "seal.json"
# It rises when `twin check` asks something new of a pair. A seal of an earlier protocol stays valid.
PROTOCOL = 1

_TWIN = "the twin's data"
# Opening a file in an editor or a spreadsheet is no edit.
_TEXT_FILES = (".toml", ".csv", ".tsv", ".txt", ".md")


class Seal(BaseModel):
    """`contents` are the hashes of each file and of the twin's data. `sha256` covers all the other keys."""

    model_config = ConfigDict(frozen=True)

    protocol: int
    frozen: datetime.date
    contents: dict[str, str]
    replaces: tuple[str, ...] = ()
    sha256: str = ""

    def digest(self) -> str:
        return text_digest(self.model_dump_json(exclude={"sha256"}))


def new_seal(folder: Path, table: Table, replaces: tuple[str, ...] = ()) -> Seal:
    seal = Seal(protocol=PROTOCOL, frozen=datetime.date.today(), contents=_contents(folder, table), replaces=replaces)
    return seal.model_copy(update={"sha256": seal.digest()})


def read_seal(folder: Path) -> Seal | None:
    file = folder / SEAL_FILE
    try:
        seal = Seal.model_validate_json(decode(file.read_bytes()).lstrip("\ufeff"))
    except FileNotFoundError:
        return None
    except (OSError, ValidationError):
        seal = None
    if seal is None or seal.sha256 != seal.digest():
        raise TaskError(file, None, "it is damaged or was edited; restore it, or delete it and freeze the pair again")
    return seal


def edits(folder: Path, seal: Seal, table: Table | None = None) -> list[str]:
    """Without a `table`, only the files are compared."""
    now, then = _contents(folder, table), {name: each for name, each in seal.contents.items() if table or name != _TWIN}
    changed = [name for name in sorted(now.keys() | then.keys()) if now.get(name) != then.get(name)]
    return [
        f"{name} was {'added' if name not in then else 'changed' if name in now else 'removed'}" for name in changed
    ]


def check_seal(folder: Path, table: Table | None = None) -> None:
    if (seal := read_seal(folder)) and (found := edits(folder, seal, table)):
        remedy = "Undo that, or seal it anew with `causalverify twin freeze --again`"
        raise TaskError(
            folder / FILE_NAME, None, f"since the pair was frozen on {seal.frozen}, {' and '.join(found)}. {remedy}"
        )


def check_coverage(folder: Path) -> None:
    """Real data that the seal passed over could be edited unnoticed."""
    real = read_spec(folder / FILE_NAME).real
    if not (real and isinstance(real.data, str) and (folder / real.data).is_file()):
        return
    if (folder / real.data).resolve() not in [(folder / name).resolve() for name in _own_files(folder)]:
        remedy = "Copy it into the pair's folder under a plain name, or remove this line"
        raise TaskError(folder / FILE_NAME, "real.data", f"a seal would not cover {real.data}. {remedy}")


def _contents(folder: Path, table: Table | None) -> dict[str, str]:
    files = {name.as_posix(): _digest(folder / name) for name in _own_files(folder)}
    return files | ({_TWIN: hashlib.sha256(table.csv).hexdigest()} if table else {})


def _own_files(folder: Path) -> list[Path]:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [name for name in names if name.name.lower() != SEAL_FILE and not any(map(is_stray, name.parts))]


def _digest(file: Path) -> str:
    """A checkout on Windows changes the line ends of text, and that is no edit."""
    try:
        raw = file.read_bytes()
    except OSError as error:
        raise TaskError(file, None, f"it cannot be read ({error.strerror}); check its permissions") from None
    return text_digest(decode(raw)) if file.suffix.lower() in _TEXT_FILES else hashlib.sha256(raw).hexdigest()
