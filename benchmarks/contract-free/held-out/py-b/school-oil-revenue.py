import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")
cluster = {"CRV1": "district"}

# teacher_pay is a mediator and is left out, since we want the total effect.

print("--- Two-way fixed effects OLS (confounded, for comparison) ---")
ols = pf.feols("graduation ~ spending | district + school_year", data=df, vcov=cluster)
print(ols.tidy().round(4))

print("\n--- First stage ---")
first = pf.feols("spending ~ royalties | district + school_year", data=df, vcov=cluster)
print(first.tidy().round(4))
print(f"Cluster-robust first-stage F: {first.tstat()['royalties'] ** 2:.1f}")

print("\n--- 2SLS ---")
iv = pf.feols("graduation ~ 1 | district + school_year | spending ~ royalties", data=df, vcov=cluster)
iv.summary()

try:
    low, high = iv.confint().loc["spending"]
    print(f"\nEffect of one more thousand per pupil: {iv.coef()['spending']:.4f} percentage points")
    print(f"Clustered SE: {iv.se()['spending']:.4f}")
    print(f"95% CI: ({low:.4f}, {high:.4f})")
    iv.tidy().to_csv("iv_estimates.csv")
except Exception as exc:
    print("Could not export the results:", exc)
