"""Each right setting of each usual library is accepted, and each wrong one lies in its own class only.

A library is a generator of (setting, estimate, standard error) for one model and one kind of variance.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import pyfixest
import pytest
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, FirstDifferenceOLS, PanelOLS
from linearmodels.iv import AbsorbingLS

pytestmark = pytest.mark.filterwarnings("ignore")
BOTH = (True, False)


@dataclass(frozen=True)
class Model:
    effects: tuple[str, ...] = ()
    weights: str | None = None
    instruments: tuple[str, ...] = ()
    balanced: bool = False

    @property
    def controls(self):
        return " + ".join(["x", *(f"C({effect})" for effect in self.effects)])

    def keys(self, kind):
        roles = {"outcome": "y", "treatment": "d", "covariates": "x", "weights": self.weights}
        roles |= {"method": "iv" if self.instruments else "regression", "instruments": self.instruments}
        variance = {"iid": {"vcov": "iid"}, "robust": {}}.get(kind, {"cluster": kind})
        return {**roles, **variance, "fixed_effects": self.effects, "thorough": True}


def _weights(frame, model):
    return frame[model.weights] if model.weights else None


def _wls(formula, frame, model):
    return smf.wls(formula, frame, weights=frame[model.weights]) if model.weights else smf.ols(formula, frame)


def _linearmodels_variance(frame, kind):
    names = {"iid": "unadjusted", "robust": "robust"}
    return {"cov_type": names[kind]} if kind in names else {"cov_type": "clustered", "clusters": frame[kind]}


def statsmodels(frame, model, kind):
    regression = _wls(f"y ~ d + {model.controls}", frame, model)
    if kind == "iid":
        settings = [{}]
    elif kind == "robust":
        # A singleton has a leverage of one, which leaves statsmodels' HC2 and HC3 to rounding error.
        leveraged = ("HC2", "HC3") if model.balanced or "unit" not in model.effects else ()
        settings = [{"cov_type": name} for name in ("HC0", "HC1", *leveraged)]
    else:
        settings = [{"cov_type": "cluster", "cov_kwds": {"groups": frame[kind], "use_correction": c}} for c in BOTH]
    for setting in settings:
        result = regression.fit(**setting)
        yield setting.get("cov_type"), result.params["d"], result.bse["d"]


def panel_ols(frame, model, kind):
    frame = frame.set_index(["unit", "time"], drop=False).assign(one=1.0)
    effects = {"entity_effects": "unit" in model.effects, "time_effects": "time" in model.effects}
    counting = [{}]
    if model.effects and kind != "iid":
        counting = [{"auto_df": False, "count_effects": each} for each in BOTH]  # the default picks one of these
    debiasing = [{}] if kind in ("iid", "robust") else [{"group_debias": each} for each in BOTH]
    variance = {"cov_type": "clustered", "cluster_entity": True} if kind == "unit" else None
    for columns, singletons in ((["one", "d", "x"], True), (["d", "x"], kind != "unit"))[: 1 + bool(model.effects)]:
        regression = PanelOLS(frame.y, frame[columns], weights=_weights(frame, model), singletons=singletons, **effects)
        for debiased, count, debias in itertools.product(BOTH, counting, debiasing):
            options = (variance or _linearmodels_variance(frame, kind)) | count | debias
            result = regression.fit(debiased=debiased, **options)
            yield (columns, singletons, debiased, count, debias), result.params["d"], result.std_errors["d"]


def absorbing_ls(frame, model, kind):
    absorbed = frame[list(model.effects)].astype("category")
    for columns, debiased in itertools.product((["d", "x"], ["one", "d", "x"]), BOTH):
        regression = AbsorbingLS(
            frame.y, frame.assign(one=1.0)[columns], absorb=absorbed, weights=_weights(frame, model)
        )
        result = regression.fit(debiased=debiased, **_linearmodels_variance(frame, kind))
        yield (columns, debiased), result.params["d"], result.std_errors["d"]


def iv2sls(frame, model, kind):
    treatment = f"[d ~ {' + '.join(model.instruments)}]" if model.instruments else "d"
    regression = IV2SLS.from_formula(f"y ~ 1 + {model.controls} + {treatment}", frame, weights=_weights(frame, model))
    # Classical errors that ignore a dummy for each unit are too small, and rightly not accepted.
    for debiased in (True,) if kind == "iid" and model.effects else BOTH:
        result = regression.fit(debiased=debiased, **_linearmodels_variance(frame, kind))
        yield debiased, result.params["d"], result.std_errors["d"]


def feols(frame, model, kind):
    parts = ["y ~ x" if model.instruments else "y ~ d + x", " + ".join(model.effects)]
    formula = " | ".join(filter(None, [*parts, model.instruments and f"d ~ {' + '.join(model.instruments)}"]))
    plain = not (model.effects or model.instruments)
    vcovs = {"iid": ["iid"], "robust": ["hetero", *(["HC2", "HC3"] if plain else [])]}.get(kind, [{"CRV1": kind}])
    for singletons in ("singleton", "none") if "unit" in model.effects else ("none",):
        options = {"weights": model.weights, "fixef_rm": singletons}
        for k_adj, k_fixef, g_adj in _small_sample_options(model, kind):
            ssc = pyfixest.ssc(k_adj=k_adj, k_fixef=k_fixef, G_adj=g_adj)
            result = pyfixest.feols(formula, frame, ssc=ssc, **options)
            for vcov in vcovs:
                yield (singletons, ssc, vcov), result.coef()["d"], result.vcov(vcov).se()["d"]


def _small_sample_options(model, kind):
    counts = [(True, "nonnested"), (True, "full"), (True, "none")] if model.effects else [(True, "nonnested")]
    counts = counts[:2] if kind == "iid" and model.effects else [*counts, (False, "nonnested")]
    return [(*count, g_adj) for count in counts for g_adj in ((True,) if kind in ("iid", "robust") else BOTH)]


def is_among(se, errors):
    return any(se == pytest.approx(each, rel=1e-6) for each in errors.values())


def assert_accepted(found, reference):
    found = list(found)
    assert found
    assert [estimate for _, estimate, _ in found] == pytest.approx([reference.estimate] * len(found), rel=1e-6)
    assert [setting for setting, _, se in found if not is_among(se, reference.errors["accepted"])] == []


TWO_WAY = ("unit", "time")
MODELS = {
    "plain": Model(),
    "weighted": Model(weights="w"),
    "one-way": Model(("unit",)),
    "two-way balanced": Model(TWO_WAY, balanced=True),
    "two-way weighted": Model(TWO_WAY, "w"),
    "crossed": Model(("time", "site")),
    "iv": Model(instruments=("z",)),
    "iv two-way weighted": Model(TWO_WAY, "w", ("z", "z2")),
}
KINDS = ("iid", "robust", "unit", "region")


def _cases():
    for (name, model), kind in itertools.product(MODELS.items(), KINDS):
        libraries = [iv2sls, feols] + [statsmodels] * (not model.instruments)
        libraries += [panel_ols] * (not model.instruments and "site" not in model.effects)
        # AbsorbingLS never counts what it absorbs, so its classical errors are too small.
        libraries += [absorbing_ls] * bool(model.effects and not model.instruments and kind != "iid")
        if kind != "region" or name == "two-way weighted":
            yield from (pytest.param(each, model, kind, id=f"{each.__name__}-{name}-{kind}") for each in libraries)


@pytest.mark.slow
@pytest.mark.parametrize(("library", "model", "kind"), list(_cases()))
def test_right_settings_are_accepted(library, model, kind, panel, estimate):
    frame = panel(balanced=model.balanced)
    assert_accepted(library(frame, model, kind), estimate(frame, **model.keys(kind)))


@pytest.mark.parametrize("name", ["plain", "weighted", "two-way weighted"])
def test_pyfixest_jackknife_is_accepted(name, panel, estimate):
    frame, model = panel(units=10), MODELS[name]
    formula = " | ".join(filter(None, ["y ~ d + x", " + ".join(model.effects)]))
    settings = [{"fixef_rm": "none"}, {"ssc": pyfixest.ssc(k_adj=False)}, {"ssc": pyfixest.ssc(G_adj=False)}]
    settings += [{}, {"ssc": pyfixest.ssc(k_fixef="full")}, {"ssc": pyfixest.ssc(k_fixef="none")}]
    fits = [pyfixest.feols(formula, frame, {"CRV3": "region"}, weights=model.weights, **each) for each in settings]
    found = [(setting, fit.coef()["d"], fit.se()["d"]) for setting, fit in zip(settings, fits, strict=True)]
    assert_accepted(found, estimate(frame, **model.keys("region")))


@pytest.mark.parametrize("cluster", ["unit", "region"])
def test_first_differences_of_two_periods_are_accepted(cluster, panel, estimate):
    frame = panel(units=30, periods=2)
    indexed = frame[frame.groupby("unit").y.transform("size") == 2].set_index(["unit", "time"], drop=False)
    regression = FirstDifferenceOLS(indexed.y, indexed[["d", "x", "post"]])
    clustered = [{"cov_type": "clustered", "clusters": indexed[cluster], "group_debias": each} for each in BOTH]
    settings = clustered + [{"cov_type": "robust"}] * (cluster == "unit")
    fits = [regression.fit(debiased=debiased, **setting) for setting in settings for debiased in BOTH]
    found = [(number, fit.params["d"], fit.std_errors["d"]) for number, fit in enumerate(fits)]
    if cluster == "unit":
        changes = indexed[["y", "d", "x"]].groupby(level="unit").diff().dropna()
        found += statsmodels(changes, Model(), "robust")
    assert_accepted(found, estimate(frame, **Model(TWO_WAY).keys(cluster)))


@pytest.mark.parametrize(
    ("formula", "keys"),
    [
        ("y ~ did + treated + post + C(unit) + C(time)", {"fixed_effects": TWO_WAY}),
        ("y ~ did + treated + post + I(1 - post)", {"covariates": ["treated", "post", "1 - post"]}),
    ],
)
def test_statsmodels_may_count_redundant_columns(formula, keys, panel, estimate):
    frame = panel()
    result = smf.ols(formula, frame).fit(cov_type="cluster", cov_kwds={"groups": frame.unit})
    reference = estimate(frame, outcome="y", treatment="did", cluster="unit", **keys)
    assert_accepted([(formula, result.params["did"], result.bse["did"])], reference)


def test_classical_errors_may_ignore_a_few_dummies(panel, estimate):
    frame = panel(units=60)
    result = IV2SLS.from_formula("y ~ 1 + x + C(time) + [d ~ z]", frame).fit(cov_type="unadjusted")
    reference = estimate(frame, **Model(("time",), instruments=("z",)).keys("iid"))
    assert_accepted([("default", result.params["d"], result.std_errors["d"])], reference)


def test_classical_errors_may_not_ignore_unit_effects(panel, estimate):
    frame = panel(balanced=True)
    demeaned = frame[["y", "d", "x"]] - frame.groupby("unit")[["y", "d", "x"]].transform("mean")
    reference = estimate(frame, **Model(("unit",)).keys("iid"))
    assert not is_among(smf.ols("y ~ d + x - 1", demeaned).fit().bse["d"], reference.errors["accepted"])


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_wrong_variances_lie_in_their_own_class(model, panel, estimate):
    frame = panel(balanced=model.balanced)
    robust, clustered = (estimate(frame, **model.keys(kind)).errors for kind in ("robust", "unit"))
    for _, _, se in iv2sls(frame, model, "iid"):
        for errors in (robust, clustered):
            assert is_among(se, errors["classical"])
            assert not is_among(se, errors["accepted"])
    for kind in ("robust", "time"):
        assert not any(is_among(se, clustered["accepted"]) for _, _, se in iv2sls(frame, model, kind))


@pytest.mark.parametrize("kind", ["iid", "robust", "unit"])
@pytest.mark.parametrize("name", ["iv", "iv two-way weighted"])
def test_two_ols_stages_lie_in_their_own_class(name, kind, panel, estimate):
    frame, model = panel(), MODELS[name]
    first = _wls(f"d ~ {' + '.join(model.instruments)} + {model.controls}", frame, model).fit()
    reference = estimate(frame, **model.keys(kind))
    for _, effect, se in statsmodels(frame.assign(d=np.asarray(first.fittedvalues)), model, kind):
        assert effect == pytest.approx(reference.estimate)
        assert is_among(se, reference.errors["two_step"])
        assert not is_among(se, reference.errors["accepted"])
