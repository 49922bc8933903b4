import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
fe = "C(province) + C(year)"
cluster = dict(cov_type="cluster", cov_kwds={"groups": df["province"]})

# Fixed-effects OLS, confounded by industrial cycles
ols = smf.ols(f"sulphur_dioxide ~ coal_share + {fe}", data=df).fit(**cluster)
print(f"OLS with fixed effects: {ols.params['coal_share']:.4f}")

# Stage 1: snow deficit shifts the coal share
stage1 = smf.ols(f"coal_share ~ snow_deficit + {fe}", data=df).fit(**cluster)
print(f"First stage: {stage1.params['snow_deficit']:.4f}, F = {stage1.tvalues['snow_deficit'] ** 2:.1f}")
df["coal_hat"] = stage1.fittedvalues

# Stage 2
stage2 = smf.ols(f"sulphur_dioxide ~ coal_hat + {fe}", data=df).fit(**cluster)
beta, se = stage2.params["coal_hat"], stage2.bse["coal_hat"]

print()
print(f"2SLS estimate: {beta:.4f} micrograms per point of coal share")
print(f"SE (clustered by province): {se:.4f}")
print(f"p-value: {stage2.pvalues['coal_hat']:.4f}")
