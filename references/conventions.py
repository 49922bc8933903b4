"""How the canonical number is computed. docs/estimators.md gives each default."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from causalverify.references.design import Terms

Bandwidth = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Tail = Annotated[float, Field(ge=0, lt=0.5)]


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
    ties: Literal["all", "near", "first", "scikit_learn"] | None = None
    bias_adjust: bool | None = None

    reference_period: int | None = None
    target_period: int | None = None
    control_group: Literal["never", "not_yet"] | None = None
    adjustment: Literal["regression", "doubly_robust"] | None = None
    aggregation: Literal["simple", "group", "dynamic", "calendar", "cells"] | None = None
    base_period: Literal["universal", "varying"] | None = None

    link: Literal["logit", "probit"] | None = None
    outcome_covariates: Terms | None = None
    normalise: bool | None = None
    trim: Tail | None = None
    clip: Tail | None = None

    treated_unit: str | int | FiniteFloat | None = None
    first_treated: int | FiniteFloat | None = None
    donor_weights: Literal["convex", "equal", "non_negative", "free"] | None = None

    event_window: tuple[int, int] | None = None
    estimation_window: tuple[int, int] | None = None
    benchmark: Literal["fitted", "pooled", "market", "mean", "zero"] | None = None

    learner: Literal["forest", "boosting", "lasso", "quadratic", "linear"] | None = None
    folds: Annotated[int, Field(ge=2, le=20)] | None = None

    holds_treatment: bool | None = None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
