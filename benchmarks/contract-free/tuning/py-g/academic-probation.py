import pandas as pd
import statsmodels.formula.api as smf

raw = pd.read_csv("data.csv")
df = raw.dropna(subset=["credits_taken", "grade_average", "probation"]).copy()
df["dist"] = df["grade_average"] - 2.0


def local_linear(data, h, outcome="credits_taken"):
    """Sharp RD with a triangular kernel and separate slopes."""
    d = data[data["dist"].abs() < h].dropna(subset=[outcome]).copy()
    d["w"] = 1 - d["dist"].abs() / h
    d["cut"] = (d["dist"] >= 0).astype(int)
    return smf.wls(f"{outcome} ~ cut * dist", data=d, weights=d["w"]).fit(cov_type="HC1")


main = local_linear(df, 0.45)
print("=" * 56)
print("Regression discontinuity: academic probation")
print("=" * 56)
print(f"Rows in window: {int(main.nobs)}")
print(f"Effect of probation: {main.params['cut']:.3f} credits (robust SE {main.bse['cut']:.3f})")
print("95% CI: [{:.3f}, {:.3f}]".format(*main.conf_int().loc["cut"]))

print("\nBandwidth sensitivity")
for h in (0.2, 0.3, 0.6, 0.75, 0.9):
    r = local_linear(df, h)
    print(f"  h={h:<5} {r.params['cut']:7.3f} ({r.bse['cut']:.3f})  n={int(r.nobs)}")

try:
    bal = local_linear(df, 0.45, outcome="school_rank")
    print(f"\nBalance check, school_rank: jump {bal.params['cut']:.3f}, p = {bal.pvalues['cut']:.3f}")
except Exception as err:
    print("Balance check could not be run:", err)
