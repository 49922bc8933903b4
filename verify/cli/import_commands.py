"""The `import` command."""

import click


@click.command("import")
def import_command() -> None:
    """Turn another benchmark, or replies collected elsewhere, into tasks and workflows."""
