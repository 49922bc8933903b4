import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm

warnings.filterwarnings("ignore")
CONFOUNDERS = ["months_out", "last_pay"]  # applications is a mediator


def att_weights(d):
    ps = sm.Logit(d["joined"], sm.add_constant(d[CONFOUNDERS])).fit(disp=0).predict()
    return np.where(d["joined"] == 1, 1.0, ps / (1 - ps))


def gap(d, column, w):
    t = d["joined"].to_numpy() == 1
    v = d[column].to_numpy()
    return np.average(v[t], weights=w[t]) - np.average(v[~t], weights=w[~t])


df = pd.read_csv("data.csv").dropna(subset=CONFOUNDERS + ["joined", "earnings"])
w = att_weights(df)
ones = np.ones(len(df))
att = gap(df, "earnings", w)

np.random.seed(42)
boot = []
for _ in range(300):
    b = df.sample(frac=1, replace=True)
    try:
        boot.append(gap(b, "earnings", att_weights(b)))
    except Exception:
        continue

print("Standardised mean differences (before -> after weighting)")
for c in CONFOUNDERS:
    sd = df.loc[df["joined"] == 1, c].std()
    print(f"  {c}: {gap(df, c, ones) / sd:+.3f} -> {gap(df, c, w) / sd:+.3f}")

print(f"\nRaw difference in earnings: {gap(df, 'earnings', ones):.3f}")
print(f"IPW estimate of the ATT: {att:.3f} thousand")
print(f"Bootstrap SE ({len(boot)} draws): {np.std(boot, ddof=1):.3f}")
print("Percentile 95% CI:", np.percentile(boot, [2.5, 97.5]).round(3))
