"""The options of the `twin` commands."""

import sys
from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.design_options import design_options
from causalverify.verify.cli.options import (
    COUNT,
    PATH,
    UNCERTIFIED,
    json_option,
    tasks_option,
)


@click.group()
def twin() -> None:
    """Add a paper-twin pair: start it, check it, and freeze it."""


@twin.command()
@click.argument("name", type=PATH)
@click.option(
    "--method", required=True, metavar="M", help="Such as did, staggered_did, iv, rdd, matching or experiment."
)
@click.option("--from-data", "source", type=PATH, metavar="FILE", help="The paper's data. It is copied to the folder.")
@click.option("--tasks", type=PATH, metavar="DIR", help="Where to make the folder.  [default: here]")
@design_options
def new(name: Path, tasks: Path | None, **options: Any) -> None:
    """Write the commented folder NAME. With data and a design, calibrate its twin too."""
    from causalverify.verify.cli.twins import run_new

    run_new(tasks / name if tasks else name, **options)


@twin.command()
@click.argument("name", metavar="PAIR")
@tasks_option
@click.option("--from-data", "source", type=PATH, metavar="FILE", help="Real data that stays outside the folder.")
@click.option("--keep-equations", is_flag=True, help="Only tune the equations, and do not estimate them again.")
def calibrate(name: str, tasks: Path | None, source: Path | None, keep_equations: bool) -> None:
    """Fit the twin of a PAIR to its real data, or to the figures under [calibration]."""
    from causalverify.verify.cli.twins import run_calibrate

    run_calibrate(name, tasks, source, keep_equations=keep_equations)


@twin.command()
@click.argument("names", metavar="[PAIR]...", nargs=-1)
@tasks_option
@click.option("--jobs", type=COUNT, help="Pairs to check at once.  [default: one per core]")
@json_option
def check(names: tuple[str, ...], tasks: Path | None, jobs: int | None, as_json: bool) -> None:
    """Run the construction protocol. With no PAIR: those of --tasks, or else the shipped ones.

    The exit status is 1 if a pair has something to mend.
    """
    from causalverify.verify.cli.twins import run_check

    sys.exit(0 if run_check(names, tasks, jobs, as_json=as_json) else UNCERTIFIED)


@twin.command()
@click.argument("name", metavar="PAIR")
@tasks_option
@click.option("--again", is_flag=True, help="Seal a pair that was edited. The new seal names the old.")
def freeze(name: str, tasks: Path | None, again: bool) -> None:
    """Check a PAIR, and seal it by hash."""
    from causalverify.verify.cli.twins import run_freeze

    sys.exit(0 if run_freeze(name, tasks, again=again) else UNCERTIFIED)
