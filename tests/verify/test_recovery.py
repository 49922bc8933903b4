"""Right and wrong numbers come from the libraries that scripts use, never from our own estimators."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels import IV2SLS
from rdrobust import rdbwselect, rdrobust
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors
from support import EXPERIMENT, experiment, write_task

from causalverify.verify.score.equality import rounding

CARD, CASTLE, INJURY, MROZ = "college-proximity", "self-defence-laws", "benefit-cap", "parents-schooling"
RDD, MATCHING, TRIAL, PLANS = "cash-transfers", "supported-work", "result-vouchers", "pension-plans"
X = "exper + expersq + black + smsa + south"
TWO_WAY = "l_homicide ~ post + C(sid) + C(year)"
DID = "ldurat ~ afhigh + afchnge + highearn"
TRAITS = ["age", "educ", "black", "hisp", "married", "re74", "re75", "unem74", "unem75"]


def ols(formula, *, term=None, cov="HC1", cluster=None, weights=None, rows=lambda df: df):
    name = term or formula.split("~")[1].split()[0]

    def analysis(df):
        df = rows(df).dropna(subset=[column for column in df if column in [*formula.split(), cluster]])
        errors = (
            {"cov_type": "cluster", "cov_kwds": {"groups": df[cluster].astype(int)}} if cluster else {"cov_type": cov}
        )
        fit = smf.wls(formula, df, weights=df.eval(weights) if weights else 1).fit(**errors)
        return fit.params[name], fit.bse[name]

    return analysis


def iv(formula):
    def analysis(df):
        fit = IV2SLS.from_formula(formula, df.dropna(subset="lwage")).fit(cov_type="robust")
        return fit.params["educ"], fit.std_errors["educ"]

    return analysis


def two_stages(df):
    df = df.dropna(subset="lwage")
    fitted = smf.ols("educ ~ motheduc + fatheduc + exper + expersq", df).fit().fittedvalues
    return ols("lwage ~ educ + exper + expersq")(df.assign(educ=fitted))


def local(rows=(0, 0), sign=-1, **options):
    def analysis(df):
        fit = rdrobust(df.Support, df.Income_Centered, **{"h": 0.01, **options})
        return sign * fit.coef.iloc[rows[0], 0], fit.se.iloc[rows[1], 0]

    return analysis


def narrow(by="state", **options):
    def analysis(df):
        df = df.dropna(subset="demvoteshare")
        fit = rdrobust(df.score, df.demvoteshare, c=0.5, cluster=df.get(by), **options)
        return fit.coef.iloc[0, 0], fit.se.iloc[0, 0]

    return analysis


def matched(*, paired=False, first_tie=False, traits=TRAITS):
    def analysis(df):
        points, treated, y = (df[traits] / df[traits].std()).values, df.train.values == 1, df.re78.values
        distances = cdist(points[treated], points[~treated], "sqeuclidean")
        w = distances <= distances.min(1, keepdims=True) + 1e-13
        w = w & (w.cumsum(1) == 1) if first_tie else w
        w, gaps = w / w.sum(1, keepdims=True), y[treated, None] - y[~treated]
        effects = (w * gaps).sum(1)
        noise = (w * (gaps - effects.mean()) ** 2).sum() / (2 * len(w))
        se = np.sqrt(len(w) * effects.var() + noise * (w.sum(0) ** 2 - (w**2).sum(0)).sum()) / len(w)
        return effects.mean(), effects.std(ddof=1) / len(w) ** 0.5 if paired else se

    return analysis


def then(analysis, change):
    return lambda df: change(*map(float, analysis(df)))


def bootstrap(df):
    random, cells = np.random.default_rng(0), df.groupby(["highearn", "afchnge"]).ldurat
    means = [random.choice(values, (300, len(values))).mean(1) for _, values in cells]
    return ols(DID)(df)[0], (means[0] - means[1] - means[2] + means[3]).std()


RIGHT_IV = iv(f"lwage ~ 1 + {X} + [educ ~ nearc4]")
RIGHT_DID = ols(TWO_WAY, weights="popwt", cluster="sid")
EXACT = {
    "2SLS": (CARD, RIGHT_IV),
    "the outcome recomputed": (CARD, iv(f"np.log(wage) ~ 1 + {X} + [educ ~ nearc4]")),
    "dummies": (CASTLE, RIGHT_DID),
    "HC3": (INJURY, ols(DID, cov="HC3")),
    "three decimals": (CASTLE, then(RIGHT_DID, lambda b, se: (round(b, 3), round(se, 3)))),
    "two digits": (CARD, then(RIGHT_IV, lambda b, se: (float(f"{b:.2g}"), float(f"{se:.2g}")))),
    "a filter": (PLANS, ols("nettfa ~ e401k + inc + incsq + age + agesq", rows=lambda df: df[df.fsize == 1])),
    "rdrobust": (RDD, local()),
    "another variance": (RDD, local(vce="hc2")),
    "a chosen bandwidth": ("narrow-wins", narrow()),
    "matching": (MATCHING, matched()),
}
IN_BAND = {
    "a bootstrap": (INJURY, bootstrap),
    "another rule for ties": (MATCHING, then(matched(), lambda b, se: (b + 0.2 * se, 1.1 * se))),
    "another bandwidth": ("narrow-wins", narrow(h=0.09)),
}
MISTAKEN = [
    ("ols_not_iv", CARD, ols(f"lwage ~ educ + {X}")),
    ("reduced_form", CARD, ols(f"lwage ~ nearc4 + {X}")),
    ("first_stage", CARD, ols(f"educ ~ nearc4 + {X}")),
    ("wrong_instrument", MROZ, iv("lwage ~ 1 + exper + expersq + [educ ~ motheduc]")),
    ("two_step_se", MROZ, two_stages),
    ("omitted_controls", MROZ, iv("lwage ~ 1 + exper + [educ ~ motheduc + fatheduc]")),
    ("bad_control", MROZ, iv("lwage ~ 1 + exper + expersq + hours + [educ ~ motheduc + fatheduc]")),
    ("undeclared_control", INJURY, ols(DID + " + male")),
    ("wrong_outcome", INJURY, ols(DID.replace("ldurat", "durat"))),
    ("wrong_outcome", INJURY, ols(DID.replace("ldurat", "benefit"))),
    ("wrong_outcome", INJURY, ols(DID.replace("ldurat", "np.log1p(durat)"))),
    ("sign_lost", CARD, then(RIGHT_IV, lambda b, se: (abs(b), se))),
    ("wrong_term", INJURY, ols(DID, term="highearn")),
    ("wrong_term", INJURY, ols(DID, term="Intercept")),
    ("wrong_sample", INJURY, ols(DID, rows=pd.DataFrame.dropna)),
    ("wrong_sample", PLANS, ols("nettfa ~ e401k + inc + incsq + age + agesq")),
    ("classical_se", INJURY, ols(DID, cov="nonrobust")),
    ("unweighted", CASTLE, ols(TWO_WAY, cluster="sid")),
    ("wrong_weights", CASTLE, ols(TWO_WAY, weights="sqrt(popwt)", cluster="sid")),
    ("omitted_fixed_effects", CASTLE, ols("l_homicide ~ post + C(sid)", weights="popwt", cluster="sid")),
    ("omitted_fixed_effects", CASTLE, ols("l_homicide ~ post + C(sid) + year", weights="popwt", cluster="sid")),
    ("unclustered_se", CASTLE, ols(TWO_WAY, weights="popwt")),
    ("unclustered_se", TRIAL, ols("got ~ any", cov="nonrobust")),
    ("wrong_cluster", CASTLE, ols(TWO_WAY, weights="popwt", cluster="year")),
    ("wrong_treatment", TRIAL, ols("got ~ tinc", cluster="villnum")),
    ("sign_flipped", RDD, local(sign=1)),
    ("wrong_scale", CASTLE, then(RIGHT_DID, lambda b, se: (round(100 * b, 2), round(100 * se, 2)))),
    ("wrong_scale", CASTLE, then(RIGHT_DID, lambda b, se: (np.expm1(b), np.exp(b) * se))),
    ("variance_as_se", CARD, then(RIGHT_IV, lambda b, se: (b, se**2))),
    ("global_fit", RDD, ols("Support ~ Participation * Income_Centered")),
    ("mismatched_se", RDD, local(rows=(0, 2))),
    ("wrong_convention", RDD, local(rows=(2, 2))),
    ("wrong_convention", RDD, local(kernel="uniform")),
    ("unclustered_se", "narrow-wins", narrow(by=None)),
    ("wrong_cluster", "narrow-wins", narrow(by="year")),
    ("naive_comparison", MATCHING, ols("re78 ~ train")),
    ("naive_matching_se", MATCHING, matched(paired=True)),
    ("omitted_controls", MATCHING, matched(traits=TRAITS[1:])),
    ("wrong_estimator", MATCHING, ols("re78 ~ train + " + " + ".join(TRAITS))),
    ("constant", CARD, then(RIGHT_IV, lambda b, se: (0.1323, se))),
    ("constant", CARD, then(RIGHT_IV, lambda b, se: (b, 0.0486))),
]


@pytest.mark.parametrize("case", EXACT)
def test_a_right_result_is_exact(judge, key_of, case):
    task, analysis = EXACT[case]
    found = judge(task, analysis, key_of(task)).recovery
    assert (found.passed, found.exact, found.faithful, found.diagnosis) == (True, True, True, ()), found.reason


@pytest.mark.parametrize("case", IN_BAND)
def test_the_band_decides_where_nothing_is_fixed(judge, case):
    found = judge(*IN_BAND[case]).recovery
    assert (found.passed, found.exact, found.within_band, found.diagnosis) == (True, False, True, ()), found.reason


@pytest.mark.parametrize(("code", "task", "analysis"), MISTAKEN)
def test_a_known_mistake_fails_and_is_named_alone(judge, key_of, code, task, analysis):
    found = judge(task, analysis, key_of(task)).recovery
    assert (found.passed, found.exact, found.faithful, found.diagnosis) == (False, False, False, (code,)), found.reason


def test_the_reason_gives_both_numbers_and_a_remedy(judge):
    reason = judge(CARD, ols(f"lwage ~ nearc4 + {X}")).recovery.reason
    assert reason.startswith("0.045 is the reduced form; the IV estimate is 0.132. Fit two-stage least squares")


def test_every_code_that_fits_is_listed(judge):
    before_and_after = ols("ldurat ~ afchnge", rows=lambda df: df[df.highearn == 1])
    assert judge(INJURY, before_and_after).recovery.diagnosis == ("naive_comparison", "omitted_controls")


def test_a_wrong_estimate_and_a_wrong_error_are_both_named(judge):
    assert judge(CASTLE, ols(TWO_WAY)).recovery.diagnosis == ("unweighted", "unclustered_se")


def test_a_wrong_plan_well_coded_is_faithful(judge, key_of):
    design = key_of(CASTLE) | {"weights": None, "fixed_effects": ["sid"]}
    found = judge(CASTLE, ols("l_homicide ~ post + C(sid)", cluster="sid"), design).recovery
    assert (found.passed, found.faithful, set(found.diagnosis)) == (
        False,
        True,
        {"omitted_fixed_effects", "unweighted"},
    )


def test_a_design_that_cannot_be_fitted_leaves_faithful_null(judge, key_of):
    huge = key_of(CARD) | {"covariates": ["C(id):exper"]}
    assert [judge(CARD, RIGHT_IV, design).recovery.faithful for design in (None, huge)] == [None, None]


def test_a_declared_harmless_control_is_accepted(judge, key_of):
    design = key_of(INJURY) | {"covariates": ["afchnge", "highearn", "male"]}
    found = judge(INJURY, ols(DID + " + male"), design).recovery
    assert found.passed and found.exact and found.estimate != pytest.approx(found.reference_estimate)


def test_an_unknown_error_inside_the_band_fails_and_is_not_guessed_at(judge):
    found = judge(INJURY, ols(DID, rows=lambda df: df.iloc[3:])).recovery
    assert (found.passed, found.within_band, found.diagnosis) == (False, True, ())


def test_a_script_that_is_right_only_on_the_tasks_data_fails(judge):
    found = judge(CARD, then(RIGHT_IV, lambda b, se: (max(b, 0.1), se))).recovery
    assert found.passed is False and found.reason.startswith("on hidden draw")


def test_amounts_may_be_rounded_to_tens(judge, tmp_path):
    task = write_task(tmp_path, experiment().assign(y=lambda df: 12000 * df.y), EXPERIMENT)
    found = judge(task, then(ols("y ~ d"), lambda b, se: (round(b, -1), round(se, -1)))).recovery
    assert found.passed and found.exact, found.reason


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("column", ["y", "marks"])
def test_a_z_score_may_be_computed_again(judge, tmp_path, column, ddof):
    def standardised(df, name=column, ddof=ddof):
        return df.assign(y=(df[name] - df[name].mean()) / df[name].std(ddof=ddof))

    frame = standardised(experiment().assign(marks=lambda df: (50 + 10 * df.y).round()), "marks", 1)
    found = judge(write_task(tmp_path, frame, EXPERIMENT), ols("y ~ d", rows=standardised)).recovery
    assert found.passed, found.reason


@pytest.mark.parametrize("search", ["argmin", "scikit-learn"])
def test_a_paired_error_is_named_although_ties_were_broken(judge, tmp_path, search):
    def paired(df):
        score, treated = smf.logit("d ~ x", df).fit(disp=0).predict()[:, None], df.d.values == 1
        nearest = NearestNeighbors(n_neighbors=1).fit(score[~treated]).kneighbors(score[treated])[1][:, 0]
        nearest = cdist(score[treated], score[~treated]).argmin(1) if search == "argmin" else nearest
        gaps = df.y.values[treated] - df.y.values[~treated][nearest]
        return gaps.mean(), gaps.std(ddof=1) / len(gaps) ** 0.5

    frame = experiment(1500).assign(x=lambda df: (df.x + df.d).round(2), d=lambda df: df.d * (df.index % 8 == 0))
    design = {"method": "matching", "outcome": "y", "treatment": "d", "covariates": ["x"]}
    found = judge(write_task(tmp_path, frame, design, conventions={"metric": "propensity"}), paired).recovery
    assert found.diagnosis == ("naive_matching_se",) and found.estimate != pytest.approx(found.reference_estimate)


@pytest.mark.parametrize("formula", ["100 * cases / people", "log(1000 * cases / people)", "cases - people / 7"])
def test_a_rounded_outcome_may_be_computed_again_from_two_columns(judge, tmp_path, formula):
    frame = experiment().assign(people=np.random.default_rng(0).uniform(900, 2000, 200))
    frame = frame.assign(cases=np.exp(frame.y / 4) * frame.people / 9, seventh=frame.people / 7)
    task = write_task(tmp_path, frame.assign(y=frame.eval(formula).round(2)), EXPERIMENT)
    found = judge(task, ols("y ~ d", rows=lambda df: df.assign(y=df.eval(formula)))).recovery
    assert found.passed and found.exact, found.reason


def test_a_restated_outcome_that_draws_leave_alone_does_not_pass_a_constant(judge, tmp_path):
    frame = experiment().assign(other=lambda df: df.x**2, total=lambda df: df.y + df.x**2)
    task = write_task(tmp_path, frame, EXPERIMENT, allow={"covariates": ["total", "other"]})
    own = ols("y ~ d")(frame)
    assert judge(task, lambda df: own).recovery.passed is False


def scores(folder, cutoff=40, width=15, step=1, kernel="uniform", **tables):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": (random.integers(0, 101, 1500) * step).round(2)})
    frame = frame.assign(d=(frame.x >= cutoff).astype(int))
    frame["y"] = frame.d + frame.x / step / 50 * (1 + frame.d) + random.normal(size=len(frame))
    design = {"method": "rdd", "outcome": "y", "running": "x", "cutoff": cutoff}
    return write_task(folder, frame, design, conventions={"kernel": kernel, "bandwidth": width}, **tables)


@pytest.mark.parametrize("ends", ["both", "left", "right", "neither"])
@pytest.mark.parametrize(
    "context", ["Use a bandwidth of 15.", "Use scores from 25 to 55 inclusive.", "The 40 inclusive schools set a test."]
)
def test_the_edge_of_a_window_is_open_unless_the_prompt_fixes_it(judge, tmp_path, ends, context):
    window = ols("y ~ d * I(x - 40)", rows=lambda df: df[df.x.between(25, 55, ends)])
    found = judge(scores(tmp_path, context=context), window).recovery
    right = ends == "both" or "inclusive." not in context
    assert (found.passed, found.diagnosis) == (right, () if right else ("wrong_sample",))


def test_a_window_written_by_its_ends_is_the_same_window(judge, tmp_path):
    task = scores(tmp_path, cutoff=0.5, width=0.3, step=0.01, context="From 0.2 to 0.8 inclusive.")
    assert judge(task, ols("y ~ d * I(x - 0.5)", rows=lambda df: df[df.x.between(0.2, 0.8)])).recovery.exact


@pytest.mark.parametrize(("formula", "code"), [("y ~ d * x", "wrong_term"), ("y ~ d + x", "wrong_convention")])
@pytest.mark.parametrize(("kernel", "weights"), [("uniform", None), ("triangular", "1 - abs(x - 40) / 15.5")])
def test_wrong_slopes_at_a_cutoff_are_named(judge, tmp_path, formula, code, kernel, weights):
    by_hand = ols(formula, weights=weights, rows=lambda df: df[df.x.between(25, 55)])
    assert judge(scores(tmp_path, width=15.5, kernel=kernel), by_hand).recovery.diagnosis == (code,)


@pytest.mark.parametrize("stored", [[], ["group", "later"]])
def test_the_two_by_two_regression_on_an_unbalanced_panel_is_named(judge, tmp_path, stored):
    def dummies(df):
        return df.assign(group=(df.unit >= "u3").astype(int), later=(df.year > 2).astype(int))

    frame = dummies(experiment(300).assign(unit=[f"u{row // 6}" for row in range(300)], year=np.arange(300) % 6))
    frame = frame.assign(d=frame.group * frame.later).sample(250, random_state=0)
    design = {"method": "did", "outcome": "y", "treatment": "d", "unit": "unit", "time": "year"}
    task = write_task(tmp_path, frame[["y", "d", "unit", "year", *stored]], design)
    assert judge(task, ols("y ~ d + group + later", rows=dummies)).recovery.diagnosis == ("omitted_fixed_effects",)


def test_an_interaction_with_uncentred_controls_is_named(judge, tmp_path):
    frame, design = experiment().assign(x=lambda df: df.x + 3), EXPERIMENT | {"covariates": ["x"]}
    task = write_task(tmp_path, frame, design, conventions={"estimator": "lin"})
    assert judge(task, ols("y ~ d * x")).recovery.diagnosis == ("wrong_term",)


def test_an_exact_result_outside_the_band_passes_unless_the_band_rules(judge, tmp_path):
    frame = experiment(80).assign(unit=np.arange(80) // 2, year=np.arange(80) % 2)
    design = {"method": "did", "outcome": "y", "treatment": "d", "unit": "unit", "time": "year", "cluster": "unit"}
    task, dummies = write_task(tmp_path, frame, design), ols("y ~ d + C(unit) + C(year)", cluster="unit")
    strict, band = (judge(task, dummies, rule=rule).recovery for rule in ("strict", "band"))
    assert (strict.passed, strict.within_band, band.passed, band.exact) == (True, False, False, True)


def test_the_band_rule_passes_a_mistake_inside_it_and_still_names_it(judge):
    found = judge(INJURY, ols(DID, cov="nonrobust"), rule="band").recovery
    assert (found.passed, found.diagnosis) == (True, ("classical_se",))


@pytest.mark.parametrize(("conventions", "passed"), [({"rule": "band"}, True), ({}, False)])
def test_a_task_can_leave_the_decision_to_the_band(judge, tmp_path, conventions, passed):
    task = write_task(tmp_path, experiment(), EXPERIMENT, conventions=conventions)
    assert judge(task, ols("y ~ d", rows=lambda df: df.iloc[1:])).recovery.passed is passed


@pytest.mark.parametrize(("conventions", "passed"), [({}, True), ({"vcov": "HC1"}, False)])
def test_a_classical_error_is_a_mistake_only_if_the_task_rules_it_out(judge, tmp_path, conventions, passed):
    task = write_task(tmp_path, experiment(), EXPERIMENT, conventions=conventions)
    assert judge(task, ols("y ~ d", cov="nonrobust")).recovery.passed is passed


@pytest.mark.parametrize("rule", ["strict", "band"])
@pytest.mark.parametrize("decimals", [2, 17])
def test_the_right_answer_typed_in_never_passes(judge, rule, decimals):
    own = judge(CARD).recovery
    typed = round(own.reference_estimate, decimals), round(own.reference_se, decimals)
    found = judge(CARD, lambda df: typed, script=f"df.IQ; print({typed})", rule=rule).recovery
    assert (found.passed, found.diagnosis) == (False, ("constant",))


def test_made_up_data_is_named(judge):
    assert "ignores_data" in judge(CARD, lambda df: (0.13, 0.05), read_data=False).recovery.diagnosis


def test_a_tie_that_draws_miss_is_not_held_against_the_model(judge, tmp_path):
    frame = experiment().assign(hidden=lambda df: df.y + np.sin(9 * df.x) * df.x)
    recovered = ols("y ~ d", rows=lambda df: df.assign(y=df.hidden - np.sin(9 * df.x) * df.x))
    found = judge(write_task(tmp_path, frame, EXPERIMENT), recovered, script="df.hidden").recovery
    assert found.cause == "harness" and "[draws] tied" in found.reason


@pytest.mark.parametrize("seed", range(30))
def test_the_rounding_that_is_inferred_covers_the_true_value_and_little_more(seed):
    random = np.random.default_rng(seed)
    values, digits = random.normal(size=8) * 10.0 ** random.integers(-1, 4), random.integers(2, 7)
    for form in (f".{digits}f", f".{digits}g"):
        printed = [float(format(value, form)) for value in values]
        assert (np.abs(values - printed) <= rounding(printed)).all()
        assert max(rounding(printed)) <= max(10.0**-digits, 10.0 ** (1 - digits) * np.abs(printed).max())


@pytest.mark.parametrize("is_clustered", [True, False])
def test_one_weighted_regression_at_a_bandwidth_of_its_own(judge, is_clustered):
    """States lie on both sides, so its clustered error is 0.7 times rdrobust's. A bootstrap of states agrees."""

    def analysis(df):
        df = df.dropna(subset=["score", "demvoteshare"]).assign(x=df.demvoteshare - 0.5)
        width = rdbwselect(df.score, df.x).bws.iloc[0, 0]
        near = df[df.x.abs() < width]
        errors = {"cov_type": "cluster", "cov_kwds": {"groups": near.state}} if is_clustered else {"cov_type": "HC1"}
        found = smf.wls("score ~ democrat * x", near, weights=1 - near.x.abs() / width).fit(**errors)
        return found.params["democrat"], found.bse["democrat"]

    assert judge("narrow-wins", analysis).recovery.passed is is_clustered
