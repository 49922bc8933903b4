"""Making a track's items and scoring its answers, through the whole commands."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from figure import Figure, command_seconds, seconds

from causalverify.verify.tracks import Catalogue, Item
from causalverify.verify.tracks.mechanisms.generator import CACHE, Settings, cached_lines

_SIZES = (10_000, 1_000)


def measure(scratch: Path, jobs: int) -> Iterator[Figure]:
    for track in ("study-design", "evidence"):
        large, small = (verifying(track, size, scratch / f"{track}-{size}") for size in _SIZES)
        name = f"`verify --track {track}` on 10,000 answers over 1,000"
        yield Figure(name, large / small, f"{large:.1f} s, {small:.1f} s", at_most=10)


def measure_making(scratch: Path, jobs: int) -> Iterator[Figure]:
    lines: list[str] = []
    made = seconds(lambda: lines.extend(cached_lines()))
    if lines != CACHE.read_text(encoding="utf-8").splitlines(keepends=True):
        raise SystemExit(f"{CACHE.name} is not what the generator makes")
    read = seconds(lambda: list(Settings().items()))
    yield Figure(
        "generating the 1,300 mechanisms over reading them", made / read, f"{made:.0f} s, {read:.2f} s", at_least=10
    )
    large, small = (verifying("mechanisms", size, scratch / str(size)) for size in (1300, 130))
    yield Figure("`verify` on 1,300 of them over 130", large / small, f"{large:.1f} s, {small:.1f} s", at_most=10)
    large, small = (_playing(size, scratch / f"played-{size}") for size in (1000, 100))
    yield Figure(
        "`ask` and `verify` on 1,000 episodes over 100", large / small, f"{large:.0f} s, {small:.1f} s", at_most=12
    )


def _playing(size: int, folder: Path) -> float:
    """The reference experimenter, on so many worlds at the default budget."""
    folder.mkdir()
    track = ("--track", "discovery", "--tasks", "items")
    command_seconds(
        "generate", *track[:2], "--set", f"worlds={size // 4}", "--set", "tools=basic", "--out", "items", cwd=folder
    )
    asking = command_seconds("ask", *track, "--model", "baseline/reference", "--out", "replies", cwd=folder)
    return asking + command_seconds("verify", "replies", *track, cwd=folder)


def verifying(track: str, size: int, folder: Path) -> float:
    """Seconds, report included, for so many of the reference solver's answers, under several models' names."""
    catalogue = Catalogue(track)
    solver = catalogue.track.baselines["reference"]
    items = [each for each in catalogue.shipped.values() if isinstance(each, Item) and each.kind in solver.kinds]
    replies = [(item.id, solver.reply(item.prompt())) for item in items[:size]]
    for number, (name, reply) in enumerate(itertools.islice(itertools.cycle(replies), size)):
        (model := folder / "replies" / f"model-{number // len(replies)}").mkdir(parents=True, exist_ok=True)
        (model / f"{name}.md").write_text(reply, encoding="utf-8")
    return command_seconds("verify", "replies", "--track", track, cwd=folder)
