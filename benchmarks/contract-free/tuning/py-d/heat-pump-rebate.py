import logging

import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")


def run():
    households = pd.read_csv("data.csv")
    logging.info("Loaded %d households", len(households))

    print(households.groupby("rebate_letter")[["house_age", "heat_pump", "emissions"]].mean().round(3))

    # electricity is a mediator, so it stays out of every model
    naive = smf.ols("emissions ~ heat_pump + house_age", households).fit(cov_type="HC1")
    first = smf.ols("heat_pump ~ rebate_letter + house_age", households).fit(cov_type="HC1")
    itt = smf.ols("emissions ~ rebate_letter + house_age", households).fit(cov_type="HC1")
    late = IV2SLS.from_formula(
        "emissions ~ 1 + house_age + [heat_pump ~ rebate_letter]", households
    ).fit(cov_type="robust")
    unadjusted = IV2SLS.from_formula(
        "emissions ~ 1 + [heat_pump ~ rebate_letter]", households
    ).fit(cov_type="robust")

    table = pd.DataFrame(
        [
            ("Naive OLS", naive.params["heat_pump"], naive.bse["heat_pump"]),
            ("First stage", first.params["rebate_letter"], first.bse["rebate_letter"]),
            ("Intention to treat", itt.params["rebate_letter"], itt.bse["rebate_letter"]),
            ("2SLS (preferred)", late.params["heat_pump"], late.std_errors["heat_pump"]),
            ("2SLS, no covariates", unadjusted.params["heat_pump"], unadjusted.std_errors["heat_pump"]),
        ],
        columns=["model", "coef", "robust_se"],
    )
    print()
    print(table.round(4).to_string(index=False))
    table.to_csv("estimates.csv", index=False)

    effect = late.params["heat_pump"]
    verb = "lowers" if effect < 0 else "raises"
    print(f"\nAmong compliers, a heat pump {verb} emissions by {abs(effect):.2f} tonnes a year.")


try:
    run()
except Exception:
    logging.exception("Could not complete the analysis")
