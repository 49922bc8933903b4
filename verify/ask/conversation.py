"""One sample of one task in one arm. All its state is in its files, so it resumes from wherever it stopped."""

import datetime
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.text import text_digest
from causalverify.verify.ask.request import Endpoint, Request
from causalverify.verify.ask.wording import Wording, repair_prompt
from causalverify.verify.read.discovery import SUFFIXES
from causalverify.verify.read.exchange import REFERENCE, Call, Commitment, Exchange, Stage, text_in
from causalverify.verify.read.protocol import alteration, declared_in
from causalverify.verify.store.files import write_atomically
from causalverify.verify.verdict import OWN_DESIGN, REFERENCE_DESIGN, Stored

_STAGES: tuple[Stage, ...] = ("design", "answer", "repair")
_ELSEWHERE = "Give the same options as then, or another --out"


@dataclass(frozen=True)
class Question:
    stage: Stage
    prompt: str


class Conversation:
    """`error` is what the first script said when it failed, once that is known."""

    def __init__(self, wording: Wording, arm: str, sample: int, folder: Path) -> None:
        self.wording, self.arm, self.sample = wording, arm, sample
        parts = [wording.id, *[str(sample)] * (sample > 1), *[REFERENCE] * (arm == REFERENCE_DESIGN)]
        self.exchange = Exchange(folder / ".".join(parts))
        self.error: str | None = None
        self._commits = wording.is_pair and arm == OWN_DESIGN

    def next_question(self) -> Question | None:
        """Stores the prompt. A design that has come in is committed first, and only then are the data shown."""
        exchange = self.exchange
        if self.answer_file() and not exchange.prompt_file("answer").exists():
            return None  # a workflow of the user's own, whose prompt we do not know
        if self._commits and not exchange.commitment() and (question := self._posed("design", self.wording.design())):
            return question
        if question := self._posed("answer", self._answer_prompt()):
            return question
        if self.error is None or exchange.reply_file("repair").exists():
            return None
        first = (text_in(file) or "" for file in (exchange.prompt_file("answer"), self.answer_file()) if file)
        return self._posed("repair", repair_prompt(next(first), next(first), self.error))

    def answer_file(self) -> Path | None:
        stem = self.exchange.stem
        files = (stem.with_name(stem.name + ending) for ending in (*SUFFIXES, ".R"))
        return next((file for file in files if file.exists()), None)

    def keep(self, stage: Stage, call: Call, reply: str | None) -> None:
        keep_reply(self.exchange, stage, call, reply)

    def calls(self) -> Iterator[Call]:
        return filter(None, map(self.exchange.call, _STAGES))

    def check_against(self, endpoint: Endpoint) -> None:
        for call in (call for call in self.calls() if call.status != "provider_error"):
            if (call.model, call.temperature) != (endpoint.model, endpoint.temperature):
                then = f"{call.model} at {'its default' if call.temperature is None else call.temperature} temperature"
                raise InputError(f"{self.exchange.folder} holds a reply of {then}. {_ELSEWHERE}")

    def reopen_if_cut_below(self, max_tokens: int) -> None:
        """A reply that a lower limit cut off is set aside with all that followed it. A committed design stays."""
        exchange, commitment = self.exchange, self.exchange.commitment()
        for position, stage in enumerate(_STAGES):
            call, is_final = exchange.call(stage), stage == "design" and commitment and commitment.design
            if call and call.stop_reason == "max_tokens" and call.max_tokens < max_tokens and not is_final:
                return self._set_aside(_STAGES[position:])
        return None

    def _set_aside(self, stages: tuple[Stage, ...]) -> None:
        exchange = self.exchange
        places = (exchange.folder / "earlier" / str(number) for number in itertools.count(1))
        place = next(each for each in places if not each.exists())
        place.mkdir(parents=True)
        # The last stage first and each record last, so that after a kill the rest is set aside too.
        for stage in reversed(stages):
            files = [exchange.reply_file(stage), exchange.prompt_file(stage), exchange.call_file(stage)]
            for file in [exchange.commitment_file] * (stage == "design") + files:
                if file.exists():
                    file.rename(place / file.name)

    def _answer_prompt(self) -> str:
        if not self._commits:
            return self.wording.reference() if self.wording.is_pair else self.wording.single()
        exchange = self.exchange
        stored = exchange.commitment()
        if fault := alteration(exchange, stored, self.wording.id):
            raise InputError(f"the design in {exchange.folder} was changed after its commitment ({fault}); restore it")
        self._posed("design", self.wording.design())
        return self.wording.code((stored or self._commit()).design)

    def _commit(self) -> Commitment:
        prompt, reply = (
            text_in(file("design")) or "" for file in (self.exchange.prompt_file, self.exchange.reply_file)
        )
        declared = declared_in(reply)
        commitment = Commitment(
            task=self.wording.id,
            design=declared.design if declared else None,
            unreadable=dict(declared.unreadable) if declared else {},
            prompt_sha256=text_digest(prompt),
            reply_sha256=text_digest(reply),
            committed=now(),
        ).sealed()
        _save(commitment, self.exchange.commitment_file)
        return commitment

    def _posed(self, stage: Stage, prompt: str) -> Question | None:
        """None if it has been answered."""
        file, text = self.exchange.prompt_file(stage), f"{prompt}\n"
        stored = text_in(file)
        is_same = stored is not None and text_digest(stored) == text_digest(text)
        is_answered = self.answer_file() if stage == "answer" else self.exchange.reply_file(stage).exists()
        if is_answered and stored is not None and not is_same:
            raise InputError(f"{file} was answered, and the task or the options have changed since. {_ELSEWHERE}")
        if not is_same:
            write_atomically(file, [text])
        return None if is_answered else Question(stage, prompt)


def conversations(request: Request, folder: Path) -> list[Conversation]:
    wordings = [Wording(each, request.language, confidence=request.confidence) for each in request.folders()]
    return [
        Conversation(wording, arm, sample, folder)
        for sample in range(1, request.samples + 1)
        for wording in wordings
        for arm in (request.arms if wording.is_pair else (OWN_DESIGN,))
    ]


def keep_reply(exchange: Exchange, stage: Stage, call: Call | None, reply: str | None) -> None:
    """The record goes first: a reply without one would lose the fact that it was cut off."""
    if call:
        digest = None if reply is None else text_digest(reply)
        _save(call.model_copy(update={"reply_sha256": digest}), exchange.call_file(stage))
    if reply is not None:
        write_atomically(exchange.reply_file(stage), [reply])


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC).replace(microsecond=0)


def _save(record: Stored, file: Path) -> None:
    write_atomically(file, [json.dumps(record.model_dump(mode="json"), indent=1), "\n"])
