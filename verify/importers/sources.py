"""Read the files of a source, and make names for our own files from its words. Neither is trusted."""

import contextlib
import hashlib
import json
import math
import os
import re
from pathlib import Path
from typing import Any

from causalverify import InputError
from causalverify.scenarios.paths import MEGABYTE, on_disk
from causalverify.scenarios.text import decode

LARGEST_MB = 2000
# A text or a comment that does not close runs to the end, so that nothing is scanned twice.
_SLIP = re.compile(r'(?P<text>"(?s:[^"\\]++|\\.)*+"?)|(?://|#|^```)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)', re.MULTILINE)
_LAST_COMMA = re.compile(r'(?P<text>"(?s:[^"\\]++|\\.)*+"?)|,(?=\s*+[]}])')
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # 1,234 may be a thousand
_LONGEST = 100  # bytes, which leaves room for a sample, an arm and an ending
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def text_of(file: Path) -> str:
    return decode(bytes_of(file)).lstrip("\ufeff").rstrip("\x1a")


def check_size(size: int) -> None:
    if size > LARGEST_MB * MEGABYTE:
        raise InputError(f"it holds more than the {LARGEST_MB:,} MB allowed; split it into several files")


def bytes_of(file: Path) -> bytes:
    if not os.path.isfile(file):
        raise InputError("it is not a file")
    try:
        check_size(file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None


def json_of(text: str) -> Any:
    """With its keys in lower case. It may have comments, trailing commas and a code fence."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text, strict=False, object_hook=_with_plain_keys)
    try:
        return json.loads(without_slips(text), strict=False, object_hook=_with_plain_keys)
    except RecursionError:
        raise InputError("it is not valid JSON, or is nested hundreds of levels deep; flatten it") from None
    except ValueError as error:
        raise InputError(f"it is not valid JSON ({error})") from None


def without_slips(text: str) -> str:
    """They become spaces, so that an error keeps its line and column. json5 is too slow for a whole source."""
    for pattern in (_SLIP, _LAST_COMMA):
        text = pattern.sub(lambda found: found["text"] or re.sub(".", " ", found[0]), text)
    return text


def _with_plain_keys(record: dict[str, Any]) -> dict[str, Any]:
    """A key keeps its spelling where it would otherwise take another's place."""
    found: dict[str, Any] = {}
    for key, value in record.items():
        plain = key.strip().lower()
        found[key if plain in record or plain in found else plain] = value
    return found


def object_in(file: Path) -> dict[str, Any]:
    if not isinstance(found := json_of(text_of(file)), dict):
        raise InputError("it holds no JSON object")
    return found


def file_within(root: Path, name: str) -> Path | None:
    """None if there is no such file. One outside the root would be copied to where scripts read it."""
    try:
        path = on_disk(root / name.replace("\\", "/")).resolve()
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
    text = str(value).replace("\N{MINUS SIGN}", "-").strip()
    try:
        found = float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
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
