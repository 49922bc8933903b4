import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import minimize

TREATED, START = 12, 2009

Y = pd.read_csv("data.csv").pivot(index="year", columns="harbour", values="log_tonnage")
pre = Y.index < START


def synth(unit, donors):
    A, b = Y.loc[pre, donors].to_numpy(), Y.loc[pre, unit].to_numpy()
    D = A - b[:, None]  # same objective when the weights sum to one, better conditioned
    k = len(donors)
    sol = minimize(lambda w: np.sum((D @ w) ** 2), np.full(k, 1 / k), jac=lambda w: 2 * D.T @ (D @ w),
                   method="SLSQP", bounds=[(0, 1)] * k,
                   constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
                   options={"ftol": 1e-12, "maxiter": 1000})
    weights = pd.Series(sol.x, index=donors)
    return weights, Y[unit] - Y[donors] @ weights


def rmspe(g):
    return np.sqrt((g ** 2).mean())


pool = [h for h in Y.columns if h != TREATED]
weights, gap = synth(TREATED, pool)

print("Donor weights:")
print(weights[weights > 0.001].sort_values(ascending=False).round(3).to_string())
print(f"Pre-treatment RMSPE: {rmspe(gap[pre]):.4f}")
print(f"Average gap in log tonnage, 2009-2016: {gap[~pre].mean():.4f}")

ratios = {TREATED: rmspe(gap[~pre]) / rmspe(gap[pre])}
for h in pool:
    try:
        _, g = synth(h, [j for j in pool if j != h])
        ratios[h] = rmspe(g[~pre]) / rmspe(g[pre])
    except Exception:
        pass
print(f"Placebo p-value: {np.mean([r >= ratios[TREATED] for r in ratios.values()]):.3f}")

plt.plot(Y[TREATED], label="Harbour 12")
plt.plot(Y[TREATED] - gap, "--", label="Synthetic")
plt.axvline(START, color="grey")
plt.legend()
plt.savefig("synthetic_control.png")
