"""The fits that a script made, as the recorders noted them. A script can write there too, so nothing is trusted."""

import contextlib
import json
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from causalverify.verify.verdict import Extraction, Stored

RECORD_FILE = ".fits"

_MOST_FITS = 2000

# `errors` gives an earlier fit other standard errors. The last four are estimators that yield one number.
Kind = Literal["linear", "iv", "threshold", "binary", "other", "errors", "matching", "learning", "cohorts", "means"]
Name = Annotated[str, BeforeValidator(lambda name: name[:200] if isinstance(name, str) else name)]


class Moments(NamedTuple):
    """Of one variable. The last two are its standardised products with the outcome, and with the outcome's square."""

    mean: float
    spread: float
    skew: float
    with_outcome: float
    with_square: float


class Grouping(NamedTuple):
    """`share` is that of the outcome's variance which lies between the groups."""

    groups: float
    share: float


class Fitted(Stored):
    """`lines` of the script led to it. Unless `plain`, its variables do not say all that it did.

    `columns` go with `names`; at a threshold they are the treatment, if `fuzzy`, and then the controls.
    """

    kind: Kind
    lines: tuple[int, ...] = ()
    names: tuple[Name, ...] = ()
    estimates: tuple[float, ...] = ()
    ses: tuple[float, ...] = ()
    robust: bool = False
    plain: bool = True
    endogenous: tuple[Name, ...] = ()
    rows: Annotated[int, Field(ge=0)] = 0
    outcome: tuple[Moments, ...] = ()
    columns: tuple[Moments, ...] = ()
    instruments: tuple[Moments, ...] = ()
    weights: tuple[Moments, ...] = ()
    fitted: tuple[Moments, ...] = ()
    running: tuple[Moments, ...] = ()
    effects: tuple[Grouping, ...] = ()
    cutoff: float | None = None
    fuzzy: bool = False

    @model_validator(mode="after")
    def _one_of_each_for_a_term(self) -> Self:
        optional = (self.ses, () if self.kind == "threshold" else self.columns)
        if len(self.estimates) != len(self.names) or any(len(each) not in (0, len(self.names)) for each in optional):
            raise ValueError("its terms do not line up")
        return self


def read_record(raw: bytes | None) -> list[Fitted]:
    """A line that cannot be read is passed over."""
    fits = []
    for line in (raw or b"").splitlines()[:_MOST_FITS]:
        with contextlib.suppress(ValueError, RecursionError):
            fits.append(Fitted.model_validate(json.loads(line)))
    return fits


class Headline(Stored):
    """What the fits of all draws showed. With an `extraction`, `estimates` and `ses` were picked, one for each draw.

    The result is coefficient `term` of `fit`, if of any. `robust` is None if its standard error is no recorded one.
    `propensity` is its first logit or probit of the treatment.
    """

    kinds: tuple[Kind, ...] = ()
    extraction: Extraction | None = None
    estimates: tuple[float, ...] = ()
    ses: tuple[float, ...] = ()
    fit: Fitted | None = None
    term: int = 0
    first_stage: Fitted | None = None
    propensity: Fitted | None = None
    has_fit_per_unit: bool = False
    fit_estimates: tuple[float, ...] = ()
    fit_ses: tuple[float, ...] = ()
    robust: bool | None = None
