"""The options of the commands on tasks: `tasks`, `prompt`, `reference`, `audit` and `task new`."""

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
    language_option,
    salt_option,
    tasks_option,
    track_option,
)
from causalverify.verify.track_names import ANALYSIS


@click.command("tasks")
@track_option
@tasks_option
@json_option
def list_tasks(track: str, tasks: Path | None, as_json: bool) -> None:
    """List the tasks, or the items of a track."""
    from causalverify.verify.cli.items import run_items
    from causalverify.verify.cli.tasks import run_tasks

    if track == ANALYSIS:
        run_tasks(tasks, as_json=as_json)
    else:
        run_items(track, tasks, as_json=as_json)


@click.command()
@click.argument("task")
@track_option
@tasks_option
@click.option("--data", type=PATH, metavar="FILE", help="Also write the task's own data there, as scripts get it.")
@language_option
def prompt(task: str, tasks: Path | None, data: Path | None, language: str, track: str) -> None:
    """Print what a model is asked for a TASK: an id or a folder. For a pair, that is its first stage."""
    from causalverify.verify.cli.items import run_item_prompt
    from causalverify.verify.cli.tasks import run_prompt

    if track == ANALYSIS:
        run_prompt(task, tasks, data, language)
    elif folder := run_item_prompt(track, task, tasks, has_data=bool(data)):
        run_prompt(str(folder), None, data, language)


@click.command()
@click.argument("task")
@tasks_option
@click.option("--real-data", is_flag=True, help="Of a pair: on its real data, in place of the twin.")
@json_option
def reference(task: str, tasks: Path | None, real_data: bool, as_json: bool) -> None:
    """Print the canonical result of a TASK: an id or a folder."""
    from causalverify.verify.cli.tasks import run_reference

    run_reference(task, tasks, as_json=as_json, real_data=real_data)


@click.command()
@click.argument("names", metavar="[TASK]...", nargs=-1)
@tasks_option
@click.option("--jobs", type=COUNT, help="Tasks to audit at once.  [default: one per core]")
@salt_option
@json_option
def audit(names: tuple[str, ...], tasks: Path | None, jobs: int | None, salt: str | None, as_json: bool) -> None:
    """Certify that tasks tell right from wrong. With no TASK: those of --tasks, or else the whole catalogue.

    The exit status is 1 if a task is not certified.
    """
    from causalverify.verify.cli.audit import run_audit

    sys.exit(0 if run_audit(names, tasks, jobs, salt or "", as_json=as_json) else UNCERTIFIED)


@click.group()
def task() -> None:
    """Start a task of your own."""


@task.command()
@click.argument("source", metavar="DATA", type=PATH)
@click.option("--out", type=PATH, metavar="FOLDER", help="Its name is the task's id.  [default: ./<name of DATA>]")
@click.option("--question", default="", metavar="TEXT", help="What a model is asked.")
@click.option("--context", default="", metavar="TEXT", help="How the data came about, with no method named.")
@click.option("--method", metavar="M", help="Such as experiment, regression, did, iv, rdd or matching.")
@design_options
@click.option("--mediator", metavar="COLUMN", help="What carries the whole effect, for the front door.")
def new(source: Path, **options: Any) -> None:
    """Write a task's folder, with a copy of DATA and a commented task.toml.

    Given a whole design, it prints the reference. What is left out stays TODO, and is never guessed.
    """
    from causalverify.verify.cli.new_task import run_new

    run_new(source, **options)


new.params = [option for option in new.params if option.name != "distractors"]  # only a pair has them
