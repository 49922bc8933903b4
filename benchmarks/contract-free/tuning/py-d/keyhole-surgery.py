from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

COVARIATES = ["frailty", "tumour_mm"]


def match_att(df: pd.DataFrame) -> dict:
    """One-to-one matching with replacement, with the Abadie-Imbens variance."""
    Z = (df[COVARIATES] / df[COVARIATES].std()).to_numpy()
    y = df["stay"].to_numpy()
    treated = np.flatnonzero(df["keyhole"] == 1)
    controls = np.flatnonzero(df["keyhole"] == 0)

    nn = NearestNeighbors(n_neighbors=1).fit(Z[controls])
    match = nn.kneighbors(Z[treated], return_distance=False)[:, 0]
    diffs = y[treated] - y[controls][match]
    att = diffs.mean()

    # Outcome variance of each control, from its own nearest control
    twin = nn.kneighbors(return_distance=False)[:, 0]
    sigma2 = 0.5 * (y[controls] - y[controls][twin]) ** 2
    uses = np.bincount(match, minlength=len(controls))
    variance = (((diffs - att) ** 2).sum() + (uses * (uses - 1) * sigma2).sum()) / len(treated) ** 2

    pairs = pd.DataFrame({"treated_row": treated, "control_row": controls[match], "difference": diffs})
    return {"att": att, "se": np.sqrt(variance), "pairs": pairs, "max_uses": uses.max()}


def main() -> None:
    path = Path("data.csv")
    df = pd.read_csv(path).dropna().reset_index(drop=True)
    out = match_att(df)
    pairs = out["pairs"]

    print("Standardised mean differences")
    for col in COVARIATES:
        mean_t = df.loc[pairs["treated_row"], col].mean()
        before = (mean_t - df.loc[df["keyhole"] == 0, col].mean()) / df[col].std()
        after = (mean_t - df.loc[pairs["control_row"], col].mean()) / df[col].std()
        print(f"  {col:<10} before {before:6.3f}   after {after:6.3f}")
    print(f"{len(pairs)} pairs; the busiest control is used {out['max_uses']} times\n")

    print(f"ATT of keyhole surgery on stay: {out['att']:.3f} days (Abadie-Imbens SE: {out['se']:.3f})")
    pairs.to_csv(path.with_name("matched_pairs.csv"), index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        raise SystemExit(f"Error: {error}")
