"""A design that cannot be fitted is refused with its cause and the key to mend."""

import numpy as np
import pandas as pd
import pytest

from causalverify.references import Conventions, Design, DesignError, TooLargeError, canonical

OLS = {"outcome": "y", "treatment": "d"}
IV = {**OLS, "method": "iv", "instruments": "z"}
MATCHING = {**OLS, "method": "matching", "treatment": "treated", "covariates": "x"}
RDD = {"method": "rdd", "outcome": "y", "running": "z", "cutoff": 0}

CASES = [
    ({**OLS, "method": "tea leaves"}, "method", "no estimator for"),
    ({**OLS, "method": "not identified"}, "method", "no estimator for"),
    ({**OLS, "estimator": "lasso"}, "estimator", "choose from ols"),
    ({**OLS, "vcov": "CR1"}, "vcov", "without a cluster"),
    ({**OLS, "vcov": "HC1", "cluster": "unit"}, "vcov", "with a cluster"),
    ({**OLS, "kernel": "uniform"}, "kernel", "does not use it"),
    ({**OLS, "instruments": "z"}, "instruments", "does not use it"),
    ({"outcome": "y"}, "treatment", "missing"),
    ({**OLS, "outcome": ""}, "outcome", "missing"),
    ({**OLS, "outcome": "y_"}, "outcome", "the nearest is 'y'"),
    ({**OLS, "outcome": "name"}, "outcome", "holds text"),
    ({**OLS, "outcome": "empty"}, "outcome", "no row is left"),
    ({**OLS, "outcome": "1"}, "outcome", "no variation"),
    ({**OLS, "outcome": "2 * d + x", "covariates": "x"}, "outcome", "fit it exactly"),
    ({**OLS, "treatment": "time >= 0"}, "treatment", "same value"),
    ({**OLS, "treatment": "C(time)"}, "treatment", "factor of several levels"),
    ({**OLS, "treatment": "treated", "fixed_effects": "unit"}, "treatment", "no variation"),
    ({**OLS, "covariates": "sin(x)"}, "covariates", "not one of the transforms"),
    ({**OLS, "covariates": ["x", "empty"]}, "covariates", "no row is left"),
    ({**OLS, "fixed_effects": "unit^time"}, "fixed_effects", "every row exactly"),
    ({**OLS, "fixed_effects": "firm"}, "fixed_effects", "no column 'firm'"),
    ({**OLS, "weights": "x"}, "weights", "negative"),
    ({**OLS, "weights": "0"}, "weights", "no row is left"),
    ({**OLS, "cluster": ["unit", "time", "site"]}, "cluster", "one or two groupings"),
    ({**OLS, "cluster": "time >= 0"}, "cluster", "two clusters"),
    ({**OLS, "cluster": "C(unit):x"}, "cluster", "slope"),
    ({**OLS, "sample": "time"}, "sample", "not a condition"),
    ({**OLS, "sample": "time > 99"}, "sample", "no row is left"),
    ({**OLS, "sample": "only the young"}, "sample", "not a column or an expression"),
    ({**OLS, "sample": "unit < 2"}, "sample", "too few"),
    ({**IV, "instruments": []}, "instruments", "missing"),
    ({**IV, "covariates": "z"}, "instruments", "do not move"),
    ({**MATCHING, "treatment": "d"}, "treatment", "0 or 1"),
    ({**MATCHING, "estimand": "late"}, "estimand", "'att' or 'ate'"),
    ({**MATCHING, "covariates": "1"}, "covariates", "nothing to match on"),
    ({**MATCHING, "covariates": "treated + x", "metric": "propensity"}, "covariates", "separate"),
    ({**MATCHING, "outcome": "1"}, "outcome", "same value"),
    ({**MATCHING, "neighbours": 500}, "neighbours", "fewer rows"),
    ({**RDD, "cutoff": None}, "cutoff", "missing"),
    ({**RDD, "cutoff": 50}, "cutoff", "inside the running variable's range"),
    ({**RDD, "fuzzy": True}, "treatment", "fuzzy"),
    ({**RDD, "bias_bandwidth": 1}, "bias_bandwidth", "no effect"),
    ({**RDD, "bandwidth": 1e-6}, "bandwidth", "Not enough"),
    ({**RDD, "outcome": "1"}, "outcome", "same value"),
    ({**RDD, "fuzzy": True, "treatment": "1"}, "treatment", "same value"),
    ({**RDD, "running": "post", "cutoff": 0.5}, "running", "Not enough"),
]


@pytest.mark.parametrize(("keys", "field", "cause"), CASES, ids=[f"{field}: {cause}" for _, field, cause in CASES])
def test_cause_and_field(keys, field, cause, panel, estimate):
    with pytest.raises(DesignError, match=cause) as caught:
        estimate(panel().assign(name="text", empty=np.nan), **keys)
    assert caught.value.field == field
    assert not isinstance(caught.value, TooLargeError)


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({**OLS, "covariates": "C(a):d"}, "covariates"),
        ({**IV, "instruments": "C(a)"}, "instruments"),
        ({**OLS, "fixed_effects": ["a", "b"]}, "fixed_effects"),
        ({**OLS, "covariates": "C(a)", "estimator": "lin"}, "covariates"),
        ({**RDD, "running": "a // 3000", "cutoff": 4.5, "outcome": "z"}, "vcov"),
    ],
)
def test_too_large(keys, field, estimate):
    rows = np.arange(150_000 if field == "vcov" else 8000)
    y, d, z = np.random.default_rng(0).normal(size=(3, len(rows)))
    frame = pd.DataFrame({"y": y, "d": d, "z": z, "a": rows // 2 % 30_000, "b": rows % 4000})
    with pytest.raises(TooLargeError) as caught:
        estimate(frame, **keys)
    assert caught.value.field == field


def test_two_columns_of_one_name_are_refused(panel, estimate):
    with pytest.raises(DesignError, match="several columns called 'y'") as caught:
        estimate(panel().rename(columns={"x": "y"}), **OLS)
    assert caught.value.field == "outcome"


@pytest.mark.parametrize(
    ("keys", "estimator", "vcov"),
    [
        ({**OLS, "method": "DiD"}, "ols", "HC1"),
        ({**OLS, "method": "RCT", "cluster": "unit"}, "ols", "CR1"),
        (IV, "2sls", "HC1"),
        (MATCHING, "nn_match", "abadie_imbens"),
        (RDD, "local_polynomial", "nn"),
        ({**RDD, "cluster": "unit"}, "local_polynomial", "CR1"),
    ],
)
def test_defaults(keys, estimator, vcov):
    assert canonical(Design(**keys)).conventions == Conventions(estimator=estimator, vcov=vcov)
