"""The host side with what macOS or Windows lacks taken away, and workers under other builds of Python."""

import contextlib
import os
import subprocess
import sys

import pytest
from parts import lacking, need

from causalverify.sandbox import Job, Settings, open_backend

ELSEWHERE = """
import os, select, signal, socket, sys
import docker, psutil, rich.progress
sys.modules.update(dict.fromkeys(["fcntl", "resource", "causalverify.sandbox.worker.kernel"]))
absent = "fork sysconf uname geteuid getuid getpgid killpg O_NOFOLLOW O_DIRECTORY O_NONBLOCK sched_getaffinity"
for name in absent.split():
    delattr(os, name)
del signal.SIGKILL
import causalverify.sandbox.docker.backend, causalverify.verify.cli.doctor, causalverify.verify.cli.sandbox
from causalverify.sandbox import Job, open_backend
sys.platform = "darwin"
backend = open_backend()
print(backend.name, backend.run(Job("print(1)", [{}]))[0].stdout)
"""


def elsewhere(**variables):
    command = [sys.executable, "-I", "-c", ELSEWHERE]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_auto_takes_docker():
    need("docker")
    assert elsewhere().stdout == "docker b'1\\n'\n"


def test_with_no_engine_it_refuses_and_names_the_fix(tmp_path):
    said = elsewhere(DOCKER_HOST=f"unix://{tmp_path}/absent").stderr
    assert "it needs Linux; on this system, use Docker" in said and "Install and start Docker" in said


@pytest.mark.parametrize("backend", ["namespaces", "landlock"])
@pytest.mark.parametrize("cold", [False, True])
def test_another_build_of_python(backend, cold):
    """conda's is made for an old C library, and lacks some of `os`."""
    need(backend)
    if not (python := os.environ.get("CAUSALVERIFY_TEST_PYTHON")):
        lacking("conda", "CAUSALVERIFY_TEST_PYTHON does not name a conda environment")
    with contextlib.closing(open_backend(backend, Settings(cold=cold, python=python))) as opened:
        (outcome,) = opened.run(Job("import sys; print(sys.prefix)", [{}]))
    assert outcome.stdout.decode().strip() == python
