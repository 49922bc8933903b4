"""The verifiers that an evaluation shares: opened when a sample needs one, and closed when the evaluation ends."""

import os
from pathlib import Path
from typing import Any

from inspect_ai.hooks import Hooks, RunEnd, hooks

import causalverify
from causalverify import InputError

_open: dict[tuple[tuple[str, Any], ...], "causalverify.Verifier"] = {}


def verifier(choices: dict[str, Any]) -> "causalverify.Verifier":
    given = with_secret(choices)
    key = tuple(sorted(given.items()))
    if key not in _open:
        _open[key] = causalverify.Verifier(**given)
    return _open[key]


def with_secret(choices: dict[str, Any]) -> dict[str, Any]:
    """`choices` are logged, so their salt names the place of the secret. No error quotes it."""
    if choices.get("salt") is None:
        return choices
    kind, _, place = str(choices["salt"]).partition(":")
    if kind not in ("env", "file"):
        remedy = "Set CAUSALVERIFY_SALT, or give salt=env:NAME or salt=file:PATH"
        raise InputError(f"Inspect writes a task's arguments to its log, so the salt itself cannot be one. {remedy}")
    try:
        secret = os.environ.get(place) if kind == "env" else Path(place).read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        secret = None
    if not secret:
        where = "variable" if kind == "env" else "file"
        raise InputError(f"the {where} {place!r} is missing, empty or unreadable; put the salt there")
    return choices | {"salt": secret}


@hooks(name="sandbox", description="Closes the sandbox of causalverify.")
class _Closing(Hooks):
    def enabled(self) -> bool:
        """So that evaluations which do not use us neither announce nor call it."""
        return bool(_open)

    async def on_run_end(self, data: RunEnd) -> None:
        while _open:
            await _open.popitem()[1].aclose()
