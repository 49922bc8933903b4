"""The options of the `import` command."""

from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.options import PATH, Command, json_option, tasks_option

_FORMATS = click.Choice(["causalverify", "causcibench", "inspect", "jsonl", "csv"], case_sensitive=False)


def _column_options(command: Command) -> Command:
    for role in ("sample", "response", "task", "model"):
        text = f"For jsonl and csv: the column that holds the {role}."
        command = click.option(f"--{role}-column", metavar="NAME", help=text)(command)
    return command


@click.command("import")
@click.argument("kind", metavar="FORMAT", type=_FORMATS)
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Gets tasks/ and workflows/. Its files are kept.")
@click.option("--model", metavar="NAME", help="The model of every reply.  [default: as the source names it]")
@_column_options
@tasks_option
@json_option
def import_command(kind: str, source: Path, **options: Any) -> None:
    """Turn another benchmark, or replies collected elsewhere, into tasks and workflows.

    \b
    FORMAT        SOURCE
    causalverify  the top folder of the CausalVerify paper's release
    causcibench   CauSciBench's top folder, its data folder or a JSON file
    inspect       a log of Inspect AI, or a folder of them
    jsonl, csv    a file of replies with model, task and response, or a folder
    """
    from causalverify.verify.cli.importing import run_import

    run_import(kind, source, **options)
