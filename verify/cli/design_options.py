"""The options that spell out a design, for `task new` and `twin new`."""

import click

from causalverify.verify.cli.options import Command

_ONE_COLUMN = {
    "outcome": "What the treatment may change.",
    "treatment": "What marks or measures the treatment.",
    "unit": "In a panel: who is observed.",
    "time": "In a panel: when.",
    "cohort": "The time at which a unit is first treated.",
    "event-time": "Periods since that time.",
    "running": "The score on which a threshold lies.",
    "weights": "Each row's weight.",
}
_SEVERAL = {
    "covariates": "Controls that the design needs.",
    "instruments": "What moves the outcome only through the treatment.",
    "fixed-effects": "Groups that get an intercept each.",
    "cluster": "Groups within which errors may be correlated.",
    "allow": "Harmless extra controls.",
    "distractors": "Candidates that no right design uses.  [default: the first six other columns]",
}


def design_options(command: Command) -> Command:
    estimands = click.Choice(["ate", "att", "late"], case_sensitive=False)
    options = (
        *(click.option(f"--{role}", metavar="COLUMN", help=text) for role, text in _ONE_COLUMN.items()),
        *(click.option(f"--{role}", metavar="A,B", multiple=True, help=text) for role, text in _SEVERAL.items()),
        click.option("--cutoff", type=float, help="The threshold on --running."),
        click.option("--treated-side", type=click.Choice(["above", "below"]), help="Of the cutoff."),
        click.option("--estimand", type=estimands, help="The effect on all, on the treated, or on compliers."),
        click.option("--sample", metavar="FILTER", help="The rows to use, such as 'age >= 25'."),
        click.option(
            "--convention", "conventions", metavar="KEY=VALUE", multiple=True, help="Such as bandwidth=5. Repeat it."
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command
