"""Run the script as `python script.py` would: in this fork, or for a cold run in a fresh interpreter."""

import builtins
import importlib.machinery
import os
import sys
import types
from pathlib import Path
from typing import NoReturn

from . import shutdown
from .plan import SCRIPTS
from .starter import STARTED, STARTER

_SCRIPT = SCRIPTS["python"]
_RECURSION_LIMIT = sys.getrecursionlimit()
# It takes itself off the path, so that interpreters started by the script do not repeat the prelude.
_SITECUSTOMIZE = """
import os, sys
try:
    sys.path.remove(os.environ.pop("PYTHONPATH"))
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except Exception:
        sys.modules["sitecustomize"] = this
    exec({prelude!r}, {{}})
except BaseException as error:
    os.write({starter}, ascii(error).encode()[:1000])
    os._exit(1)
os.write({starter}, {started!r})
os.close({starter})
"""


def run_cold(each_run: str) -> NoReturn:
    (startup := Path.cwd().parent / "startup").mkdir()
    source = _SITECUSTOMIZE.format(prelude=each_run, starter=STARTER, started=STARTED)
    Path(startup, "sitecustomize.py").write_text(source, encoding="utf-8")
    os.execve(sys.executable, [sys.executable, _SCRIPT], {**os.environ, "PYTHONPATH": str(startup)})


def run_warm(each_run: str) -> NoReturn:
    path = os.path.abspath(_SCRIPT)
    _become_main(path)
    discount_our_frames()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()  # unlike `random`, it does not reseed itself in a fork
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None  # under Landlock each run has another
    if each_run:
        exec(each_run, {})  # noqa: S102
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as file:
        source = file.read()
    os.write(STARTER, STARTED)
    os.close(STARTER)
    try:
        shutdown.leave(_execute(source, path))
    finally:
        os._exit(1)  # the starter's number may be a file of the script's by now


def _become_main(path: str) -> None:
    main = types.ModuleType("__main__")
    loader = importlib.machinery.SourceFileLoader("__main__", path)
    vars(main).update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins)
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    sys.modules["__main__"] = main
    if "__mp_main__" in sys.modules:  # multiprocessing's alias, through which it unpickles the script's classes
        sys.modules["__mp_main__"] = main
    sys.argv[:] = [_SCRIPT]
    sys.orig_argv[:] = [sys.executable, _SCRIPT]


def _execute(source: bytes, path: str) -> int | None:
    """The exit code, or None after an uncaught KeyboardInterrupt, which Python ends with the signal itself."""
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as request:
        return _exit_code(request)
    except BaseException as error:
        failure = _without_our_frame(error)
    else:
        return 0
    return _report(failure)


def discount_our_frames() -> None:
    """They lie under a script's, more with each warm-up step, and must not use up its recursion limit."""
    frame: types.FrameType | None = sys._getframe()
    depth = 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    sys.setrecursionlimit(_RECURSION_LIMIT + depth + 2)  # and two between here and the script


def _without_our_frame(error: BaseException) -> BaseException:
    return error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)


def _report(failure: BaseException) -> int | None:
    try:
        sys.excepthook(type(failure), failure, failure.__traceback__)
    except SystemExit as request:
        return _exit_code(request)
    except BaseException as error:
        _complain("Error in sys.excepthook:")
        sys.__excepthook__(type(error), error, _without_our_frame(error).__traceback__)
        _complain("\nOriginal exception was:")
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
    return None if isinstance(failure, KeyboardInterrupt) else 1


def _exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    _complain(request.code)
    return 1


def _complain(text: object) -> None:
    try:
        print(text, file=sys.stderr or sys.__stderr__)
    except Exception:
        return  # the script closed or broke the stream
