"""The commands that list and make a track's items."""

import json
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from causalverify import InputError
from causalverify.verify.cli.tasks import listed_task
from causalverify.verify.report.terminal import console, escaped, plain, say, table
from causalverify.verify.store.files import write_atomically
from causalverify.verify.tracks import Catalogue, Item, find_track
from causalverify.verify.tracks.item_files import add_items, first_problem, items_file


def run_items(track: str, folder: Path | None, *, as_json: bool) -> None:
    rows = [_listed(name, each) | {"track": track} for name, each in Catalogue(track, folder).entries.items()]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    listing = table("id", "kind", "method")
    for row in rows:
        listing.add_row(*(plain(str(row[key] or "")) for key in ("id", "kind", "method")))
    console().print(listing)


def run_item_prompt(track: str, name: str, folder: Path | None, *, has_data: bool = False) -> Path | None:
    """Returns the folder, with nothing printed, if it is a task of the four layers."""
    chosen = list(Catalogue(track, folder).chosen([name]).values())
    if len(chosen) > 1:
        raise InputError(f"{name!r} fits {len(chosen)} items; name one, or write all with `causalverify prompts`")
    if isinstance(entry := chosen[0], Path):
        return entry
    if has_data:
        raise InputError(f"{entry.id} has no data; leave out --data")
    click.echo(escaped(entry.prompt(), lines=True).encode())
    return None


def run_generate(name: str, settings: Mapping[str, str], out: Path) -> None:
    track = find_track(name)
    try:
        items = list(track.recipe.model_validate(settings).items())
    except ValidationError as error:
        keys = ", ".join(track.recipe.model_fields)
        raise InputError(f"--set {first_problem(error)}. The keys of {name} are {keys}") from None
    if out.is_file():
        raise InputError(f"{out} is a file; give a folder as --out")
    added, clashes = add_items(out, track, items)
    if clashes:
        raise InputError(f"{items_file(out, track)} has other items under ids such as {clashes[0]}; give another --out")
    ask = ["causalverify", "ask", "--track", name, "--tasks", str(out), "--model", "NAME", "--out", "replies"]
    for line in (f"Items: {len(items)}, of which {len(added)} are new, in {items_file(out, track)}", shlex.join(ask)):
        say(console(), line)


def run_mixture(out: Path, **options: Any) -> None:
    from causalverify.verify.tracks.evidence.training import examples

    if os.path.lexists(out):
        raise InputError(f"{out} is already there; give a new file")
    write_atomically(out, (json.dumps(each) + "\n" for each in examples(**options)))
    say(console(), f"Wrote {options['worlds'] * options['contexts']} examples to {out}")


def _listed(name: str, entry: Item | Path) -> dict[str, object]:
    if isinstance(entry, Path):
        return listed_task(name, entry)
    return {"id": name, "kind": entry.kind, "method": None, **entry.traits()}
