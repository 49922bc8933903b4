import logging
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.neighbors import NearestNeighbors

CONFOUNDERS = ["home_help", "age", "eyesight"]


def load(path: Path) -> pd.DataFrame:
    return pd.read_csv(path).dropna(subset=CONFOUNDERS + ["at_home", "quality"])


def add_propensity(df: pd.DataFrame) -> pd.DataFrame:
    logit = sm.Logit(df["at_home"], sm.add_constant(df[CONFOUNDERS])).fit(disp=False)
    return df.assign(pscore=logit.predict())


def match_att(df: pd.DataFrame, k: int = 4) -> tuple[float, float]:
    """Nearest-neighbour ATT and its Abadie-Imbens standard error."""
    home, clinic = df[df["at_home"] == 1], df[df["at_home"] == 0]
    y0 = clinic["quality"].to_numpy()

    nn = NearestNeighbors(n_neighbors=k).fit(clinic[["pscore"]])
    idx = nn.kneighbors(home[["pscore"]], return_distance=False)
    diff = home["quality"].to_numpy() - y0[idx].mean(axis=1)

    own = nn.kneighbors(return_distance=False)
    cond_var = k / (k + 1) * (y0 - y0[own].mean(axis=1)) ** 2
    reuse = np.bincount(idx.ravel(), minlength=len(clinic))
    total = np.sum((diff - diff.mean()) ** 2) + np.sum(reuse * (reuse - 1) * cond_var) / k**2
    return diff.mean(), np.sqrt(total) / len(home)


def main() -> None:
    df = add_propensity(load(Path("data.csv")))
    print(df.groupby("at_home")["pscore"].describe().round(3))

    att, se = match_att(df)
    print(f"\nEstimated effect on home patients: {att:.2f} points, 95% CI [{att - 1.96 * se:.2f}, {att + 1.96 * se:.2f}]")

    for k in (1, 8):
        print(f"  sensitivity, {k} neighbour(s): {match_att(df, k)[0]:.2f}")

    df.to_csv("data_with_pscore.csv", index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception:
        logging.exception("Matching failed")
