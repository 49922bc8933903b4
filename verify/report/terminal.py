"""Print text that a model or a file's name supplied, so that it stays text."""

import re
import unicodedata

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_PIPED_WIDTH = 200


def console(*, stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _PIPED_WIDTH)
    return made


def escaped(text: str, *, lines: bool = False) -> str:
    """Control characters are spelled out, since a terminal would obey them."""
    return re.sub(r"[^ -~\n\t]" if lines else "[^ -~]", _spelled, text)


def _spelled(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1] if unicodedata.category(found[0]) in _INVISIBLE else found[0]


def plain(text: str, style: str = "", *, lines: bool = False) -> Text:
    return Text(escaped(text, lines=lines), style, overflow="fold")


def say(out: Console, text: str, style: str = "") -> None:
    """On one line, so that a path or a command in it can be copied."""
    out.print(plain(text, style), soft_wrap=True)


def indented(out: Console, text: Text, depth: int = 2) -> None:
    """Wrapped on a screen; one line in a pipe, where it will be searched."""
    if out.is_terminal:
        out.print(Padding(text, (0, 0, 0, depth), expand=False))
    else:
        for line in text.split():
            out.print(Text(" " * depth) + line, soft_wrap=True)


def table(*headers: str, numbers_from: int | None = None) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, header in enumerate(headers):
        is_number = numbers_from is not None and position >= numbers_from
        made.add_column(header, justify="right" if is_number else "left", overflow="fold")
    return made
