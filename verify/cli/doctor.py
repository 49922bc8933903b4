"""The `doctor` command."""

import contextlib
import platform

from rich.console import Console
from rich.text import Text

from causalverify import __version__
from causalverify.sandbox import BACKENDS, SandboxError, open_backend, packages, probe
from causalverify.verify.report.terminal import console, plain, table

_PROMISED = (
    *("numpy", "pandas", "scipy", "statsmodels", "linearmodels", "pyfixest", "rdrobust"),
    *("sklearn", "dowhy", "econml", "matplotlib", "seaborn"),
)


def run_doctor() -> bool:
    """Whether some sandbox keeps every guarantee."""
    out = console()
    out.print(plain(f"causalverify {__version__}, Python {platform.python_version()}, {platform.platform()}"))
    sound = [name for name in BACKENDS if _examine(out, name)]
    out.print()
    out.print(f"Ready: scripts run in the {sound[0]} sandbox." if sound else "Not ready: see above.", style="bold")
    return bool(sound)


def _examine(out: Console, name: str) -> bool:
    out.print(f"\nSandbox: {name}", style="bold")
    try:
        with contextlib.closing(open_backend(name)) as backend:
            findings, versions = probe(backend), packages(backend, _PROMISED)
    except SandboxError as error:
        out.print(plain(str(error), "red", lines=True))
        return False
    tried = table("guarantee", "", "what was tried")
    for finding in findings:
        mark = Text("holds", "green") if finding.holds else Text("FAILS", "red")
        tried.add_row(finding.guarantee, mark, plain(finding.detail))
    out.print(tried)
    out.print(f"\nLanguages: {', '.join(sorted(backend.languages))}")
    out.print(
        plain("Packages: " + ", ".join(f"{package} {version}" for package, version in versions.items() if version))
    )
    if missing := [package for package, version in versions.items() if not version]:
        out.print(f"Missing, so that scripts which import them cannot be judged: {', '.join(missing)}", style="yellow")
    return all(finding.holds for finding in findings)
