"""Bytes from a user's file, as text."""

import hashlib
import json
import re
from collections.abc import Sequence

# A byte-order mark, an accented letter or a dash, as UTF-8 spells them. In Windows-1252 they spell no word.
_OF_UTF8 = re.compile(rb"\A\xef\xbb\xbf|\xc3[\xa0-\xbf]|\xe2\x80[\x80-\xbf]")
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}


def decode(raw: bytes) -> str:
    """Any Unicode encoding, with or without its mark, or else what Windows saves. Line ends become \\n."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        if _OF_UTF8.search(raw):  # two files were joined, and one label must not become two
            text = raw.decode("utf-8-sig", errors="surrogateescape").translate(_STRAY_BYTES)
        else:
            text = raw.decode("cp1252", errors="replace")
    return _with_plain_line_ends(text)


def text_digest(text: str) -> str:
    """The same however the file that holds it ends its lines."""
    return hashlib.sha256(_with_plain_line_ends(text).lstrip("\ufeff").encode(errors="replace")).hexdigest()


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def first_few(names: Sequence[str], most: int, between: str = ", ") -> str:
    return between.join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
