"""Models of the treatment and the outcome, and the effect that is built from them, with each row's influence on it.

Written by hand: statsmodels' TreatmentEffect clips the scores, and dowhy has no standard error but a bootstrap.
An influence is scaled so that its norm is the standard error.
"""

import math
from dataclasses import dataclass

import numpy as np

from causalverify.references.design import DesignError
from causalverify.references.expressions import Array
from causalverify.references.projection import Projection

_SEPARATED = 1e-6
_TINY = 1e-14


def with_constant(covariates: Array) -> Array:
    """A constant and uncorrelated columns of unit variance with the same span, on which every solver is at ease."""
    ones = np.ones(len(covariates))
    directions = Projection(ones, [], covariates[:, :0]).new_directions(covariates)
    return np.column_stack([ones, directions * math.sqrt(len(ones) - 1)])


class Score:
    """The chance of treatment, by unpenalised maximum likelihood."""

    def __init__(self, regressors: Array, treated: Array, link: str | None = None) -> None:
        from statsmodels.discrete.discrete_model import Logit, Probit

        self._model = (Probit if link == "probit" else Logit)(treated.astype(float), regressors, check_rank=False)
        try:
            self._slopes = self._model.fit(disp=False, tol=1e-11, maxiter=60, skip_hessian=True).params
        except np.linalg.LinAlgError:
            self._slopes = np.full(regressors.shape[1], np.nan)
        self._regressors = regressors
        self.chance: Array = np.clip(self._model.cdf(regressors @ self._slopes), _TINY, 1 - _TINY)
        if not np.abs(self.chance - treated).max() >= _SEPARATED:
            raise DesignError("they separate the treated from the others entirely, so no scores overlap", "covariates")

    def influence(self, derivative: Array) -> Array:
        """Through the fitted slopes, on an estimate with this derivative by each row's chance."""
        gradient = self._regressors.T @ (derivative * self._model.pdf(self._regressors @ self._slopes))
        step = np.linalg.lstsq(-self._model.hessian(self._slopes), gradient)[0]
        return np.asarray(self._model.score_obs(self._slopes) @ step)


class Outcome:
    """Least squares in one arm, with a prediction for every row."""

    def __init__(self, regressors: Array, outcome: Array, arm: Array) -> None:
        self._regressors, self._arm = regressors, arm
        self._inverse = np.linalg.pinv(regressors[arm], rcond=1e-10)
        self.fitted: Array = regressors @ (self._inverse @ outcome[arm])
        self._residuals = outcome - self.fitted

    def influence(self, derivative: Array) -> Array:
        influence = np.zeros(len(self._arm))
        influence[self._arm] = (derivative @ self._regressors) @ self._inverse * self._residuals[self._arm]
        return influence


@dataclass(frozen=True)
class Mean:
    """`direct` is the influence with both models taken as known, and `indirect` what fitting them adds."""

    value: float
    direct: Array
    indirect: Array

    def __sub__(self, other: "Mean") -> "Mean":
        return Mean(self.value - other.value, self.direct - other.direct, self.indirect - other.indirect)


@dataclass(frozen=True)
class Weights:
    """`slope` is their derivative by the score's chance."""

    values: Array
    slope: Array | None = None
    score: Score | None = None
    normalised: bool = True


def mean_outcome(outcome: Array, target: Array, weights: Weights | None, model: Outcome | None) -> Mean:
    """What the `target` rows would show in one arm: the model's prediction, plus the arm's weighted residuals."""
    share, fitted = target / target.sum(), model.fitted if model else np.zeros(len(outcome))
    value = float(share @ fitted)
    direct, indirect, by_fitted = share * (fitted - value), np.zeros(len(outcome)), share
    if weights:
        base = weights.values if weights.normalised else target
        residuals, total = outcome - fitted, base.sum()
        left = float(weights.values @ residuals / total)
        value, by_fitted = value + left, share - weights.values / total
        direct = direct + (weights.values * residuals - left * base) / total
        if weights.score and weights.slope is not None:
            indirect = weights.score.influence(weights.slope * (residuals - left * weights.normalised) / total)
    return Mean(value, direct, indirect + (model.influence(by_fitted) if model else 0))


def odds_weights(arm: Array, chance: Array, score: Score, *, normalised: bool = True) -> Weights:
    """They make the untreated rows in `arm` stand for the treated."""
    return Weights(arm * chance / (1 - chance), arm * (chance == score.chance) / (1 - chance) ** 2, score, normalised)


def errors_of(name: str, influence: Array, cluster: Array | None) -> dict[str, float]:
    """Without and with the factor n/(n-1)."""
    sums = influence if cluster is None else np.bincount(cluster, influence)
    if len(sums) < 2:
        raise DesignError("it has one value only, and at least two clusters are needed", "cluster")
    plain = float(np.linalg.norm(sums))
    return {name: plain, f"{name} * n/(n-1)": plain * math.sqrt(len(sums) / (len(sums) - 1))}
