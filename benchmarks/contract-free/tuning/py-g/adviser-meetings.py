"""Effect of meeting a pension adviser on saving, using the invitation as an instrument."""
import sys

import pandas as pd
import statsmodels.formula.api as smf


def main():
    df = pd.read_csv("data.csv")
    print(f"{len(df)} employees at {df['employer'].nunique()} employers")
    print(pd.crosstab(df["invited"], df["met_adviser"], normalize="index").round(3))

    naive = smf.ols("saving_rate ~ met_adviser + C(employer)", df).fit(cov_type="HC1")
    print(f"\nNaive OLS (confounded): {naive.params['met_adviser']:.4f}")

    # Stage 1
    first = smf.ols("met_adviser ~ invited + C(employer)", df).fit(cov_type="HC1")
    print(f"First stage: {first.params['invited']:.4f}, F = {first.tvalues['invited'] ** 2:.1f}")
    df["met_hat"] = first.fittedvalues

    # Stage 2
    second = smf.ols("saving_rate ~ met_hat + C(employer)", df).fit(cov_type="HC1")
    low, high = second.conf_int().loc["met_hat"]

    print("\n--- Two-stage least squares ---")
    print(f"LATE of meeting an adviser: {second.params['met_hat']:.4f} percentage points")
    print(f"Robust std. error: {second.bse['met_hat']:.4f}")
    print(f"95% interval: {low:.4f} to {high:.4f}")


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print(f"Analysis failed: {e}")
        sys.exit(1)
