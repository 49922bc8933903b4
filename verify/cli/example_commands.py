"""The `examples` command."""

from pathlib import Path

import click

from causalverify import InputError
from causalverify.verify.cli.options import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def examples(folder: Path) -> None:
    """Copy the shipped examples into a new DIR: workflows to verify, a pair, and a reward function."""
    import shlex

    # It lies beside the rooms, in a checkout as in an installed package.
    shipped = Path(__file__).resolve().parents[2] / "examples"
    files = [file for file in sorted(shipped.rglob("*")) if file.is_file() and file.suffix != ".pyc"]
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty; choose a new folder")
        for file in files:  # not their modes, since an installed copy may be read-only
            copy = folder / file.relative_to(shipped)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}); choose another folder") from None
    click.echo(f"Copied {len(files)} files. Next: causalverify verify {shlex.quote(str(folder / 'workflows'))}")
