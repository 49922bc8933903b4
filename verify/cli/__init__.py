"""The command line. Each command imports what it needs when it is called, so that `--help` is quick."""

import io
import os
import sys
from typing import Any

import click

from causalverify import CausalVerifyError, InputError, __version__
from causalverify.verify.cli import (
    ask_commands,
    example_commands,
    import_commands,
    report_commands,
    run_commands,
    sandbox_commands,
    task_commands,
    track_commands,
    twin_commands,
)
from causalverify.verify.cli.options import BAD_INPUT, COULD_NOT_JUDGE, INTERRUPTED

_SECTIONS = {
    "Verdicts": (run_commands.verify, run_commands.show, run_commands.merge, track_commands.replay),
    "Tables and studies": (
        report_commands.report,
        report_commands.compare,
        report_commands.freeze,
        report_commands.recompute,
    ),
    "Replies": (ask_commands.ask, ask_commands.prompts, import_commands.import_command, example_commands.examples),
    "Tasks": (task_commands.list_tasks, task_commands.prompt, task_commands.reference, task_commands.audit),
    "Tasks of your own": (task_commands.task, twin_commands.twin, track_commands.generate, track_commands.mixture),
    "The sandbox": (sandbox_commands.doctor, sandbox_commands.docker_commands),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:9}", each.get_short_help_str(200)) for each in commands])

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


for _commands in _SECTIONS.values():
    for _command in _commands:
        main.add_command(_command)
