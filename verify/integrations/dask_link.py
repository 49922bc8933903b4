"""The client's connection to a scheduler. Calls go to a named worker, as bytes that only the worker opens."""

import asyncio
import contextlib
import functools
import logging
import operator
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable
from typing import Any, Protocol

from dask.utils import apply
from distributed import Client

from causalverify import CausalVerifyError, InputError

PENDING = object()

_FETCH_SECONDS = 10
_FAILED = ("error", "cancelled")

_log = logging.getLogger(__name__)


class Call(Protocol):
    """A future of Dask's."""

    status: str

    def done(self) -> bool: ...

    def result(self, timeout: float) -> object: ...

    def add_done_callback(self, callback: Callable[[object], None], /) -> None: ...

    def release(self) -> None: ...


class ClusterError(CausalVerifyError):
    """The scheduler went away during a run."""


class Link:
    def __init__(self, address: str) -> None:
        self.address, self._news = address, threading.Event()
        _log.info("Connecting to %s", address)
        try:
            with warnings.catch_warnings(action="ignore"):  # of other versions, which the workers check for themselves
                self._client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:  # each transport has errors of its own
            remedy = (
                "Give the address that `dask scheduler` printed, such as tcp://head:8786, and check that it is running "
                "and that this machine can reach it. A tls:// address needs certificates in Dask's configuration"
            )
            raise InputError(f"no Dask scheduler answers at {address} ({error.__cause__ or error}). {remedy}") from None

    def workers(self) -> dict[str, int]:
        """The threads of each, by address."""
        self._check()
        try:
            return dict(self._client.nthreads())
        except (OSError, RuntimeError):
            raise self._lost() from None

    def call(
        self, worker: str, function: Callable[..., object], *held: Call, key: str = "", urgent: bool = False
    ) -> Call:
        """`held` give further arguments. The scheduler unpickles what it is sent, and need not have causalverify."""
        steps = [pickle.loads, pickle.dumps(functools.partial(apply, function)), list(held)]
        placing = {"key": key or new_key("call"), "workers": [worker], "priority": int(urgent)}
        call = self._submit(functools.reduce, operator.call, steps, **placing)
        call.add_done_callback(lambda _: self._news.set())
        return call

    def hold(self, content: bytes, worker: str) -> Call:
        """Sent once, and passed on among the workers. Unlike scattered data, it outlives those that have it."""
        placing = {"key": new_key("task"), "workers": [worker], "allow_other_workers": True, "priority": 1}
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that a large graph is sent
            return self._submit(bytes, content, **placing)

    def outcome(self, call: Call) -> Any:
        """What it returned or raised, or else PENDING."""
        if not call.done():
            return PENDING
        try:
            # If its worker dies just now, the result is lost and no other may compute it.
            return call.result(_FETCH_SECONDS)
        except Exception as error:
            self._check()
            return PENDING if isinstance(error, TimeoutError) and call.status not in _FAILED else error

    def wait(self, seconds: float) -> None:
        """Until a call ends."""
        self._news.wait(seconds)
        self._news.clear()

    def close(self) -> None:
        """Dask logs a traceback when this cuts short its tries to reconnect, which would bury our own message."""
        source = logging.getLogger("distributed.client")
        source.addFilter(_is_no_cancellation)
        try:
            with contextlib.suppress(OSError):
                self._client.close()
        finally:
            source.removeFilter(_is_no_cancellation)

    def _submit(self, function: Callable[..., object], *arguments: object, **placing: object) -> Call:
        self._check()
        call: Call = self._client.submit(function, *arguments, **placing)
        return call

    def _check(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> ClusterError:
        remedy = "Finished results are kept, and the same command resumes, with this scheduler, another or none"
        return ClusterError(f"the connection to the scheduler at {self.address} was lost. {remedy}")


def new_key(kind: str) -> str:
    return f"causalverify-{kind}-{uuid.uuid4().hex}"


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
