import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv").rename(columns={"round": "wave"})
cluster = {"CRV1": "household"}

# Fixed-effects OLS, biased because trouble drives both variables
ols = pf.feols("child_hours ~ remittances | household + wave", data=df, vcov=cluster)

# First stage
fs = pf.feols("remittances ~ currency_gain | household + wave", data=df, vcov=cluster)

# 2SLS with the exchange-rate shock as the instrument
iv = pf.feols("child_hours ~ 1 | household + wave | remittances ~ currency_gain", data=df, vcov=cluster)

print("--- OLS (for comparison) ---")
ols.summary()
print("\n--- First stage ---")
fs.summary()
print("\n--- IV ---")
iv.summary()
