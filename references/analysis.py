"""What an estimator takes and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from causalverify.references.conventions import Conventions
from causalverify.references.design import Design

INTERCEPT = "1"

# The right class of standard errors for an analysis, and the wrong ones that it can compute alongside.
ErrorClass = Literal["accepted", "classical", "two_step", "paired", "mismatched", "independent_cells"]
# The band is half a standard error, and 2% where there is none.
_SHARE_AS_SE = 0.04


def yardstick(estimate: float, se: float | None) -> float:
    """What a gap from this estimate is measured in."""
    return _SHARE_AS_SE * abs(estimate) if se is None else se


@dataclass(frozen=True)
class Analysis:
    """With `term`, a regression reports that control's coefficient, or the `INTERCEPT`, in place of the effect."""

    design: Design
    conventions: Conventions
    term: str | None = None

    def texts(self) -> list[str]:
        """All that it reads of the data."""
        return [*(text for _, text in self.design.texts()), *(self.conventions.outcome_covariates or ())]

    def but(self, **changes: Any) -> Self:
        """A copy with some keys of the design or of the conventions changed."""
        roles = {key: changes.pop(key) for key in list(changes) if key in Design.model_fields}
        return replace(self, design=self.design.but(**roles), conventions=self.conventions.but(**changes))


@dataclass(frozen=True)
class Fit:
    """`se` follows the stated convention, if there is one. `errors` holds every convention of each class, by name."""

    estimate: float
    se: float | None
    nobs: int
    errors: Mapping[ErrorClass, Mapping[str, float]]

    @property
    def yardstick(self) -> float:
        return yardstick(self.estimate, self.se)
