"""A script that plays an interactive item. The item stays in this process, and the script only sends it lines."""

from collections.abc import Callable
from typing import NamedTuple

from causalverify.sandbox import Job, Limits
from causalverify.verify.run.prelude import prelude_for
from causalverify.verify.tracks.base import Dialogue, Interactive

_OVER = b'{"over": true}'
_LONGEST_LINE = 100_000


class Play(NamedTuple):
    job: Job
    dialogue: Dialogue


def play_of(item: Interactive, script: str, limits: Limits) -> Play:
    dialogue, files = item.start(), item.script_files()
    return Play(Job(script, [files], "python", limits, prelude_for(script), on_message=_answering(dialogue)), dialogue)


def _answering(dialogue: Dialogue) -> Callable[[bytes], bytes]:
    def answer(line: bytes) -> bytes:
        return _OVER if dialogue.is_over else dialogue.act(line[:_LONGEST_LINE].decode(errors="replace")).encode()

    return answer
