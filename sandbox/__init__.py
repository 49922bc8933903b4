"""Run an untrusted script on given files and say how it ended. This room knows no statistics."""

from causalverify.sandbox.backends import BACKENDS, open_backend
from causalverify.sandbox.inventory import Runtime, installed, packages
from causalverify.sandbox.job import Backend, Job, Limits, Outcome, Prelude, SandboxError, Settings, Status
from causalverify.sandbox.probes import Finding, probe

__all__ = [
    "BACKENDS",
    "Backend",
    "Finding",
    "Job",
    "Limits",
    "Outcome",
    "Prelude",
    "Runtime",
    "SandboxError",
    "Settings",
    "Status",
    "installed",
    "open_backend",
    "packages",
    "probe",
]
