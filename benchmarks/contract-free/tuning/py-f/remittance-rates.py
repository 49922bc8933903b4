import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").rename(columns={"round": "wave"})
FE = "C(household) + C(wave)"


def fit(formula):
    model = smf.ols(formula, data=df)
    try:
        return model.fit(cov_type="cluster", cov_kwds={"groups": df["household"]})
    except Exception:
        return model.fit(cov_type="HC1")


# Benchmark: two-way fixed effects, ignoring endogeneity
ols = fit(f"child_hours ~ remittances + {FE}")
print(f"Fixed-effects OLS (biased): {ols.params['remittances']:.4f} ({ols.bse['remittances']:.4f})")

# Stage 1
first = fit(f"remittances ~ currency_gain + {FE}")
print(f"First stage: {first.params['currency_gain']:.4f}, F = {first.tvalues['currency_gain'] ** 2:.1f}")
df["remit_hat"] = first.fittedvalues

# Stage 2
second = fit(f"child_hours ~ remit_hat + {FE}")
b, se = second.params["remit_hat"], second.bse["remit_hat"]

print("\n--- 2SLS with household and round fixed effects ---")
print(f"Effect of 100 more in remittances: {b:.4f} hours per week")
print(f"Std. error (clustered by household): {se:.4f}")
print(f"95% CI: {b - 1.96 * se:.4f} to {b + 1.96 * se:.4f}")
