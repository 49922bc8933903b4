"""Requests from any thread, passed to a helper process a few at a time. A helper that dies is replaced."""

import atexit
import collections
import functools
import itertools
import os
import queue
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from causalverify import CausalVerifyError, InputError
from causalverify.verify.api.messages import Fault, Judging, Request, packed
from causalverify.verify.api.process import Process
from causalverify.verify.verdict import unjudged

_CLOSED = "this verifier is closed; make a new one, or do the work inside its `with` block"


class _Call(NamedTuple):
    request: Request
    future: Future[Any]


class Link:
    """One thread of its own holds all the state, and the others only post events. So no caller ever waits here."""

    def __init__(self, options: dict[str, Any], kept_tasks: int) -> None:
        self._greeting, self._room = packed((options, kept_tasks)), options["jobs"]
        self._closed = False
        self._reset()
        _LINKS.add(self)

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._events: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._process: Process | None = None
        self._waiting: collections.deque[_Call] = collections.deque()
        self._sent: dict[int, _Call] = {}
        self._numbers = itertools.count()

    def submit(self, request: Request) -> Future[Any]:
        call = _Call(request, Future())
        with self._lock:
            if self._closed:
                raise CausalVerifyError(_CLOSED)
            if self._thread is None:
                thread = threading.Thread(target=self._work, name="causalverify", daemon=True)
                thread.start()
                self._thread = thread
            self._events.put(functools.partial(self._waiting.append, call))
        return call.future

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.abandon()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def abandon(self) -> None:
        """Takes no lock and does not wait, so the garbage collector may call it anywhere."""
        self._events.put(None)

    def forked(self) -> None:
        if self._process:
            self._process.disown()
        self._reset()

    def _work(self) -> None:
        try:
            for event in iter(self._events.get, None):
                event()
                while self._waiting and len(self._sent) < self._room:
                    self._send(self._waiting.popleft())
        finally:
            self._closed = True
            if self._process:
                self._process.end()
            wanted = [call for call in self._waiting if call.future.set_running_or_notify_cancel()]
            for call in (*self._sent.values(), *wanted):
                call.future.set_exception(CausalVerifyError(_CLOSED))

    def _send(self, call: _Call) -> None:
        if not call.future.set_running_or_notify_cancel():
            return
        number = next(self._numbers)
        try:
            if self._process is None:
                self._process = Process(lambda *heard: self._events.put(functools.partial(self._heard, *heard)))
                self._process.send(self._greeting)
            self._process.send(packed((number, call.request)))
        except Exception as error:
            _settle(call, Fault(f"causalverify's helper process could not be reached ({error!r:.200})"))
        else:
            self._sent[number] = call

    def _heard(self, process: Process, message: tuple[int, object] | None) -> None:
        if message:
            _settle(self._sent.pop(message[0]), message[1])
            return
        fault = Fault(f"causalverify's helper process ended with status {process.end()}; the next call starts another")
        self._process = None
        while self._sent:
            _settle(self._sent.popitem()[1], fault)


def _settle(call: _Call, answer: object) -> None:
    if not isinstance(answer, Fault):
        call.future.set_result(answer)
    elif answer.of_input:
        call.future.set_exception(InputError(answer.message))
    elif isinstance(call.request, Judging):
        call.future.set_result(unjudged(call.request.turn.identity, f"could not judge: {answer.message}"))
    else:
        call.future.set_exception(CausalVerifyError(answer.message))


def _for_each(action: Callable[[Link], None]) -> None:
    for link in list(_LINKS):
        action(link)


_LINKS: weakref.WeakSet[Link] = weakref.WeakSet()
atexit.register(_for_each, Link.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _for_each(Link.forked))
