"""A known mistake turns a right analysis into a wrong one, or misreads a right one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from causalverify.references.analysis import Analysis, ErrorClass
from causalverify.references.data import Data
from causalverify.references.syntax import quote

_MOST_SCANNED = 40

Rescale = Callable[[float, float], tuple[float, float]]


@dataclass(frozen=True)
class Mistake:
    """`what` completes "0.042 is ...". `errors` is the class of standard error reported, and `rescale` alters both."""

    code: str
    what: str
    remedy: str
    analysis: Analysis
    errors: ErrorClass = "accepted"
    rescale: Rescale | None = None


@dataclass(frozen=True)
class Scope:
    """Where to look. `mentioned` are the columns that a script names; they only decide what is tried first."""

    data: Data
    allowed: frozenset[str] = frozenset()
    mentioned: frozenset[str] = frozenset()
    fixes_vcov: bool = True

    def used(self, analysis: Analysis) -> frozenset[str]:
        return self.data.columns_of(analysis.texts())

    def columns(self, but: frozenset[str] = frozenset()) -> list[str]:
        varying = (name for name in self.data.columns if name not in but and self.data.levels[name] > 1)
        return sorted(varying, key=lambda name: name not in self.mentioned)[:_MOST_SCANNED]

    def is_label(self, name: str) -> bool:
        """Whether the column holds text or whole numbers."""
        return not self.is_numeric(quote(name)) or bool((self.data.frame[name].dropna() % 1 == 0).all())

    def is_numeric(self, text: str) -> bool:
        """Whether it is one column of numbers."""
        names = self.data.columns_in(text)
        return len(names) == 1 and names <= self.data.numeric

    def number_columns(self, but: frozenset[str] = frozenset()) -> list[str]:
        return self.columns(but | (frozenset(self.data.columns) - self.data.numeric))


Source = Callable[[Analysis, Scope], Iterator[Mistake]]


def listed(names: tuple[str, ...]) -> str:
    if len(names) > 4:
        return f"{', '.join(names[:3])} and {len(names) - 3} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def ruled_out(analysis: Analysis, key: str, values: tuple[Any, ...]) -> Iterator[Mistake]:
    """Other values of a convention that the task sets. One that it leaves unset is open."""
    stated = getattr(analysis.conventions, key)
    for value in values if stated is not None else ():
        if value != stated:
            what, remedy = f"the estimate with {key} = {value}", f"The task fixes {key} = {stated}"
            yield Mistake("wrong_convention", what, remedy, analysis.but(**{key: value}))
