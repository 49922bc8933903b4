"""A warm verifier: a reply and a task in, a verdict out."""

import asyncio
import functools
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self, TypeVar, Unpack

from causalverify.verify.api.choices import Choices, check_count, checked
from causalverify.verify.api.link import Link
from causalverify.verify.api.messages import Arm, Judging, Language, Reply, Request, Turn, check_reply
from causalverify.verify.verdict import Verdict

Result = TypeVar("Result")


class Verifier:
    """Keeps the sandbox warm and the last `kept_tasks` tasks prepared. Safe to share among threads and event loops.

    It works on `jobs` replies at once, and the rest wait in order. A forked or unpickled copy starts its own sandbox.
    """

    def __init__(self, *, kept_tasks: int = 32, **choices: Unpack[Choices]) -> None:
        check_count("kept_tasks", kept_tasks)
        self._options, self._kept_tasks = checked(choices), kept_tasks
        self._link = Link(self._options, kept_tasks)
        weakref.finalize(self, self._link.abandon).atexit = False

    def verify(
        self, reply: str | Reply, task: str, *, arm: Arm = "own_design", design_reply: str | Reply | None = None
    ) -> Verdict:
        """Score a model's whole reply on the task with that id. A fault of the harness's is a verdict that says so.

        `arm` is for a pair. So is `design_reply`, the answer to its first prompt, whose design is then what counts.
        """
        return _waited(self.submit(reply, task, arm=arm, design_reply=design_reply))

    async def averify(
        self, reply: str | Reply, task: str, *, arm: Arm = "own_design", design_reply: str | Reply | None = None
    ) -> Verdict:
        """`verify`, for asyncio. A reply that is cancelled while it waits its turn is never run."""
        return await asyncio.wrap_future(self.submit(reply, task, arm=arm, design_reply=design_reply))

    def submit(
        self, reply: str | Reply, task: str, *, arm: Arm = "own_design", design_reply: str | Reply | None = None
    ) -> Future[Verdict]:
        """`verify` without waiting, for a batch."""
        check_reply("the reply", reply)
        return self._asked(Judging(Turn(task, arm, design_reply), reply))

    def prompt(
        self,
        task: str,
        *,
        arm: Arm = "own_design",
        design_reply: str | Reply | None = None,
        language: Language = "python",
    ) -> str:
        """What to ask a model. A pair asks for a design first and, given that `design_reply`, for its code."""
        asked: Future[str] = self._asked(Turn(task, arm, design_reply, language))
        return _waited(asked)

    async def aprompt(
        self,
        task: str,
        *,
        arm: Arm = "own_design",
        design_reply: str | Reply | None = None,
        language: Language = "python",
    ) -> str:
        """`prompt`, for asyncio."""
        asked: Future[str] = self._asked(Turn(task, arm, design_reply, language))
        return await asyncio.wrap_future(asked)

    def close(self) -> None:
        """End every process. Calls that are under way or waiting raise `CausalVerifyError`, and so do later ones."""
        self._link.close()

    async def aclose(self) -> None:
        """`close`, for asyncio."""
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        try:
            self._asked(None).result()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        try:
            await asyncio.wrap_future(self._asked(None))
        except BaseException:
            await self.aclose()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        return functools.partial(type(self), kept_tasks=self._kept_tasks, **self._options), ()

    def _asked(self, request: Request) -> Future[Any]:
        future, held = self._link.submit(request), [self]
        future.add_done_callback(lambda _: held.clear())  # or one that only this call uses would be collected
        return future


def _waited(future: Future[Result]) -> Result:
    try:
        return future.result()
    finally:
        future.cancel()  # after a Ctrl-C, nobody wants it
