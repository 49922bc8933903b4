import pandas as pd
import statsmodels.api as sm

try:
    df = pd.read_csv("data.csv")
except Exception as e:
    raise SystemExit(f"Could not read data.csv: {e}")

w = df["represents"]

# Stage 1: predict smoking from the two instruments and deprivation
Z = sm.add_constant(df[["tax_relief", "course_cancelled", "deprivation"]])
stage1 = sm.WLS(df["cigarettes"], Z, weights=w).fit(cov_type="HC1")
df["cigarettes_hat"] = stage1.predict(Z)
f_test = stage1.f_test("tax_relief = 0, course_cancelled = 0")
print("First-stage F on the instruments:", round(float(f_test.fvalue), 1))

# Stage 2: birth weight on predicted smoking
X = sm.add_constant(df[["cigarettes_hat", "deprivation"]])
stage2 = sm.WLS(df["birth_weight"], X, weights=w).fit(cov_type="HC1")
print(stage2.summary().tables[1])

effect = stage2.params["cigarettes_hat"]
se = stage2.bse["cigarettes_hat"]
print(f"\nEstimated effect: {effect:.2f} grams per additional daily cigarette")
print(f"Heteroskedasticity-robust SE: {se:.2f}")
