"""Names of files, found alike on every system. Windows and macOS ignore case, and macOS splits accents off."""

import os
import re
import stat
import unicodedata
from collections.abc import Collection
from pathlib import Path

from causalverify import InputError

MEGABYTE = 1024 * 1024

_DEEPEST = 100
_STRAY = re.compile(
    r"(\.|__|~\$).*|.*~|#.*#|.*[:\uf03a]zone\.identifier|(eh)?thumbs\.db|desktop\.ini|icon\r"
    r"|\$recycle\.bin|system volume information|lost\+found|@eadir",
    re.IGNORECASE | re.DOTALL,
)


def is_stray(name: str) -> bool:
    """Hidden, or left by a system, an editor or an archive."""
    return bool(_STRAY.fullmatch(name))


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def spelt_like(name: str, names: Collection[str]) -> list[str]:
    """The name itself if it is there, or else all that differ from it only in case, outer spaces or accents' form."""
    wanted = folded(name)
    return [name] if name in names else sorted(each for each in names if folded(each) == wanted)


def on_disk(path: Path) -> Path:
    """The path as the disk spells it, or as given if there is no such file."""
    if os.path.lexists(path) or not 0 < len(path.parts) <= _DEEPEST:
        return path
    parent = on_disk(path.parent)
    try:
        names = spelt_like(path.name, os.listdir(parent))
    except (OSError, ValueError):
        return path
    if len(names) > 1:
        raise InputError(f"{parent} holds both {names[0]} and {names[1]}, and either may be {path.name}; remove one")
    return parent / names[0] if names else path


def read_bounded(path: Path, megabytes: int, remedy: str) -> bytes:
    """A pipe or a device is not waited for."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("it is a folder or a device; name one ordinary file")
    if status.st_size > megabytes * MEGABYTE:
        raise InputError(f"it is larger than the {megabytes} MB allowed; {remedy}")
    return path.read_bytes()
