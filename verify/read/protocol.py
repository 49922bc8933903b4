"""A workflow together with how it was asked for: its committed design, and what the provider did to its reply."""

from dataclasses import replace

from causalverify.references import Design
from causalverify.references.methods import method_named
from causalverify.scenarios.text import text_digest
from causalverify.scenarios.twins.prompts import shown
from causalverify.verify.read.declaration import Declaration
from causalverify.verify.read.discovery import Source
from causalverify.verify.read.exchange import Call, Commitment, Exchange, Imported, RecordError, text_in
from causalverify.verify.read.reply import read_reply
from causalverify.verify.read.workflow import Workflow, read_as_text, read_workflow
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.verdict import OWN_DESIGN, Delivery

_ASK_AGAIN = "the same `causalverify ask` tries again"


def read_as_asked(source: Source, *, as_code: bool = False) -> Workflow:
    """The answer to a track's item is read as text, unless it is wanted `as_code`."""
    exchange = source.exchange
    try:
        workflow = _delivered(source, exchange.record(source.stage), as_code or source.identity.track == ANALYSIS)
        if source.identity.track != ANALYSIS:
            return workflow
        if source.identity.round and not workflow.declaration:
            workflow = replace(workflow, declaration=declared_in(text_in(exchange.reply_file("answer"))))
        if not (source.is_pair and source.identity.arm == OWN_DESIGN):
            return workflow
        return _as_committed(workflow, exchange, source.identity.task)
    except RecordError as error:
        return Workflow(obstacle=f"could not judge: {error}")


def declared_in(reply: str | None) -> Declaration | None:
    return read_reply(reply).declaration if reply else None


def alteration(exchange: Exchange, commitment: Commitment | None, task: str) -> str | None:
    """What shows that a design was changed after its commitment. The prompt for the code quotes the design."""
    later = text_in(exchange.prompt_file("answer"))
    if commitment is None:
        return "commitment.json was removed" if later is not None else None
    if commitment != commitment.sealed() or commitment.task != task:
        return "commitment.json does not fit its hash or its task"
    for file, digest in (
        (exchange.reply_file("design"), commitment.reply_sha256),
        (exchange.prompt_file("design"), commitment.prompt_sha256),
    ):
        if text_digest(text_in(file) or "") != digest:
            return f"{file.name} does not fit the committed hash"
    if later is not None and commitment.design and shown(commitment.design) not in later:
        return "the code was asked for under another design"
    return None


def _delivered(source: Source, call: Call | Imported | None, as_code: bool) -> Workflow:
    if not source.path.exists() and (failed := source.exchange.failure(source.stage)):
        excuse = _excuse(failed)
        return Workflow(fault="no reply came", delivery=_delivery(failed), excuse=excuse, design_excuse=excuse)
    workflow = read_workflow(source) if as_code else read_as_text(source)
    if call is None or call.status == "provider_error" or source.path != source.exchange.reply_file(source.stage):
        return workflow
    if call.reply_sha256 != text_digest(text_in(source.path) or ""):
        return replace(workflow, delivery=_delivery(call).model_copy(update={"status": "edited"}))
    return replace(workflow, delivery=_delivery(call), excuse=_excuse(call), design_excuse=_excuse(call))


def _as_committed(workflow: Workflow, exchange: Exchange, task: str) -> Workflow:
    commitment, call = exchange.commitment(), exchange.record("design")
    if fault := alteration(exchange, commitment, task):
        reason = (
            f"could not judge: the design was changed after its commitment ({fault}); restore {exchange.folder.name}"
        )
        return Workflow(delivery=workflow.delivery, commitment="altered", obstacle=reason)
    if commitment is None:
        first = declared_in(text_in(exchange.reply_file("design")))
        excuse = (call and _excuse(call)) or workflow.design_excuse
        return replace(workflow, commitment="none", declaration=first or workflow.declaration, design_excuse=excuse)
    committed = Declaration(commitment.design, commitment.unreadable) if commitment.design else None
    is_kept = not workflow.declaration or (
        commitment.design and _restates(workflow.declaration.design, commitment.design)
    )
    return replace(
        workflow,
        declaration=committed,
        commitment="kept" if is_kept else "revised",
        design_sha256=commitment.sha256,
        design_excuse=_excuse(call) if call else None,
    )


def _restates(later: Design, committed: Design) -> bool:
    def plain(value: object) -> set[str]:
        return {"".join(str(each).casefold().split()) for each in (value if isinstance(value, tuple) else (value,))}

    stated = later.model_dump(exclude_defaults=True, exclude={"method"})
    same = all(plain(value) == plain(getattr(committed, role)) for role, value in stated.items())
    return same and method_named(later.method) == method_named(committed.method)


def _delivery(call: Call | Imported) -> Delivery:
    return Delivery.model_validate(call.model_dump())


def _excuse(call: Call | Imported) -> str | None:
    is_ours = isinstance(call, Call)
    limit = f"the limit of {call.max_tokens} tokens" if call.max_tokens else "a limit of tokens"
    return {
        "cut_off": f"could not judge: the reply was cut off at {limit}, or of the model's context"
        + "; `causalverify ask` with a higher --max-tokens asks again" * is_ours,
        "filtered": "could not judge: the provider's content filter stopped the reply",
        "provider_error": f"could not judge: the provider gave no reply ({call.error})" + f"; {_ASK_AGAIN}" * is_ours,
    }.get(call.status)
