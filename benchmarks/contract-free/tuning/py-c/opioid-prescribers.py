import sys

import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS


def main():
    raw = pd.read_csv("data.csv")

    # pain_later is a consequence of treatment and outcome, so it is left out
    needed = ["doctor", "hospital", "opioid", "sick_days", "usual_share"]
    df = raw.dropna(subset=needed).reset_index(drop=True)
    print(f"Using {len(df)} of {len(raw)} rows, {df['doctor'].nunique()} doctors")

    cluster = {"groups": df["doctor"].astype(int)}

    ols = smf.ols("sick_days ~ opioid + C(hospital)", df).fit(cov_type="cluster", cov_kwds=cluster)
    print(f"\nNaive OLS (confounded): {ols.params['opioid']:.3f} ({ols.bse['opioid']:.3f})")

    first = smf.ols("opioid ~ usual_share + C(hospital)", df).fit(cov_type="cluster", cov_kwds=cluster)
    print(f"First stage: {first.params['usual_share']:.5f} ({first.bse['usual_share']:.5f})")
    print(f"First-stage F: {first.tvalues['usual_share'] ** 2:.1f}")

    iv = IV2SLS.from_formula("sick_days ~ 1 + C(hospital) + [opioid ~ usual_share]", df).fit(
        cov_type="clustered", clusters=df["doctor"].astype(int), debiased=True
    )
    lo, hi = iv.conf_int().loc["opioid"]

    print("\n=== 2SLS with hospital fixed effects ===")
    print(f"Effect of an opioid prescription on sick leave: {iv.params['opioid']:.3f} days")
    print(f"Standard error (clustered by doctor): {iv.std_errors['opioid']:.3f}")
    print(f"95% CI: [{lo:.3f}, {hi:.3f}]")


if __name__ == "__main__":
    try:
        main()
    except Exception as exc:
        print(f"Analysis failed: {exc}")
        sys.exit(1)
