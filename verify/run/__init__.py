"""Verify a directory: run what has changed, score it, and store both."""

from causalverify.verify.run.merging import merge
from causalverify.verify.run.options import Options
from causalverify.verify.run.shards import Shard
from causalverify.verify.run.verification import Summary, verify

__all__ = ["Options", "Shard", "Summary", "merge", "verify"]
