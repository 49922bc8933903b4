"""The page's data: a short entry for each workflow, and its details in packed chunks that are opened on demand."""

import base64
import gzip
import itertools
import json
from collections.abc import Iterator
from typing import Any

from causalverify.references.analysis import yardstick
from causalverify.verify.report.explanation import candidates, circumstances, telling_draw
from causalverify.verify.report.results import Results
from causalverify.verify.report.rows import Row
from causalverify.verify.report.tables.failures import gap_of
from causalverify.verify.report.terminal import escaped
from causalverify.verify.store import RunFolder
from causalverify.verify.verdict import Verdict

PER_CHUNK = 50

_LONGEST_TEXT = 100_000
_MARKS = {True: "p", False: "f", "undeclared": "u", "harness": "h", "not_applicable": "n"}


class Workflows:
    def __init__(self, results: Results) -> None:
        self._results = results

    def index(self) -> Iterator[list[str]]:
        for row in self._results.every_row():
            causes = [f"left out: {gap}"] if (gap := gap_of(row)) else row.causes
            marks = "".join(_MARKS[mark] for mark in row.marks)
            checks = ",".join(row.score.marks) if row.score else ""
            names = row.workflow, *row.respondent, row.task, row.entry.method, row.entry.kind, marks, checks, *causes
            yield list(map(escaped, names))

    def chunks(self) -> Iterator[str]:
        folders = self._results.folders
        details = (_details(row, verdict, folders[row.run]) for row, verdict in self._results.verdicts())
        while chunk := list(itertools.islice(details, PER_CHUNK)):
            yield base64.b64encode(gzip.compress(json.dumps(chunk).encode(), 6, mtime=0)).decode()


def _details(row: Row, verdict: Verdict, folder: RunFolder) -> Any:
    recovery = verdict.recovery
    draws = [
        draw.model_dump() | {"unit": yardstick(draw.reference_estimate, draw.reference_se)} for draw in recovery.draws
    ]
    traps = [f"traps: {', '.join(row.entry.traps)}"] * bool(row.entry.traps)
    return _as_shown(
        {
            "facts": [*traps, *circumstances(verdict), *(f"flag on the task: {flag}" for flag in verdict.flags)],
            "reasons": [layer.reason for layer in verdict.checks.values()],
            "fields": [[name, field.model_dump()] for name, field in verdict.design.fields.items()],
            "observed": verdict.design.observed,
            "recovery": recovery.model_dump(include={"within_band", "exact", "faithful", "diagnosis"}),
            "draws": draws,
            "texts": [[title, text] for title, text in _texts(verdict, folder) if text and text.strip()],
        }
    )


def _texts(verdict: Verdict, folder: RunFolder) -> Iterator[tuple[str, str | None]]:
    source = folder.replies.source(verdict)
    seen = folder.observation(verdict.workflow)
    if not source.path.exists() and not (verdict.reply and verdict.reply.status == "provider_error"):
        yield "Reply", "This run does not hold the reply. The same `causalverify verify` adds it."
    if source.path.suffix.lower() in (".md", ".txt") or not seen:
        yield "Reply", folder.text(source.path)
    yield "Estimates that it printed", candidates(verdict)
    if seen and seen.runs:
        draw = telling_draw(seen)
        run, where = seen.runs[draw], f" on hidden draw {draw}" * bool(draw)
        yield "Code that ran", folder.script(verdict.workflow, seen.language)
        yield "Actions", run.log
        yield f"Output{where}", run.stdout
        yield f"Errors and warnings{where}", run.stderr
        yield f"result.json{where}", run.result_file
    yield "Declared design", folder.text(source.design_path)
    yield "Reply with the committed design", folder.text(source.exchange.reply_file("design"))
    yield "Prompt", folder.text(source.exchange.prompt_file(source.stage))


def _as_shown(value: Any) -> Any:
    if isinstance(value, str):
        rest = len(value) - _LONGEST_TEXT
        return escaped(value[:_LONGEST_TEXT], lines=True) + f"\n[{rest} characters left out]" * (rest > 0)
    if isinstance(value, dict):
        return {key: _as_shown(each) for key, each in value.items()}
    return [_as_shown(each) for each in value] if isinstance(value, list | tuple) else value
