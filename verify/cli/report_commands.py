"""The options of the commands that make tables: `report`, `compare`, `freeze` and `recompute`."""

import sys
from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.options import COUNT, PATH, TRACK, json_option, salt_option, sandbox_options, tasks_option


def _families(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in each for each in given):
        raise click.BadParameter("write it as MODEL=FAMILY, such as my-model=claude")
    return {model: family for model, _, family in (each.rpartition("=") for each in given)}


_runs_argument = click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
_one_track_option = click.option("--track", type=TRACK, help="Only the runs of this track.  [default: all]")
_family_option = click.option(
    "--family",
    "families",
    metavar="MODEL=FAMILY",
    multiple=True,
    callback=_families,
    help="A model's family, if its name does not say. Repeat it.",
)


@click.command()
@_runs_argument
@click.option("--out", type=PATH, metavar="DIR", help="Where to write.  [default: RUN if it is one, or else ./report]")
@click.option(
    "--table", "names", metavar="NAME", multiple=True, help="Print this table in place of writing files. Repeat it."
)
@click.option("--format", "form", type=click.Choice(["md", "csv", "tex"]), help="Print tables so.  [default: md]")
@click.option("--model", "models", multiple=True, metavar="NAME", help="Only this model. Repeat it, or use *.")
@_one_track_option
@_family_option
def report(runs: tuple[Path, ...], **options: Any) -> None:
    """Write the HTML report, tables and figures of one or more RUNs or frozen studies, and print all failures."""
    from causalverify.verify.cli.stored import run_report

    run_report(*runs, **options)


@click.command()
@click.argument("before", metavar="A", type=PATH)
@click.argument("after", metavar="B", type=PATH)
@json_option
def compare(before: Path, after: Path, as_json: bool) -> None:
    """Show which verdicts changed from run A to run B."""
    from causalverify.verify.cli.stored import run_compare

    run_compare(before, after, as_json=as_json)


@click.command()
@click.argument("paths", metavar="RUN... DIR", nargs=-1, type=PATH)
@tasks_option
@_one_track_option
@_family_option
def freeze(paths: tuple[Path, ...], tasks: Path | None, track: str | None, families: dict[str, str]) -> None:
    """Freeze RUNs as a study in the new folder DIR, with their replies, your own tasks, tables and figures."""
    if len(paths) < 2:
        raise click.UsageError("give one or more runs, and then a new folder for the study")
    from causalverify.verify.cli.frozen import run_freeze

    run_freeze(paths[:-1], paths[-1], tasks, families, track)


@click.command()
@click.argument("path", metavar="DIR", type=PATH)
@click.option("--check", is_flag=True, help="Write nothing, and list each difference.")
@click.option("--rerun", is_flag=True, help="Write nothing, run the workflows again, and list each verdict that moved.")
@click.option(
    "--quoted-in", type=PATH, metavar="FILE", multiple=True, help="Markdown that quotes the study. Repeat it."
)
@click.option("--jobs", type=COUNT, help="Scripts to run at once.  [default: one per core]")
@tasks_option
@salt_option
@sandbox_options
def recompute(path: Path, **options: Any) -> None:
    """Rebuild the tables, figures and report of the frozen study DIR. It needs a sandbox only for --rerun.

    The exit status is 1 if an artifact's hash is off, --check finds a difference, or --rerun moves a verdict.
    """
    from causalverify.verify.cli.frozen import run_recompute

    sys.exit(run_recompute(path, **options))
