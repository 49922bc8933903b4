"""The run folder. docs/runs.md describes its format."""

from causalverify.verify.store.folder import RunFolder
from causalverify.verify.store.manifest import Manifest, TaskEntry

__all__ = ["Manifest", "RunFolder", "TaskEntry"]
