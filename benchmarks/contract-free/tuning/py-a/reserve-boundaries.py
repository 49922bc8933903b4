import numpy as np
import pandas as pd
from scipy.spatial import cKDTree

M = 2
MATCH_ON = ["slope", "market_access"]


def match(plots):
    """Nearest-neighbour ATT with replacement and the Abadie-Imbens variance."""
    Z = (plots[MATCH_ON] / plots[MATCH_ON].std()).to_numpy()
    y = plots["cover_lost"].to_numpy()
    d = plots["protected"].to_numpy() == 1
    y1, y0 = y[d], y[~d]

    tree = cKDTree(Z[~d])
    _, neighbours = tree.query(Z[d], k=M)
    gaps = y1 - y0[neighbours].mean(axis=1)
    att = gaps.mean()

    # Each control's outcome variance, from its closest fellow control
    _, own = tree.query(Z[~d], k=2)
    sigma2 = (y0 - y0[own[:, 1]]) ** 2 / 2
    uses = np.bincount(neighbours.ravel(), minlength=len(y0))
    var = (((gaps - att) ** 2).sum() + (uses * (uses - 1) / M**2 * sigma2).sum()) / len(y1) ** 2

    balance = pd.DataFrame(
        {"before": Z[d].mean(0) - Z[~d].mean(0), "after": Z[d].mean(0) - Z[~d][neighbours.ravel()].mean(0)},
        index=MATCH_ON,
    )
    return att, np.sqrt(var), balance


if __name__ == "__main__":
    try:
        raw = pd.read_csv("data.csv")
        # bird_species is a collider, so neither it nor its gaps matter here
        plots = raw.dropna(subset=MATCH_ON + ["protected", "cover_lost"])
        print(f"Using {len(plots)} of {len(raw)} plots, {int(plots['protected'].sum())} of them protected\n")

        att, se, balance = match(plots)
        print("Standardised mean differences")
        print(balance.round(3))
        balance.to_csv("balance.csv")

        print(f"\nATT               : {att:.4f} percentage points")
        print(f"Abadie-Imbens SE  : {se:.4f}")
    except Exception as error:
        raise SystemExit(f"Matching failed: {error}")
