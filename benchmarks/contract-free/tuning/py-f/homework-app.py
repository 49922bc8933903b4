import sys

import pandas as pd
import statsmodels.formula.api as smf


def run(path="data.csv"):
    df = pd.read_csv(path)
    print("Missing values:\n", df.isna().sum().to_string(), sep="")

    # Adjust for what was recorded beforehand; teacher_report comes after the outcome
    controls = ["parent_interest", "library_loans"]
    d = df.dropna(subset=["science", "uses_app"] + controls)

    naive = smf.ols("science ~ uses_app", data=d).fit(cov_type="HC3")
    adjusted = smf.ols("science ~ uses_app + " + " + ".join(controls), data=d).fit(cov_type="HC3")

    print(adjusted.summary())
    print(f"\nUnadjusted gap: {naive.params['uses_app']:.2f} points")
    print(f"Using the app changes the science mark by {adjusted.params['uses_app']:.2f} points "
          f"(robust SE = {adjusted.bse['uses_app']:.2f}, n = {len(d)}).")


if __name__ == "__main__":
    try:
        run()
    except Exception as exc:
        sys.exit(f"Something went wrong: {exc}")
