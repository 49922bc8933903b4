"""A policy script's way to the system. A copy lies beside the script, and speaks over descriptor 3."""

import json
import os
import sys
from pathlib import Path
from typing import Any


class Refused(Exception):
    """The action was illegal, or cost too much."""


def task() -> dict[str, Any]:
    found: dict[str, Any] = json.loads(Path(__file__).with_name("task.json").read_text())
    return found


def act(action: dict[str, Any]) -> dict[str, Any]:
    """The script ends here if the episode is over."""
    with open(3, "wb", closefd=False) as sending, open(3, "rb", closefd=False) as receiving:
        sending.write(json.dumps(action, default=_plain).encode() + b"\n")
        sending.flush()
        result: dict[str, Any] = json.loads(receiving.readline())
    if result.get("over"):
        sys.stdout.flush()
        os._exit(0)
    if "error" in result:
        raise Refused(result["error"])
    return result


def _plain(value: Any) -> Any:
    """A Series by its labels, numpy's numbers, and any collection."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.tolist() if hasattr(value, "tolist") else list(value)
