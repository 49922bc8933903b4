"""The estimators against R on public data. Each case names the R function that gave its figures."""

# ruff: noqa: C408

import pytest

CARD = ["exper", "expersq", "black", "smsa", "south", "smsa66", *(f"reg66{region}" for region in range(2, 10))]
NSW = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
FARMERS = ["male", "age", "agpop", "ricearea_2010", "literacy", "intensive", "risk_averse", "disaster_prob"]
PSID = ["age", "educ", "black", "hisp", "married", "re74", "re75", "unem74", "unem75"]

# The data set, the estimate, standard error and rows from R, and the analysis.
# fmt: off
CASES = {
    "did-castle-twfe-weighted": (  # fixest::feols
        "causaldata.castle", (0.0755332389041523, 0.0331936063310304, 550),
        dict(method="did", outcome="l_homicide", treatment="post", fixed_effects=["sid", "year"], weights="popwt",
             cluster="sid", vcov="CR1")),
    "did-injury-2x2-iid": (  # fixest::feols
        "wooldridge.injury", (0.190601200658685, 0.0685089053231696, 5626),
        dict(method="did", outcome="ldurat", treatment="afhigh", covariates=["afchnge", "highearn"], vcov="iid",
             sample="ky == 1")),
    "did-injury-controls-missing": (  # fixest::feols
        "wooldridge.injury", (0.230876785096245, 0.0697719427184547, 5349),
        dict(method="did", outcome="ldurat", treatment="afhigh",
             covariates=["afchnge", "highearn", "male", "married"], fixed_effects=["indust", "injtype"], vcov="HC1",
             sample="ky == 1")),
    "did-jtrain-twfe-missing": (  # fixest::feols
        "wooldridge.jtrain", (-0.25231487381479, 0.143439854155127, 162),
        dict(method="did", outcome="lscrap", treatment="grant", covariates=["grant_1"],
             fixed_effects=["fcode", "year"], cluster="fcode", vcov="CR1")),
    "did-jtrain-unbalanced-singletons": (  # fixest::feols
        "wooldridge.jtrain", (34.2281786254398, 3.76005802065613, 386),
        dict(method="did", outcome="hrsemp", treatment="grant", covariates=["grant_1", "lemploy"],
             fixed_effects=["fcode", "year"], cluster="fcode", vcov="CR1")),
    "did-kielmc-2x2-hc3": (  # sandwich::vcovHC
        "wooldridge.kielmc", (-11863.9032521126, 8751.10458617604, 321),
        dict(method="did", outcome="rprice", treatment="y81nrinc", covariates=["y81", "nearinc"], vcov="HC3")),
    "did-organ-twfe": (  # fixest::feols
        "causaldata.organ_donations", (-0.0224589743589744, 0.00613123200564086, 162),
        dict(method="did", outcome="Rate", treatment="State == 'California' & Quarter_Num >= 4",
             fixed_effects=["State", "Quarter_Num"], cluster="State", vcov="CR1")),
    "iv-card-just": (  # fixest::feols
        "wooldridge.card", (0.131503836231857, 0.0549636725970445, 3010),
        dict(method="iv", outcome="lwage", treatment="educ", covariates=CARD, instruments=["nearc4"], vcov="iid")),
    "iv-card-over-weighted": (  # fixest::feols
        "wooldridge.card", (0.182063290943575, 0.0563816616344034, 3010),
        dict(method="iv", outcome="lwage", treatment="educ", covariates=CARD, instruments=["nearc2", "nearc4"],
             weights="weight", vcov="HC1")),
    "iv-insure-fe-cluster": (  # fixest::feols
        "causaldata.social_insure", (0.791096960218439, 0.273126967543507, 1378),
        dict(method="iv", outcome="takeup_survey", treatment="pre_takeup_rate", covariates=FARMERS,
             fixed_effects=["village"], instruments=["default"], cluster="address", vcov="CR1")),
    "iv-mroz-over-missing": (  # fixest::feols
        "wooldridge.mroz", (0.0613966286601659, 0.0333385881231955, 428),
        dict(method="iv", outcome="lwage", treatment="educ", covariates=["exper", "expersq"],
             instruments=["motheduc", "fatheduc"], vcov="HC1")),
    "match-nsw-ate-ties": (  # Matching::Match
        "causaldata.nsw_mixtape", (1982.66415622223, 739.943679045586, 445),
        dict(method="matching", estimand="ate", outcome="re78", treatment="treat",
             covariates=["age", "educ", "black"], vcov="abadie_imbens", metric="mahalanobis")),
    "match-nswcps-att": (  # Matching::Match
        "nsw_cps", (2093.48077698579, 868.609129272119, 16177),
        dict(method="matching", estimand="att", outcome="re78", treatment="treat", covariates=NSW,
             vcov="abadie_imbens")),
    "match-psid-pscore": (  # Matching::Match
        "wooldridge.jtrain3", (2.24458093449876, 1.48800023438118, 2675),
        dict(method="matching", estimand="att", outcome="re78", treatment="train", covariates=PSID,
             vcov="abadie_imbens", metric="propensity")),
    "rct-nsw-lin": (  # estimatr::lm_lin
        "causaldata.nsw_mixtape", (1621.58308189585, 694.721569121303, 445),
        dict(method="experiment", outcome="re78", treatment="treat", covariates=NSW, estimator="lin", vcov="HC2")),
    "rct-nsw-neyman": (  # sandwich::vcovHC
        "causaldata.nsw_mixtape", (1794.3423818501, 670.996544467331, 445),
        dict(method="experiment", outcome="re78", treatment="treat", vcov="HC2")),
    "rct-thornton-cluster": (  # fixest::feols
        "causaldata.thornton_hiv", (0.451982274406329, 0.0226860143588556, 2830),
        dict(method="experiment", outcome="got", treatment="any", cluster="villnum", vcov="CR1")),
    "rd-lmb-cluster-mserd": (  # rdrobust::rdrobust
        "causaldata.close_elections_lmb", (18.5750625779885, 2.00052565388509, 13577),
        dict(method="rdd", outcome="score", cluster="id", running="lagdemvoteshare", cutoff=0.5, vcov="CR1")),
    "rd-mortgages-fuzzy-h12": (  # rdrobust::rdrobust
        "causaldata.mortgages", (0.186310192957826, 0.0699653430948763, 214144),
        dict(method="rdd", outcome="home_ownership", treatment="vet_wwko", running="qob_minus_kw", cutoff=0,
             vcov="HC0", bandwidth=12, bias_bandwidth=12, fuzzy=True)),
    "rd-senate-h10-uniform": (  # rdrobust::rdrobust
        "senate", (6.89879436109703, 1.74650644269905, 1297),
        dict(method="rdd", outcome="vote", running="margin", cutoff=0, vcov="HC0", kernel="uniform", bandwidth=10,
             bias_bandwidth=10)),
    "rd-senate-mserd": (  # rdrobust::rdrobust
        "senate", (7.41413080197218, 1.45871602382534, 1297),
        dict(method="rdd", outcome="vote", running="margin", cutoff=0, vcov="nn")),
    "rd-transfers-fixed": (  # rdrobust::rdrobust
        "causaldata.gov_transfers", (0.0334817539608598, 0.0430707382652542, 1948),
        dict(method="rdd", outcome="Support", running="Income_Centered", cutoff=0, treated_side="below", vcov="nn",
             bandwidth=0.01, bias_bandwidth=0.02)),
    "wls-card-missing": (  # sandwich::vcovHC
        "wooldridge.card", (0.0703419640476431, 0.00548502314781426, 2061),
        dict(method="regression", outcome="lwage", treatment="educ",
             covariates=["exper", "expersq", "black", "smsa", "south", "IQ"], weights="weight", vcov="HC2")),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name, load, estimate):
    data, (effect, se, rows), keys = CASES[name]
    searches_bandwidth = keys["method"] == "rdd" and "bandwidth" not in keys
    result = estimate(load(data), **keys)
    assert (result.estimate, result.se) == pytest.approx((effect, se), rel=1e-5 if searches_bandwidth else 1e-6)
    assert result.nobs == rows
    assert result.errors["accepted"][keys["vcov"]] == result.se
