"""Double machine learning of a partially linear model, by econml."""

from typing import Any

import numpy as np

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.data import Data
from causalverify.references.design import DesignError, TooLargeError
from causalverify.references.estimators.base import Estimator, Play, unset_choices
from causalverify.references.sample import check_size, select

_FOLDS = 5
_FEWEST_ROWS_IN_A_FOLD = 10
_MOST_CELLS = 2e6
# The mean over several splits keeps the reference's own luck out of the band, where the learner is quick enough.
_SPLITS = {"linear": 3, "quadratic": 3}


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    from econml.dml import LinearDML

    sample, name, folds = (
        select(analysis.design, data),
        analysis.conventions.learner,
        analysis.conventions.folds or _FOLDS,
    )
    sample.check_varies("outcome", "treatment")
    covariates = sample.covariates_and_dummies()
    if len(sample) < folds * _FEWEST_ROWS_IN_A_FOLD:
        raise DesignError(f"{len(sample)} rows are too few for {folds} folds; choose fewer", "folds")
    if covariates.size > _MOST_CELLS:
        raise TooLargeError(f"{covariates.size} values of covariates are too many to learn from quickly", "covariates")
    if name == "quadratic":
        check_size(len(sample), covariates.shape[1] ** 2)
    covariates = (covariates - covariates.mean(axis=0)) / (covariates.std(axis=0) + 1e-300)
    model = LinearDML(
        model_y=_learner(name), model_t=_learner(name), cv=folds, mc_iters=_SPLITS.get(name or ""), random_state=0
    )
    effect = model.fit(sample.outcome, sample.treatment, W=covariates).intercept__inference()
    estimate, se = float(np.squeeze(effect.point_estimate)), float(np.squeeze(effect.stderr))
    return Fit(estimate, se, len(sample), {"accepted": {"HC1": se}})


def _learner(name: str | None) -> Any:
    from sklearn import ensemble, linear_model, pipeline, preprocessing

    match name:
        case "linear":
            return linear_model.LinearRegression()
        case "quadratic":
            return pipeline.make_pipeline(preprocessing.PolynomialFeatures(2), linear_model.LinearRegression())
        case "lasso":
            # The penalty comes from an information criterion: one path, where cross-validation takes five.
            return linear_model.LassoLarsIC()
        case "boosting":
            return ensemble.GradientBoostingRegressor(random_state=0)
    return ensemble.RandomForestRegressor(min_samples_leaf=5, random_state=0)


PARTIALLY_LINEAR = Estimator(
    fit=_fit,
    methods=("dml",),
    needs=("outcome", "treatment", "covariates"),
    reads=(),
    vcovs=("HC1",),
    keys=("learner", "folds"),
    has_closed_form=lambda conventions: False,
    is_searched=lambda conventions: True,
    is_random=True,
    play=Play(0.5, 0.2),
    other_bands=unset_choices(learner=("forest", "lasso", "boosting")),
)
