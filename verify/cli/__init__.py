"""The command line. Each command imports what it needs when it is called, so that `--help` is quick."""

import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from causalverify import CausalVerifyError, InputError, __version__
from causalverify.verify.cli import (
    example_commands,
    import_commands,
    report_commands,
    study_commands,
    task_commands,
    track_commands,
)
from causalverify.verify.cli.options import (
    BAD_INPUT,
    COULD_NOT_JUDGE,
    COUNT,
    INTERRUPTED,
    PATH,
    UNCERTIFIED,
    json_option,
    language_option,
    salt_option,
    sandbox_options,
    tasks_option,
    track_option,
)
from causalverify.verify.track_names import ANALYSIS


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # References are computed on one thread, and idle BLAS threads would spin on the scripts' cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Redirected on Windows, it has a code page that lacks most letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except CausalVerifyError as error:
            from causalverify.verify.report.terminal import escaped

            click.echo(f"Error: {escaped(str(error), lines=True)}", err=True)
            sys.exit(BAD_INPUT if isinstance(error, InputError) else COULD_NOT_JUDGE)
        except KeyboardInterrupt:
            resume = " Finished results are kept, and the same command resumes." * (
                ctx.invoked_subcommand in ("verify", "ask")
            )
            click.echo(f"\nStopped.{resume}", err=True)
            sys.exit(INTERRUPTED)


@click.group("causalverify", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="causalverify")
def main() -> None:
    """Run model-written causal analyses in a sandbox, and check them against canonical estimators."""


for _command in (study_commands.ask, study_commands.prompts, study_commands.twin, task_commands.task):
    main.add_command(_command)
for _command in (report_commands.report, report_commands.compare, report_commands.freeze, report_commands.recompute):
    main.add_command(_command)
for _command in (import_commands.import_command, example_commands.examples):
    main.add_command(_command)
for _command in (track_commands.generate, track_commands.mixture, track_commands.replay):
    main.add_command(_command)


@main.command()
@click.argument("path", metavar="DIR", type=PATH)
@track_option
@tasks_option
@click.option("--out", type=PATH, metavar="RUN", help="The run folder.  [default: runs/<name of DIR>]")
@click.option("--seeds", type=COUNT, default=5, show_default=True, help="Data sets per workflow, the task's own too.")
@click.option("--jobs", type=COUNT, help="Scripts to run at once.  [default: one per core, or per worker thread]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there, such as tcp://head:8786.")
@click.option("--shard", metavar="I/N", help="Only part I of N, counted from 1. `merge` puts the parts together.")
@click.option("--rule", type=click.Choice(["strict", "band", "listed"]), default="strict", show_default=True)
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


@main.command()
@click.argument("runs", metavar="RUN...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, metavar="RUN", required=True, help="The folder of the whole run.")
def merge(runs: tuple[Path, ...], out: Path) -> None:
    """Make one run of all the shards of a `verify --shard I/N`.

    The exit status is 2 if they do not make a whole, and 3 if some workflows could not be judged.
    """
    from causalverify.verify.cli.runs import run_merge

    sys.exit(COULD_NOT_JUDGE if run_merge(runs, out).unjudged else 0)


@main.command()
@click.argument("run", type=PATH)
@click.argument("workflow")
@json_option
def show(run: Path, workflow: str, as_json: bool) -> None:
    """Explain the verdict on one WORKFLOW of a RUN."""
    from causalverify.verify.cli.stored import run_show

    run_show(run, workflow, as_json=as_json)


@main.command()
@click.argument("task")
@tasks_option
@click.option("--real-data", is_flag=True, help="Of a pair: on its real data, in place of the twin.")
@json_option
def reference(task: str, tasks: Path | None, real_data: bool, as_json: bool) -> None:
    """Print the canonical result of a TASK: an id or a folder."""
    from causalverify.verify.cli.tasks import run_reference

    run_reference(task, tasks, as_json=as_json, real_data=real_data)


@main.command()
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


@main.command()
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


@main.command("tasks")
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


@main.command()
@sandbox_options
def doctor(sandbox: str, **runtimes: Any) -> None:
    """Try the guarantees of each sandbox on this machine, and list its languages and packages."""
    from causalverify.sandbox import Settings
    from causalverify.verify.cli.doctor import run_doctor

    sys.exit(0 if run_doctor(sandbox, Settings(**runtimes)) else COULD_NOT_JUDGE)


@main.group("sandbox")
def docker_commands() -> None:
    """Build the Docker images, or clean up after a crash."""


@docker_commands.command()
@click.option(
    "--base",
    metavar="IMAGE",
    envvar="CAUSALVERIFY_BASE_IMAGE",
    show_envvar=True,
    help="A Debian or Ubuntu image to build on.  [default: python:3.N-slim]",
)
@click.option("--with-r", is_flag=True, help="Add R and its usual packages now, and not at the first workflow in R.")
def build(base: str | None, with_r: bool) -> None:
    """Build the image in which the docker sandbox runs scripts."""
    from causalverify.verify.cli.sandbox import run_build

    run_build(base, with_r=with_r)


@docker_commands.command()
def sweep() -> None:
    """Remove the containers that a crashed run has left. Opening the docker sandbox does so too."""
    from causalverify.verify.cli.sandbox import run_sweep

    run_sweep()
