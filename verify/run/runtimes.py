"""The sandbox of one verification, and what it has of each language."""

import functools
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from causalverify.sandbox import Backend, Runtime, SandboxError, Settings, installed, open_backend, packages
from causalverify.verify.run.keys import digest
from causalverify.verify.store.manifest import RuntimeEntry, SandboxEntry

Value = TypeVar("Value")


class _Once(Generic[Value]):
    """A refusal is remembered too, so that it is not met again for each workflow."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make, self._lock = make, threading.Lock()
        self.value: Value | None = None
        self.refusal: str | None = None

    def get(self) -> Value:
        with self._lock:
            if self.value is None and self.refusal is None:
                try:
                    self.value = self._make()
                except SandboxError as error:
                    self.refusal = str(error)
            if self.value is None:
                raise SandboxError(self.refusal)
            return self.value

    def stop(self) -> None:
        self.refusal = self.refusal or "the run was stopped"


class Runtimes:
    """Safe to call from threads. Each thing is started when it is first needed."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._cold = settings.cold
        self._backend = _Once(lambda: open_backend(name, settings))
        self._runtimes = {each: _Once(functools.partial(self._ask, each)) for each in ("python", "r")}
        self._absent: dict[str, bool] = {}

    def backend(self) -> Backend:
        return self._backend.get()

    def fingerprint(self, language: str) -> str:
        """Of all in the sandbox that can change a run."""
        return self._runtimes[language].get()[0]

    def knows(self, language: str) -> bool:
        return self._runtimes[language].value is not None

    def absent(self, language: str, names: list[str]) -> tuple[str, ...]:
        if language == "r":
            return tuple(name for name in names if name not in self._runtimes["r"].get()[1].packages)
        if new := [name for name in names if name not in self._absent]:
            self._absent |= {name: version is None for name, version in packages(self.backend(), new).items()}
        return tuple(name for name in names if self._absent[name])

    def entry(self, earlier: SandboxEntry | None) -> SandboxEntry | None:
        """For the manifest. What an earlier run noted of a language stays until that language is used again."""
        if (backend := self._backend.value) is None:
            return earlier
        known = {language: once.value[1] for language, once in self._runtimes.items() if once.value}
        runtimes = {
            language: RuntimeEntry(version=each.version, packages=dict(each.packages), image=self._image(language))
            for language, each in known.items()
        }
        entry = SandboxEntry(name=backend.name, cold=self._cold, enforced=dict(backend.enforced), runtimes=runtimes)
        return with_earlier(entry, earlier)

    def close(self) -> None:
        self._backend.stop()
        for runtime in self._runtimes.values():
            runtime.stop()
        if self._backend.value:
            self._backend.value.close()

    def _ask(self, language: str) -> tuple[str, Runtime]:
        runtime = installed(self.backend(), language)
        return _fingerprint(self.backend().name, self._image(language), runtime), runtime

    def _image(self, language: str) -> str | None:
        return self._backend.value.images.get(language) if self._backend.value else None


def with_earlier(entry: SandboxEntry, earlier: SandboxEntry | None) -> SandboxEntry:
    kept = earlier.runtimes if earlier and earlier.name == entry.name else {}
    return entry.model_copy(update={"runtimes": kept | entry.runtimes})


def fingerprint_in(sandbox: SandboxEntry, language: str) -> str:
    """That of the `Runtimes` which gave the entry, perhaps on another machine."""
    entry = sandbox.runtimes[language]
    return _fingerprint(sandbox.name, entry.image, Runtime(entry.version, entry.packages))


def _fingerprint(backend: str, image: str | None, runtime: Runtime) -> str:
    return digest(backend, image, runtime)
