"""The options of `doctor` and `sandbox`."""

import sys
from typing import Any

import click

from causalverify.verify.cli.options import (
    COULD_NOT_JUDGE,
    sandbox_options,
)


@click.command()
@sandbox_options
def doctor(sandbox: str, **runtimes: Any) -> None:
    """Try the guarantees of each sandbox on this machine, and list its languages and packages."""
    from causalverify.sandbox import Settings
    from causalverify.verify.cli.doctor import run_doctor

    sys.exit(0 if run_doctor(sandbox, Settings(**runtimes)) else COULD_NOT_JUDGE)


@click.group("sandbox")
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
