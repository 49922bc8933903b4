import numpy as np
import pandas as pd
from scipy.optimize import minimize

TREATED, EXCLUDED, START = 3, 11, 25

wide = pd.read_csv("data.csv").pivot(index="quarter", columns="city", values="vehicles")
pre = wide.index < START
donors = [c for c in wide.columns if c not in (TREATED, EXCLUDED)]


def synth(target, pool):
    X, y = wide.loc[pre, pool].to_numpy(), wide.loc[pre, target].to_numpy()
    scale = y.var() * len(y)
    sol = minimize(
        lambda w: np.sum((y - X @ w) ** 2) / scale,
        np.full(len(pool), 1 / len(pool)),
        jac=lambda w: -2 * X.T @ (y - X @ w) / scale,
        bounds=[(0, 1)] * len(pool),
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        method="SLSQP",
        options={"maxiter": 1000, "ftol": 1e-10},
    )
    weights = pd.Series(sol.x, index=pool)
    return weights, wide[target] - wide[pool] @ weights


def rms(v):
    return np.sqrt(np.mean(v ** 2))


weights, gap = synth(TREATED, donors)
print("Donor weights:")
print(weights[weights > 0.001].sort_values(ascending=False).round(3).to_string())
print(f"Pre-period RMSPE: {rms(gap[pre]):.3f}")
print(f"\nMean gap from quarter {START} on: {gap[~pre].mean():.3f} thousand vehicles a day")

# Placebo in space
ratios = []
for city in donors:
    try:
        _, g = synth(city, [c for c in donors if c != city])
        ratios.append(rms(g[~pre]) / rms(g[pre]))
    except Exception:
        continue
own = rms(gap[~pre]) / rms(gap[pre])
print(f"Placebo p-value: {(1 + sum(r >= own for r in ratios)) / (1 + len(ratios)):.3f}")

pd.DataFrame({"actual": wide[TREATED], "synthetic": wide[TREATED] - gap, "gap": gap}).to_csv("synthetic_path.csv")
