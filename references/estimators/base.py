"""What the table of estimators holds for each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.conventions import Conventions
from causalverify.references.data import Data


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
    open_choices: Callable[[Analysis], Iterable[Analysis]] = lambda analysis: ()
