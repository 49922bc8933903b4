"""A fresh container for each job. The worker is sent into it, so any image with Python will do."""

import contextlib
import dataclasses
import functools
import io
import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from causalverify.sandbox import python, r, runtime
from causalverify.sandbox.docker import engine, image
from causalverify.sandbox.docker.attached import Attached
from causalverify.sandbox.docker.walls import Walls
from causalverify.sandbox.job import Limits, SandboxError, Settings
from causalverify.sandbox.remote import Line, RemoteBackend, Request, Steps
from causalverify.sandbox.worker import frames

_BOOT = f"""
import importlib.util, json, sys
if sys.version_info < {python.OLDEST}:
    sys.exit("its Python is %d.%d, and scripts need %d.%d or newer" % (sys.version_info[:2] + {python.OLDEST}))
del sys.path[0]
if importlib.util.find_spec("causalverify"):
    sys.exit("it has causalverify installed, which would give scripts the answers")
sources = json.loads(sys.stdin.buffer.readline())

class Sent:
    def find_spec(self, name, path, target=None):
        if name in sources:
            return importlib.util.spec_from_loader(name, self, is_package="." not in name)
    def create_module(self, spec):
        pass
    def exec_module(self, module):
        exec(compile(sources[module.__name__], module.__name__, "exec"), vars(module))

sys.meta_path.insert(0, Sent())
from _sandbox_worker import relay
del sys.meta_path[0]
for name in sources:
    sys.modules.pop(name, None)
relay.serve()
"""


@dataclasses.dataclass(frozen=True)
class _Runtime:
    image: image.Image
    variables: Mapping[str, str]
    r_home: str = ""


class DockerBackend(RemoteBackend):
    name = "docker"
    _remedy = "An image needs Python 3.11 or newer as `python3` on its PATH, readable by any user; see docs/setup.md."

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._lock, self._finding_r = threading.Lock(), threading.Lock()
        self._running: set[Attached] = set()
        self._runtimes: dict[str, _Runtime] = {}
        self._without_r: SandboxError | None = None
        self.can_add_r = not settings.image
        self._engine = engine.connect()
        try:
            with engine.explained("the engine failed"):
                engine.sweep(self._engine)
                self._walls = Walls(self._engine)
            found = image.obtain(self._engine, "python", settings)
            self._runtimes["python"] = _Runtime(found, runtime.FIXED | runtime.inherited() | found.variables)
            self._prove_that_it_starts("import json")
        except BaseException:
            self.close()
            raise

    @property
    def enforced(self) -> Mapping[str, str]:
        return self._walls.enforced

    @property
    def images(self) -> dict[str, str]:
        return {language: each.image.id for language, each in list(self._runtimes.items())}

    @property
    def languages(self) -> frozenset[str]:
        """Nothing is built to find this out."""
        with contextlib.suppress(SandboxError):
            if self._settings.image or image.find_r(self._engine):
                self._runtime("r")
        return frozenset(self._runtimes)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._running)
        for container in running:
            container.remove()
        self._engine.close()

    @contextlib.contextmanager
    def _hand_over(self, language: str, steps: Steps, request: Request) -> Iterator[Line]:
        chosen = self._runtime(language)
        # The image's own variables are dropped, since they may hold secrets.
        variables = (f"{name}={value}" for name, value in chosen.variables.items())
        command = ["env", "-i", *variables, "python3", "-c", _BOOT]
        with self._container(chosen.image, command, request["limits"], request["draws"]) as container:
            output = io.BufferedReader(container)
            line = Line(lambda message: container.send(frames.encode(message)), lambda: frames.read(output))
            try:
                with contextlib.suppress(ConnectionError):  # the reason comes with the end of its output
                    container.send([_worker(), *frames.encode({"kind": self.name, "r_home": chosen.r_home})])
                line.receive()
                line.send((steps, request))
                yield line
            except (EOFError, ValueError):
                raise EOFError(container.last_words or "its container or the engine ended unexpectedly") from None

    @contextlib.contextmanager
    def _container(
        self, source: image.Image, command: list[str], limits: Mapping[str, int], draws: Sequence[Mapping[str, bytes]]
    ) -> Iterator[Attached]:
        with Attached(self._engine, self._walls.options(source, command, limits, draws)) as container:
            with self._lock:
                self._require_open()
                self._running.add(container)
            try:
                yield container
            finally:
                with self._lock:
                    self._running.discard(container)

    def _runtime(self, language: str) -> _Runtime:
        if language not in self._runtimes:
            with self._finding_r:
                if self._without_r:  # a failed build is not repeated for every workflow
                    raise self._without_r
                try:
                    self._runtimes["r"] = self._runtimes.get("r") or self._find_r()
                except SandboxError as error:
                    self._without_r = error
                    raise
        return self._runtimes[language]

    def _find_r(self) -> _Runtime:
        found = image.obtain(self._engine, "r", self._settings)
        command = ["env", "HOME=/tmp", "Rscript", *r.QUESTION]
        try:
            with self._container(found, command, dataclasses.asdict(Limits()), []) as container:
                answer = r.read_answer(container.readall().decode(errors="replace"))
        except OSError as error:
            raise SandboxError(f"the image could not be asked for R: {error}") from None
        if not answer:
            raise SandboxError("the image has no working Rscript on its PATH; add R to it, or drop --image to use ours")
        return _Runtime(found, answer.environment(runtime.FIXED | runtime.inherited() | found.variables), answer.home)


@functools.cache
def _worker() -> bytes:
    files = Path(frames.__file__).parent.glob("*.py")
    sources = {f"_sandbox_worker.{file.stem}".removesuffix(".__init__"): file.read_text("utf-8") for file in files}
    return json.dumps(sources).encode() + b"\n"
