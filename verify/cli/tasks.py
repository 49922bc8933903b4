"""The commands that read tasks."""

import json
from pathlib import Path

import click

from causalverify import InputError
from causalverify.references.flags import flags
from causalverify.scenarios.catalogue import find_tasks, locate_task
from causalverify.scenarios.prompt import prompt_of
from causalverify.scenarios.spec import FILE_NAME, TaskSpec, read_spec
from causalverify.scenarios.task import load_task, table_of
from causalverify.verify.report.terminal import console, escaped, plain, table


def run_tasks(folder: Path | None, *, as_json: bool) -> None:
    specs = {name: read_spec(path / FILE_NAME) for name, path in find_tasks(folder).items()}
    if as_json:
        click.echo(json.dumps([_listed(name, spec) for name, spec in specs.items()], indent=2))
        return
    listing = table("id", "kind", "method", "question")
    for name, spec in specs.items():
        listing.add_row(plain(name), spec.kind, spec.design.method, plain(spec.question))
    console().print(listing)


def _listed(name: str, spec: TaskSpec) -> dict[str, object]:
    row: dict[str, object] = {"id": name, "kind": spec.kind, "method": spec.design.method}
    if generator := spec.generator:
        row |= {"domain": spec.domain, "generator": generator.name, "traps": generator.traps()}
    return row


def run_prompt(name: str, folder: Path | None, data: Path | None, language: str = "python") -> None:
    task = load_task(locate_task(name, folder))
    if data and task.spec.kind == "context":
        raise InputError(f"{task.id} has no data; leave out --data")
    if data:
        rows = table_of(task.spec, task.file).csv
        try:
            with data.open("xb") as file:
                file.write(rows)
        except OSError as error:
            raise InputError(f"{data} cannot be written ({error.strerror}); choose a new file") from None
    click.echo(escaped(prompt_of(task.spec, language), lines=True).encode())  # UTF-8, so that no letter is lost


def run_reference(name: str, folder: Path | None, *, as_json: bool) -> None:
    task = load_task(locate_task(name, folder))
    if task.problem is None:
        why = "it has no data" if task.spec.kind == "context" else "its effect is not identified"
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
