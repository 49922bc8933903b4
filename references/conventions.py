"""How the canonical number is computed. docs/estimators.md gives each default."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

Bandwidth = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Conventions(BaseModel):
    """A key that is set counts as fixed by the prompt. One left as None takes its default and is open."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    estimator: str | None = None
    vcov: str | None = None
    rule: Literal["strict", "band"] | None = None

    kernel: Literal["triangular", "uniform", "epanechnikov"] | None = None
    order: Annotated[int, Field(ge=0, le=4)] | None = None
    bandwidth: Bandwidth | None = None
    bias_bandwidth: Bandwidth | None = None
    edges: Literal["included", "either"] | None = None
    fuzzy: bool | None = None
    inference: Literal["conventional", "robust", "either"] | None = None

    neighbours: Annotated[int, Field(ge=1)] | None = None
    metric: Literal["inverse_variance", "mahalanobis", "propensity"] | None = None
    ties: Literal["all", "first", "scikit_learn"] | None = None
    bias_adjust: bool | None = None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
