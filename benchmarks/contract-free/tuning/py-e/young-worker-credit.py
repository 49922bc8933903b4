import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["post"] = (df["year"] >= 2012).astype(int)

# credit should be exactly the triple interaction
assert (df["credit"] == df["refund_province"] * df["young"] * df["post"]).all()


def fit(formula, data):
    return smf.ols(formula, data=data).fit(
        cov_type="cluster", cov_kwds={"groups": data["province"]}
    )


# Triple differences: the older group absorbs the mining boom
ddd = fit("employment ~ credit + refund_province*young + refund_province*post + young*post", df)
lo, hi = ddd.conf_int().loc["credit"]

print("Triple-difference estimate of the payroll credit")
print("-" * 50)
print(f"Effect on young adults' employment: {ddd.params['credit']:.3f} percentage points")
print(f"Standard error (clustered by province): {ddd.bse['credit']:.3f}")
print(f"95% CI: [{lo:.3f}, {hi:.3f}]")
print(f"N = {int(ddd.nobs)}, provinces = {df['province'].nunique()}")

print("\nThe two double differences behind it:")
for flag, name in [(1, "young adults"), (0, "people in their forties")]:
    m = fit("employment ~ refund_province*post", df[df["young"] == flag])
    term = "refund_province:post"
    print(f"  {name:<25s} {m.params[term]:7.3f} ({m.bse[term]:.3f})")
