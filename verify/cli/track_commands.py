"""The options of the commands that only tracks have: `generate`, `mixture` and `replay`."""

from pathlib import Path
from typing import Any

import click

from causalverify.verify.cli.options import COUNT, PATH, tasks_option
from causalverify.verify.track_names import TRACKS

_SHARE = click.FloatRange(0, 1)


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in each for each in given):
        raise click.BadParameter("write it as KEY=VALUE, such as seed=7")
    return {key.strip().replace("-", "_"): value for key, _, value in (each.partition("=") for each in given)}


@click.command()
@click.option("--track", type=click.Choice(list(TRACKS), case_sensitive=False), required=True, help="The benchmark.")
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_settings, help="Such as seed=7. Repeat it."
)
@click.option(
    "--out", type=PATH, required=True, metavar="DIR", help="The folder to give as --tasks. Its items are kept."
)
def generate(track: str, settings: dict[str, str], out: Path) -> None:
    """Generate items of your own for a track, from another seed or with other settings."""
    from causalverify.verify.cli.items import run_generate

    run_generate(track, settings, out)


@click.command()
@click.option("--share", type=_SHARE, required=True, help="The share of records that are interventions.")
@click.option("--elsewhere", type=_SHARE, default=0, show_default=True, help="Of those, the share on other variables.")
@click.option("--worlds", type=COUNT, default=1000, show_default=True, help="Causal systems to draw.")
@click.option("--contexts", type=COUNT, default=8, show_default=True, help="Examples from each world.")
@click.option("--records", type=click.IntRange(1, 200), default=8, show_default=True, help="In each example.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Another seed gives other worlds.")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="A new file of JSON Lines.")
def mixture(out: Path, **options: Any) -> None:
    """Export training examples for the evidence track, from worlds that no test item has."""
    from causalverify.verify.cli.items import run_mixture

    run_mixture(out, **options)


@click.command()
@click.argument("run", type=PATH)
@click.argument("workflow")
@tasks_option
def replay(run: Path, workflow: str, tasks: Path | None) -> None:
    """Play the logged episode of one WORKFLOW again, and print each action with its result as JSON Lines."""
    from causalverify.verify.cli.stored import run_replay

    run_replay(run, workflow, tasks)
