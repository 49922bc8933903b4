"""Score each track's reference solver and baselines, and write their tables into the pages in docs/tracks."""

import argparse
import functools
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from causalverify.verify.study.quotes import requoted
from causalverify.verify.tabulate import Table
from causalverify.verify.track_names import TRACKS
from causalverify.verify.tracks import Answered, Catalogue, Item, find_track, score_reply
from causalverify.verify.tracks.base import Interactive
from causalverify.verify.tracks.tables import tables_of

_PAGES = Path(__file__).parents[1] / "docs" / "tracks"


def answered(model: str, reply: Callable[[str], str], items: Iterable[Item]) -> list[Answered]:
    return [
        Answered(model, 0, item.id, (None, 0), item.entry(), score_reply(item, replied(item, reply))) for item in items
    ]


def replied(item: Item, reply: Callable[[str], str]) -> str:
    if not isinstance(item, Interactive):
        return reply(item.prompt())
    dialogue = item.start()
    while not dialogue.is_over:
        dialogue.act(reply(dialogue.prompt()))
    return dialogue.log()


@functools.cache
def answers_of(track: str) -> list[Answered]:
    items = [each for each in Catalogue(track).shipped.values() if isinstance(each, Item)]
    return [
        answer
        for name, baseline in find_track(track).baselines.items()
        for answer in answered(
            name, baseline.reply, (item for item in items if item.kind in baseline.kinds and _is_shown(item, name))
        )
    ]


def _is_shown(item: Item, baseline: str) -> bool:
    """Of a track with many conditions, those that its page discusses."""
    track, condition = item.id.split("-")[:2]
    if track == "discovery":
        return condition == "basic" or (baseline == "reference" and condition not in ("none", "advanced", "script"))
    return track != "evidence" or condition == "mixed"


def tables(track: str) -> dict[str, Table]:
    return {table.name: table for table in tables_of(find_track(track), answers_of(track))}


def page_of(track: str) -> tuple[Path, bytes]:
    """With what it should hold."""
    page = _PAGES / f"{track}.md"
    return page, requoted(page, tables(track))


def main() -> int:
    parser = argparse.ArgumentParser("scripts/track-tables", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if a page is stale")
    parser.add_argument("--only", action="append", choices=TRACKS, help="this track alone; may be repeated")
    arguments, status = parser.parse_args(), 0
    for page, text in map(page_of, arguments.only or TRACKS):
        if page.read_bytes() != text:
            print(f"docs/tracks/{page.name} {'is stale' if arguments.check else 'was rewritten'}")
            status |= arguments.check
            if not arguments.check:
                page.write_bytes(text)
    return status


if __name__ == "__main__":
    sys.exit(main())
