import numpy as np
import pandas as pd
from scipy.optimize import minimize

TREATED, EXCLUDED, START = 3, 11, 25

wide = pd.read_csv("data.csv").pivot(index="quarter", columns="city", values="vehicles")
pre = wide.index < START
donors = [c for c in wide.columns if c not in (TREATED, EXCLUDED)]


def synth(unit, pool):
    A = wide.loc[pre, pool].to_numpy() / 100  # rescaled for the optimiser only
    b = wide.loc[pre, unit].to_numpy() / 100
    opt = minimize(
        lambda w: np.sum((A @ w - b) ** 2),
        np.full(len(pool), 1 / len(pool)),
        jac=lambda w: 2 * A.T @ (A @ w - b),
        bounds=[(0, 1)] * len(pool),
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        method="SLSQP",
        options={"maxiter": 1000, "ftol": 1e-12},
    )
    w = pd.Series(opt.x, index=pool)
    return w, wide[unit] - wide[pool] @ w


def rmspe(gap):
    return np.sqrt(np.mean(gap**2))


weights, gap = synth(TREATED, donors)
print("Donor weights:")
for city, w in weights[weights > 0.001].sort_values(ascending=False).items():
    print(f"  city {city:>2}: {w:.3f}")
print(f"Pre-charge RMSPE: {rmspe(gap[pre]):.3f}")
print(f"\nAverage effect, quarters 25-32: {gap[~pre].mean():.2f} thousand vehicles a day")

# In-space placebos
ratio = rmspe(gap[~pre]) / rmspe(gap[pre])
placebo = []
for city in donors:
    _, g = synth(city, [c for c in donors if c != city])
    placebo.append(rmspe(g[~pre]) / rmspe(g[pre]))
p = (1 + sum(r >= ratio for r in placebo)) / (1 + len(placebo))
print(f"Placebo p-value (post/pre RMSPE ratio): {p:.3f}")

try:
    import matplotlib.pyplot as plt

    plt.plot(wide[TREATED], label="City 3")
    plt.plot(wide[TREATED] - gap, "--", label="Synthetic city 3")
    plt.axvline(START - 0.5, color="grey")
    plt.legend()
    plt.savefig("synthetic_control.png")
except Exception as e:
    print("Plot not saved:", e)
