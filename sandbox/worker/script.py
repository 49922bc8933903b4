"""Run the script as `python script.py` would: in this fork, or for a cold run in a fresh interpreter."""

import atexit
import builtins
import contextlib
import gc
import importlib.machinery
import io
import os
import signal
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from . import kernel
from .filesystem import SCRIPT, WORK

_PATH = f"{WORK}/{SCRIPT}"
_STARTUP = "/sandbox/startup"
# It takes itself off the path, so that interpreters started by the script do not repeat the prelude.
_SITECUSTOMIZE = "import os, sys\nsys.path.remove(os.environ.pop('PYTHONPATH'))\nexec({prelude!r}, {{}})\n"
_STREAM = io.FileIO.__mro__[-2]  # the C base class; a check against the abstract one would run Python code
_FLUSH_FAILED = 120


def prepare(each_run: str, *, cold: bool) -> Callable[[], NoReturn]:
    if not cold:
        exec(each_run, {})  # noqa: S102
        return _run_here
    os.mkdir(_STARTUP)
    Path(_STARTUP, "sitecustomize.py").write_text(_SITECUSTOMIZE.format(prelude=each_run), encoding="utf-8")
    return lambda: os.execve(sys.executable, [sys.executable, SCRIPT], {**os.environ, "PYTHONPATH": _STARTUP})


def _run_here() -> NoReturn:
    main = _become_main()
    code = _execute(main)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    _release(main)
    if not _flush_standard_streams():
        code = _FLUSH_FAILED
    if code is None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit((code or 0) & 0xFF)


def _become_main() -> types.ModuleType:
    main = types.ModuleType("__main__")
    loader = importlib.machinery.SourceFileLoader("__main__", _PATH)
    vars(main).update(__file__=_PATH, __cached__=None, __loader__=loader, __builtins__=builtins, __annotations__={})
    sys.modules["__main__"] = main
    sys.argv[:] = [SCRIPT]
    sys.orig_argv[:] = [sys.executable, SCRIPT]
    sys.path.insert(0, WORK)
    return main


def _execute(main: types.ModuleType) -> int | None:
    """The exit code, or None after an uncaught KeyboardInterrupt, which Python ends with the signal itself."""
    try:
        with open(_PATH, "rb") as file:
            source = file.read()
        exec(compile(source, _PATH, "exec", dont_inherit=True), vars(main))  # noqa: S102
    except SystemExit as request:
        return _exit_code(request)
    except BaseException as error:
        failure = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
    else:
        return 0
    try:
        sys.excepthook(type(failure), failure, failure.__traceback__)
    except SystemExit as request:
        return _exit_code(request)
    return None if isinstance(failure, KeyboardInterrupt) else 1


def _exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    print(request.code, file=sys.stderr)
    return 1


def _release(main: types.ModuleType) -> None:
    """Finalise what the script made, as shutdown would, without the cost of tearing the libraries down."""
    for stream in [item for item in gc.get_objects() if issubclass(type(item), _STREAM)]:
        with contextlib.suppress(Exception):
            stream.flush()
    names = vars(main)
    for name in reversed(list(names)):  # latest first, so that a finaliser still finds what it was built on
        if name != "__builtins__":
            names.pop(name, None)
    gc.collect()


def _flush_standard_streams() -> bool:
    kernel.flush_c_streams()
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True
