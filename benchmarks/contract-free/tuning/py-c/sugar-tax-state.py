import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import minimize

TREATED, START = 7, 2014

wide = pd.read_csv("data.csv").pivot(index="year", columns="state", values="litres")
pre = wide.index < START


def synthesise(unit, donors):
    A = wide.loc[pre, donors].to_numpy()
    b = wide.loc[pre, unit].to_numpy()
    k = len(donors)
    sol = minimize(
        lambda w: np.mean((b - A @ w) ** 2),
        np.full(k, 1 / k),
        jac=lambda w: -2 * A.T @ (b - A @ w) / len(b),
        bounds=[(0, 1)] * k,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        method="SLSQP",
        options={"maxiter": 1000, "ftol": 1e-10},
    )
    weights = pd.Series(sol.x, index=donors)
    return weights, wide[unit] - wide[donors] @ weights


def rmspe(gap):
    return np.sqrt(np.mean(gap ** 2))


pool = [s for s in wide.columns if s != TREATED]
weights, gap = synthesise(TREATED, pool)

print("Donor weights:")
print(weights[weights > 0.001].round(3).to_string())
print(f"Pre-tax RMSPE: {rmspe(gap[pre]):.3f}")
print(f"\nAverage effect of the tax, {START} onward: {gap[~pre].mean():.3f} litres per head")

# Placebo in space
ratio = rmspe(gap[~pre]) / rmspe(gap[pre])
placebo = []
for s in pool:
    _, g = synthesise(s, [d for d in pool if d != s])
    placebo.append(rmspe(g[~pre]) / rmspe(g[pre]))
print(f"Placebo p-value: {(1 + sum(r >= ratio for r in placebo)) / (1 + len(placebo)):.3f}")

plt.plot(wide.index, wide[TREATED], label="State 7")
plt.plot(wide.index, wide[TREATED] - gap, "--", label="Synthetic state 7")
plt.axvline(START, color="grey")
plt.ylabel("Litres per head")
plt.legend()
plt.savefig("synthetic_control.png", dpi=120)
