"""The command line. Each command imports what it needs when it is called, so that `--help` is quick."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from causalverify import CausalVerifyError, InputError, __version__

UNCERTIFIED, BAD_INPUT, COULD_NOT_JUDGE, INTERRUPTED = 1, 2, 3, 130

_PATH = click.Path(path_type=Path)
_COUNT = click.IntRange(min=1)
_tasks_option = click.option(
    "--tasks", type=_PATH, metavar="DIR", help="A folder of your own tasks, beside the shipped."
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_salt_option = click.option(
    "--salt",
    metavar="TEXT",
    envvar="CAUSALVERIFY_SALT",
    show_envvar=True,
    help="A secret that makes the hidden draws yours.",
)
_SANDBOXES = click.Choice(["auto", "namespaces", "docker", "landlock"])
_RUNTIMES = {
    "python": ("PATH", "A Python, or an environment's folder, for scripts.  [default: this one]"),
    "rscript": ("PATH", "Rscript, or an environment's folder.  [default: the one on PATH]"),
    "image": ("NAME", "A Docker image of your own for scripts."),
}


def _sandbox_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, (metavar, text) in reversed(_RUNTIMES.items()):
        variable = f"CAUSALVERIFY_{name.upper()}"
        command = click.option(f"--{name}", metavar=metavar, envvar=variable, show_envvar=True, help=text)(command)
    return click.option("--sandbox", type=_SANDBOXES, default="auto", show_default=True)(command)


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
            resume = " Finished results are kept, and the same command resumes." * (ctx.invoked_subcommand == "verify")
            click.echo(f"\nStopped.{resume}", err=True)
            sys.exit(INTERRUPTED)


@click.group("causalverify", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="causalverify")
def main() -> None:
    """Run model-written causal analyses in a sandbox, and check them against canonical estimators."""


@main.command()
@click.argument("path", metavar="DIR", type=_PATH)
@_tasks_option
@click.option("--out", type=_PATH, metavar="RUN", help="The run folder.  [default: runs/<name of DIR>]")
@click.option("--seeds", type=_COUNT, default=5, show_default=True, help="Data sets per workflow, the task's own too.")
@click.option("--jobs", type=_COUNT, help="Scripts to run at once.  [default: one per core]")
@click.option("--rule", type=click.Choice(["strict", "band"]), default="strict", show_default=True)
@_sandbox_options
@_salt_option
@click.option("--cold", is_flag=True, help="Start a fresh interpreter for every run.")
@click.option("--model", "only_models", multiple=True, metavar="NAME", help="Only this model. Repeat it, or use *.")
@click.option("--task", "only_tasks", multiple=True, metavar="ID", help="Only this task. Repeat it, or use *.")
@click.option("--only", "only_workflows", multiple=True, metavar="MODEL/FILE", help="Only this workflow of DIR.")
@click.option("--cpu-seconds", type=_COUNT, help="CPU time for one run; wall time is three times that.  [default: 60]")
@click.option("--memory-mb", type=_COUNT, help="Memory for one run.  [default: 4096]")
def verify(path: Path, **options: Any) -> None:
    """Score each DIR/<model>/<task>.<ext>, or one file.

    The exit status is 0 if every workflow got a verdict, 2 for bad input, and 3 if some could not be judged.
    """
    from causalverify.verify.cli.runs import run_verify

    sys.exit(COULD_NOT_JUDGE if run_verify(path, **options).unjudged else 0)


@main.command()
@click.argument("run", type=_PATH)
@click.argument("workflow")
@_json_option
def show(run: Path, workflow: str, as_json: bool) -> None:
    """Explain the verdict on one WORKFLOW of a RUN."""
    from causalverify.verify.cli.stored import run_show

    run_show(run, workflow, as_json=as_json)


@main.command()
@click.argument("run", type=_PATH)
def report(run: Path) -> None:
    """Print the table and all failures of a RUN."""
    from causalverify.verify.cli.stored import run_report

    run_report(run)


@main.command()
@click.argument("task")
@_tasks_option
@_json_option
def reference(task: str, tasks: Path | None, as_json: bool) -> None:
    """Print the canonical result of a TASK: an id or a folder."""
    from causalverify.verify.cli.tasks import run_reference

    run_reference(task, tasks, as_json=as_json)


@main.command()
@click.argument("task")
@_tasks_option
@click.option("--data", type=_PATH, metavar="FILE", help="Also write the task's own data there, as scripts get it.")
@click.option(
    "--language", type=click.Choice(["python", "r"], case_sensitive=False), default="python", show_default=True
)
def prompt(task: str, tasks: Path | None, data: Path | None, language: str) -> None:
    """Print what a model is asked for a TASK: an id or a folder."""
    from causalverify.verify.cli.tasks import run_prompt

    run_prompt(task, tasks, data, language)


@main.command()
@click.argument("names", metavar="[TASK]...", nargs=-1)
@_tasks_option
@click.option("--jobs", type=_COUNT, help="Tasks to audit at once.  [default: one per core]")
@_salt_option
@_json_option
def audit(names: tuple[str, ...], tasks: Path | None, jobs: int | None, salt: str | None, as_json: bool) -> None:
    """Certify that tasks tell right from wrong. With no TASK: those of --tasks, or else the whole catalogue.

    The exit status is 1 if a task is not certified.
    """
    from causalverify.verify.cli.audit import run_audit

    sys.exit(0 if run_audit(names, tasks, jobs, salt or "", as_json=as_json) else UNCERTIFIED)


@main.command("tasks")
@_tasks_option
@_json_option
def list_tasks(tasks: Path | None, as_json: bool) -> None:
    """List the tasks."""
    from causalverify.verify.cli.tasks import run_tasks

    run_tasks(tasks, as_json=as_json)


@main.command()
@_sandbox_options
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
