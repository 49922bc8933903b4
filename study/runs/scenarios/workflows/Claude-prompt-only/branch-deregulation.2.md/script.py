import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv").dropna(subset=["region", "year", "log_loans", "open_market"])
Y = df.pivot(index="region", columns="year", values="log_loans").to_numpy(float)
D = df.pivot(index="region", columns="year", values="open_market").to_numpy(float)
keep = (D == 0).any(axis=1)
Y, D = np.nan_to_num(Y[keep]), D[keep]  # absent cells get zero weight below
U, T = (D == 0).astype(float), (D == 1).astype(float)


def att(Y, U, T):
    if T.sum() == 0 or ((U.sum(0) == 0) & (T.sum(0) > 0)).any():
        return np.nan
    m = U.sum(1)
    ybar = (U * Y).sum(1) / m
    A = np.diag(U.sum(0)) - U.T @ (U / m[:, None])
    b = (U * (Y - ybar[:, None])).sum(0)
    year_fe = np.linalg.lstsq(A, b, rcond=1e-10)[0]
    unit_fe = ybar - U @ year_fe / m
    return (T * (Y - unit_fe[:, None] - year_fe)).sum() / T.sum()


est = att(Y, U, T)
rng = np.random.default_rng(0)
draws = []
for _ in range(2000):
    i = rng.integers(len(Y), size=len(Y))
    draws.append(att(Y[i], U[i], T[i]))

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(np.nanstd(draws, ddof=1))}, f)
