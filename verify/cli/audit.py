"""The `audit` command."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.text import Text

from causalverify.sandbox.job import available_cores
from causalverify.scenarios.catalogue import find_tasks, locate_task, tasks_under
from causalverify.verify.audit import Certificate, audit_tasks
from causalverify.verify.report.terminal import console, indented, plain

Kind = TypeVar("Kind", bound=Certificate)


def run_audit(names: Sequence[str], tasks: Path | None, jobs: int | None, salt: str, *, as_json: bool) -> bool:
    """Whether every task is certified."""
    named = [locate_task(name, tasks) for name in names]
    folders = list(dict.fromkeys(named)) or list((tasks_under(tasks) if tasks else find_tasks()).values())
    return print_certificates(audit_tasks(folders, jobs or available_cores(), salt), print_certificate, as_json=as_json)


def print_certificates(certificates: Iterable[Kind], show: Callable[[Console, Kind], None], *, as_json: bool) -> bool:
    """Each as it comes. Returns whether all are certified."""
    out, started, found = console(stderr=as_json), time.monotonic(), []
    for certificate in certificates:
        show(out, certificate)
        found.append(certificate)
    certified = sum(each.certified for each in found)
    out.print(f"\nCertified: {certified} of {len(found)}. Time: {time.monotonic() - started:.0f} s.")
    if as_json:
        click.echo(json.dumps([each.model_dump(mode="json") for each in found], indent=2))
    return certified == len(found)


def print_certificate(out: Console, certificate: Certificate) -> None:
    facts = []
    if (coverage := certificate.coverage) and coverage.share is not None:
        facts.append(f"coverage {coverage.share:.1%} of {coverage.seeds}")
    if certificate.accepted:
        facts.append(f"{certificate.accepted} right answers pass")
        facts.append(f"{certificate.mistakes} mistakes and {certificate.constants} constants fail")
    mark = Text("certified", "green") if certificate.certified else Text("NOT CERTIFIED", "red")
    out.print(
        Text.assemble(plain(f"{certificate.task}: "), mark, "".join(f"; {fact}" for fact in facts)), soft_wrap=True
    )
    for problem in certificate.problems:
        indented(out, plain(problem, "red"))
    for mistake in certificate.inseparable:
        indented(out, plain(f"the data cannot separate {mistake} from the right answer", "yellow"))
    for flag in certificate.flags:
        indented(out, plain(f"flag: {flag}", "yellow"))
