"""Python's own parser, made fit for untrusted text and for threads."""

import contextlib
import threading
import warnings
from collections.abc import Iterator

_LOCK = threading.RLock()


@contextlib.contextmanager
def python_parser() -> Iterator[None]:
    """Around any use of `ast` that parses. Python 3.11 keeps one depth count for all threads, and fails if two meet."""
    with _LOCK, warnings.catch_warnings(action="ignore"):
        yield
