"""The probes pass on the real sandbox and fail where nothing is confined."""

import dataclasses
import importlib.metadata
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from causalverify.sandbox import Outcome, SandboxError, packages, probe

GUARANTEES = [
    *("network", "files", "runtime", "own_package", "environment", "user", "privileges", "signals", "leftovers"),
    "system_calls",
    *("cpu", "wall", "memory", "processes", "disk", "output"),
]
BROKEN = Outcome("error", 1, b"", b"Boom", None, None, (), 0, 0, 0)


class Leaky:
    """Confines nothing, so it is only ever given the probes' harmless scripts."""

    languages = frozenset({"python"})

    def __init__(self, python):
        self.python = python

    def run(self, job):
        return [self.once(job, files) for files in job.draws]

    def once(self, job, files):
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            script = "import time; time.sleep = float\n" + job.script  # there is no watch to wait for
            ended = subprocess.run([self.python, "-c", script], cwd=folder, capture_output=True, timeout=120)
            result = Path(folder, job.result_file)
            content = result.read_bytes() if result.exists() else None
        status = "error" if ended.returncode else "ok"
        return Outcome(status, ended.returncode, ended.stdout, ended.stderr, content, None, (), 0, 0, 0)


class Broken:
    def run(self, job):
        return [BROKEN]


def test_every_guarantee_holds(box):
    findings = probe(box)
    assert [finding.guarantee for finding in findings] == GUARANTEES
    unpromised = [] if "user" in box.run("dict(backend.enforced)") else ["user"]
    assert [finding.guarantee for finding in findings if not finding.holds] == unpromised
    assert not unpromised or (box.name, box.uid) == ("landlock", 0)


def test_no_guarantee_holds_without_a_sandbox(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)  # a runtime to write to
    findings = probe(Leaky(tmp_path / "bin" / "python"))
    assert not [finding for finding in findings if "no answer" in finding.detail or "'error'" in finding.detail]
    # The suite may itself run under a filter, or with no way to gain privileges.
    status = Path("/proc/self/status").read_text()
    excused = {"system_calls": "Seccomp:\t2" in status, "privileges": "NoNewPrivs:\t1" in status}
    excused["user"] = os.geteuid() != 0
    assert [finding for finding in findings if finding.holds and not excused.get(finding.guarantee)] == []


def test_a_probe_that_breaks_does_not_pass():
    assert [finding.holds for finding in probe(Broken())] == [False] * len(GUARANTEES)


def test_packages(either):
    names = [
        "numpy",
        "sklearn",
        "statsmodels.api",
        "json",
        "statsmodels.absent",
        "absent",
        "causalverify",
        "script",
        "",
    ]
    versions = [*map(importlib.metadata.version, ["numpy", "scikit-learn", "statsmodels"]), platform.python_version()]
    assert packages(either, names) == dict(zip(names, versions + [None] * 5, strict=True))


def test_packages_imports_none_of_them(warm):
    class Traced:
        def run(self, job):
            return warm.run(dataclasses.replace(job, script=job.script + "\nassert 'numpy' not in sys.modules"))

    assert packages(Traced(), ["numpy.linalg"])["numpy.linalg"]


def test_packages_does_not_take_a_failure_for_absence():
    with pytest.raises(SandboxError, match="Boom"):
        packages(Broken(), ["numpy"])
