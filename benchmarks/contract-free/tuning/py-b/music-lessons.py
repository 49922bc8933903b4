import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

COVARIATES = ["parent_education", "crowding", "vocabulary"]
N_BOOT = 200


def ipw_weights(d):
    X = d[COVARIATES].to_numpy()
    t = d["lessons"].to_numpy()
    # C=inf turns the penalty off
    ps = LogisticRegression(C=np.inf, solver="newton-cholesky", max_iter=200).fit(X, t).predict_proba(X)[:, 1]
    return np.where(t == 1, 1 / ps, 1 / (1 - ps))


def weighted_gap(d, column, w):
    t = d["lessons"].to_numpy() == 1
    v = d[column].to_numpy()
    return np.average(v[t], weights=w[t]) - np.average(v[~t], weights=w[~t])


df = pd.read_csv("data.csv").dropna(subset=COVARIATES + ["lessons", "reasoning"])
w = ipw_weights(df)
ones = np.ones(len(df))
ate = weighted_gap(df, "reasoning", w)

rng = np.random.default_rng(42)
boot = []
for _ in range(N_BOOT):
    b = df.iloc[rng.integers(len(df), size=len(df))]
    try:
        boot.append(weighted_gap(b, "reasoning", ipw_weights(b)))
    except Exception:
        continue

print(f"n = {len(df)}, largest weight = {w.max():.1f}")
print("Standardised mean differences (raw -> weighted)")
for c in COVARIATES:
    sd = df[c].std()
    print(f"  {c:18s}{weighted_gap(df, c, ones) / sd:7.3f} -> {weighted_gap(df, c, w) / sd:6.3f}")

print(f"\nUnadjusted difference: {weighted_gap(df, 'reasoning', ones):.3f}")
print(f"IPW (Hajek) ATE: {ate:.3f}")
print(f"Bootstrap SE: {np.std(boot, ddof=1):.3f}")
print("Percentile 95% CI:", np.percentile(boot, [2.5, 97.5]).round(3))
