"""The options of the commands that make and explain a run: `verify`, `merge` and `show`."""

import sys
from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.options import (
    COULD_NOT_JUDGE,
    COUNT,
    PATH,
    json_option,
    salt_option,
    sandbox_options,
    tasks_option,
    track_option,
)


@click.command()
@click.argument("path", metavar="DIR", type=PATH)
@track_option
@tasks_option
@click.option("--out", type=PATH, metavar="RUN", help="The run folder.  [default: runs/<name of DIR>]")
@click.option("--seeds", type=COUNT, default=5, show_default=True, help="Data sets per workflow, the task's own too.")
@click.option("--jobs", type=COUNT, help="Scripts to run at once.  [default: one per core, or per worker thread]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there, such as tcp://head:8786.")
@click.option("--shard", metavar="I/N", help="Only part I of N, counted from 1. `merge` puts the parts together.")
@click.option(
    "--rule",
    type=click.Choice(["strict", "band", "listed"]),
    default="strict",
    show_default=True,
    help="What passes recovery: an accepted analysis, anything in the band, or an imported source's own rule.",
)
@click.option(
    "--extract/--no-extract",
    default=None,
    help="Pick the result out of what a script fitted and printed.  [default: where the task never asked for one]",
)
@sandbox_options
@salt_option
@click.option("--real-data", is_flag=True, help="Run a pair's workflows on its real data, in place of the twin.")
@click.option("--cold", is_flag=True, help="Start a fresh interpreter for every run.")
@click.option("--model", "only_models", multiple=True, metavar="NAME", help="Only this model. Repeat it, or use *.")
@click.option("--task", "only_tasks", multiple=True, metavar="ID", help="Only this task. Repeat it, or use *.")
@click.option("--only", "only_workflows", multiple=True, metavar="MODEL/FILE", help="Only this workflow of DIR.")
@click.option("--cpu-seconds", type=COUNT, help="CPU time for one run; wall time is three times that.  [default: 60]")
@click.option("--memory-mb", type=COUNT, help="Memory for one run.  [default: 4096]")
def verify(path: Path, **options: Any) -> None:
    """Score each DIR/<model>/<task>.<ext>, or one file.

    The exit status is 0 if every workflow got a verdict, 2 for bad input, and 3 if some could not be judged.
    """
    from causalverify.verify.cli.runs import run_verify

    sys.exit(COULD_NOT_JUDGE if run_verify(path, **options).unjudged else 0)


@click.command()
@click.argument("runs", metavar="RUN...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, metavar="RUN", required=True, help="The folder of the whole run.")
def merge(runs: tuple[Path, ...], out: Path) -> None:
    """Make one run of all the shards of a `verify --shard I/N`.

    The exit status is 2 if they do not make a whole, and 3 if some workflows could not be judged.
    """
    from causalverify.verify.cli.runs import run_merge

    sys.exit(COULD_NOT_JUDGE if run_merge(runs, out).unjudged else 0)


@click.command()
@click.argument("run", type=PATH)
@click.argument("workflow")
@json_option
def show(run: Path, workflow: str, as_json: bool) -> None:
    """Explain the verdict on one WORKFLOW of a RUN."""
    from causalverify.verify.cli.stored import run_show

    run_show(run, workflow, as_json=as_json)
