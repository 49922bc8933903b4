"""What an estimator takes and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from causalverify.references.conventions import Conventions
from causalverify.references.design import Design

INTERCEPT = "1"

# The right class of standard errors for an analysis, and the wrong ones that it can compute alongside.
ErrorClass = Literal["accepted", "classical", "two_step", "paired", "mismatched"]


@dataclass(frozen=True)
class Analysis:
    """With `term`, a regression reports that control's coefficient, or the `INTERCEPT`, in place of the effect."""

    design: Design
    conventions: Conventions
    term: str | None = None

    def but(self, **changes: Any) -> Self:
        """A copy with some keys of the design or of the conventions changed."""
        roles = {key: changes.pop(key) for key in list(changes) if key in Design.model_fields}
        return replace(self, design=self.design.but(**roles), conventions=self.conventions.but(**changes))


@dataclass(frozen=True)
class Fit:
    """`se` follows the stated convention. `errors` holds every convention of each class, by name."""

    estimate: float
    se: float
    nobs: int
    errors: Mapping[ErrorClass, Mapping[str, float]]
