"""Exit statuses, and the options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from causalverify.sandbox.backends import backend_names
from causalverify.verify.track_names import ANALYSIS, TRACKS

UNCERTIFIED, BAD_INPUT, COULD_NOT_JUDGE, INTERRUPTED = 1, 2, 3, 130
DIFFERENT = UNCERTIFIED

Command = Callable[..., None]

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)
tasks_option = click.option("--tasks", type=PATH, metavar="DIR", help="A folder of your own tasks, beside the shipped.")
TRACK = click.Choice([ANALYSIS, *TRACKS], case_sensitive=False)
track_option = click.option(
    "--track", type=TRACK, default=ANALYSIS, show_default=True, help="The benchmark. analysis is the four layers."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
language_option = click.option(
    "--language",
    type=click.Choice(["python", "r"], case_sensitive=False),
    default="python",
    show_default=True,
    help="That of the script to ask for.",
)
salt_option = click.option(
    "--salt",
    metavar="TEXT",
    envvar="CAUSALVERIFY_SALT",
    show_envvar=True,
    help="A secret that makes the hidden draws yours.",
)
_RUNTIMES = {
    "python": ("PATH", "A Python, or an environment's folder, for scripts.  [default: this one]"),
    "rscript": ("PATH", "Rscript, or an environment's folder.  [default: the one on PATH]"),
    "image": ("NAME", "A Docker image of your own for scripts."),
}


def sandbox_options(command: Command) -> Command:
    for name, (metavar, text) in reversed(_RUNTIMES.items()):
        variable = f"CAUSALVERIFY_{name.upper()}"
        command = click.option(f"--{name}", metavar=metavar, envvar=variable, show_envvar=True, help=text)(command)
    names, text = click.Choice(backend_names()), "auto takes the first of the others that starts."
    return click.option("--sandbox", type=names, default="auto", show_default=True, help=text)(command)
