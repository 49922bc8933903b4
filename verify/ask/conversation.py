"""The conversation on a task of the four layers: a design if it is a pair's, the code, and perhaps a repair."""

from collections.abc import Sequence
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.text import text_digest
from causalverify.verify.ask.episodes import EpisodeConversation
from causalverify.verify.ask.request import Request
from causalverify.verify.ask.revision import ItemConversation
from causalverify.verify.ask.transcript import Question, Transcript, now
from causalverify.verify.ask.wording import Wording, repair_prompt
from causalverify.verify.read.exchange import Commitment, Stage, text_in
from causalverify.verify.read.protocol import alteration, declared_in
from causalverify.verify.store.files import save_record
from causalverify.verify.tracks.base import Interactive, is_scripted
from causalverify.verify.verdict import OWN_DESIGN


class Conversation(Transcript):
    """`error` is what the first script said when it failed, once that is known."""

    def __init__(self, wording: Wording, arm: str, sample: int, folder: Path) -> None:
        super().__init__(wording.id, arm, sample, folder)
        self.wording = wording
        self.error: str | None = None
        self._commits = wording.is_pair and arm == OWN_DESIGN

    def stages(self) -> Sequence[Stage]:
        return "design", "answer", "repair"

    def next_question(self) -> Question | None:
        """A design that has come in is committed first, and only then are the data shown."""
        exchange = self.exchange
        if self._is_the_users_own():
            return None
        if self._commits and not exchange.commitment() and (question := self._posed("design", self.wording.design())):
            return question
        if question := self._posed("answer", self._answer_prompt()):
            return question
        if self.error is None or exchange.reply_file("repair").exists():
            return None
        first = (text_in(file) or "" for file in (exchange.prompt_file("answer"), self.answer_file()) if file)
        return self._posed("repair", repair_prompt(next(first), next(first), self.error))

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
        save_record(commitment, self.exchange.commitment_file)
        return commitment


def conversations(request: Request, folder: Path) -> list[Transcript]:
    subjects = [
        Wording(each, request.language, confidence=request.confidence) if isinstance(each, Path) else each
        for each in request.entries()
    ]
    return [
        Conversation(subject, arm, sample, folder)
        if isinstance(subject, Wording)
        else EpisodeConversation(subject, sample, folder, request.revisions)
        if isinstance(subject, Interactive) and not is_scripted(subject)
        else ItemConversation(subject, sample, folder, request.revisions)
        for sample in range(1, request.samples + 1)
        for subject in subjects
        for arm in (request.arms if isinstance(subject, Wording) and subject.is_pair else (OWN_DESIGN,))
    ]
