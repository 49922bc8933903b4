import traceback

import pandas as pd
import statsmodels.formula.api as smf


def load(path="data.csv"):
    df = pd.read_csv(path)
    spans = df.groupby("hospital")["year"].size()
    print(f"Loaded {len(df)} rows on {len(spans)} hospitals ({(spans < 10).sum()} with incomplete records)")
    return df


def fit(formula, df):
    return smf.ols(formula, data=df).fit(cov_type="cluster", cov_kwds={"groups": df["hospital"]})


def main():
    df = load()

    model = fit("falls ~ floor_applies + nurse_hours + C(hospital) + C(year)", df)
    low, high = model.conf_int().loc["floor_applies"]
    print(f"\nDiD estimate: {model.params['floor_applies']:.3f} falls per 1,000 bed-days")
    print(f"95% confidence interval: {low:.3f} to {high:.3f}")

    # Placebo: pretend that the floor began earlier, using only the years before 2015
    print("\nPlacebo tests")
    pre = df[df["year"] < 2015].copy()
    for fake_year in (2012, 2013):
        pre["fake"] = pre["public"] * (pre["year"] >= fake_year)
        placebo = fit("falls ~ fake + nurse_hours + C(hospital) + C(year)", pre)
        print(f"  {fake_year}: {placebo.params['fake']:.3f} (p = {placebo.pvalues['fake']:.3f})")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
