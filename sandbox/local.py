"""A back end whose workers are children of this process, and use this machine's Python and R."""

import abc
import contextlib
import functools
import threading
from collections.abc import Iterator

from causalverify.sandbox import runtime
from causalverify.sandbox.job import SandboxError, Settings
from causalverify.sandbox.pool import Pool
from causalverify.sandbox.python import find_python
from causalverify.sandbox.r import R, find_r, find_rscript
from causalverify.sandbox.remote import Line, RemoteBackend, Request, Steps
from causalverify.sandbox.worker import wire

_TRIAL = "import json, sys, sysconfig, os; [os.listdir(path) for path in sys.path if os.path.isdir(path)]"


class LocalBackend(RemoteBackend):
    """Each language has its own worker, started at first use, so that Python's scripts never see R's files."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._python = find_python(settings.python)
        self.languages = frozenset(["python", *["r"] * bool(find_rscript(settings.rscript))])
        self._lock = threading.Lock()
        self._pools: dict[str, Pool] = {}
        try:
            self._prove_that_it_starts(_TRIAL)
        except BaseException:
            self.close()
            raise

    @abc.abstractmethod
    def _plan(self) -> dict[str, object]:
        """For a new worker: the fields of its plan that do not describe the runtime."""

    def _environment(self) -> dict[str, str]:
        return runtime.environment(self._python)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for pool in self._pools.values():
                pool.close()

    @contextlib.contextmanager
    def _hand_over(self, language: str, steps: Steps, request: Request) -> Iterator[Line]:
        pool = self._pool(language)
        try:
            with pool.interpreter(steps) as interpreter, pool.supervisor() as channel:
                wire.send(channel, request, [interpreter.fileno()])
                yield Line(functools.partial(wire.send, channel), lambda: wire.receive(channel)[0])
        except (OSError, EOFError):
            pool.close()
            raise

    def _pool(self, language: str) -> Pool:
        with self._lock:
            self._require_open()
            if language not in self._pools or self._pools[language].closed:
                try:
                    self._pools[language] = self._start(self._r if language == "r" else None)
                except OSError as error:
                    raise SandboxError(f"its worker could not be started: {error}") from None
            return self._pools[language]

    @functools.cached_property
    def _r(self) -> R:
        return find_r(self._settings.rscript)

    def _start(self, r: R | None) -> Pool:
        view = runtime.view(self._settings.hidden, self._python, r.paths() if r else ())
        environment = r.environment(self._environment()) if r else self._environment()
        plan = {"kind": self.name, **view, **self._plan(), "r_home": r.home if r else ""}
        return Pool(plan, self._python.executable, environment)
