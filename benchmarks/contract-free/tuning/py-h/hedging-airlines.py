import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

np.random.seed(42)

covariates = ["fuel_share", "indexed_sales"]
df = pd.read_csv("data.csv")[["cash_volatility", "hedges"] + covariates].dropna()


def att_weights(d):
    p = smf.logit("hedges ~ fuel_share + indexed_sales", data=d).fit(disp=0).predict(d)
    return np.where(d["hedges"] == 1, 1.0, p / (1 - p))


def weighted_gap(d, w, col):
    treated = (d["hedges"] == 1).to_numpy()
    return d[col][treated].mean() - np.average(d[col][~treated], weights=w[~treated])


w = att_weights(df)
att = weighted_gap(df, w, "cash_volatility")

print("Standardised differences, before and after weighting")
for c in covariates:
    sd = df.loc[df["hedges"] == 1, c].std()
    print(f"  {c:14s} {weighted_gap(df, np.ones(len(df)), c) / sd:7.3f} {weighted_gap(df, w, c) / sd:7.3f}")

# The logit is refitted in each draw, so the SE allows for the estimated weights
boot = []
for b in range(150):
    s = df.sample(frac=1, replace=True).reset_index(drop=True)
    try:
        boot.append(weighted_gap(s, att_weights(s), "cash_volatility"))
    except Exception:
        continue

print("\n--- Result ---")
print(f"N            : {len(df)}")
print(f"ATT (IPW)    : {att:.4f}")
print(f"Bootstrap SE : {np.std(boot, ddof=1):.4f}")
print(f"95% interval : {np.percentile(boot, [2.5, 97.5]).round(4)}")
