"""The less usual standard errors against R 4.5.3.

The packages are estimatr 1.0.6, fixest 0.14.2, sandwich 3.1.3, AER 1.2.16 and Matching 4.10.15.
"""

import pytest

# d holds the complete rows of wooldridge's jtrain, one firm of which is a singleton. f is lscrap ~ hrsemp + lemploy,
# with grant as the instrument for hrsemp, and with dummies for fcode and year as the effects. w is 1 or employ.
# A key says whether the fit has an instrument and clusters. Its values follow MODELS; None is not compared.
MODELS = [(), ("weighted",), ("effects",), ("effects", "weighted")]
LINEAR = {
    # estimatr::lm_robust(f, d, weights = w, se_type = "HC2"), and likewise "HC3"
    (False, False, "HC2"): (0.003772636995, 0.004468146074, 0.002377765482, 0.003026063231),
    (False, False, "HC3"): (0.003921661061, 0.004583880923, 0.003110966855, 0.004040794907),
    # estimatr::lm_robust(f, d, weights = w, clusters = fcode, se_type = "CR0"), and likewise "CR2"
    (False, True, "CR0"): (0.003536670959, 0.004639915058, 0.0023633591, 0.002969615365),
    (False, True, "CR2"): (0.003704031861, 0.004693580861, 0.00253919804, 0.003338895502),
    # fixest::feols(f, d, weights = ~w, vcov = ~fcode), with the effects absorbed
    (False, True, "CR1"): (0.003600090867, 0.00472311844, 0.002424302853, 0.003046192599),
    # sandwich::vcovCL(lm(f, d, weights = w), ~fcode, type = "HC2"), and likewise "HC3"
    (False, True, "CR2, sandwich's weights"): (None, 0.004782493171, None, None),
    (False, True, "CR3, sandwich's weights"): (None, 0.004935359845, None, None),
    (False, True, "CR3"): (0.003889339167, None, None, None),
    # sandwich::vcovJK(lm(f, d, weights = w), ~fcode, center = "estimate"), and likewise "mean"
    (False, True, "jackknife"): (0.00384861198, 0.004879697516, 0.002719515029, 0.003489533106),
    (False, True, "jackknife about its mean"): (0.003848323709, 0.004879505072, 0.002718762514, 0.003489151389),
    # The same with no cluster.
    (False, False, "jackknife"): (0.003907630029, 0.004567480581, 0.003099836348, 0.004026337633),
    (False, False, "jackknife about its mean"): (0.003907461456, 0.004567361424, 0.003099586184, 0.00402609285),
    # estimatr::iv_robust(f, d, weights = w, se_type = "HC2"), and likewise "HC3"
    (True, False, "HC2"): (0.007637612689, 0.01151761596, 0.002745862077, 0.005369010074),
    (True, False, "HC3"): (0.007769640653, 0.01188749653, 0.00344372209, 0.007241148824),
    # estimatr::iv_robust(f, d, weights = w, clusters = fcode, se_type = "CR0"), and likewise "CR2"
    (True, True, "CR0"): (0.006549491794, 0.01110865369, 0.002172337367, 0.003856381635),
    (True, True, "CR2"): (0.006723927075, 0.01148498197, 0.002228105026, 0.004602025901),
    # fixest::feols(f, d, weights = ~w, vcov = ~fcode), with the effects absorbed
    (True, True, "CR1"): (0.006666937881, 0.01130785508, 0.002228355258, 0.003955825841),
    # sandwich::vcovHC(AER::ivreg(f, data = d), type = "HC2"), and likewise "HC3"
    (True, False, "HC2, AER's leverage"): (0.007651162396, None, None, None),
    (True, False, "HC3, AER's leverage"): (0.007801622127, None, None, None),
    # sqrt((G - 1) / G * sum((b_g - b)^2)), with b_g from iv_robust(f, d[d$fcode != g, ], weights = w)
    (True, True, "jackknife of both stages"): (0.006839989024, 0.01176066367, 0.002257145534, 0.005025971632),
}


@pytest.mark.parametrize(("instrumented", "clustered", "name"), LINEAR)
def test_regression(instrumented, clustered, name, load, estimate):
    keys = {"outcome": "lscrap", "treatment": "hrsemp", "covariates": "lemploy", "cluster": ["fcode"] * clustered}
    keys |= {"method": "iv", "instruments": "grant"} if instrumented else {}
    for model, expected in zip(MODELS, LINEAR[instrumented, clustered, name], strict=True):
        if expected is not None:
            effects, weights = ["fcode", "year"] * ("effects" in model), "employ" if "weighted" in model else None
            result = estimate(load("wooldridge.jtrain"), fixed_effects=effects, weights=weights, thorough=True, **keys)
            errors = result.errors["accepted"]
            # R's jackknives count the singleton among the things that they leave out.
            found = errors[f"{name}, singletons kept" if effects and "jackknife" in name else name]
            assert found == pytest.approx(expected, rel=1e-6), model


def test_weighted_and_clustered_lin(load, estimate):
    # estimatr::lm_lin(re78 ~ treat, ~ age + re75, nsw, weights = educ, clusters = age, se_type = "CR2")
    keys = {"outcome": "re78", "treatment": "treat", "covariates": ["age", "re75"], "weights": "educ", "cluster": "age"}
    result = estimate(load("causaldata.nsw_mixtape"), estimator="lin", vcov="CR2", **keys)
    assert (result.estimate, result.se) == pytest.approx((1947.832247, 627.728372), rel=1e-6)


# Match(nsw$re78, nsw$treat, X, estimand, M, Weight, BiasAdjust, distance.tolerance = 1e-13, tolerance = 1e-13)
# gives the estimate and the first error. The others add the arguments beside their names.
MATCHING_ERRORS = [
    "abadie_imbens",
    "abadie_imbens, sample effect",  # sample = TRUE
    "abadie_imbens, variances from 1 neighbours",  # Var.calc = 1
    "abadie_imbens, variances from 4 neighbours",  # Var.calc = 4
    "abadie_imbens, variances from 2 neighbours, sample effect",  # Var.calc = 2, sample = TRUE
]
MIXED, TIED = "age + educ + re74 + re75", "age + educ + black"
# fmt: off
MATCHING = {
    (MIXED, "att", "inverse_variance", 1, True):
        (1685.20112, 850.1008596, 833.1820447, 785.0631343, 833.2723867, 774.2099565),
    (MIXED, "att", "inverse_variance", 3, False):
        (1932.820382, 777.0851512, 735.9652038, 711.5719081, 748.7899733, 703.4565718),
    (MIXED, "att", "mahalanobis", 1, False):
        (2015.903579, 799.044292, 784.3813748, 730.1742521, 783.587371, 773.1405455),
    (MIXED, "att", "mahalanobis", 3, True):
        (1920.345965, 754.4663778, 715.0456466, 691.7536944, 751.1192974, 743.892587),
    (MIXED, "ate", "inverse_variance", 1, False):
        (1714.404502, 743.3845144, 740.1290637, 735.0647421, 714.2489447, 700.1612237),
    (MIXED, "ate", "inverse_variance", 3, True):
        (1536.037069, 665.0131762, 659.5161123, 628.849325, 657.8630895, 640.658844),
    (MIXED, "ate", "mahalanobis", 1, True):
        (1519.51646, 689.0318691, 686.7905503, 658.0678178, 727.1424475, 668.5325004),
    (MIXED, "ate", "mahalanobis", 3, False):
        (1515.940749, 649.2715699, 644.6469798, 615.5336269, 665.8878568, 645.1028887),
    (TIED, "att", "inverse_variance", 1, False):
        (2194.321281, 779.105805, 752.4284627, 701.3168958, 714.843023, 697.1379848),
    (TIED, "att", "inverse_variance", 3, True):
        (1960.848774, 761.630105, 710.0359043, 691.6654793, 696.5639021, 667.8067027),
    (TIED, "att", "mahalanobis", 1, True):
        (2187.877733, 779.4605753, 752.7589205, 701.5831711, 713.069053, 698.2240497),
    (TIED, "att", "mahalanobis", 3, False):
        (1891.752095, 754.7220298, 704.8105691, 687.6817806, 689.818261, 669.0050405),
    (TIED, "ate", "inverse_variance", 1, True):
        (1977.908532, 740.8293416, 746.0725917, 774.067165, 699.3702239, 683.1976851),
    (TIED, "ate", "inverse_variance", 3, False):
        (1472.343419, 654.028629, 651.8761551, 640.5241836, 637.0143788, 601.3393175),
    (TIED, "ate", "mahalanobis", 1, False):
        (1982.664156, 739.943679, 745.24894, 774.0259656, 698.4877733, 683.4165337),
    (TIED, "ate", "mahalanobis", 3, True):
        (1394.412964, 650.2321323, 647.8988504, 635.853199, 635.2529751, 600.820936),
}
# fmt: on


@pytest.mark.parametrize("case", MATCHING, ids=str)
def test_matching(case, load, estimate):
    keys = dict(zip(("covariates", "estimand", "metric", "neighbours", "bias_adjust"), case, strict=True))
    result = estimate(
        load("causaldata.nsw_mixtape"), "matching", outcome="re78", treatment="treat", thorough=True, **keys
    )
    found = [result.estimate, *(result.errors["accepted"][name] for name in MATCHING_ERRORS)]
    assert found == pytest.approx(MATCHING[case], rel=1e-6)


def test_matchings_naive_error_lies_in_its_own_class(load, estimate):
    naive = pytest.approx(673.8611637, rel=1e-6)  # Match(...)$se.standard
    keys = {"outcome": "re78", "treatment": "treat", "covariates": TIED, "thorough": True}
    errors = estimate(load("causaldata.nsw_mixtape"), "matching", **keys).errors
    assert naive in list(errors["paired"].values())
    assert naive not in list(errors["accepted"].values())
