"""The `task` commands."""

from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.options import PATH
from causalverify.verify.cli.study_commands import _design_options


@click.group()
def task() -> None:
    """Start a task of your own."""


@task.command()
@click.argument("source", metavar="DATA", type=PATH)
@click.option("--out", type=PATH, metavar="FOLDER", help="Its name is the task's id.  [default: ./<name of DATA>]")
@click.option("--question", default="", metavar="TEXT", help="What a model is asked.")
@click.option("--context", default="", metavar="TEXT", help="How the data came about, with no method named.")
@click.option("--method", metavar="M", help="Such as experiment, regression, did, iv, rdd or matching.")
@_design_options
@click.option("--mediator", metavar="COLUMN")
def new(source: Path, **options: Any) -> None:
    """Write a task's folder, with a copy of DATA and a commented task.toml.

    Given a whole design, it prints the reference. What is left out stays TODO, and is never guessed.
    """
    from causalverify.verify.cli.new_task import run_new

    run_new(source, **options)


new.params = [option for option in new.params if option.name != "distractors"]  # only a pair has them
