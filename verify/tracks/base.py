"""What a track is: items, each with a prompt, an answer and a score, and tables over many scores."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeGuard

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from causalverify.scenarios.spec import TaskSpec
from causalverify.verify.store import TaskEntry
from causalverify.verify.store.manifest import Trait
from causalverify.verify.tabulate import Table
from causalverify.verify.verdict import Mark, Score

# It names a file on any system, and a dot would start a sample.
Id = Annotated[str, Field(pattern=r"^[^\W_][\w-]{0,119}$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Invalid(Exception):
    """An answer, or a part of one, that cannot be read. It is the model's fault."""

    def __init__(self, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause

    @property
    def mark(self) -> Mark:
        return Mark(passed=None, cause="undeclared", reason=str(self), code=self.cause)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Item(Part):
    """Data alone, so that one can be stored, hashed and frozen. Items of one `cluster` are alike."""

    format_version: Literal[1] = 1
    id: Id
    kind: str

    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def answer(self, reply: str) -> Any:
        """Raises `Invalid`."""

    @abstractmethod
    def score(self, answer: Any) -> Score: ...

    @abstractmethod
    def checks(self) -> tuple[str, ...]:
        """The marks that an invalid answer fails."""

    @abstractmethod
    def traits(self) -> dict[str, Trait]:
        """All that tables need to know of it."""

    def cluster(self) -> str:
        return f"item {self.id}"

    def digest(self) -> str:
        return hashlib.sha256(self.line().encode()).hexdigest()

    def line(self) -> str:
        """Without defaults, so that a key added in a later release leaves its hash alone."""
        kept = {"format_version", "kind"}
        given = self.model_dump(mode="json", include=kept) | self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps(given)

    def entry(self) -> TaskEntry:
        traits = self.traits() or {"kind": self.kind}
        method = str(traits.get("method", ""))
        return TaskEntry(sha256=self.digest(), kind=self.kind, method=method, cluster=self.cluster(), traits=traits)


class Dialogue(Protocol):
    """An episode under way. `steps` are each action and its result."""

    steps: list[tuple[str, str]]

    @property
    def is_over(self) -> bool: ...

    def prompt(self) -> str: ...

    def holds_an_action(self, reply: str) -> bool: ...

    def act(self, reply: str) -> str:
        """Returns the result as one line, whatever the reply is."""

    def log(self) -> str: ...


class Interactive(Item):
    """Its answer is the log of an episode, which a model plays step by step, or a script that the model wrote."""

    @abstractmethod
    def start(self) -> Dialogue: ...

    @abstractmethod
    def replayed(self, lines: Sequence[str]) -> Dialogue: ...

    @abstractmethod
    def script_files(self) -> Mapping[str, bytes]:
        """What lies beside the script, for an item of the kind `script`."""

    @abstractmethod
    def score(self, answer: Any, fault: Invalid | None = None) -> Score:
        """`fault` is how its script ended, if badly."""


def is_scripted(item: object) -> TypeGuard[Interactive]:
    return isinstance(item, Interactive) and item.kind == "script"


class Answered(NamedTuple):
    """One scored answer, as tables see it. `round` counts its revisions, and `sample` tells apart a model's tries."""

    model: str
    round: int
    item: str
    sample: tuple[str | None, int]
    entry: TaskEntry
    score: Score

    @property
    def respondent(self) -> tuple[str, int]:
        return self.model, self.round

    @property
    def cluster(self) -> str:
        return self.entry.cluster or self.item

    def passed(self, check: str) -> bool | None:
        """None if rates leave it out. What is invalid is a failure."""
        mark = self.score.marks.get(check)
        return bool(mark.passed) if mark and mark.counts else None

    def text(self, trait: str) -> str:
        return str(self.entry.traits.get(trait, ""))

    def number(self, trait: str) -> float:
        return float(self.entry.traits[trait])


class Baseline(NamedTuple):
    """A respondent that is a program. Like a model, it gets the prompt and nothing else."""

    reply: Callable[[str], str]
    kinds: tuple[str, ...]


class Recipe(Part):
    """What a user can set when generating items."""

    @abstractmethod
    def items(self) -> Iterable[Item]: ...


@dataclass(frozen=True)
class Track:
    """`of_task` says what a task is to this track: an item, its own folder if the four layers judge it, or nothing.

    The first table that has rows is the track's summary.
    """

    name: str
    kinds: Mapping[str, type[Item]]
    shipped: Callable[[], Iterable[Item]]
    tables: Callable[[Sequence[Answered]], Iterable[Table]]
    baselines: Mapping[str, Baseline]
    recipe: type[Recipe]
    of_task: Callable[[str, Path, TaskSpec], Item | Path | None] | None = None


def scored(marks: Mapping[str, Mark], values: Mapping[str, float] | None = None) -> Score:
    """A part that cannot be read makes the answer invalid. The other parts keep their marks."""
    unread = next((mark for mark in marks.values() if mark.cause == "undeclared"), None)
    state = {"status": "invalid", "cause": unread.code, "reason": unread.reason} if unread else {"status": "valid"}
    return Score.model_validate(state | {"marks": marks, "values": values or {}})


def marked(check: Callable[[], Mark]) -> Mark:
    try:
        return check()
    except Invalid as fault:
        return fault.mark


def passes(reason: str) -> Mark:
    return Mark(passed=True, reason=reason)


def fails(code: str, reason: str) -> Mark:
    return Mark(passed=False, reason=reason, code=code)
