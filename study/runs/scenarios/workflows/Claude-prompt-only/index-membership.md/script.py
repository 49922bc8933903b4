import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["market_value", "institutional"])
x = df["market_value"].to_numpy(float) - 500
y = df["institutional"].to_numpy(float)

def direct(x, y):
    x = x / x.std(ddof=1)
    sides = []
    for mask in (x < 0, x >= 0):
        xs, ys = x[mask], y[mask]
        s2 = np.empty(len(xs))  # variances from the three nearest neighbours
        for i in range(len(xs)):
            dist = np.abs(xs - xs[i])
            dist[i] = np.inf
            near = dist <= np.partition(dist, 2)[2] + 1e-12
            J = near.sum()
            s2[i] = J / (J + 1) * (ys[i] - ys[near].mean()) ** 2
        sides.append((xs, ys, s2))

    def smoother(xs, h, order):
        w = np.maximum(1 - np.abs(xs) / h, 0)
        R = np.vander(xs / h, order + 1, increasing=True)
        RW = R.T * w
        return np.linalg.solve(RW @ R, RW) / (h ** np.arange(order + 1))[:, None]

    widest = np.abs(x).max()
    iqr = np.quantile(x, 0.75) - np.quantile(x, 0.25)
    pilot = min(2.576 * min(1, iqr / 1.349) * len(np.unique(x)) ** -0.2, widest)

    def bandwidth(o, nu, h_bias, regularise):
        V, R, B = 0.0, 0.0, []
        for (xs, ys, s2), hb in zip(sides, h_bias):
            a = smoother(xs, pilot, o)[nu]
            const = pilot ** nu * (a @ (xs / pilot) ** (o + 1))
            c = smoother(xs, hb, o + 1)[o + 1]
            V += (2 * nu + 1) * pilot ** (2 * nu + 1) * (a ** 2 @ s2)
            B.append(const * (c @ ys))
            R += regularise * 3 * const ** 2 * (c ** 2 @ s2)
        ratio = V / (2 * (o + 1 - nu) * ((B[1] - B[0]) ** 2 + R))
        return min(ratio ** (1 / (2 * o + 3)), widest)

    g = bandwidth(3, 3, [np.abs(s[0]).max() + 1e-8 for s in sides], 0)
    b = bandwidth(2, 2, [g, g], 1)
    h = bandwidth(1, 0, [b, b], 1)

    levels, var = [], 0.0
    for xs, ys, s2 in sides:
        a = smoother(xs, h, 1)[0]
        a = a - (a @ xs ** 2) * smoother(xs, b, 2)[2]
        levels.append(a @ ys)
        var += a ** 2 @ s2
    return levels[1] - levels[0], np.sqrt(var)

try:
    from rdrobust import rdrobust
except ImportError:
    est, se = direct(x, y)
else:
    r = rdrobust(y=y, x=x, c=0, p=1, kernel="triangular", bwselect="mserd")
    est, se = np.asarray(r.coef).ravel()[2], np.asarray(r.se).ravel()[2]

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
