"""The estimators against R on public data. Each case names the R function that gave its figures."""

# ruff: noqa: C408

import pytest

CARD = ["exper", "expersq", "black", "smsa", "south", "smsa66", *(f"reg66{region}" for region in range(2, 10))]
NSW = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
FARMERS = ["male", "age", "agpop", "ricearea_2010", "literacy", "intensive", "risk_averse", "disaster_prob"]
PSID = ["age", "educ", "black", "hisp", "married", "re74", "re75", "unem74", "unem75"]
COHORTS = dict(method="staggered_did", time="year", cohort="cohort")
CASTLE = dict(**COHORTS, outcome="l_homicide", unit="sid")
MARRIAGE = dict(**COHORTS, outcome="lwage", unit="nr", covariates=["educ", "hisp"])
SMOKERS = [f"poly({name}, 2)" for name in ("age", "smokeintensity", "smokeyrs", "wt71")]
SMOKERS += [f"C({name})" for name in ("sex", "race", "education", "exercise", "active")]
NHEFS = dict(method="weighting", outcome="wt82_71", treatment="qsmk", covariates=SMOKERS)
INDUSTRIES = dict(method="abnormal_returns", outcome="ret", unit="industry", event_time="month")
INDUSTRIES |= dict(event_window=(-1, 2), estimation_window=(-70, -11))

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
    "es-castle-binned": (  # fixest::feols
        "castle_cohorts", (0.0671676130085805, 0.050047738694268, 550),
        dict(method="event_study", outcome="l_homicide", fixed_effects=["sid", "year"], weights="popwt", cluster="sid",
             event_time="ifelse(cohort > 0, pmin(pmax(year - cohort, -5), 3), -1)", vcov="CR1", target_period=1)),
    "es-organ": (  # fixest::feols
        "causaldata.organ_donations", (-0.0215653846153841, 0.00503372841971514, 162),
        dict(method="event_study", outcome="Rate", fixed_effects=["State", "Quarter_Num"], cluster="State",
             event_time="ifelse(State == 'California', Quarter_Num - 4, -1)", vcov="CR1")),
    "cs-castle-never": (  # did::aggte
        "castle_cohorts", (0.0194028080015757, 0.0383886466914026, 550),
        dict(**CASTLE, vcov="influence", control_group="never", base_period="universal")),
    "cs-ezunem-notyet": (  # did::aggte
        "zone_cohorts", (-0.214770139058431, 0.0948559331470325, 198),
        dict(**COHORTS, outcome="luclms", unit="city", vcov="influence", control_group="not_yet", aggregation="group")),
    "cs-wagepan-dr": (  # did::aggte
        "marriage_cohorts", (0.0321043147859312, 0.0398677319511037, 3552),
        dict(**MARRIAGE, vcov="influence", adjustment="doubly_robust")),
    "sa-castle": (  # fixest::sunab
        "castle_cohorts", (0.0194028080015774, 0.0365893930759716, 550),
        dict(**CASTLE, estimator="sun_abraham", cluster="sid", vcov="CR1")),
    "ipw-401k-att": (  # glm and stacked estimating equations
        "wooldridge.401ksubs", (9.91881360677517, 1.81577172827992, 9275),
        dict(method="weighting", estimand="att", outcome="nettfa", treatment="e401k", vcov="m_estimation",
             covariates=["inc", "incsq", "age", "agesq", "marr", "male", "fsize"])),
    "ipw-nhefs-ate": (  # glm and stacked estimating equations
        "causaldata.nhefs_complete", (3.44053542964613, 0.487072607126116, 1566),
        dict(**NHEFS, vcov="m_estimation")),
    "aipw-nhefs": (  # glm and lm
        "causaldata.nhefs_complete", (3.37326463190162, 0.47284439309633, 1566),
        dict(**NHEFS, estimator="aipw", vcov="influence")),
    "aipw-cattaneo-probit": (  # glm, lm and stacked estimating equations
        "cattaneo", (-230.989201114689, 26.2105646224183, 4642),
        dict(method="weighting", outcome="bweight", treatment="mbsmoke_", estimator="aipw", link="probit",
             covariates=["mmarried_", "mage", "mage2", "fbaby_", "medu"], vcov="m_estimation",
             outcome_covariates=["prenatal1_", "mmarried_", "mage", "fbaby_"])),
    "sc-prop99": (  # quadprog::solve.QP
        "prop99", (-19.513629768421, None, 1209),
        dict(method="synthetic_control", outcome="cigsale", unit="state", time="Year", treated_unit="California",
             first_treated=1989)),
    "two-way-castle": (  # fixest::feols
        "causaldata.castle", (0.06939842928391, 0.05510584114458, 550),
        dict(method="did", outcome="l_homicide", treatment="post", unit="sid", time="year", cluster=["sid", "year"],
             vcov="CR1")),
    "two-way-wagepan": (  # fixest::feols
        "wooldridge.wagepan", (0.1767488505712, 0.03226539545836, 4360),
        dict(method="regression", outcome="lwage", treatment="union", covariates="exper", cluster="nr + year",
             vcov="CR1")),
    "triple-injury": (  # fixest::feols
        "wooldridge.injury", (-0.001389431934767, 0.1723135932866, 7150),
        dict(method="did", outcome="ldurat", treatment="ky * afchnge * highearn", vcov="HC1",
             fixed_effects=["ky^afchnge", "ky^highearn", "afchnge^highearn"])),
    "cs-castle-dynamic": (  # did::aggte
        "castle_cohorts", (0.05905417193164, 0.03432936831425, 550),
        dict(**CASTLE, vcov="influence", aggregation="dynamic")),
    "cs-castle-calendar": (  # did::aggte
        "castle_cohorts", (0.0526961224294, 0.03012160684116, 550),
        dict(**CASTLE, vcov="influence", aggregation="calendar", control_group="not_yet")),
    "cs-wagepan-regression": (  # did::aggte
        "marriage_cohorts", (0.02783747892075, 0.03110296305918, 3552),
        dict(**MARRIAGE, vcov="influence", adjustment="regression", aggregation="group", control_group="not_yet")),
    "market-model": (  # lm for each industry
        "industries", (0.02134867666164, 0.01700147242777, 768),
        dict(**INDUSTRIES, covariates="MktRF", vcov="cross_section")),
    "two-factor-model": (  # lm for each industry
        "industries", (0.021356113824, 0.0142792188021, 768),
        dict(**INDUSTRIES, covariates=["MktRF", "SMB"], vcov="time_series")),
    "front-door-card": (  # lm, sandwich::vcovHC and the delta method
        "wooldridge.card", (0.04203833412236, 0.006318826865413, 3010),
        dict(method="front_door", outcome="lwage", treatment="nearc4", mediator="educ", covariates=["exper", "black"],
             vcov="HC1")),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name, load, estimate):
    data, (effect, se, rows), keys = CASES[name]
    searches_bandwidth = keys["method"] == "rdd" and "bandwidth" not in keys
    result = estimate(load(data), **keys)
    tolerance = 1e-5 if searches_bandwidth else 1e-6
    assert result.estimate == pytest.approx(effect, rel=tolerance)
    assert result.se == (se and pytest.approx(se, rel=tolerance))
    assert result.nobs == rows
    assert se is None or result.errors["accepted"][keys["vcov"]] == result.se


def test_imputation_is_the_mean_gap_to_what_the_untreated_rows_predict(load, estimate):
    result = estimate(load("castle_cohorts"), **CASTLE, estimator="imputation", cluster="sid")
    assert result.estimate == pytest.approx(0.06689983755213, rel=1e-6)  # lm and predict


def test_sandwichs_two_way_error_is_accepted(load, estimate):
    errors = estimate(load("wooldridge.wagepan"), **CASES["two-way-wagepan"][2]).errors["accepted"]
    assert errors["CR1, each G"] == pytest.approx(0.03088857781915, rel=1e-6)  # sandwich::vcovCL
