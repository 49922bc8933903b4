import numpy as np
import pandas as pd
import statsmodels.api as sm

COVARIATES = ["marks", "fees_owed"]
N_BOOT = 200


def att_weights(d):
    X = sm.add_constant(d[COVARIATES].to_numpy())
    t = d["abroad"].to_numpy()
    p = sm.Logit(t, X).fit(disp=0).predict(X)
    return np.where(t == 1, 1.0, p / (1 - p))


def weighted_gap(d, col, w):
    t = d["abroad"].to_numpy() == 1
    v = d[col].to_numpy()
    return np.average(v[t], weights=w[t]) - np.average(v[~t], weights=w[~t])


df = pd.read_csv("data.csv").dropna(subset=["abroad", "log_salary"] + COVARIATES)
w = att_weights(df)
att = weighted_gap(df, "log_salary", w)

print(f"Complete rows: {len(df)}, of which {int(df['abroad'].sum())} went abroad")
print("Standardised differences (before -> after weighting)")
for c in COVARIATES:
    sd = df[c].std()
    print(f"  {c:<10} {weighted_gap(df, c, np.ones(len(df))) / sd:6.3f} -> {weighted_gap(df, c, w) / sd:6.3f}")

# The logit is refitted in every draw
rng = np.random.default_rng(2024)
draws = []
for _ in range(N_BOOT):
    b = df.iloc[rng.integers(0, len(df), len(df))]
    try:
        draws.append(weighted_gap(b, "log_salary", att_weights(b)))
    except Exception:
        continue

print(f"\nATT (normalised IPW): {att:.4f} log points")
print(f"Bootstrap SE: {np.std(draws, ddof=1):.4f}")
print(f"That is a salary change of about {100 * np.expm1(att):.1f}%.")
