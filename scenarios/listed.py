"""The value that another benchmark lists for a task, its own rule for passing, and whether our refit agrees."""

import math
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from causalverify.references import Fit
from causalverify.scenarios.provenance import Positive

_CLOSE = 0.01  # of the listed value; sources cut digits off as well as round them
UNSTATED = "unstated"  # as the `source` of a field under [sources]: the benchmark does not say what it should hold


class Listed(BaseModel):
    """The source passes an estimate within `tolerance` of it, as a share, or of up to `multiples` times it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: Annotated[str, Field(min_length=1)]
    estimate: FiniteFloat
    se: Positive | None = None
    tolerance: Positive = 0.05
    multiples: Annotated[int, Field(ge=1, le=1000)] = 1

    def accepts(self, estimate: float) -> bool:
        targets = (times * self.estimate for times in range(1, self.multiples + 1))
        return any(abs(estimate - target) < self.tolerance * abs(target) for target in targets)

    def is_reproduced_by(self, refit: Fit) -> bool:
        return agrees(refit.estimate, self.estimate, self.se)

    def flags(self, refit: Fit) -> tuple[str, ...]:
        if self.is_reproduced_by(refit):
            return ()
        gap = f"{self.source} lists {self.estimate:g} and the task's design gives {refit.estimate:.4g}"
        return (f"the listed value is not reproduced: {gap}",)


def agrees(refitted: float, listed: float, se: float | None = None) -> bool:
    """To the digits that are listed, or within 1%."""
    place = min(0, int(Decimal(f"{listed:.12g}").normalize().as_tuple().exponent))
    # A number loses its last zeros when it is stored, and nobody rounds more coarsely than the error's first digit.
    place = min(place, math.floor(math.log10(se))) if se else place
    return abs(refitted - listed) <= max(0.5000001 * 10.0**place if listed or se else 0, _CLOSE * abs(listed))
