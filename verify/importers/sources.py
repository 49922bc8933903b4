"""Read the files of a source, and make names for our own files from its words. Neither is trusted."""

import hashlib
import json
import math
import os
import re
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.scenarios.text import decode

_LONGEST = 100  # bytes, which leaves room for a sample, an arm and an ending
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def text_of(file: Path) -> str:
    return decode(bytes_of(file)).lstrip("\ufeff")


def bytes_of(file: Path) -> bytes:
    if not os.path.isfile(file):
        raise InputError("it is not a file")
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None


def json_of(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error})") from None


def object_in(file: Path) -> dict[str, Any]:
    if not isinstance(found := json_of(text_of(file)), dict):
        raise InputError("it holds no JSON object")
    return found


def file_within(root: Path, name: str) -> Path | None:
    """None if there is no such file. One outside the root would be copied to where scripts read it."""
    try:
        path = (root / name.replace("\\", "/")).resolve()
    except (OSError, ValueError, RuntimeError):
        return None
    if not path.is_relative_to(root.resolve()):
        raise InputError(f"its data file {name!r:.80} leads out of the source; copy the file itself into it")
    return path if os.path.isfile(path) else None


def words(value: object) -> str:
    """A field as text that can be stored. Sources spell a gap as null or NaN."""
    is_given = isinstance(value, str) or number(value) is not None
    return str(value).encode(errors="replace").decode().strip() if is_given else ""


def number(value: object) -> float | None:
    try:
        found = float(str(value).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def plain_name(text: str, allowed: str = "") -> str:
    """One part of a path on any system, which `verify` does not pass over. `allowed` are marks to keep."""
    name = re.sub(rf"[^\w{re.escape(allowed)}-]", "-", text).lstrip("._ ")
    name = name.encode()[:_LONGEST].decode(errors="ignore").rstrip(". ")
    return f"x-{name}" if _DEVICES.fullmatch(name) else name


def marked(name: str, original: str) -> str:
    """Told apart from the name of anything else, and the same in every import."""
    return f"{name.strip('-') or 'x'}-{hashlib.sha256(original.encode(errors='replace')).hexdigest()[:6]}"


def task_id(text: str) -> str:
    """With no dot, which would start a sample. One that had to change must not become another task's."""
    return text if text and (plain_name(text) == text) else marked(plain_name(text), text)
