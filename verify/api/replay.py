"""Replies laid out in a folder as `ask` would store them, so that the command line's own protocol and reader apply."""

import contextlib
import dataclasses
from collections.abc import Iterator
from pathlib import Path

from causalverify.verify.api.messages import Judging, Reply, Turn
from causalverify.verify.ask.conversation import Conversation
from causalverify.verify.ask.transcript import keep_reply, now
from causalverify.verify.ask.wording import Wording
from causalverify.verify.read.discovery import Source
from causalverify.verify.read.exchange import Call, Exchange, Stage
from causalverify.verify.read.protocol import read_as_asked
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.store.files import WriteError

# The reader's own words tell how to ask again on the command line.
_EXCUSES = {
    "cut_off": "could not judge: the reply was cut off at a limit of tokens; raise it and ask again",
    "filtered": "could not judge: the provider's content filter stopped the reply",
    "provider_error": "could not judge: no reply came; ask again",
}


def prompt_after(turn: Turn, wording: Wording, folder: Path) -> str:
    talk = Conversation(wording, turn.arm, 1, folder)
    with _not_the_inputs_fault():
        question = talk.next_question()
        if turn.design_reply is not None:
            _keep(talk.exchange, "design", turn.design_reply)
            question = talk.next_question()
    assert question is not None
    return question.prompt


def workflow_after(request: Judging, wording: Wording | None, folder: Path, *, is_pair: bool) -> Workflow:
    """With a `wording`, the design of the first reply is committed before the second is stored."""
    turn = request.turn
    source = Source(folder / turn.identity.workflow, turn.identity, is_pair)
    if wording:
        prompt_after(turn, wording, source.path.parent)
    with _not_the_inputs_fault():
        _keep(source.exchange, "answer", request.reply)
        workflow = read_as_asked(source)
    excuse, first = _excuse(request.reply), _excuse(turn.design_reply)
    return dataclasses.replace(
        workflow,
        excuse=workflow.excuse and (excuse or first),
        design_excuse=workflow.design_excuse and (first or excuse),
    )


def _keep(exchange: Exchange, stage: Stage, reply: str | Reply) -> None:
    # No file can hold half of a surrogate pair, which a model's tokens can give.
    text = (reply if isinstance(reply, str) else reply.text).encode(errors="replace").decode()
    if isinstance(reply, str):
        keep_reply(exchange, stage, None, text)
        return
    facts = {name: value for name, value in vars(reply).items() if name != "text"}
    call = Call(model="model", max_tokens=0, asked=now(), **facts)
    keep_reply(exchange, stage, call, None if reply.status == "provider_error" else text)


def _excuse(reply: str | Reply | None) -> str | None:
    return _EXCUSES.get(reply.status) if isinstance(reply, Reply) else None


@contextlib.contextmanager
def _not_the_inputs_fault() -> Iterator[None]:
    """The folder is ours, so a refusal to write to it is a fault of the harness."""
    try:
        yield
    except WriteError as error:
        raise OSError(error.cause) from None
