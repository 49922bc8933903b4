"""Cut a run into parts for a job array."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from causalverify import InputError
from causalverify.verify.verdict import Identity

# A cut moves by this many workflows at most to spare a task, whose references cost about as much as they do.
_MOST_MOVED = 10


@dataclass(frozen=True)
class Shard:
    """`index` counts from 1."""

    index: int
    count: int

    def __post_init__(self) -> None:
        if self.count < 1:
            raise InputError(f"--shard {self} has no shards; N in I/N is their number, and at least 1")
        if self.index == 0:
            remedy = f"number the job array 1-{self.count}, or give $((SLURM_ARRAY_TASK_ID + 1))/{self.count}"
            raise InputError(f"there is no shard {self}, since shards count from 1; {remedy}")
        if not 1 <= self.index <= self.count:
            raise InputError(f"there is no shard {self}; I in I/N runs from 1 to N")

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if found := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip()):
            return cls(int(found[1]), int(found[2]))
        raise InputError(f"--shard is {text!r}; give I/N, such as 3/8. If a variable stands for I or N, is it set?")

    @property
    def suffix(self) -> str:
        return f".shard-{self.index}-of-{self.count}"

    def of(self, identities: Iterable[Identity]) -> set[str]:
        """Its workflows: an equal stretch of all, in the order of their tasks. Only their names decide."""
        ordered = sorted((each.task, each.workflow) for each in identities)
        tasks = [task for task, _ in ordered]
        return {name for _, name in ordered[self._cut(self.index - 1, tasks) : self._cut(self.index, tasks)]}

    def _cut(self, number: int, tasks: list[str]) -> int:
        even, slack = -(-number * len(tasks) // self.count), min(len(tasks) // self.count // 4, _MOST_MOVED)
        near = itertools.chain.from_iterable((even - step, even + step) for step in range(slack + 1))
        return next((cut for cut in near if cut in (0, len(tasks)) or tasks[cut - 1] != tasks[cut]), even)
