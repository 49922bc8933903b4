"""The options that spell out a design, for `task new` and `twin new`."""

import click

from causalverify.verify.cli.options import (
    Command,
)

_ONE_COLUMN = ("outcome", "treatment", "unit", "time", "cohort", "event-time", "running", "weights")


_SEVERAL = {
    "covariates": "Controls that the design needs.",
    "instruments": "",
    "fixed-effects": "",
    "cluster": "",
    "allow": "Harmless extra controls.",
    "distractors": "Candidates that no right design uses.  [default: the first six other columns]",
}


def design_options(command: Command) -> Command:
    options = (
        *(click.option(f"--{role}", metavar="COLUMN") for role in _ONE_COLUMN),
        *(click.option(f"--{role}", metavar="A,B", multiple=True, help=text) for role, text in _SEVERAL.items()),
        click.option("--cutoff", type=float),
        click.option("--treated-side", type=click.Choice(["above", "below"])),
        click.option("--estimand", type=click.Choice(["ate", "att", "late"], case_sensitive=False)),
        click.option("--sample", metavar="FILTER", help="The rows to use, such as 'age >= 25'."),
        click.option(
            "--convention", "conventions", metavar="KEY=VALUE", multiple=True, help="Such as bandwidth=5. Repeat it."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command
