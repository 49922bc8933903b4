"""Verify a directory: run what has changed, score it, and store both."""

from causalverify.verify.run.options import Options
from causalverify.verify.run.verification import Summary, verify

__all__ = ["Options", "Summary", "verify"]
