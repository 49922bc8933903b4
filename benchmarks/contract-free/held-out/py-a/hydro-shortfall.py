import warnings

import pandas as pd
from linearmodels.iv import IV2SLS
from linearmodels.panel import PanelOLS

warnings.filterwarnings("ignore")


def estimate(path="data.csv"):
    df = pd.read_csv(path)
    panel = df.set_index(["province", "year"])

    fe = PanelOLS.from_formula(
        "sulphur_dioxide ~ coal_share + EntityEffects + TimeEffects", panel
    ).fit(cov_type="clustered", cluster_entity=True)

    first = PanelOLS.from_formula(
        "coal_share ~ snow_deficit + EntityEffects + TimeEffects", panel
    ).fit(cov_type="clustered", cluster_entity=True)

    tsls = IV2SLS.from_formula(
        "sulphur_dioxide ~ 1 + C(province) + C(year) + [coal_share ~ snow_deficit]", df
    ).fit(cov_type="clustered", clusters=df["year"])

    print(f"First-stage F: {first.tstats['snow_deficit'] ** 2:.1f}\n")
    return pd.DataFrame(
        {
            "coef": [fe.params["coal_share"], tsls.params["coal_share"]],
            "std_err": [fe.std_errors["coal_share"], tsls.std_errors["coal_share"]],
            "p": [fe.pvalues["coal_share"], tsls.pvalues["coal_share"]],
        },
        index=["Naive fixed effects", "2SLS (preferred)"],
    )


if __name__ == "__main__":
    try:
        table = estimate()
        print(table.round(4))
        table.to_csv("coal_so2_estimates.csv")
    except Exception as e:
        print(f"Something went wrong: {e}")
