"""What the table of estimators holds for each."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.conventions import Conventions
from causalverify.references.data import Data
from causalverify.references.design import Design

Choices = Callable[[Analysis], Iterable[Analysis]]


@dataclass(frozen=True)
class Play:
    """How far a solver's stopping rule, or chance, moves a result: in standard errors, and as a share of the error."""

    estimate: float
    se: float


@dataclass(frozen=True)
class Estimator:
    """`fit` takes a flag that asks for the costly standard errors too. The first of each `vcovs` is its default."""

    fit: Callable[[Analysis, Data, bool], Fit]
    methods: tuple[str, ...]
    needs: tuple[str, ...]
    reads: tuple[str, ...]
    vcovs: tuple[str, ...]
    clustered_vcovs: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    # False where the estimate depends on ties, tuning, a solver or chance.
    has_closed_form: Callable[[Conventions], bool] = lambda conventions: True
    # Other analyses that are as right, given what the conventions leave open.
    open_choices: Choices = lambda analysis: ()
    needed_keys: tuple[str, ...] = ()
    # Whether a logit or a search goes into the estimate, so that two right programs agree to fewer digits.
    is_searched: Callable[[Conventions], bool] = lambda conventions: False
    is_random: bool = False
    play: Play | None = None
    # Right analyses that lie so far from this one that they need a band of their own.
    other_bands: Choices = lambda analysis: ()
    # The expression for the rows whose effect is reported, where that follows from other roles than `treatment`.
    treated: Callable[[Analysis], str | None] = lambda analysis: None
    # What a task's author should know about how it treats this data.
    caveats: Callable[[Analysis, Data], Iterable[str]] = lambda analysis, data: ()
    # Raises for a key that only a mistake would have.
    check: Callable[[Analysis], None] = lambda analysis: None
    # Fills in the roles that follow from others.
    complete: Callable[[Design], Design] = lambda design: design


def unset_choices(**values: tuple[object, ...]) -> Choices:
    """Every mix of these values, for the keys that a task leaves unset. The first of each is its default."""

    def choices(analysis: Analysis) -> Iterator[Analysis]:
        keys = [key for key in values if getattr(analysis.conventions, key) is None]
        for mix in itertools.islice(itertools.product(*(values[key] for key in keys)), 1, None):
            yield analysis.but(**dict(zip(keys, mix, strict=True)))

    return choices
