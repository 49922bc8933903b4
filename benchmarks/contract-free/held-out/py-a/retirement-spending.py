import numpy as np
import pandas as pd
import statsmodels.api as sm


def main():
    data = pd.read_csv("data.csv").dropna(subset=["age", "log_food", "retired"])

    h = 3.5
    data["dist"] = data["age"] - 65
    data = data[data["dist"].abs() < h].copy()
    data["eligible"] = np.where(data["dist"] >= 0, 1.0, 0.0)
    data["dist_right"] = data["dist"] * data["eligible"]
    weights = 1 - data["dist"].abs() / h

    # Stage 1: retirement on pension eligibility
    Z = sm.add_constant(data[["eligible", "dist", "dist_right"]])
    stage1 = sm.WLS(data["retired"], Z, weights=weights).fit(cov_type="HC1")
    data["retired_hat"] = stage1.fittedvalues

    # Stage 2: food spending on predicted retirement
    X = sm.add_constant(data[["retired_hat", "dist", "dist_right"]])
    stage2 = sm.WLS(data["log_food"], X, weights=weights).fit(cov_type="HC1")

    b = stage2.params["retired_hat"]
    print("Observations used:", int(stage2.nobs))
    print("First-stage jump at 65: %.4f" % stage1.params["eligible"])
    print()
    print("Effect of retiring on log food spending: %.4f (robust SE %.4f)" % (b, stage2.bse["retired_hat"]))
    print("That is a change of about %.1f%% in food spending." % (100 * np.expm1(b)))


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print("Analysis failed:", e)
