"""Bytes from a user's file, as text."""

import json


def decode(raw: bytes) -> str:
    """Any Unicode encoding, with or without its mark, or else what Windows saves. Line ends become \\n."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
