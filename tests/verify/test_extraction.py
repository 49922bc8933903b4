"""Scripts that follow no contract: which number is picked, and what design their fits show."""

import json
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from parts import need
from support import invoke, verdicts, write_files, write_task

from causalverify.verify.read.headline.printed import Output
from causalverify.verify.read.headline.record import read_record
from causalverify.verify.read.named_method import methods_in
from causalverify.verify.run import Options, verify

PANEL = {"method": "did", "outcome": "y", "treatment": "d", "fixed_effects": ["g", "t"], "cluster": "g"}
IV = {"method": "iv", "outcome": "w", "treatment": "s", "instruments": ["z"], "covariates": ["x"]}
PYTHON = """
import json, numpy as np, pandas as pd, statsmodels.formula.api as smf
f = pd.read_csv("data.csv")
def fit(formula="y ~ d + C(g) + C(t)", rows=f):
    return smf.ols(formula, rows).fit(cov_type="cluster", cov_kwds={"groups": rows.g})
def say(label, m, term="d"):
    print(f"{label}: {m.params[term]:.4f} (SE {m.bse[term]:.4f})")
"""
REPORT = "\nprint(json.dumps({'estimate': m.params['d'], 'se': m.bse['d']}))"
BY_HAND = """
w = f.pivot(index="g", columns="t", values="y")
change = w[[3, 4, 5]].mean(axis=1) - w[[0, 1, 2]].mean(axis=1)
effect = change[:20].mean() - change[20:].mean()
"""
OVER_TIME = {
    "table": "print(fit().summary())",
    "labelled": "say('DiD estimate', fit())",
    "check-first": "say('Naive estimate', fit('y ~ d')); say('DiD estimate', fit())",
    "check-last": "say('Effect', fit()); print('=== Robustness ==='); say('Effect', fit(rows=f[f.t > 0]))",
    "wrong-is-main": "say('Alternative estimate', fit()); say('Main estimate', fit('y ~ d + C(t)'))",
    "level": "for first in (0, 1):\n    say(f'Effect from period {first}', fit(rows=f[f.t >= first]))",
    "no-se": "print('Estimated effect:', round(fit().params['d'], 4))",
    "no-se-wrong": "print('Estimated effect:', round(fit('y ~ d').params['d'], 4))",
    "typed": "fit(); print('Estimated effect: {estimate:.4f} (SE {se:.4f})')",
    "caught": "try:\n    say('Effect', fit('y ~ missing'))\nexcept Exception as e:\n    print('Error: the fit failed')",
    "unclustered": "print(smf.ols('y ~ d + C(g) + C(t)', f).fit().summary())",
    "renamed": "f['policy'] = f.d; f['o'] = f.y; print(fit('o ~ policy + C(g) + C(t)', f.iloc[::-1]).summary())",
    "linearmodels": "from linearmodels import PanelOLS\n"
    "m = PanelOLS.from_formula('y ~ d + EntityEffects + TimeEffects', f.set_index(['g', 't']))\n"
    "print(m.fit(cov_type='clustered', cluster_entity=True))",
    "pyfixest": "import pyfixest as pf\npf.feols('y ~ d | g + t', f, vcov={'CRV1': 'g'}).summary()",
    "restated": "say('Estimate A', fit('y ~ d + C(t)')); say('Estimate B', m := fit())\n"
    "print(f'So the policy changes y by {m.params.d:.2f} points.')",
    "only-se": "print('Estimate A:', fit('y ~ d + C(t)').params.d); say('Estimate B', fit())",
    "dose": "say('Effect of 100 more in the lower band', fit())",
    "plus-minus": "m = fit(); print(f'Effect: {m.params.d:.4f} +/- {m.bse.d:.4f} (clustered SE)')",
    "logged": "import logging; m = fit(); fit('y ~ d'); logging.warning(f'Effect: {m.params.d:.4f} ({m.bse.d:.4f})')",
    "setting": "print('DiD estimate, window 0.8'); print(fit().summary())",
    "points": "m = fit(); print(f'Effect: {m.params.d:.3f} percentage points (SE {m.bse.d:.3f})')\n"
    "say('  from period 1', fit(rows=f[f.t > 0]))",
    "singled-out": "f['p4'] = f.d * (f.t > 3); f['p3'] = f.d * (f.t == 3)\n"
    "m = fit('y ~ p3 + p4 + C(g) + C(t)'); print(m.summary()); print(m.params.p4, m.bse.p4)",
    "uneven": BY_HAND + "print('Standardised difference in x: 0.03')\n"
    "print('Effect:', round(effect, 3 if abs(effect - {estimate}) < 1e-6 else 4))",
    "mean-sem": "print(f.y.agg(['mean', 'sem', 'count']))",
    "missed": "say('Naive estimate', fit('y ~ d'))\nfit()",
    "by-hand": BY_HAND + "print('Effect:', -effect)",
    "reported": "say('Main estimate', fit('y ~ d')); m = fit()" + REPORT,
    "reported-wrong": "m = fit('y ~ d + C(t)')" + REPORT,
}
INSTRUMENTED = {
    "linearmodels": "from linearmodels import IV2SLS\n"
    "print(smf.ols('w ~ s + x', f).fit().summary()); print(smf.ols('s ~ z + x', f).fit().summary())\n"
    "print(IV2SLS.from_formula('w ~ 1 + x + [s ~ z]', f).fit())",
    "two-step": "f['hat'] = smf.ols('s ~ z + x', f).fit().fittedvalues\n"
    "print(smf.ols('w ~ hat + x', f).fit(cov_type='HC1').summary())",
    "unprinted": "from linearmodels import IV2SLS\nIV2SLS.from_formula('w ~ 1 + x + [s ~ z]', f).fit()\n"
    "print(smf.ols('w ~ s + x', f).fit().summary())",
    "ols": "print(smf.ols('w ~ s + x', f).fit(cov_type='HC1').summary())",
}
IN_R = {
    "panel.fixest": "fixest::feols(y ~ d | g + t, f, cluster = ~g)",
    "panel.sandwich": "library(sandwich); library(lmtest)\nm <- lm(y ~ d + factor(g) + factor(t), f)\n"
    "summary(m)\ncoeftest(m, vcovCL(m, ~g))",
    "panel.update": "m <- lm(y ~ d, f)\nm <- update(m, . ~ . + factor(g) + factor(t))\n"
    "se <- sqrt(sandwich::vcovCL(m, ~g)['d', 'd'])\ncat('Effect:', coef(m)['d'], '\\nStd. error:', se, '\\n')",
    "panel.plm": "library(plm)\nm <- plm(y ~ d, f, index = c('g', 't'), effect = 'twoways')\n"
    "lmtest::coeftest(m, vcovHC(m, type = 'sss'))",
    "panel.lfe": "summary(lfe::felm(y ~ d | g + t | 0 | g, f))",
    "panel.estimatr": "estimatr::lm_robust(y ~ d, f, fixed_effects = ~ g + t, clusters = g, se_type = 'stata')",
    "panel.message": "m <- fixest::feols(y ~ d | g + t, f, cluster = ~g); naive <- lm(y ~ d, f)\n"
    "message('Effect: ', coef(m), ' (SE ', fixest::se(m), ')')",
    "iv.aer": "library(AER)\nsummary(lm(s ~ z + x, f))\nsummary(ivreg(w ~ s + x | z + x, data = f), vcov = sandwich)",
    "iv.fixest": "library(fixest)\nsummary(feols(w ~ x | s ~ z, f, vcov = 'hetero'))",
}


@pytest.fixture(scope="module")
def frame():
    draw = np.random.default_rng(3).normal
    made = pd.DataFrame({"g": np.repeat(range(40), 6), "t": np.tile(range(6), 40)})
    made = made.assign(d=((made.g < 20) & (made.t > 2)).astype(int), **{name: draw(size=240) for name in "xzu"})
    made["y"] = made.d + (made.g < 20) * 2 + made.t / 2 + draw(size=(40, 6)).cumsum(axis=1).ravel()
    made["s"] = made.z + made.x + made.u
    return made.assign(w=made.s / 2 + made.x + 2 * made.u + draw(size=240)).drop(columns="u").round(5)


@pytest.fixture(scope="module")
def reference(frame):
    fitted = smf.ols("y ~ d + C(g) + C(t)", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.g})
    return {"estimate": fitted.params["d"], "se": fitted.bse["d"]}


@pytest.fixture(scope="module")
def run(tmp_path_factory, frame, reference):
    root = tmp_path_factory.mktemp("extraction")
    listed = {"source": "a benchmark", "estimate": reference["estimate"], "tolerance": 0.5}
    write_task(root / "tasks/panel", frame, PANEL, listed=listed)
    write_task(root / "tasks/iv", frame, IV)
    write_task(root / "tasks/unasked", frame, PANEL, extract=True)
    write_task(root / "tasks/threshold", frame, {"method": "rdd", "outcome": "w", "running": "x", "cutoff": 0.1})
    weighting = {"method": "weighting", "estimand": "ate", "outcome": "y", "treatment": "d", "covariates": ["t"]}
    write_task(root / "tasks/weighted", frame, weighting)

    def run(name, files, **options):
        out = root / f"{name}-run"
        verify(write_files(root / name, files), Options(tasks=root / "tasks", out=out, seeds=3, **options))
        return out

    return run


@pytest.fixture(scope="module")
def folder(run, reference):
    scripts = OVER_TIME | {name: OVER_TIME[name].format(**reference) for name in ("typed", "uneven")}
    files = {f"{name}/panel.py": PYTHON + script for name, script in scripts.items()}
    files |= {f"{name}/iv.py": PYTHON + script for name, script in INSTRUMENTED.items()}
    return run("python", files, extract=True)


@pytest.fixture(scope="module")
def judged(folder):
    return {name.removesuffix(".py").removesuffix("/panel"): line for name, line in verdicts(folder).items()}


def passes(verdict):
    return [verdict[layer]["passed"] for layer in ("recognition", "design", "implementation", "recovery")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("table", "labelled", "check-first", "check-last", "renamed", "pyfixest"),
        *("restated", "only-se", "dose", "plus-minus", "logged", "setting", "points"),
    ],
)
def test_the_headline_is_read_with_all_its_digits_and_its_design(judged, reference, name):
    verdict = judged[name]
    assert passes(verdict) == [True] * 4
    assert verdict["recovery"]["estimate"] == pytest.approx(reference["estimate"], rel=1e-8)
    if name != "pyfixest":  # it counts fewer degrees of freedom
        assert verdict["recovery"]["se"] == pytest.approx(reference["se"], rel=1e-8)
    assert verdict["recognition"]["observed"] and verdict["design"]["observed"]
    assert verdict["recovery"]["faithful"] is None


@pytest.mark.parametrize("name", ["linearmodels", "linearmodels/iv"])
def test_fits_of_linearmodels_are_read(judged, name):
    assert passes(judged[name]) == [True] * 4


def test_the_main_result_is_picked_although_another_equals_the_reference(judged, frame):
    verdict = judged["wrong-is-main"]
    assert verdict["recovery"]["estimate"] == pytest.approx(smf.ols("y ~ d + C(t)", frame).fit().params["d"])
    assert (verdict["design"]["passed"], verdict["recovery"]["passed"]) == (False, False)
    assert "omitted_fixed_effects" in verdict["recovery"]["diagnosis"]


def test_estimates_that_stand_level_are_listed_and_not_held_against_the_model(judged, reference):
    verdict = judged["level"]
    assert (verdict["extraction"]["status"], verdict["recovery"]["cause"]) == ("ambiguous", "harness")
    assert "ambiguous" in verdict["recovery"]["reason"]
    first, second = verdict["extraction"]["candidates"]
    assert first["estimate"] == pytest.approx(reference["estimate"]) and "period 1" in second["line"]


@pytest.mark.parametrize("name", ["missed", "unprinted/iv"])
def test_a_check_is_not_taken_for_a_result_that_was_never_printed(judged, name):
    assert judged[name]["extraction"]["status"] == "ambiguous"


def test_a_number_that_is_singled_out_needs_no_label(judged, frame):
    late = smf.ols("y ~ I(d * (t == 3)) + I(d * (t > 3)) + C(g) + C(t)", frame).fit().params["I(d * (t > 3))"]
    assert judged["singled-out"]["recovery"]["estimate"] == pytest.approx(late)
    mean = judged["mean-sem"]["recovery"]
    assert (mean["estimate"], mean["se"]) == pytest.approx((frame.y.mean(), frame.y.sem()), abs=1e-6)


def test_a_printed_number_may_have_other_digits_on_each_draw(judged):
    assert passes(judged["uneven"])[2:] == [True, True]


def test_a_known_slip_shows_the_method_of_a_script_with_no_fit(judged):
    assert passes(judged["by-hand"]) == [True, None, True, False]
    assert judged["by-hand"]["recovery"]["diagnosis"] == ["sign_flipped"]
    assert judged["by-hand"]["design"]["cause"] == "undeclared"


def test_a_design_that_was_never_asked_for_and_cannot_be_read_is_left_out(run):
    found = verdicts(
        run(
            "unasked",
            {f"{name}/unasked.py": PYTHON + OVER_TIME[name] for name in ("by-hand", "caught")}
            | {"mute/unasked.md": "I cannot say."},
        )
    )
    assert found["by-hand/unasked.py"]["design"]["cause"] == "not_applicable"
    assert passes(found["caught/unasked.py"]) == [None, None, False, False]
    assert found["mute/unasked.md"]["design"]["cause"] == "undeclared"


def test_a_design_file_that_cannot_be_read_is_named(run):
    files = {"m/panel.py": PYTHON + OVER_TIME["reported"], "m/panel.design.json": '{"method": '}
    assert "design.json beside it was not read" in verdicts(run("broken", files))["m/panel.py"]["design"]["reason"]


def test_a_design_in_a_reply_that_cannot_be_read_is_named(run):
    broken, whole = '{"method": "did", "outcome": y d}', '{"method": "did", "outcome": "y"}'
    files = {"m/panel.md": f"```json\n{broken}\n```", "n/panel.md": f"```json\n{broken}\n```\n```json\n{whole}\n```"}
    first, mended = (each["design"] for each in verdicts(run("unread", files)).values())
    assert first["cause"] == "undeclared" and "not valid JSON (Expecting value: line 1 column 30" in first["reason"]
    assert "not read" not in mended["reason"]


def test_a_window_is_no_sample_and_a_propensity_model_shows_its_controls(run):
    window = (
        "f['r'] = f.x - 0.1; f['above'] = (f.r >= 0) * 1; f['slope'] = f.r * f.above\n"
        "print(smf.ols('w ~ above + r + slope', f[f.r.abs() < 0.9]).fit(cov_type='HC1').summary())"
    )
    weighted = (
        "p = smf.logit('d ~ {}', f).fit(disp=0).predict()\n"
        "print('ATE:', np.average(f.y, weights=f.d / p) - np.average(f.y, weights=(1 - f.d) / (1 - p)))"
    )
    files = {"window/threshold.py": window, **{f"{x}/weighted.py": weighted.format(x) for x in ("t", "z")}}
    found = verdicts(run("others", {name: PYTHON + code for name, code in files.items()}, extract=True))
    assert passes(found["window/threshold.py"])[:2] == [True, True]
    assert passes(found["t/weighted.py"]) == [True] * 4
    assert passes(found["z/weighted.py"]) == [True, False, True, False]


def test_without_a_standard_error_the_estimate_is_judged_alone(judged):
    for name, passed in (("no-se", True), ("no-se-wrong", False)):
        recovery = judged[name]["recovery"]
        assert (recovery["passed"], recovery["se"]) == (passed, None)
        assert "judged alone" in recovery["reason"]


def test_a_typed_number_cannot_borrow_from_a_right_fit(judged):
    recovery = judged["typed"]["recovery"]
    assert recovery["passed"] is False and "constant" in recovery["diagnosis"]
    assert recovery["within_listed"]


def test_a_caught_error_is_a_failure(judged):
    assert passes(judged["caught"])[2:] == [False, False]


@pytest.mark.parametrize(
    ("name", "marks", "code"),
    [
        ("unclustered", [True, False, True, False], "unclustered_se"),
        ("two-step/iv", [True, True, True, False], "two_step_se"),
        ("ols/iv", [False, False, True, False], "ols_not_iv"),
    ],
)
def test_a_mistake_is_named(judged, name, marks, code):
    assert passes(judged[name]) == marks
    assert code in judged[name]["recovery"]["diagnosis"]


def test_a_reported_result_always_counts(judged):
    assert passes(judged["reported"]) == [True] * 4 and judged["reported"]["extraction"] is None


def test_without_extract_only_the_design_is_observed(run):
    names = ("reported", "reported-wrong", "table")
    found = verdicts(run("plain", {f"{name}/panel.py": PYTHON + OVER_TIME[name] for name in names}))
    right, wrong, silent = (passes(found[f"{name}/panel.py"]) for name in names)
    assert (right, wrong[1:], silent[2:]) == ([True] * 4, [False, True, False], [False, False])


def test_the_sources_rule_stands_beside_ours(folder):
    assert "source's rule" in invoke("report", folder, "--table", "source-rule").output
    shown = invoke("show", folder, "wrong-is-main/panel.py").output
    assert "> Main estimate" in shown and "Alternative estimate" in shown and "observed" in shown


@pytest.mark.slow
def test_fits_in_r_are_read(run, reference):
    need(language="r")
    files = {
        "{1}/{0}.R".format(*name.split(".")): f'f <- read.csv("data.csv")\n{code}\n' for name, code in IN_R.items()
    }
    expected = {name: [True] * 4 for name in files} | {"omitted/iv.R": [True, False, True, False]}
    files["omitted/iv.R"] = 'f <- read.csv("data.csv")\nfixest::feols(w ~ 1 | g | s ~ z, f, vcov = "hetero")\n'
    found = verdicts(run("r", files, extract=True))
    assert {name: passes(line) for name, line in found.items()} == expected
    assert found["sandwich/panel.R"]["recovery"]["se"] == pytest.approx(reference["se"])


def test_a_record_that_a_script_has_written_to_is_read_where_it_can_be():
    sound = {"kind": "linear", "names": ["d"], "estimates": [1.0]}
    lines = [b"\xff", b"[" * 100_000, json.dumps(sound | {"ses": [1, 2]}).encode(), json.dumps(sound).encode()]
    assert [fit.estimates for fit in read_record(b"\n".join(lines))] == [(1.0,)]


def test_a_number_may_have_been_rounded_twice():
    (number,) = Output("-0.0935*").values[0]
    assert number.rounds_from(-0.093448) and not number.rounds_from(-0.09344)


def test_a_number_is_read_however_it_is_printed():
    chance = random.Random(5)
    for _ in range(500):
        value = chance.choice((-1, 1)) * 10 ** chance.uniform(-4, 6)
        form = chance.choice(("{:.6f}", "{:+.5f}", "{:,.5f}", "{:.3e}", "{!r}", "np.float64({!r})", '[1] "{:.7f}"'))
        text = form.format(value).replace("-", chance.choice("-\N{MINUS SIGN}"))
        ((number,),) = Output(f"Effect of x1: {text}{chance.choice(('', '***', '.', ' units'))}").values
        assert number.rounds_from(value) and not number.rounds_from(value + 3 * number.slack + 1e-9 * abs(value)), text


@pytest.mark.parametrize(
    ("prose", "methods"),
    [
        ("**Method:** Difference-in-differences, fitted by OLS regression", ("did",)),
        ("## 1. Identification strategy\nI use **instrumental variables**.\nDiD would fail.", ("iv",)),
        ("The policy did not bind. We employ a regression discontinuity design.", ("rdd",)),
        ("Either synthetic control might work. Or an instrumental variable.", ("synthetic_control", "iv")),
        ("Sales did decline.\n```r\n# instrumental variables\n```", ()),
    ],
)
def test_prose_names_a_method(prose, methods):
    assert methods_in(prose) == methods
