import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

THRESHOLD = 350


@dataclass
class FuzzyRD:
    bandwidth: float
    n: int
    first_stage: float
    late: float
    se: float


def fuzzy_rd(df: pd.DataFrame, h: float) -> FuzzyRD:
    """Kernel-weighted 2SLS with an HC1 sandwich variance."""
    s = df[(df["cell_count"] - THRESHOLD).abs() < h]
    x = s["cell_count"].to_numpy() - THRESHOLD
    z = (x < 0).astype(float)
    w = 1 - np.abs(x) / h
    y, d = s["ill_days"].to_numpy(), s["started"].to_numpy()

    common = np.column_stack([np.ones_like(x), x, x * z])
    X = np.column_stack([d, common])
    Z = np.column_stack([z, common])
    ZW = Z * w[:, None]

    bread = np.linalg.inv(ZW.T @ X)
    beta = bread @ ZW.T @ y
    scores = ZW * (y - X @ beta)[:, None]
    n, k = X.shape
    V = bread @ scores.T @ scores @ bread.T * n / (n - k)
    pi = np.linalg.solve(ZW.T @ Z, ZW.T @ d)
    return FuzzyRD(h, n, pi[0], beta[0], np.sqrt(V[0, 0]))


def main() -> None:
    df = pd.read_csv("data.csv")
    r = fuzzy_rd(df, 90)
    print(f"n = {r.n}; share starting therapy jumps by {r.first_stage:.3f} below {THRESHOLD}")
    print(f"LATE of immediate therapy: {r.late:.3f} days ill per year (robust SE {r.se:.3f})")

    print("\nOther bandwidths:")
    for h in (45, 60, 120, 180):
        alt = fuzzy_rd(df, h)
        print(f"{h:>5} {alt.late:9.3f} {alt.se:8.3f}")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        logging.exception("Estimation failed")
