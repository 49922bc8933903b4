"""The commands that read tasks."""

import json
from pathlib import Path

import click

from causalverify import InputError
from causalverify.references.flags import flags
from causalverify.scenarios.catalogue import find_tasks, locate_task
from causalverify.scenarios.spec import FILE_NAME, read_spec
from causalverify.scenarios.task import load_task
from causalverify.verify.report.terminal import console, plain, table


def run_tasks(folder: Path | None, *, as_json: bool) -> None:
    specs = {name: read_spec(path / FILE_NAME) for name, path in find_tasks(folder).items()}
    if as_json:
        rows = [{"id": name, "kind": spec.kind, "method": spec.design.method} for name, spec in specs.items()]
        click.echo(json.dumps(rows, indent=2))
        return
    listing = table("id", "kind", "method", "question")
    for name, spec in specs.items():
        listing.add_row(plain(name), spec.kind, spec.design.method, plain(spec.question))
    console().print(listing)


def run_reference(name: str, folder: Path | None, *, as_json: bool) -> None:
    task = load_task(locate_task(name, folder))
    if task.problem is None:
        why = "it has no data" if task.spec.data is None else "its effect is not identified"
        raise InputError(f"{task.id} has no reference value, because {why}")
    found, analysis = task.problem.reference, task.problem.key.reference
    if as_json:
        click.echo(json.dumps({"estimate": found.estimate, "se": found.se, "nobs": found.nobs}))
        return
    out, se = console(), "no SE" if found.se is None else f"SE {found.se:.7g}"
    conventions = ", ".join(f"{key} = {value}" for key, value in analysis.conventions if value is not None)
    out.print(plain(f"{task.id}: estimate {found.estimate:.7g}, {se}, {found.nobs} rows ({conventions})"))
    for flag in flags(analysis, task.problem.table.data):
        out.print(plain(f"flag: {flag}", "yellow"))
