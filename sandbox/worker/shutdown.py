"""End a warm run as Python's shutdown would, without the cost of tearing the libraries down."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
import weakref
from typing import Any, NoReturn

from . import kernel

_STREAM = io.FileIO.__mro__[-2]  # the C base class; a check against the abstract one would run Python code
_FLUSH_FAILED = 120


class _Witness:
    """It lies among the script's globals and lives as long as they do."""

    names: dict[str, Any]


def leave(code: int | None) -> NoReturn:
    """None ends the process by SIGINT."""
    if "threading" in sys.modules:
        with contextlib.suppress(BaseException):
            sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    _flush_files()
    _release_globals()
    if not _flush_standard_streams():
        code = _FLUSH_FAILED
    if code is None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit((code or 0) & 0xFF)


def _flush_files() -> None:
    for stream in [item for item in gc.get_objects() if issubclass(type(item), _STREAM)]:
        with contextlib.suppress(Exception):
            stream.flush()


def _release_globals() -> None:
    """Let go of them as a whole, so that finalisers still find every name; one by one if a library holds on."""
    witness = _let_go()
    gc.collect()
    survivor = witness()
    if survivor and len(sys._current_frames()) == 1:  # a daemon thread would trip over the missing names
        for name in reversed(list(survivor.names)):
            if name != "__builtins__":
                survivor.names.pop(name, None)
        gc.collect()


def _let_go() -> weakref.ref[_Witness]:
    sys.modules.pop("__mp_main__", None)
    witness = _Witness()
    witness.names = getattr(sys.modules.pop("__main__", None), "__dict__", {})
    witness.names["__witness__"] = witness
    return weakref.ref(witness)


def _flush_standard_streams() -> bool:
    kernel.flush_c_streams()
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True
