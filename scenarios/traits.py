"""What tables split and cluster tasks by."""

import re

from causalverify.scenarios.spec import TaskSpec

DIFFICULTIES = ("easy", "medium", "hard")

_AUTHOR_AND_YEAR = re.compile(r"\W*([\w'-]+).*?\b(\d{4})\b", re.DOTALL)


def traps_of(spec: TaskSpec) -> tuple[str, ...]:
    return spec.generator.traps() if spec.generator else ()


def difficulty_of(spec: TaskSpec) -> str | None:
    """As the task states it. Else a scenario is easy with up to two traps, and hard with four or more."""
    if spec.difficulty or not spec.generator:
        return spec.difficulty or None
    traps = len(traps_of(spec))
    return DIFFICULTIES[(traps > 2) + (traps > 3)]


def cluster_of(name: str, spec: TaskSpec) -> str:
    """Tasks from one generator or one paper are alike. A paper is known by its first author and its year."""
    if spec.generator:
        return f"generator {spec.generator.name}"
    if found := _AUTHOR_AND_YEAR.match(spec.citation[:500]):
        return f"paper {found[1].casefold()} {found[2]}"
    return f"paper {spec.citation}" if spec.citation else f"task {name}"
