"""Real back ends, warm and cold, as root and as an ordinary user."""

import contextlib
import json
import os
import pickle
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from causalverify.sandbox import Job, SandboxError, Settings, open_backend

ORDINARY_USER = 54321

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]


class Scripts:
    """Shorthands on top of `run`."""

    def __init__(self, backend):
        self.run = backend.run

    def once(self, script, files=None, **fields):
        (outcome,) = self.run(Job(textwrap.dedent(script), [files or {}], **fields))
        return outcome

    def says(self, script, files=None, **fields):
        outcome = self.once(script, files, **fields)
        assert outcome.status == "ok", outcome.stderr.decode()
        return outcome.stdout.decode().strip()


class Host(Scripts):
    """A back end in a process of its own."""

    def __init__(self, who="", *, cold=False, python=sys.executable, hidden=(), first=""):
        if who == "root" and os.geteuid() != 0:
            pytest.skip("the suite is not running as root")
        user = ORDINARY_USER if who == "user" and os.geteuid() == 0 else None
        self.uid = user or os.geteuid()
        options = {"user": user, "cold": cold, "hidden": list(map(str, hidden)), "first": first}
        self.process = subprocess.Popen(
            [python, "-I", Path(__file__).with_name("host_process.py"), json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "HOME": "/nonexistent", "CANARY_API_KEY": "canary-secret"},
        )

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


@pytest.fixture(scope="session", params=["root-warm", "root-cold", "user-warm", "user-cold"])
def box(request):
    who, mode = request.param.split("-")
    with contextlib.closing(Host(who, cold=mode == "cold")) as host:
        yield host


@pytest.fixture
def start_host():
    with contextlib.ExitStack() as stack:
        yield lambda *who, **options: stack.enter_context(contextlib.closing(Host(*who, **options)))


@pytest.fixture(scope="session")
def warm():
    with contextlib.closing(open_backend()) as backend:
        yield Scripts(backend)


@pytest.fixture(scope="session")
def cold():
    with contextlib.closing(open_backend(settings=Settings(cold=True))) as backend:
        yield Scripts(backend)


@pytest.fixture(params=["warm", "cold"])
def either(request):
    """A back end in this process, for what does not depend on the user."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, every user may enter it, so only the sandbox can keep a script out."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)
