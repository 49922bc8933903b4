"""Which workers a run may use, and for which languages. They come and go while it runs."""

import functools
import logging
import time
from dataclasses import dataclass, field

from causalverify import CausalVerifyError, InputError
from causalverify.verify.integrations.dask_desk import DeskClosedError, Setup, offer, open_desk
from causalverify.verify.integrations.dask_link import PENDING, Call, Link, new_key
from causalverify.verify.store.manifest import SandboxEntry

_LOOK_SECONDS = 0.5
_ALIKE = "Give the client and every worker the same causalverify, Python and libraries, and restart the workers"
_LANGUAGES = {"python": "Python", "r": "R"}

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Member:
    """By language, where None stands for scoring alone. The call under None is the lease, and is kept to the end."""

    address: str
    threads: int
    lease: str = field(default_factory=lambda: new_key("lease"))
    asked: dict[str | None, Call] = field(default_factory=dict)
    able: dict[str | None, bool] = field(default_factory=dict)
    is_gone: bool = False


class Roster:
    """The first sandbox that is offered sets the run's. A verdict must not depend on which worker gave it."""

    def __init__(self, link: Link, setup: Setup) -> None:
        self._link, self._setup = link, setup
        self.members: dict[str, Member] = {}
        self.sandbox: SandboxEntry | None = None
        self._wanted: set[str] = set()
        self._refused: dict[str, str] = {}
        self._has_admitted = self._is_waiting = False
        self._next_look = 0.0

    def want(self, language: str | None) -> None:
        """Nothing is started or built for a language that no workflow has."""
        if language:
            self._wanted.add(language)

    def update(self) -> None:
        if time.monotonic() >= self._next_look:
            self._look()
        for member in list(self.members.values()):
            for language in (None, *sorted(self._wanted)):
                if language not in member.able and not member.is_gone and (member.able or not language):
                    self._ask(member, language)
        if self._refused and not self.members and not self._has_admitted:
            address, reason = next(iter(self._refused.items()))
            raise InputError(f"no worker of {self._link.address} can be used. As for {address}, {reason}. {_ALIKE}")

    def offers(self, language: str | None) -> bool:
        return bool(self.sandbox and language in self.sandbox.runtimes)

    def lacks(self, language: str | None) -> bool:
        """Every worker has said that it cannot run the language, and none ever could."""
        answers = {member.able.get(language) for member in self.members.values()}
        return answers == {False} and not self.offers(language)

    def takers(self, language: str | None) -> list[Member]:
        """If none can run it, any can still judge the design, and say what is missing."""
        able = [member for member in self.members.values() if member.able.get(language)]
        return able or (list(self.members.values()) if self.lacks(language) else [])

    def wait(self, needed: set[str | None]) -> None:
        """Says so, once, if nothing can happen until a worker joins."""
        answered = all(needed <= member.able.keys() for member in self.members.values())
        is_stuck = bool(needed) and answered and not any(map(self.takers, needed))
        if is_stuck and not self._is_waiting:
            languages = " or ".join(sorted(_LANGUAGES[each] for each in needed if each))
            which = f" that can run {languages}" * bool(self.members)
            _log.warning("Waiting for a worker%s to join %s. Ctrl-C stops the run.", which, self._link.address)
        self._is_waiting = is_stuck
        self._link.wait(_LOOK_SECONDS)

    def drop(self, member: Member) -> None:
        """If it is still there, it is met anew at the next look."""
        if not member.is_gone:
            member.is_gone = True
            del self.members[member.address]
            for call in member.asked.values():
                call.release()

    def _look(self) -> None:
        present = self._link.workers()
        self._next_look = time.monotonic() + _LOOK_SECONDS
        for member in [member for address, member in self.members.items() if address not in present]:
            _log.warning("The worker %s has left. Others take over its workflows.", member.address)
            self.drop(member)
        self._refused = {address: reason for address, reason in self._refused.items() if address in present}
        for address in sorted(present.keys() - self.members.keys() - self._refused.keys()):
            self.members[address] = Member(address, present[address])

    def _ask(self, member: Member, language: str | None) -> None:
        if language not in member.asked:
            member.asked[language] = self._question(member, language)
        answer = self._link.outcome(member.asked[language])
        if isinstance(answer, DeskClosedError):
            self.drop(member)
        elif isinstance(answer, Exception):
            is_ours = isinstance(answer, CausalVerifyError)
            self._refuse(member, str(answer) if is_ours else f"it cannot run this causalverify ({answer!r:.200})")
        elif answer is not PENDING:
            self._note(member, language, answer)

    def _question(self, member: Member, language: str | None) -> Call:
        if language:
            return self._link.call(member.address, functools.partial(offer, member.lease, language), urgent=True)
        opening = functools.partial(open_desk, member.lease, self._setup)
        return self._link.call(member.address, opening, key=member.lease, urgent=True)

    def _note(self, member: Member, language: str | None, sandbox: SandboxEntry | None) -> None:
        if sandbox and self.sandbox and (difference := sandbox.difference(self.sandbox)):
            self._refuse(member, f"its sandbox is not that of the other workers: {difference}")
            return
        member.able[language] = bool(sandbox or not language)
        self._has_admitted |= self._wanted <= member.able.keys()
        if sandbox:
            self.sandbox = self.sandbox.joined(sandbox) if self.sandbox else sandbox
            _log.info("Worker %s: %s, sandbox %s", member.address, _LANGUAGES[str(language)], sandbox.name)
        elif language:
            note = "The worker %s cannot run %s scripts; `causalverify doctor` there says why."
            _log.warning(note, member.address, _LANGUAGES[language])

    def _refuse(self, member: Member, reason: str) -> None:
        _log.warning("The worker %s is not used: %s", member.address, reason)
        self._refused[member.address] = reason
        self.drop(member)
