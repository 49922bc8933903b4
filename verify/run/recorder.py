"""Runs in the sandbox before a Python script, and notes each fit that the script makes. It is sent there as text.

So it imports nothing of ours. Whatever goes wrong in it costs a note and never the script. `read/headline/record.py`
reads the notes.
"""

import functools
import json
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

Note = dict[str, Any]
Describe = Callable[[Any, tuple[Any, ...], dict[str, Any]], Note]

# Of one place in the script, which a bootstrap passes a thousand times. Only the first fits get their variables noted.
_MOST_FITS, _MOST_DESCRIBED = 30, 6
_MOST_BYTES = 3_000_000


class Recorder:
    """Also the import hook that waits for the libraries."""

    def __init__(self, file: str) -> None:
        self._file, self._script, self._process = os.path.abspath(file), os.path.abspath("script.py"), os.getpid()
        self._counts: dict[tuple[int, ...], int] = {}
        self._depth = self._bytes = 0

    def start(self) -> None:
        for name in _WATCHED.keys() & sys.modules.keys():
            self._watch(sys.modules[name])
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _WATCHED:
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec: Any = next(filter(None, others), None)
        if spec and hasattr(spec.loader, "path"):  # such a loader serves this module alone

            def execute(module: Any, own: Any = spec.loader.exec_module) -> None:
                own(module)
                self._watch(module)

            spec.loader.exec_module = execute
        return spec

    def _watch(self, module: Any) -> None:
        for path, describe in _WATCHED.get(module.__name__, {}).items():
            owner, _, name = path.rpartition(".")
            home = getattr(module, owner, None) if owner else module
            if callable(function := getattr(home, name, None)):
                setattr(home, name, self._noting(function, describe))

    def _noting(self, function: Callable[..., Any], describe: Describe) -> Callable[..., Any]:
        @functools.wraps(function)
        def noted(*arguments: Any, **options: Any) -> Any:
            self._depth += 1
            try:
                result = function(*arguments, **options)
                if self._depth == 1 and os.getpid() == self._process:  # a library's own fits are not the script's
                    self._note(lambda: describe(result, arguments, options))
                return result
            finally:
                self._depth -= 1

        return noted

    def _note(self, describe: Callable[[], Note]) -> None:
        lines = self._lines()
        self._counts[lines] = count = self._counts.get(lines, 0) + 1
        if count > _MOST_FITS or self._bytes > _MOST_BYTES:
            return
        try:
            with warnings.catch_warnings(), sys.modules["numpy"].errstate(all="ignore"):
                warnings.simplefilter("ignore")
                note = _summed_up(describe(), described=count <= _MOST_DESCRIBED)
            if note:
                with open(self._file, "a", encoding="ascii") as file:
                    self._bytes += file.write(json.dumps({"lines": lines, **note}) + "\n")
        except Exception:
            return

    def _lines(self) -> tuple[int, ...]:
        """Those of the script that led here, the outermost first."""
        frame: Any = sys._getframe()
        lines = []
        while frame:
            if frame.f_code.co_filename in (self._script, "script.py"):
                lines.append(frame.f_lineno)
            frame = frame.f_back
        return tuple(reversed(lines))[:20]


def _summed_up(note: Note, *, described: bool) -> Note:
    """Variables leave as a few moments, which tell them apart in whatever order the rows stand."""
    import numpy as np

    arrays = {key: note.pop(key, None) for key in ("outcome", "columns", "instruments", "weights", "fitted", "running")}
    effects = note.pop("effects", ())
    note |= {key: np.asarray(note[key], float).ravel().tolist() for key in ("estimates", "ses") if key in note}
    note |= {key: list(map(str, note[key])) for key in ("names", "endogenous") if key in note}
    if not described or arrays["outcome"] is None:
        return note
    outcome = np.asarray(arrays["outcome"], float).ravel()
    scaled = (outcome - outcome.mean()) / (outcome.std() or 1)
    for key, values in arrays.items():
        if values is not None:
            matrix = np.asarray(values, float).reshape(len(outcome), -1)
            spread = matrix.std(axis=0)
            own = (matrix - matrix.mean(axis=0)) / np.where(spread > 0, spread, 1)
            moments = [(own * own * own).mean(axis=0), scaled @ own / len(own), scaled**2 @ own / len(own)]
            note[key] = np.column_stack([matrix.mean(axis=0), spread, *moments]).tolist()
    codes = [np.unique(np.asarray(each).ravel(), return_inverse=True)[1] for each in effects]
    shares = [(np.bincount(each, scaled) ** 2 / np.bincount(each)).sum() / len(each) for each in codes]
    groups = [[int(each.max()) + 1, share] for each, share in zip(codes, shares, strict=True)]
    return {**note, "rows": len(outcome), "effects": groups}


def _statsmodels(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    model = result.model
    family = type(getattr(model, "family", model)).__name__
    instruments = getattr(model, "instrument", None)
    kind = "linear" if family in ("OLS", "WLS", "Gaussian") else "other"
    kind = "binary" if family in ("Logit", "Probit", "Binomial") else kind if instruments is None else "iv"
    is_weighted = family == "WLS" and hasattr(model.weights, "ndim") and model.weights.ndim > 0
    return {
        "kind": kind,
        "names": model.exog_names,
        "estimates": result.params,
        "ses": sys.modules["numpy"].diag(result.cov_params()) ** 0.5,
        "robust": result.cov_type != "nonrobust",
        "outcome": model.endog,
        "columns": model.exog,
        "instruments": instruments,
        "weights": model.weights if is_weighted else None,
        "fitted": model.exog @ result.params if kind == "linear" else None,
    }


def _of_linearmodels(result: Any, kind: str) -> Note:
    is_plain = type(result.model).__name__ in ("IV2SLS", "_OLS", "PanelOLS", "PooledOLS")
    return {
        "kind": kind,
        "plain": is_plain,
        "names": result.params.index,
        "estimates": result.params,
        "ses": result.std_errors,
        "robust": str(result._cov_type).lower() not in ("unadjusted", "homoskedastic"),
    }


def _instrumented(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    model, stack = arguments[0], sys.modules["numpy"].hstack
    is_iv = bool(model.endog.shape[1])
    return _of_linearmodels(result, "iv" if is_iv else "linear") | {
        "endogenous": model.endog.cols,
        "outcome": model.dependent.ndarray,
        "columns": stack([model.exog.ndarray, model.endog.ndarray]),
        "instruments": model.instruments.ndarray if is_iv else None,
        "weights": model.weights.ndarray,
    }


def _panel(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    model = arguments[0]
    outcome = model.dependent
    effects = [outcome.entity_ids] if getattr(model, "entity_effects", False) else []
    effects += [outcome.time_ids] if getattr(model, "time_effects", False) else []
    effects += list(model._other_effect_cats.values2d.T) if getattr(model, "other_effects", False) else []
    return _of_linearmodels(result, "linear") | {
        "outcome": outcome.values2d,
        "columns": model.exog.dataframe[list(result.params.index)],
        "weights": model.weights.values2d,
        "effects": effects,
    }


def _absorbing(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    return _of_linearmodels(result, "linear")


def _keep_matrices(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    """pyfixest goes on to demean them in place."""
    fit = arguments[0]
    fit._as_given = (fit._Y, fit._X, fit._Z, fit._endogvar, fit._fe)
    return {}


def _pyfixest(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    fit = arguments[0]
    note = {
        "kind": "iv" if fit._is_iv else "linear" if fit._method == "feols" else "other",
        "names": fit._coefnames,
        "estimates": fit._beta_hat,
        "ses": fit._se,
        "robust": fit._vcov_type != "iid",
    }
    if hasattr(fit, "_as_given"):
        outcome, columns, instruments, endogenous, effects = fit._as_given
        note |= {"outcome": outcome, "columns": columns[list(fit._coefnames)], "weights": fit._weights}
        note |= {"effects": [] if effects is None else [effects[name] for name in effects]}
        note |= {"instruments": instruments, "endogenous": endogenous.columns} if fit._is_iv else {}
    return note


def _rdrobust(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    given = dict(zip(("y", "x", "c", "fuzzy"), arguments, strict=False)) | options
    note = {"kind": "threshold", "names": result.coef.index, "estimates": result.coef, "ses": result.se}
    if given.get("data") is None and all(given.get(name) is None for name in ("subset", "weights", "deriv")):
        np = sys.modules["numpy"]
        parts = [given["y"], given["x"], *(given[name] for name in ("fuzzy", "covs") if given.get(name) is not None)]
        whole = np.column_stack([np.asarray(part, float) for part in parts])
        whole = whole[~np.isnan(whole).any(axis=1)]
        note |= {"outcome": whole[:, 0], "running": whole[:, 1], "columns": whole[:, 2:] if parts[2:] else None}
    is_fuzzy, is_clustered = (given.get(name) is not None for name in ("fuzzy", "cluster"))
    return note | {"cutoff": float(result.c), "fuzzy": is_fuzzy, "robust": is_clustered}


def _scikit_learn(result: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Note:
    given = dict(zip(("self", "X", "y", "sample_weight"), arguments, strict=False)) | options
    note = {"outcome": given["y"], "columns": given["X"], "weights": given.get("sample_weight")}
    names = getattr(result, "feature_names_in_", [f"x{number}" for number in range(result.n_features_in_)])
    is_linear = type(result).__name__ == "LinearRegression"
    note |= {"fitted": result.predict(given["X"])} if is_linear else {}
    return note | {"kind": "linear" if is_linear else "binary", "names": names, "estimates": result.coef_}


def _only(kind: str) -> Describe:
    return lambda result, arguments, options: {"kind": kind}


_WATCHED: dict[str, dict[str, Describe]] = {
    "statsmodels.regression.linear_model": {
        "RegressionModel.fit": _statsmodels,
        "RegressionResults.get_robustcov_results": _statsmodels,
    },
    "statsmodels.sandbox.regression.gmm": {"IV2SLS.fit": _statsmodels},
    "statsmodels.genmod.generalized_linear_model": {"GLM.fit": _statsmodels},
    "statsmodels.discrete.discrete_model": dict.fromkeys(("Logit.fit", "Probit.fit", "Poisson.fit"), _statsmodels),
    "linearmodels.iv.model": dict.fromkeys(("_IVLSModelBase.fit", "IVGMM.fit", "IVGMMCUE.fit"), _instrumented),
    "linearmodels.iv.absorbing": {"AbsorbingLS.fit": _absorbing},
    "linearmodels.panel.model": {
        f"{name}.fit": _panel for name in ("PanelOLS", "PooledOLS", "FirstDifferenceOLS", "RandomEffects")
    },
    "pyfixest.estimation.models.feols_": {
        "Feols.prepare_model_matrix": _keep_matrices,
        "Feols.get_inference": _pyfixest,
    },
    "pyfixest.estimation.models.feiv_": {"Feiv.first_stage": lambda result, arguments, options: {}},
    "rdrobust": {"rdrobust": _rdrobust},
    "sklearn.linear_model._base": {"LinearRegression.fit": _scikit_learn},
    "sklearn.linear_model._logistic": {"LogisticRegression.fit": _scikit_learn},
    "sklearn.neighbors._unsupervised": {"NearestNeighbors.fit": _only("matching")},
    "econml.dml.dml": {f"{name}.fit": _only("learning") for name in ("DML", "LinearDML", "NonParamDML")},
}
