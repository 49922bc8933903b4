"""Put every open question to a model, a few at a time, and keep each reply as it comes."""

import asyncio
import contextlib
import signal
import threading
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from causalverify import InputError
from causalverify.verify.ask.baselines import Program, baseline_named
from causalverify.verify.ask.conversation import conversations
from causalverify.verify.ask.provider import Provider
from causalverify.verify.ask.repair import find_errors
from causalverify.verify.ask.request import Endpoint, Request, folder_for
from causalverify.verify.ask.transcript import Transcript
from causalverify.verify.store.files import locked

Progress = Callable[[int, int], None]

_MOST_ERRORS_IN_A_ROW = 6  # then the key, the name or the address is wrong, or the provider is down


@dataclass
class Collected:
    """`calls` counts this call's requests by how they ended. `waiting` conversations still lack a reply.

    `untried` says which scripts could not be run for a repair, and why.
    """

    folder: Path
    conversations: int = 0
    calls: Counter[str] = field(default_factory=Counter)
    input_tokens: int = 0
    output_tokens: int = 0
    waiting: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    untried: list[str] = field(default_factory=list)


def ask(
    endpoint: Endpoint, request: Request, name: str | None = None, progress: Progress = lambda done, total: None
) -> Collected:
    """`name` is the model's in the results. Whatever stops it, the same call resumes and asks nothing twice."""
    folder = folder_for(request.out, name or endpoint.model)
    if baseline := baseline_named(endpoint, request.track):
        if not set(request.kinds) <= set(baseline.kinds):
            raise InputError(f"{endpoint.model} answers only items of the kind {' or '.join(baseline.kinds)}")
        request = replace(request, kinds=request.kinds or baseline.kinds)
    talks = conversations(request, folder)
    work = _Collection(endpoint, request, folder, talks, progress).complete()
    return _run_beside(work) if _has_a_loop() else asyncio.run(work)


def _has_a_loop() -> bool:
    """As a notebook's thread does, which cannot run a second."""
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False


def _run_beside(work: Coroutine[None, None, Collected]) -> Collected:
    with contextlib.closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # so that an interrupt ends the requests too


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            yield
    except OSError as error:
        raise InputError(
            f"{error.filename or folder} cannot be used ({error.strerror}); choose another --out"
        ) from None


class _Collection:
    def __init__(
        self, endpoint: Endpoint, request: Request, folder: Path, talks: Sequence[Transcript], progress: Progress
    ) -> None:
        self._endpoint, self._request, self._talks, self._progress = endpoint, request, talks, progress
        self._found = Collected(folder, len(talks))
        self._errors_in_a_row = 0
        self._failed: set[Transcript] = set()

    async def complete(self) -> Collected:
        baseline, found = baseline_named(self._endpoint, self._request.track), self._found
        provider = Program(self._endpoint, baseline) if baseline else Provider(self._endpoint)
        try:
            with holding(found.folder):
                for talk in self._talks:
                    talk.check_against(self._endpoint)
                    talk.next_question()  # raises if the stored replies are to other prompts
                for talk in self._talks:
                    talk.reopen_if_cut_below(self._endpoint.max_tokens)
                await self._round(provider)
                if self._request.repair and self._errors_in_a_row < _MOST_ERRORS_IN_A_ROW:
                    with _interruptible():
                        found.untried = find_errors(self._talks, self._request, found.folder)
                    await self._round(provider)
                found.waiting = sum(bool(talk.next_question()) for talk in self._talks)
        finally:
            await provider.close()
        return found

    async def _round(self, provider: Provider | Program) -> None:
        todo = [talk for talk in self._talks if talk not in self._failed and talk.next_question()]
        waiting, done = iter(todo), 0

        async def work() -> None:
            nonlocal done
            for talk in waiting:
                if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
                    return
                await self._converse(talk, provider)
                done += 1
                self._progress(done, len(todo))

        await asyncio.gather(*(work() for _ in range(self._endpoint.jobs)))

    async def _converse(self, talk: Transcript, provider: Provider | Program) -> None:
        found = self._found
        while talk not in self._failed and (question := talk.next_question()):
            call, reply = await provider.call(question.prompt)
            talk.keep(question.stage, call, reply)
            found.calls[call.status] += 1
            found.input_tokens += call.input_tokens or 0
            found.output_tokens += call.output_tokens or 0
            # A prompt that is too long for the model says nothing about the next one.
            self._errors_in_a_row = self._errors_in_a_row + 1 if reply is None and not call.stop_reason else 0
            if reply is None:
                found.errors[str(call.error)] += 1
                self._failed.add(talk)


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """asyncio holds Ctrl-C back until the next `await`, and none comes while scripts run."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
