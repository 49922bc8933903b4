"""The commands that read a run folder."""

import json
from pathlib import Path

import click

from causalverify.verify.report.explanation import find_verdict, print_explanation
from causalverify.verify.report.overview import print_overview
from causalverify.verify.report.terminal import console
from causalverify.verify.store import RunFolder


def run_show(run: Path, workflow: str, *, as_json: bool) -> None:
    folder = RunFolder(run)
    verdict = find_verdict(folder, workflow)
    if as_json:
        click.echo(json.dumps(verdict.model_dump(mode="json"), indent=2))
    else:
        print_explanation(console(), folder, verdict)


def run_report(run: Path) -> None:
    folder, out = RunFolder(run), console()
    if not folder.manifest().finished:
        out.print("This run was stopped early. The same `causalverify verify` completes it.\n", style="yellow")
    print_overview(out, folder.verdicts)
