"""Messages over a stream of bytes, between a host and a container whose Pythons may differ.

A message is a line of JSON, and then the byte strings that it mentions by their lengths.
"""

import json
from collections.abc import Iterator
from typing import IO, Any


def encode(message: Any) -> Iterator[bytes]:
    blobs: list[bytes] = []

    def outline(value: Any) -> Any:
        if isinstance(value, bytes):
            blobs.append(value)
            return {"bytes": len(value)}
        if isinstance(value, dict):
            return {"items": [[key, outline(item)] for key, item in value.items()]}
        return list(map(outline, value)) if isinstance(value, list | tuple) else value

    yield json.dumps(outline(message)).encode() + b"\n"
    yield from blobs


def read(stream: IO[bytes]) -> Any:
    """Lists come back as tuples."""

    def filled(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(filled, value))
        if not isinstance(value, dict):
            return value
        if "items" in value:
            return {key: filled(item) for key, item in value["items"]}
        if len(blob := stream.read(value["bytes"])) < value["bytes"]:
            raise EOFError("its container ended unexpectedly")
        return blob

    if not (line := stream.readline()).endswith(b"\n"):
        raise EOFError("its container ended unexpectedly")
    return filled(json.loads(line))
