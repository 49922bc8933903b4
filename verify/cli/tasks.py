"""The commands that read tasks."""

import json
from pathlib import Path

import click

from causalverify import InputError
from causalverify.references.flags import flags
from causalverify.scenarios.catalogue import find_tasks, locate_task
from causalverify.scenarios.prompt import prompt_of
from causalverify.scenarios.spec import FILE_NAME, read_spec
from causalverify.scenarios.task import load_task, on_real_data
from causalverify.scenarios.task_data import table_of
from causalverify.scenarios.traits import difficulty_of
from causalverify.scenarios.twins.prompts import design_prompt
from causalverify.scenarios.twins.seal import edits, read_seal
from causalverify.verify.report.terminal import console, escaped, plain, table
from causalverify.verify.track_names import likely_track


def run_tasks(folder: Path | None, *, as_json: bool) -> None:
    folders = find_tasks(folder)
    if as_json:
        click.echo(json.dumps([listed_task(name, path) for name, path in folders.items()], indent=2))
        return
    specs = {name: read_spec(path / FILE_NAME) for name, path in folders.items()}
    listing = table("id", "kind", "method", "question")
    for name, spec in specs.items():
        listing.add_row(plain(name), spec.kind, spec.design.method, plain(spec.question))
    console().print(listing)


def listed_task(name: str, folder: Path) -> dict[str, object]:
    spec = read_spec(folder / FILE_NAME)
    row: dict[str, object] = {"id": name, "kind": spec.kind, "method": spec.design.method}
    if generator := spec.generator:
        row |= {"domain": spec.domain, "generator": generator.name, "traps": generator.traps()}
    if difficulty := difficulty_of(spec):
        row["difficulty"] = difficulty
    if spec.provenance:
        row |= {"domain": spec.domain, "citation": spec.citation}
        row |= spec.provenance.model_dump(include={"builder", "labels", "family", "cohort"})
    if spec.twin:
        calibration = spec.calibration and spec.calibration.model_dump()
        row |= {
            "real_data": bool(spec.real and spec.real.data),
            "calibration": calibration,
            "seal": _seal_state(folder),
        }
    return row


def _seal_state(folder: Path) -> str:
    try:
        seal = read_seal(folder)
        return "none" if seal is None else "edited" if edits(folder, seal) else "frozen"
    except InputError:
        return "edited"


def run_prompt(name: str, folder: Path | None, data: Path | None, language: str = "python") -> None:
    if (track := likely_track(name)) and name not in find_tasks(folder) and not Path(name).exists():
        raise InputError(f"{name!r} is no task; if it is an item of {track}, give --track {track}")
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
    text = design_prompt(task.spec) if task.spec.twin else prompt_of(task.spec, language)
    click.echo(escaped(text, lines=True).encode())  # UTF-8, so that no letter is lost


def run_reference(name: str, folder: Path | None, *, as_json: bool, real_data: bool = False) -> None:
    task = load_task(locate_task(name, folder))
    if real_data and task.spec.twin:
        task = on_real_data(task.spec, task.file.parent)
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
