"""The `sandbox` commands, and what every command says of the sandbox while it works."""

import contextlib
import logging
from collections.abc import Iterator

import click
from rich.console import Console

from causalverify.verify.report.terminal import console, plain


class _Printing(logging.Handler):
    def __init__(self, out: Console) -> None:
        super().__init__()
        self._out = out

    def emit(self, record: logging.LogRecord) -> None:
        self._out.print(plain(record.getMessage(), lines=True), soft_wrap=True)


@contextlib.contextmanager
def notes_shown(out: Console, logger: str = "causalverify.sandbox") -> Iterator[None]:
    """Which back end was taken, and how a build is getting on."""
    source, handler = logging.getLogger(logger), _Printing(out)
    source.setLevel(logging.INFO)
    source.addHandler(handler)
    try:
        yield
    finally:
        source.removeHandler(handler)


def run_build(base: str | None, *, with_r: bool) -> None:
    from causalverify.sandbox import Settings, installed, open_backend
    from causalverify.sandbox.docker import engine, image

    with contextlib.closing(engine.connect()) as client, notes_shown(console(stderr=True), image.__name__):
        built = {"python": image.build_python(client, base)} | ({"r": image.build_r(client)} if with_r else {})
    with contextlib.closing(open_backend("docker", Settings(python=None, image=None))) as backend:
        for language, each in built.items():
            click.echo(f"Ready: {each.name} with {language} {installed(backend, language).version}: {each.id}")


def run_sweep() -> None:
    from causalverify.sandbox.docker import engine

    with contextlib.closing(engine.connect()) as client, engine.explained("the containers could not be listed"):
        click.echo(f"Abandoned containers removed: {engine.sweep(client)}")
