"""Did a script fail only because the runtime lacks a well-known package? That is the harness's gap."""

import re

from causalverify.verify.read import libraries, r
from causalverify.verify.read.observation import Run
from causalverify.verify.read.python import last_exception

_NO_MODULE = re.compile(r"^ModuleNotFoundError: No module named '(\w+)'$", re.MULTILINE)
_HANDLED = re.compile(_NO_MODULE.pattern + r"\n\n(?:During handling|The above exception)", re.MULTILINE)
_LISTED = re.compile(r"[:,(] *([\w.]*\w)(?=[.,)]|$)")
_ABOUT_A_PACKAGE = re.compile(r"install|package|namespace|librar|module|requir|availab|missing", re.IGNORECASE)
_QUOTED = re.compile("['\"`{\u2018\u201c]([\\w.]+)['\"`}\u2019\u201d]")
_LAST_LINES = 3


def missing_package(run: Run, language: str = "python", script: str = "") -> str | None:
    """The script's word is not taken for it: the package must really be absent, and must be what ended the run."""
    if run.status != "error" and not (run.status == "ok" and run.reported.estimate is None):
        return None
    blamed = _blamed_in_r(run, script) if language == "r" else _blamed_in_python(run, script)
    return next((name for name in blamed if name in (run.absent or ())), None)


def remedy(package: str, language: str) -> str:
    if language == "r":
        return f'install it (install.packages("{package}") in R, or in the image under Docker) and run this again'
    return f"install it (pip install {package}, for the Python that scripts use) and run this again"


def _blamed_in_python(run: Run, script: str) -> list[str]:
    imported = re.findall(r"^\s*(?:import|from) +(\w+)", script, re.MULTILINE)
    if not re.search(r'^Traceback|^ *File "', run.stderr, re.MULTILINE):  # a syntax error has only the second
        return _given_up_on(run, "python", script, imported if re.search(r"\bexcept\b", script) else [])
    last = last_exception(run.stderr)
    # A handler that ran only because the import failed would not have run with the package there.
    names = _HANDLED.findall(run.stderr) + _NO_MODULE.findall(last)
    meant = {*imported, *_QUOTED.findall(script)} if _ABOUT_A_PACKAGE.search(last.partition(":")[2]) else set()
    return [name for name in names if name in libraries.PYTHON] + [
        name for name in libraries.named_in(f"{last} {last.lower()}", "python") if name in meant
    ]


def _blamed_in_r(run: Run, script: str) -> list[str]:
    """`require` only warns, so the script goes on until it calls a function of the package."""
    error, loaded, code = r.last_error(run.stderr), r.packages_in(script), r.without_comments(script)
    if not error:
        return _given_up_on(run, "r", code, loaded if re.search(r"\b(try|tryCatch|require\w*)\(", code) else [])
    if "could not find function" in error:
        return r.packages_in(script, attached=True)
    if wanted := re.search(r"no package called\W+([\w.]+)", error):
        return libraries.named_in(wanted[1], "r")
    message = error.partition(" : ")[2] or error  # without the call, whose words are the script's
    # Many packages are named by plain words, such as `cluster` and `parameters`.
    set_apart = _QUOTED.findall(message) + _LISTED.findall(message)
    meant = set(set_apart if re.search("install|package", message, re.IGNORECASE) else ())
    meant |= {*loaded, *_QUOTED.findall(code)} if _ABOUT_A_PACKAGE.search(message) else set()
    return [name for name in libraries.named_in(message, "r") if name in meant]


def _given_up_on(run: Run, language: str, script: str, guarded: list[str]) -> list[str]:
    """By a script that ended itself: it said what it lacks, or it tried a package and then owned up to a failure."""
    streams = (run.stdout, run.stderr, run.result_file or "")
    lines = [line for stream in streams for line in stream.strip().splitlines()[-_LAST_LINES:]]
    said = "\n".join(filter(_ABOUT_A_PACKAGE.search, lines))
    meant = {*guarded, *_QUOTED.findall(script)}
    names = [name for name in libraries.named_in(f"{said} {said.lower()}", language) if name in meant]
    owned_up = run.exit_code > 0 or run.reported.is_not_finite
    return names + libraries.named_in(" ".join(guarded), language) * owned_up
