"""Replies from the logs of Inspect AI, through its own reader."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causalverify.verify.extras import require
from causalverify.verify.importers.replies import Reply, Turn, turn
from causalverify.verify.importers.report import Log
from causalverify.verify.importers.sources import words
from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN

if TYPE_CHECKING:
    from inspect_ai.log import EvalLog, EvalSample
    from inspect_ai.model import ModelOutput

_NOT_LOGS = ("logs.json", "listing.json", "eval-set.json")


def read(source: Path, model: str | None, log: Log) -> list[Reply]:
    """A retry repeats the samples of the run that it resumes, and its reply replaces one that never came."""
    require("ask", "reading Inspect's logs")
    found: dict[tuple[object, ...], Reply] = {}
    for run in _logs(source, log):
        for sample in run.samples or ():
            key, reply = (run.eval.task_id, run.eval.model, sample.id, sample.epoch), _reply(run, sample, model)
            if key not in found or found[key].answer.text is None:
                found[key] = reply
    return list(found.values())


def _logs(source: Path, log: Log) -> Iterator["EvalLog"]:
    from inspect_ai.log import read_eval_log

    within = (
        file for file in source.rglob("[!.]*") if file.suffix in (".eval", ".json") and file.name not in _NOT_LOGS
    )
    for file in sorted(within) if source.is_dir() else [source]:
        try:
            # A path that is not absolute could be taken for an address.
            run = read_eval_log(file.resolve(), resolve_attachments=True)
        except Exception as error:  # zip, JSON and pydantic have errors of their own
            log.skip(file.name, f"it is not a log that Inspect can read ({str(error).strip().splitlines()[:1]})")
            continue
        if not run.samples:
            log.skip(file.name, "it holds no samples; run the task again without --no-log-samples")
        elif run.status != "success":
            log.flag(file.name, f"the run's status is {run.status}, so samples may be missing")
        yield run


def _reply(run: "EvalLog", sample: "EvalSample", model: str | None) -> Reply:
    facts, model = sample.metadata or {}, model or run.eval.model
    turns = list(_turns(run, sample, model))
    # With a user's message last, the model was asked and never answered. An error after its reply is a scorer's.
    if not (turns and sample.messages[-1].role == "assistant"):
        asked = sample.messages[-1].text if sample.messages else ""
        limit = sample.limit and f"Inspect's {sample.limit.type} limit was reached"
        error = sample.error.message if sample.error else limit
        turns.append(turn(model, None, prompt=asked, error=error, asked=sample.started_at))
    is_staged = facts.get("arm") == OWN_DESIGN and len(turns) > 1
    return Reply(
        words(facts.get("task")) or words(sample.id),
        turns[-1],
        design=turns[0] if is_staged else None,
        arm=REFERENCE_DESIGN if facts.get("arm") == REFERENCE_DESIGN else OWN_DESIGN,
        sample=sample.epoch,
    )


def _turns(run: "EvalLog", sample: "EvalSample", model: str) -> Iterator[Turn]:
    outputs = [event.output for event in sample.events if event.event == "model"]
    by_message = {each.message.id: each for each in (sample.output, *outputs) if each.choices and each.message.id}
    limit = run.plan.config.max_tokens or run.eval.model_generate_config.max_tokens
    prompt = ""
    for message in sample.messages:
        if message.role == "user":
            prompt = message.text
        elif message.role == "assistant":
            is_last = message is sample.messages[-1] and bool(sample.output.choices)
            output = by_message.get(message.id or "", sample.output if is_last else None)
            facts = {"prompt": prompt, "asked": sample.started_at or run.eval.created, "max_tokens": limit}
            yield _delivered(model, message.text, output, facts)


def _delivered(model: str, text: str, output: "ModelOutput | None", facts: dict[str, Any]) -> Turn:
    if output is None:
        return turn(model, text, **facts)
    usage, stop = output.usage, output.stop_reason
    # Inspect turns some refused requests into a reply whose text is the provider's error.
    is_refused = stop in ("model_length", "content_filter") and not (usage and usage.output_tokens)
    if output.error or (is_refused and stop == "model_length"):
        return turn(model, None, error=output.error or text, **facts)
    if usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        facts = facts | {"input_tokens": usage.input_tokens + cached, "output_tokens": usage.output_tokens}
    return turn(model, "" if is_refused else text, stop_reason=stop, **facts)
