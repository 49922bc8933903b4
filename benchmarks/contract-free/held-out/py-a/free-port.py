import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import minimize

panel = pd.read_csv("data.csv").pivot(index="year", columns="harbour", values="log_tonnage")
pre = panel.index < 2009


def synth(target, donors):
    A = donors[pre].to_numpy()
    b = target[pre].to_numpy()
    k = A.shape[1]
    sol = minimize(
        lambda w: np.sum((b - A @ w) ** 2),
        np.full(k, 1 / k),
        jac=lambda w: -2 * A.T @ (b - A @ w),
        bounds=[(0, 1)] * k,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 1000},
    )
    weights = pd.Series(sol.x, index=donors.columns)
    return weights, target - donors @ weights


pool = panel.drop(columns=12)
weights, gap = synth(panel[12], pool)

print("Donor weights:")
print(weights[weights > 0.001].round(3).to_string())
print(f"Pre-2009 RMSPE: {np.sqrt((gap[pre] ** 2).mean()):.4f}")
print(f"Mean gap 2009-2016: {gap[~pre].mean():.4f} log points")

# In-space placebos
placebos = [synth(pool[j], pool.drop(columns=j))[1] for j in pool]
ratio = lambda g: np.sqrt((g[~pre] ** 2).mean() / (g[pre] ** 2).mean())
rank = 1 + sum(ratio(g) >= ratio(gap) for g in placebos)
print(f"Placebo p-value: {rank / (len(placebos) + 1):.3f}")

fig, ax = plt.subplots()
ax.plot(panel[12], label="Harbour 12")
ax.plot(panel[12] - gap, "--", label="Synthetic harbour")
ax.axvline(2009, color="grey")
ax.legend()
fig.savefig("synthetic_control.png")
plt.show()
