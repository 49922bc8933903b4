"""Replies from the logs of Inspect AI, through its own reader."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from causalverify.scenarios.paths import is_stray
from causalverify.verify.extras import require
from causalverify.verify.importers.replies import Reply, Turn, turn
from causalverify.verify.importers.report import Log
from causalverify.verify.importers.request import Contents, Request
from causalverify.verify.importers.sources import check_size, text_of, without_slips, words
from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN

if TYPE_CHECKING:
    from inspect_ai.log import EvalLog, EvalSample
    from inspect_ai.model import ModelOutput

_NOT_LOGS = ("logs.json", "listing.json", "eval-set.json")
_DESIGN_REPLY = "causalverify:design_reply"  # in the store of a sample of causalverify/twins


def read(request: Request, log: Log) -> Contents:
    """A retry repeats the samples of the run that it resumes, and its reply replaces one that never came."""
    require("ask", "reading Inspect's logs")
    found: dict[tuple[object, ...], Reply] = {}
    for run in _logs(request.source, log):
        for sample in run.samples or ():
            key, reply = (run.eval.task_id, run.eval.model, sample.id, sample.epoch), _reply(run, sample, request.model)
            if key not in found or found[key].answer.text is None:
                found[key] = reply
    return Contents(replies=list(found.values()))


def _logs(source: Path, log: Log) -> Iterator["EvalLog"]:
    within = (
        file
        for file in source.rglob("*")
        if file.suffix.lower() in (".eval", ".json") and file.name.lower() not in _NOT_LOGS
        if not any(map(is_stray, file.relative_to(source).parts))
    )
    for file in sorted(within) if source.is_dir() else [source]:
        try:
            run = _log_in(file)
        except Exception as error:  # zip, JSON and pydantic have errors of their own
            log.skip(file.name, f"it is not a log that Inspect can read ({_cause(error)})")
            continue
        if not run.samples:
            log.skip(file.name, "it holds no samples; run the task again without --no-log-samples")
        elif run.status != "success":
            log.flag(file.name, f"the run's status is {run.status}, so samples may be missing")
        yield run


def _log_in(file: Path) -> "EvalLog":
    from inspect_ai.log import read_eval_log

    check_size(file.stat().st_size)
    if file.suffix.lower() != ".json":
        # A path that is not absolute could be taken for an address.
        return read_eval_log(file.resolve(), resolve_attachments=True, format="eval")
    with tempfile.TemporaryDirectory() as folder:  # Inspect reads only plain JSON in UTF-8
        (plain := Path(folder, "log.json")).write_text(without_slips(text_of(file)), encoding="utf-8")
        return read_eval_log(plain, resolve_attachments=True)


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):  # its first line only counts the errors
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:300]
    return str(error).strip().partition("\n")[0]


def _reply(run: "EvalLog", sample: "EvalSample", model: str | None) -> Reply:
    facts, model = sample.metadata or {}, model or run.eval.model
    limit = run.plan.config.max_tokens or run.eval.model_generate_config.max_tokens
    told = {"asked": sample.started_at or run.eval.created, "max_tokens": limit}
    calls = [event for event in sample.events if event.event == "model"]
    design = None
    # A pair's code is asked for in a conversation of its own, so its design is not among the sample's messages.
    if _DESIGN_REPLY in sample.store and calls:
        output, prompt = calls[0].output, calls[0].input[-1].text
        design = _delivered(model, output.completion, output, told | {"prompt": prompt})
    is_unasked = design and design.text is None
    return Reply(
        words(facts.get("task")) or words(sample.id),
        design if design and is_unasked else _answer(sample, [call.output for call in calls], model, told),
        design=design,
        arm=REFERENCE_DESIGN if facts.get("arm") == REFERENCE_DESIGN else OWN_DESIGN,
        sample=sample.epoch,
    )


def _answer(sample: "EvalSample", outputs: list["ModelOutput"], model: str, facts: dict[str, Any]) -> Turn:
    """The model's last message. An error after it is a scorer's, unless the model was asked again and never spoke."""
    messages = sample.messages
    last = max((place for place, each in enumerate(messages) if each.role == "assistant"), default=None)
    limit = sample.limit and f"Inspect's {sample.limit.type} limit was reached"
    error = sample.error.message if sample.error else limit
    facts = facts | {"prompt": next((each.text for each in reversed(messages[:last]) if each.role == "user"), "")}
    if last is None or (error and last < len(messages) - 1):
        return turn(model, None, error=error, **facts)
    own = (each for each in (sample.output, *outputs) if each.choices and each.message.id == messages[last].id)
    return _delivered(model, messages[last].text, next(own, None), facts)


def _delivered(model: str, text: str, output: "ModelOutput | None", facts: dict[str, Any]) -> Turn:
    if output is None:
        return turn(model, text, **facts)
    usage, stop = output.usage, output.stop_reason if output.choices else None
    # Inspect turns some refused requests into a reply whose text is the provider's error.
    is_refused = stop in ("model_length", "content_filter") and not (usage and usage.output_tokens)
    if stop is None or output.error or (is_refused and stop == "model_length"):
        return turn(model, None, error=output.error or text, **facts)
    if usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        facts = facts | {"input_tokens": usage.input_tokens + cached, "output_tokens": usage.output_tokens}
    return turn(model, "" if is_refused else text, stop_reason=stop, **facts)
