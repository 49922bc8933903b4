"""The conversation on an interactive item: one action for each request, until the episode is over."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from causalverify import InputError
from causalverify.verify.ask.transcript import Question, Transcript, keep_reply
from causalverify.verify.read.discovery import ANSWER_SUFFIXES
from causalverify.verify.read.exchange import Call, Stage, text_in
from causalverify.verify.tracks.base import Dialogue, Interactive
from causalverify.verify.verdict import OWN_DESIGN

_UNFINISHED = ("cut_off", "filtered")


class EpisodeConversation(Transcript):
    """Each prompt holds all that went before. The workflow is the log of the actions, and is written at the end."""

    endings = ANSWER_SUFFIXES

    def __init__(self, item: Interactive, sample: int, folder: Path, revisions: int = 0) -> None:
        if revisions:
            raise InputError(f"{item.id} is played step by step, and has no answer to revise; leave out --revise")
        super().__init__(item.id, OWN_DESIGN, sample, folder)
        self._item = item
        self._dialogue: Dialogue | None = None

    def stages(self) -> Sequence[Stage]:
        steps = map(_step, itertools.count(1))
        return *itertools.takewhile(lambda stage: self.exchange.prompt_file(stage).exists(), steps), "answer"

    def next_question(self) -> Question | None:
        if self._is_the_users_own():
            return None
        if self.answer_file():
            return self._posed("answer", self._item.prompt())
        # Kept between questions, since playing it again for each would take quadratic time.
        dialogue, self._dialogue = self._dialogue or self._item.start(), None
        unfinished = None
        while not (dialogue.is_over or unfinished):
            stage = _step(len(dialogue.steps) + 1)
            if question := self._posed(stage, dialogue.prompt()):
                self._dialogue = dialogue
                return question
            reply, call = text_in(self.exchange.reply_file(stage)) or "", self.exchange.call(stage)
            if call and call.status in _UNFINISHED and not dialogue.holds_an_action(reply):
                unfinished = call
            else:
                dialogue.act(reply)
        self._finish(dialogue, unfinished)
        return None

    def keep(self, stage: Stage, call: Call, reply: str | None) -> None:
        super().keep(stage, call, reply)
        if reply is None:  # so that the episode gets a verdict which says so
            super().keep("answer", call, None)

    def reopen_if_cut_below(self, max_tokens: int) -> None:
        self._dialogue = None
        super().reopen_if_cut_below(max_tokens)

    def _finish(self, dialogue: Dialogue, unfinished: Call | None) -> None:
        """A reply that was cut off before its action is not held against the model, so the episode stops there."""
        self._posed("answer", self._item.prompt())
        calls = [call for stage in self.stages()[:-1] if (call := self.exchange.call(stage))]
        sums = {key: sum(getattr(call, key) or 0 for call in calls) for key in ("input_tokens", "output_tokens")}
        last = unfinished or (
            calls[-1].model_copy(update={"status": "complete", "stop_reason": None}) if calls else None
        )
        keep_reply(self.exchange, "answer", last and last.model_copy(update=sums), dialogue.log())


def _step(number: int) -> Stage:
    return f"step-{number}"
