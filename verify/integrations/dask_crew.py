"""The crew of a cluster. Workers run and score; this process reads, stores, and decides who gets what.

Dask's own placing is not used, since it knows neither which workers were refused nor what each has warm.
"""

import dataclasses
import functools
import itertools
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from causalverify import InputError
from causalverify.verify.integrations.dask_desk import Answer, DeskClosedError, Setup, judge
from causalverify.verify.integrations.dask_link import PENDING, Call, Link
from causalverify.verify.integrations.dask_parcels import packed
from causalverify.verify.integrations.dask_roster import Member, Roster
from causalverify.verify.read.observation import Observation
from causalverify.verify.read.workflow import Workflow
from causalverify.verify.run.crew import Judged, Work
from causalverify.verify.run.keys import Keys
from causalverify.verify.run.options import Options
from causalverify.verify.run.runtimes import fingerprint_in, with_earlier
from causalverify.verify.store import RunFolder
from causalverify.verify.store.manifest import SandboxEntry
from causalverify.verify.verdict import Identity, unjudged

_SENT_PER_THREAD = 2  # one runs, and one is at hand when it ends
_READ_PER_THREAD = 8  # enough to choose among, so that a worker can stay with one task
_ATTEMPTS = 4


@dataclass(eq=False)
class _Parcel:
    """One task. The cluster lets go of it with the last order that has it."""

    content: bytes
    held: Call | None = None


@dataclass(eq=False)
class _Order:
    identity: Identity
    workflow: Workflow
    language: str | None
    parcel: _Parcel
    failed_on: list[Member] = field(default_factory=list)


class DaskCrew:
    def __init__(
        self, address: str, jobs: int | None, options: Options, keys: Keys, folder: RunFolder, hidden: tuple[Path, ...]
    ) -> None:
        self._jobs, self._folder, self._link = jobs, folder, Link(address)
        # The paths matter only where a disk is shared after all.
        setup = Setup(dataclasses.replace(options, salt=""), keys, tuple(path.resolve() for path in hidden))
        self._roster = Roster(self._link, setup)
        self._queue: list[_Order] = []
        self._sent: dict[_Order, tuple[Member, Call]] = {}
        self._latest: dict[str, str] = {}  # the task that each worker was last given
        self._fingerprints: dict[str, str] = {}
        self._is_closed = False
        self.scripts_run = 0

    def judge(self, waiting: Iterator[Work]) -> Generator[Judged, None, None]:
        orders = _orders(waiting)
        while True:
            room = _READ_PER_THREAD * self._threads() - len(self._queue) - len(self._sent)
            for order in itertools.islice(orders, max(0, room)):
                self._roster.want(order.language)
                self._queue.append(order)
            if not self._queue and not self._sent:
                return
            self._roster.update()
            self._hand_out()
            self._roster.wait(set() if self._sent else {order.language for order in self._queue})
            yield from filter(None, map(self._collect, list(self._sent)))

    def is_current(self, language: str | None, runtime: str | None, *, start: bool = True) -> bool:
        if not language or not runtime:
            return True
        if start and not self._is_closed:
            self._await_answer_on(language)
        if language not in self._fingerprints and self._roster.sandbox and self._roster.offers(language):
            self._fingerprints[language] = fingerprint_in(self._roster.sandbox, language)
        return self._fingerprints.get(language, runtime) == runtime

    def sandbox(self, earlier: SandboxEntry | None = None) -> SandboxEntry | None:
        return with_earlier(self._roster.sandbox, earlier) if self._roster.sandbox else earlier

    def close(self) -> None:
        self._is_closed = True
        self._link.close()

    def _await_answer_on(self, language: str) -> None:
        self._roster.want(language)
        while not (self._roster.offers(language) or self._roster.lacks(language)):
            self._roster.update()
            self._roster.wait({language})

    def _threads(self) -> int:
        return self._jobs or sum(member.threads for member in self._roster.members.values()) or 1

    def _hand_out(self) -> None:
        loads = Counter(member for member, _ in self._sent.values())
        takers = {language: set(self._roster.takers(language)) for language in {each.language for each in self._queue}}
        free = [member for member in self._roster.members.values() if loads[member] < _SENT_PER_THREAD * member.threads]
        while free and self._queue and (self._jobs is None or len(self._sent) < self._jobs):
            member = min(free, key=lambda member: loads[member] / member.threads)
            if order := self._choose(member, takers):
                self._send(order, member)
                loads[member] += 1
            if not order or loads[member] == _SENT_PER_THREAD * member.threads:
                free.remove(member)

    def _choose(self, member: Member, takers: dict[str | None, set[Member]]) -> _Order | None:
        """Of the task whose mistakes it has fitted, or else of one that no other has begun, or else the oldest."""

        def suits(order: _Order) -> bool:
            able = takers[order.language]
            return member in able and (member not in order.failed_on or able <= set(order.failed_on))

        own, begun = self._latest.get(member.address), set(self._latest.values())
        same = (order for order in self._queue if order.identity.task == own)
        new = (order for order in self._queue if order.identity.task not in begun)
        return next(filter(suits, itertools.chain(same, new, self._queue)), None)

    def _send(self, order: _Order, member: Member) -> None:
        if order.parcel.held is None:
            order.parcel.held = self._link.hold(order.parcel.content, member.address)
        kept = self._folder.observation(order.identity.workflow)
        question = functools.partial(judge, member.lease, order.identity, order.workflow, kept)
        self._queue.remove(order)
        self._sent[order] = member, self._link.call(member.address, question, order.parcel.held)
        self._latest[member.address] = order.identity.task

    def _collect(self, order: _Order) -> Judged | None:
        member, call = self._sent[order]
        answer = DeskClosedError("its worker was lost") if member.is_gone else self._link.outcome(call)
        if answer is PENDING:
            return None
        del self._sent[order]
        call.release()
        if isinstance(answer, InputError):
            raise answer
        if isinstance(answer, DeskClosedError):
            self._roster.drop(member)
        elif isinstance(answer, Exception):
            order.parcel.held = None  # Dask gives up on one that was in the hands of several dying workers
        has_failed = isinstance(answer, Exception) or (isinstance(answer.seen, str) and member.able[order.language])
        if has_failed and len(order.failed_on) + 1 < _ATTEMPTS:
            order.failed_on.append(member)
            self._queue.insert(0, order)
            return None
        return self._stored(order, answer) if isinstance(answer, Answer) else _given_up(order, answer)

    def _stored(self, order: _Order, answer: Answer) -> Judged:
        if not isinstance(answer.seen, Observation):
            self._folder.forget_observation(order.identity.workflow)
        elif answer.is_new:
            self._folder.save_observation(answer.seen, order.workflow.script)
            self.scripts_run += 1
        return answer.judged


def _orders(waiting: Iterator[Work]) -> Iterator[_Order]:
    for _, works in itertools.groupby(waiting, key=lambda work: work.identity.task):
        parcel = None
        for work in works:
            parcel = parcel or _Parcel(packed(work.task))
            yield _Order(work.identity, work.workflow, work.language, parcel)


def _given_up(order: _Order, error: Exception) -> Judged:
    cause = str(error) if isinstance(error, DeskClosedError) else f"{error!r:.200}"
    reason = f"could not judge: {_ATTEMPTS} tries on the cluster failed ({cause}); the same command tries again"
    return Judged(unjudged(order.identity, reason))
