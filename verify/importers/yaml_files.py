"""Read a YAML file that is not trusted."""

from pathlib import Path
from typing import Any

import yaml

from causalverify import InputError
from causalverify.verify.importers.sources import text_of

_DEEPEST = 100
_BASE: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Loader(_BASE):  # type: ignore[misc]
    """All values stay text, since YAML would read the row 00001000 as an octal number. Only null is None."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str | None:
        return None if not node.style and node.value in ("null", "~", "") else str(node.value)


def yaml_in(file: Path) -> Any:
    text = text_of(file)
    try:
        _check_size(text)
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML ({' '.join(str(error).split())[:200]}); download it again") from None


def _check_size(text: str) -> None:
    """Deep nesting would crash the loader, and aliases of aliases would grow without end once they are walked."""
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    nodes = 0
    for event in yaml.parse(text, _BASE):
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = nodes - start
        if len(opened) > _DEEPEST or nodes > 10 * len(text) + 100:
            raise InputError("it is nested too deeply, or its aliases multiply; write it out plainly")
