"""The optional dependencies, and what to say when one is missing."""

import contextlib
import importlib.metadata
import importlib.util
import json
import os
import re
import shlex
import sys
from typing import Any
from urllib.parse import urlsplit

from causalverify import InputError

_NAME = "causalverify"
_MODULES = {"ask": ("inspect_ai", "Inspect AI"), "dask": ("distributed", "Dask")}


def require(extra: str, purpose: str) -> None:
    module, name = _MODULES[extra]
    if importlib.util.find_spec(module) is None:
        raise InputError(f"{purpose} needs {name}; {remedy(extra)}")


def remedy(extra: str) -> str:
    """The project is on no index, so the command names the place that this copy was installed from."""
    in_a_clone = f'in a clone of causalverify, run `pip install ".[{extra}]"`'
    # A clone's own .egg-info may be found too, and it does not know that place.
    found = sorted(importlib.metadata.distributions(name=_NAME), key=lambda each: not _origin(each))
    if not found:
        return in_a_clone
    origin = _origin(found[0])
    wanted = _from_origin(origin, extra) or _libraries(found[0], extra)
    by_uv = (found[0].read_text("INSTALLER") or "").strip() == "uv"
    pip = ["uv", "pip", "install", "--python", sys.executable] if by_uv else [sys.executable, "-m", "pip", "install"]
    command = f"run `{' '.join(map(_quoted, [*pip, *wanted]))}`"
    return command if origin and "dir_info" not in origin else f"{command}; or, {in_a_clone}"


def _origin(installed: importlib.metadata.Distribution) -> dict[str, Any]:
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError):
        origin: dict[str, Any] = json.loads(installed.read_text("direct_url.json") or "")
        return origin if urlsplit(origin["url"]).scheme else {}
    return {}


def _from_origin(origin: dict[str, Any], extra: str) -> list[str]:
    """Nothing if the place is unknown or gone, or if its address may hold a secret."""
    from urllib.request import url2pathname

    url = urlsplit(origin.get("url", ""))
    path, user = url2pathname(url.path), url.netloc.rpartition("@")[0]
    if not url.scheme or url.query or user not in ("", "git") or (url.scheme == "file" and not os.path.exists(path)):
        return []
    if "dir_info" in origin:
        folder = os.path.join(path, origin["subdirectory"]) if "subdirectory" in origin else path
        return [*["-e"] * bool(origin["dir_info"].get("editable")), f"{folder}[{extra}]"]
    address = origin["url"]
    if vcs := origin.get("vcs_info"):
        # pip before 24.1 refuses such an address without a host.
        address = f"{vcs['vcs']}+{re.sub('^file:///', 'file://localhost/', address)}@{vcs['commit_id']}"
    inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return [f"{_NAME}[{extra}] @ {address}{inside}"]


def _libraries(installed: importlib.metadata.Distribution, extra: str) -> list[str]:
    lines = (line.partition(";") for line in installed.requires or ())
    return [library.strip() for library, _, marker in lines if re.search(f"extra *== *.{extra}.", marker)]


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w:.\\/-]+", word) else f'"{word}"'
