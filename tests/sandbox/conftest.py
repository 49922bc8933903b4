"""Real back ends, warm and cold, as root and as an ordinary user."""

import contextlib
import functools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from parts import need

from causalverify.sandbox import Job, SandboxError, Settings, open_backend

ORDINARY_USER = 54321
NATIVE = [f"{backend}-{mode}" for backend in ("namespaces", "landlock") for mode in ("warm", "cold")]
ON_THIS_KERNEL = [
    *("namespaces-self-warm", "namespaces-user-cold"),
    *("landlock-self-warm", "landlock-user-cold", "landlock1-user-warm"),
]

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]


class Scripts:
    """Shorthands on top of `run`."""

    def __init__(self, backend):
        self.run, self.name = backend.run, backend.name

    def once(self, script, files=None, **fields):
        (outcome,) = self.run(Job(textwrap.dedent(script), [files or {}], **fields))
        return outcome

    def says(self, script, files=None, **fields):
        outcome = self.once(script, files, **fields)
        assert outcome.status == "ok", outcome.stderr.decode()
        return outcome.stdout.decode().strip()


class Host(Scripts):
    """A back end in a process of its own."""

    languages = frozenset({"python"})

    def __init__(self, who="", *, backend="auto", cold=False, python=sys.executable, hidden=(), first=""):
        if who == "root" and os.geteuid() != 0:
            pytest.skip("the suite is not running as root")
        user = ORDINARY_USER if who == "user" and os.geteuid() == 0 else None
        self.uid = user or os.geteuid()
        options = {"backend": backend, "user": user, "cold": cold, "hidden": list(map(str, hidden)), "first": first}
        self.process = subprocess.Popen(
            [python, "-I", Path(__file__).with_name("host_process.py"), json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "HOME": "/nonexistent", "CANARY_API_KEY": "canary-secret"},
        )
        self.name = pickle.load(self.process.stdout)
        if self.name is None:
            self.close()
            pytest.skip("an ordinary user cannot reach this Python")

    def send(self, request):
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()

    def run(self, request):
        """A job, or an expression to evaluate outside the sandbox."""
        self.send(request)
        answer = pickle.load(self.process.stdout)
        if isinstance(answer, SandboxError):
            raise answer
        return answer

    def close(self):
        try:
            self.process.communicate(timeout=60)
        finally:
            self.process.kill()


@pytest.fixture(scope="session")
def opened():
    """Gives what a function opens, once for each list of arguments, and closes it at the end."""
    with contextlib.ExitStack() as stack:
        yield functools.cache(
            lambda make, *names, **options: stack.enter_context(contextlib.closing(make(*names, **options)))
        )


def _host(opened, name):
    backend, who, mode = name.split("-")
    need(backend.removesuffix("1"))
    # With only what the first kernels that had Landlock offer.
    first = "from causalverify.sandbox import landlock; landlock.NEWEST_ABI = 1" * backend.endswith("1")
    return opened(Host, who.removeprefix("self"), backend=backend.removesuffix("1"), cold=mode == "cold", first=first)


@pytest.fixture(params=[f"namespaces-{who}-{mode}" for who in ("root", "user") for mode in ("warm", "cold")])
def namespaces(request, opened):
    return _host(opened, request.param)


@pytest.fixture(params=["landlock-self-warm", "landlock-user-cold", "landlock1-user-warm"])
def landlock(request, opened):
    return _host(opened, request.param)


@pytest.fixture(params=[*ON_THIS_KERNEL, "docker-self-warm"])
def box(request, opened):
    return _host(opened, request.param)


@pytest.fixture
def start_host():
    def start(*who, **options):
        need(options.get("backend", "auto"))
        return stack.enter_context(contextlib.closing(Host(*who, **options)))

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def in_process(opened):
    """Gives a back end in this process, for what does not depend on the user."""

    def get(name):
        backend, mode = name.split("-")
        need(backend)
        return Scripts(opened(open_backend, backend, Settings(cold=mode == "cold")))

    return get


@pytest.fixture
def warm(in_process):
    return in_process("auto-warm")


@pytest.fixture
def cold(in_process):
    return in_process("auto-cold")


@pytest.fixture(params=NATIVE)
def either(request, in_process):
    return in_process(request.param)


@pytest.fixture(params=[*NATIVE, "docker-warm"])
def anywhere(request, in_process):
    return in_process(request.param)


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, every user may enter it, so only the sandbox can keep a script out."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)
