"""Trimmed inverse-probability weighting for the effect of sea walls."""
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm

CONFOUNDERS = ["density", "cliff_height"]  # permits is a collider: not used
LOW, HIGH = 0.05, 0.95


def trimmed_ipw(data):
    ps = sm.Logit(data["wall"], sm.add_constant(data[CONFOUNDERS])).fit(disp=0).predict()
    keep = (ps >= LOW) & (ps <= HIGH)
    t = data["wall"].to_numpy()[keep]
    y = data["log_land_value"].to_numpy()[keep]
    p = ps[keep]
    effect = np.average(y, weights=t / p) - np.average(y, weights=(1 - t) / (1 - p))
    return effect, ps, keep


df = pd.read_csv("data.csv").dropna(subset=["wall", "log_land_value"] + CONFOUNDERS).reset_index(drop=True)
ate, ps, keep = trimmed_ipw(df)

# The bootstrap repeats the logit and the trimming in every draw
rng = np.random.default_rng(2024)
boot = []
for _ in range(200):
    try:
        sample = df.iloc[rng.integers(len(df), size=len(df))].reset_index(drop=True)
        boot.append(trimmed_ipw(sample)[0])
    except Exception:
        continue

means = df.groupby("wall")["log_land_value"].mean()
print(f"Complete rows: {len(df)}; kept after trimming: {keep.sum()}")
print(f"Raw difference: {means[1] - means[0]:.4f}")
print(f"IPW effect of a sea wall on log land value: {ate:.4f}")
print(f"Bootstrap standard error ({len(boot)} draws): {np.std(boot, ddof=1):.4f}")

fig, ax = plt.subplots()
ax.hist(ps[df["wall"] == 1], bins=40, alpha=0.6, label="Wall")
ax.hist(ps[df["wall"] == 0], bins=40, alpha=0.6, label="No wall")
ax.set_xlabel("Fitted chance of a wall")
ax.legend()
fig.savefig("overlap.png")
