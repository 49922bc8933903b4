"""The `task` commands."""

import click


@click.group()
def task() -> None:
    """Start a task of your own."""
