"""The `doctor` command."""

import contextlib
import dataclasses
import platform
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from causalverify import __version__
from causalverify.sandbox import BACKENDS, Backend, SandboxError, Settings, installed, open_backend, packages, probe
from causalverify.sandbox.probes import is_promised
from causalverify.verify.cli.sandbox import notes_shown
from causalverify.verify.report.terminal import console, plain, say, table

_USUAL = {
    "python": (
        *("numpy", "pandas", "scipy", "statsmodels", "linearmodels", "pyfixest", "rdrobust"),
        *("sklearn", "dowhy", "econml", "matplotlib", "seaborn"),
    ),
    "r": (
        *("fixest", "AER", "ivreg", "sandwich", "lmtest", "estimatr", "did", "MatchIt", "Matching", "plm", "lfe"),
        *("broom", "tidyverse", "data.table", "stargazer", "modelsummary", "car", "jsonlite", "rdrobust", "Synth"),
    ),
}


def run_doctor(sandbox: str = "auto", settings: Settings | None = None) -> bool:
    """Whether the sandbox that `verify` would take keeps every guarantee that it gives."""
    out, settings = console(), settings or Settings()
    out.print(plain(f"causalverify {__version__}, Python {platform.python_version()}, {platform.platform()}"))
    sound: dict[str, bool] = {}
    with notes_shown(out, "causalverify.sandbox.docker"):
        for name in BACKENDS if sandbox == "auto" else [sandbox]:
            out.print(f"\nSandbox: {name}", style="bold")
            try:
                # An image is built only for the back end that would be used, and R's not at all.
                with contextlib.closing(open_backend(name, dataclasses.replace(settings, build=not sound))) as backend:
                    sound[name] = _examine(out, backend)
            except SandboxError as error:
                why = str(error).partition(f"\n{name}: ")[2] or str(error)
                out.print(plain(f"Not available: {why}", "yellow", lines=True))
    taken = next(iter(sound), "")
    ready = sound.get(taken, False)
    out.print(f"\nReady: scripts run in the {taken} sandbox." if ready else "\nNot ready: see above.", style="bold")
    return ready


def _examine(out: Console, backend: Backend) -> bool:
    findings, tried = probe(backend), table("guarantee", "", "what was tried")
    broken = [each for each in findings if not each.holds and is_promised(each.guarantee, backend)]
    for each in findings:
        mark = (
            Text("holds", "green") if each.holds else Text("FAILS", "red") if each in broken else Text("no", "yellow")
        )
        tried.add_row(each.guarantee, mark, plain(each.detail))
    out.print(tried)
    out.print(f"\nLanguages: {', '.join(sorted(backend.languages))}")
    _list(out, f"Python {installed(backend, 'python').version}", packages(backend, _USUAL["python"]))
    _list_r(out, backend)
    for language, digest in backend.images.items():
        say(out, f"Image for {language}: {digest}")
    return not broken


def _list_r(out: Console, backend: Backend) -> None:
    try:
        if "r" not in backend.languages and backend.can_add_r:
            out.print("R: the first workflow in R adds it, and so does `causalverify sandbox build --with-r`.")
            return
        r = installed(backend, "r")
    except SandboxError as error:
        out.print(plain(f"Workflows in R cannot be judged: {error}", "yellow", lines=True))
        return
    _list(out, f"R {r.version}", {name: r.packages.get(name) for name in _USUAL["r"]})


def _list(out: Console, language: str, versions: Mapping[str, str | None]) -> None:
    present = ", ".join(f"{package} {version}" for package, version in versions.items() if version)
    out.print(plain(f"{language}: {present or 'none of the usual packages'}"))
    if missing := [package for package, version in versions.items() if not version]:
        out.print(f"  Missing, so that scripts which need them cannot be judged: {', '.join(missing)}", style="yellow")
