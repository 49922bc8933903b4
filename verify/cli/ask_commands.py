"""The options of `ask` and `prompts`."""

import sys
from typing import Any

import click

from causalverify.verify.cli.options import (
    COULD_NOT_JUDGE,
    COUNT,
    PATH,
    Command,
    language_option,
    sandbox_options,
    tasks_option,
    track_option,
)


def _request_options(command: Command) -> Command:
    options = (
        click.argument("names", metavar="[TASK]...", nargs=-1),
        click.option("--out", type=PATH, required=True, metavar="DIR", help="The directory that `verify` will read."),
        track_option,
        tasks_option,
        click.option("--kind", "kinds", metavar="KIND", multiple=True, help="As `tasks` lists it. Repeat it."),
        click.option("--limit", type=COUNT, help="Only this many tasks: the first."),
        click.option(
            "--arm",
            type=click.Choice(["both", "own", "reference"]),
            default="both",
            show_default=True,
            help="For pairs.",
        ),
        click.option("--samples", type=COUNT, default=1, show_default=True, help="Replies to each task and arm."),
        language_option,
        click.option("--confidence", is_flag=True, help="Ask for a stated confidence."),
        click.option("--repair", is_flag=True, help="Run each script, and show one that fails its own error, once."),
        click.option(
            "--revise",
            "revisions",
            type=click.IntRange(min=0),
            default=0,
            metavar="ROUNDS",
            help="For a track: have each answer critiqued and revised.",
        ),
        sandbox_options,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.option(
    "--model",
    required=True,
    metavar="NAME",
    help="As openai/..., anthropic/..., google/..., a local server's own, or a track's baseline/....",
)
@click.option("--base-url", metavar="URL", help="An OpenAI-compatible server, such as http://127.0.0.1:8000/v1.")
@click.option("--name", metavar="NAME", help="The model's name in the results.  [default: --model]")
@_request_options
@click.option("--max-tokens", type=COUNT, default=8192, show_default=True, help="The longest reply.")
@click.option("--temperature", type=click.FloatRange(0, 2), help="Of sampling.  [default: the provider's]")
@click.option("--jobs", type=COUNT, default=4, show_default=True, help="Requests at once.")
@click.option(
    "--retries", type=click.IntRange(0, 8), default=3, show_default=True, help="After a rate limit or a time-out."
)
@click.option("--timeout", type=COUNT, default=600, show_default=True, help="Seconds for one try.")
def ask(**options: Any) -> None:
    """Collect a model's replies. A TASK is an id, a pattern or a folder; with none: those of --tasks, or else all.

    Keys are read from the environment. Run it again to resume. The exit status is 3 if some replies are still missing.
    """
    from causalverify.verify.cli.asking import run_ask

    sys.exit(0 if run_ask(**options) else COULD_NOT_JUDGE)


@click.command()
@click.option("--model", "name", metavar="NAME", help="Write to DIR/NAME, for that model's replies.")
@_request_options
def prompts(**options: Any) -> None:
    """Write the prompts that `ask` would send. Save the replies, and run it again for the next stage."""
    from causalverify.verify.cli.asking import run_prompts

    sys.exit(0 if run_prompts(**options) else COULD_NOT_JUDGE)
