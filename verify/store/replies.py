"""A copy of each workflow's files, laid out as `verify` reads them, so that a run can be shown and repeated alone."""

import contextlib
from dataclasses import replace
from pathlib import Path

from causalverify.verify.read.discovery import Source
from causalverify.verify.read.workflow import bounded_bytes, source_digest, source_files
from causalverify.verify.store.files import inside, write_bytes_atomically
from causalverify.verify.verdict import Identity


class Replies:
    def __init__(self, path: Path) -> None:
        self.path = path

    def source(self, identity: Identity) -> Source:
        return Source(inside(self.path, identity.workflow), identity)

    def digest(self, identity: Identity) -> str:
        """It equals the workflow's hash in the manifest if the copy is whole."""
        return source_digest(self.source(identity))

    def keep(self, source: Source) -> None:
        """What has left the original leaves the copy too."""
        copy = replace(source, path=self.source(source.identity).path)
        originals = dict(zip(source_files(copy, exchanged=False), source_files(source, exchanged=False), strict=True))
        originals |= {copy.exchange.folder / file.name: file for file in source.exchange.files()}
        for path in {*originals, *copy.exchange.files()}:
            content = _content(originals[path]) if path in originals else None
            if content is None:
                with contextlib.suppress(OSError):
                    path.unlink()
            elif content != _content(path):
                write_bytes_atomically(path, [content])


def _content(path: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        return bounded_bytes(path)
    return None
