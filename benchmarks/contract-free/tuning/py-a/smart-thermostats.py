import numpy as np
import pandas as pd
import statsmodels.api as sm

COVARIATES = ["floor_area", "holder_age", "insulation"]


def ipw_weights(d):
    X = sm.add_constant(d[COVARIATES].to_numpy())
    t = d["smart"].to_numpy()
    p = sm.Logit(t, X).fit(disp=0).predict(X)
    return np.where(t == 1, 1 / p, 1 / (1 - p))


def weighted_gap(d, column, w):
    t = d["smart"].to_numpy() == 1
    v = d[column].to_numpy()
    return np.average(v[t], weights=w[t]) - np.average(v[~t], weights=w[~t])


homes = pd.read_csv("data.csv").dropna()
w = ipw_weights(homes)
ate = weighted_gap(homes, "gas_use", w)

print("Standardised differences (before -> after weighting)")
for c in COVARIATES:
    sd = homes[c].std()
    print(f"  {c:<12}{weighted_gap(homes, c, np.ones(len(homes))) / sd:7.3f} -> {weighted_gap(homes, c, w) / sd:6.3f}")
print(f"Largest weight: {w.max():.1f}")

# The bootstrap refits the propensity model in every draw
boot = []
for seed in range(200):
    sample = homes.sample(frac=1, replace=True, random_state=seed)
    try:
        boot.append(weighted_gap(sample, "gas_use", ipw_weights(sample)))
    except Exception:
        continue

print(f"\nATE (normalised IPW): {ate:.4f} MWh")
print(f"SE ({len(boot)} bootstrap draws): {np.std(boot, ddof=1):.4f}")
