"""Run an untrusted script on given files and say how it ended. This room knows no statistics."""

from causalverify.sandbox.backends import BACKENDS, open_backend
from causalverify.sandbox.job import Backend, Job, Limits, Outcome, Prelude, SandboxError, Settings, Status

__all__ = [
    "BACKENDS",
    "Backend",
    "Job",
    "Limits",
    "Outcome",
    "Prelude",
    "SandboxError",
    "Settings",
    "Status",
    "open_backend",
]
