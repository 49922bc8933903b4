"""Effect of public insurance on depressive symptoms, with the lottery as instrument."""
import sys

import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS


def load(path):
    raw = pd.read_csv(path)
    print("Missing values:")
    print(raw.isna().sum().to_string())
    # life_rating is a collider: not used, and its gaps cost no rows
    return raw[["symptoms", "insured", "name_drawn"]].dropna()


def main():
    df = load("data.csv")
    print(f"\nAnalysis sample: {len(df)} people")

    naive = smf.ols("symptoms ~ insured", df).fit(cov_type="HC1")
    first = smf.ols("insured ~ name_drawn", df).fit(cov_type="HC1")
    itt = smf.ols("symptoms ~ name_drawn", df).fit(cov_type="HC1")
    iv = IV2SLS.from_formula("symptoms ~ 1 + [insured ~ name_drawn]", df).fit(cov_type="robust")

    print(f"Naive OLS:          {naive.params['insured']:8.3f} ({naive.bse['insured']:.3f})")
    print(f"First stage:        {first.params['name_drawn']:8.3f} ({first.bse['name_drawn']:.3f}), F = {first.fvalue:.0f}")
    print(f"Intention to treat: {itt.params['name_drawn']:8.3f} ({itt.bse['name_drawn']:.3f})")
    print(f"LATE (2SLS):        {iv.params['insured']:8.3f} ({iv.std_errors['insured']:.3f})")

    b = iv.params["insured"]
    print(f"\nAmong compliers, insurance {'lowers' if b < 0 else 'raises'} the symptom score by {abs(b):.2f} points.")


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print(f"Analysis failed: {e}")
        sys.exit(1)
