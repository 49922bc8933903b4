"""Borusyak, Jaravel and Spiess's estimator: the treated rows' mean gap to what the untreated rows predict."""

import contextlib
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.data import Data, cross
from causalverify.references.design import DesignError
from causalverify.references.estimators.adoption import adoptions, check_never_treated
from causalverify.references.estimators.dynamic import EXTENDED_TWO_WAY
from causalverify.references.estimators.nuisance import errors_of
from causalverify.references.expressions import Array
from causalverify.references.sample import Sample, recode
from causalverify.references.variance import Errors

_SAME = 1e-7


def _fit(analysis: Analysis, data: Data, thorough: bool) -> Fit:
    sample, _, time, cohort = adoptions(analysis.design, data)
    check_never_treated(cohort)
    untreated = time < cohort
    treated = np.all([~untreated, *(np.isin(groups, groups[untreated]) for groups in sample.effects)], axis=0)
    if not treated.any():
        raise DesignError("no treated row has untreated rows in each of them to be compared with", "fixed_effects")
    influence, gaps = _impute(sample, untreated, treated)
    estimate, cells = float(influence[treated] @ gaps[treated]), cross([recode(cohort), recode(time)])
    squares = influence**2 * treated
    own_means = (np.bincount(cells, squares * gaps) / np.maximum(np.bincount(cells, squares), 1e-300))[cells]
    errors = _errors(sample, influence * (gaps - treated * own_means), "")
    errors |= _errors(sample, influence * (gaps - treated * estimate), ", two stages")
    # On a balanced panel it is a regression's coefficient too, and so has all the errors of one.
    with contextlib.suppress(DesignError):
        found = EXTENDED_TWO_WAY.fit(analysis.but(estimator="extended_twfe"), data, thorough)
        if abs(found.estimate - estimate) <= _SAME * found.yardstick:
            return replace(found, errors={**found.errors, "accepted": errors | dict(found.errors["accepted"])})
    if (vcov := analysis.conventions.vcov or "") not in errors:
        raise DesignError(f"on this panel, imputation has only {' and '.join(list(errors)[:2])}; choose one", "vcov")
    return Fit(estimate, errors[vcov], int((untreated | treated).sum()), {"accepted": errors})


def _impute(sample: Sample, untreated: Array, treated: Array) -> tuple[Array, Array]:
    """Each row's weight in the estimate, and its outcome less the prediction."""
    rows, root = np.arange(len(sample)), np.sqrt(sample.weights * untreated)
    dummies = (sparse.csr_array((np.ones(len(rows)), (rows, groups))) for groups in (0 * rows, *sample.effects))
    regressors = sparse.hstack([*dummies, sparse.csr_array(sample.covariates - sample.covariates.mean(axis=0))])
    sizes = np.sqrt(regressors.power(2).T @ root**2)
    regressors = regressors @ sparse.diags_array(1 / np.where(sizes > 0, sizes, 1))
    fitted, outcome = sparse.diags_array(root) @ regressors, sample.outcome - sample.outcome.mean()
    shares = sample.weights * treated / (sample.weights @ treated)
    wanted = regressors.T @ shares
    loads = _solve(fitted.T, wanted)
    if np.linalg.norm(fitted.T @ loads - wanted) > _SAME * np.linalg.norm(wanted):
        raise DesignError("the untreated rows do not determine what they add to the treated ones", "covariates")
    return shares - root * loads, outcome - regressors @ _solve(fitted, root * outcome)


def _solve(matrix: sparse.sparray, target: Array) -> Array:
    return np.asarray(lsqr(matrix, target, atol=1e-14, btol=1e-14, conlim=0, iter_lim=10_000)[0])


def _errors(sample: Sample, scores: Array, label: str) -> Errors:
    cluster = sample.single_cluster()
    name = "HC" if cluster is None else "CR"
    plain, adjusted = errors_of(name, scores, cluster).values()
    return {f"{name}0{label}": plain, f"{name}1{label}": adjusted}


IMPUTATION = replace(EXTENDED_TWO_WAY, fit=_fit)
