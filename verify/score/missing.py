"""Did a script fail only because the runtime lacks a well-known package? That is the harness's gap."""

import importlib.util
import re

from causalverify.verify.read import libraries, r
from causalverify.verify.read.observation import Run
from causalverify.verify.read.python import last_exception

_NO_MODULE = re.compile(r"^ModuleNotFoundError: No module named '(\w+)'$", re.MULTILINE)
_ABOUT_A_PACKAGE = re.compile(r"install|package|namespace|librar|module|requir|availab|missing", re.IGNORECASE)
_QUOTED = re.compile("['\"`{\u2018\u201c]([\\w.]+)['\"`}\u2019\u201d]")
_LAST_LINES = 3


def missing_package(run: Run, language: str = "python", script: str = "") -> str | None:
    """The script's word is not taken for it: the package must really be absent, and must be what ended the run."""
    if run.status != "error" and not (run.status == "ok" and run.reported.estimate is None):
        return None
    blamed = _blamed_in_r(run, script) if language == "r" else _blamed_in_python(run, script)
    return next((name for name in blamed if _is_absent(name, run)), None)


def remedy(package: str, language: str) -> str:
    if language == "r":
        return f'install it (install.packages("{package}") in R, or in the image under Docker) and run this again'
    return f"install it (pip install {package}, for the Python that scripts use) and run this again"


def _blamed_in_python(run: Run, script: str) -> list[str]:
    last = last_exception(run.stderr)
    if re.match("ModuleNotFoundError|ImportError", last):
        names = _NO_MODULE.findall(run.stderr)[-1:]
        return [name for name in names if name in libraries.PYTHON and name in last]
    imported = re.findall(r"^\s*(?:import|from) +(\w+)", script, re.MULTILINE)
    return [] if "Traceback" in run.stderr else [name for name in _complained_of(run, "python") if name in imported]


def _blamed_in_r(run: Run, script: str) -> list[str]:
    """`require` only warns, so the script goes on until it calls a function of the package."""
    error, loaded = r.last_error(run.stderr), [name for name in r.packages_in(script) if name in libraries.R]
    if not error:
        return [name for name in _complained_of(run, "r") if name in loaded]
    if "could not find function" in error:
        return loaded
    if wanted := re.search(r"no package called\W+([\w.]+)", error):
        return libraries.named_in(wanted[1], "r")
    message = error.partition(" : ")[2] or error  # without the call, whose words are the script's
    # Many packages are named by plain words, such as `cluster` and `parameters`.
    quoted = _QUOTED.findall(message) if re.search("install|package", message, re.IGNORECASE) else []
    meant = {*quoted, *(loaded if _ABOUT_A_PACKAGE.search(message) else ())}
    return [name for name in libraries.named_in(message, "r") if name in meant]


def _complained_of(run: Run, language: str) -> list[str]:
    """By a script that found a package missing, said so and gave up."""
    lines = [line for stream in (run.stdout, run.stderr) for line in stream.strip().splitlines()[-_LAST_LINES:]]
    return libraries.named_in("\n".join(filter(_ABOUT_A_PACKAGE.search, lines)), language)


def _is_absent(name: str, run: Run) -> bool:
    return not importlib.util.find_spec(name) if run.absent is None else name in run.absent
