"""One type serves as a model's declaration, as the answer key and as the input of an estimator."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, FiniteFloat

from causalverify import CausalVerifyError

Terms = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]

TEXT_ROLES = (
    "outcome",
    "treatment",
    "weights",
    "unit",
    "time",
    "cohort",
    "event_time",
    "running",
    "sample",
    "mediator",
)
LIST_ROLES = ("covariates", "fixed_effects", "instruments", "cluster")


class DesignError(CausalVerifyError):
    """A design cannot be read or fitted on some data. `field` is the key to mend, where one is to blame."""

    def __init__(self, problem: str, field: str | None = None) -> None:
        super().__init__(problem)
        self.field = field


class TooLargeError(DesignError):
    """The design may be sound, but would take too long or too much memory to fit."""


class Design(BaseModel):
    """Roles hold column names, or expressions of them in the language of `expressions`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    method: str
    estimand: Literal["ate", "att", "late"] | None = None
    outcome: str | None = None
    treatment: str | None = None
    covariates: Terms = ()
    fixed_effects: Terms = ()
    instruments: Terms = ()
    weights: str | None = None
    cluster: Terms = ()
    unit: str | None = None
    time: str | None = None
    cohort: str | None = None
    event_time: str | None = None
    running: str | None = None
    cutoff: FiniteFloat | None = None
    treated_side: Literal["above", "below"] | None = None
    sample: str | None = None
    mediator: str | None = None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def within(self, rows: str) -> Self:
        """The same design on those of its rows that also pass this filter."""
        return self.but(sample=f"({self.sample}) and ({rows})" if self.sample else rows)

    def with_panel_effects(self) -> Self:
        """`unit` and `time` stand for two-way effects where no fixed effects are listed."""
        return self if self.fixed_effects else self.but(fixed_effects=tuple(filter(None, (self.unit, self.time))))

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each role in use with each of its texts."""
        for role in TEXT_ROLES:
            if text := getattr(self, role):
                yield role, text
        for role in LIST_ROLES:
            for text in getattr(self, role):
                yield role, text
