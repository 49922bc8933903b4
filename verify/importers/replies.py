"""A reply as its source tells it, and how it came to its end."""

import contextlib
import datetime
import re
from dataclasses import dataclass
from typing import Any

from causalverify.scenarios.text import text_digest
from causalverify.verify.importers.sources import number, words
from causalverify.verify.read.exchange import Imported
from causalverify.verify.verdict import OWN_DESIGN

_CUT_OFF = re.compile(r"length|max_?(\w+_)?tokens|context_window|token_limit")
_FILTERED = re.compile(r"filter|safety|recitation|blocklist|prohibited|refusal|guardrail")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'\s]\d{3})+")
_LONGEST_ERROR = 300


@dataclass(frozen=True)
class Turn:
    """`text` is None if no reply came."""

    record: Imported
    text: str | None
    prompt: str = ""


@dataclass(frozen=True)
class Reply:
    """`design` is an earlier turn, which on a pair holds the design. `sample` is the source's own number for it."""

    task: str
    answer: Turn
    design: Turn | None = None
    arm: str = OWN_DESIGN
    sample: int | None = None

    @property
    def model(self) -> str:
        return self.answer.record.model


def turn(model: str, text: str | None, *, prompt: str = "", error: object = None, **facts: Any) -> Turn:
    """`facts` are the stop reason, the time and the counts of tokens, in any form. What makes no sense is left out."""
    stop, problem = words(facts.get("stop_reason"))[:80], words(error)[:_LONGEST_ERROR]
    status = _status(text, stop.casefold(), problem)
    text = None if status == "provider_error" else (text or "").encode(errors="replace").decode()
    record = {
        "model": words(model),
        "status": status,
        "stop_reason": stop or None,
        "error": (problem or "the source holds no text") if text is None else None,
        "reply_sha256": None if text is None else text_digest(text),
        "asked": _time(facts.get("asked")),
        **{key: _count(facts.get(key)) for key in ("input_tokens", "output_tokens", "max_tokens")},
    }
    return Turn(Imported.model_validate(record), text, prompt.encode(errors="replace").decode())


def whole(value: object) -> int | None:
    found = number(value)
    return int(found) if found is not None and found.is_integer() and 0 <= found < 1e12 else None


def _count(value: object) -> int | None:
    """A sheet may group its digits, and no count has decimals."""
    is_grouped = isinstance(value, str) and _GROUPED.fullmatch(value.strip())
    return whole(re.sub(r"\D", "", str(value)) if is_grouped else value)


def _status(text: str | None, stop: str, error: str) -> str:
    if _CUT_OFF.search(stop):
        return "cut_off"
    if _FILTERED.search(stop):
        return "filtered"
    if text and text.strip():
        return "provider_error" if stop == "error" else "complete"
    return "provider_error" if text is None or error or stop == "error" else "empty"


def _time(value: object) -> datetime.datetime | None:
    with contextlib.suppress(ValueError):
        return datetime.datetime.fromisoformat(words(value))
    return None
