"""Nearest-neighbour Mahalanobis matching (M = 2, with replacement) for the ATE,
with the Abadie-Imbens (2006) standard error."""
import logging

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
M = 2


def match_ate(X, treated, y):
    n = len(y)
    dist = cdist(X, X, metric="mahalanobis", VI=np.linalg.inv(np.cov(X, rowvar=False)))
    np.fill_diagonal(dist, np.inf)
    same_arm = treated[:, None] == treated[None, :]

    matches = np.argsort(np.where(same_arm, np.inf, dist), axis=1)[:, :M]
    unit_effect = np.where(treated, 1, -1) * (y - y[matches].mean(axis=1))
    ate = unit_effect.mean()

    # Conditional variances from the closest fields in the same arm
    peers = np.argsort(np.where(same_arm, dist, np.inf), axis=1)[:, :M]
    sigma2 = M / (M + 1) * (y - y[peers].mean(axis=1)) ** 2
    k = np.bincount(matches.ravel(), minlength=n) / M
    variance = (np.sum((unit_effect - ate) ** 2) + np.sum((k ** 2 + (2 * M - 1) / M * k) * sigma2)) / n ** 2
    return ate, np.sqrt(variance), unit_effect


def main():
    df = pd.read_csv("data.csv").dropna()
    logging.info("Loaded %d fields, %d of them no-till", len(df), df["no_till"].sum())

    treated = df["no_till"].to_numpy() == 1
    y = df["soil_carbon"].to_numpy()
    ate, se, df["matched_difference"] = match_ate(df[["erodibility", "wet_days"]].to_numpy(), treated, y)

    out = pd.DataFrame(
        {"Estimate": [y[treated].mean() - y[~treated].mean(), ate], "Std. Error": [np.nan, se]},
        index=["Raw difference", "Matching ATE"],
    )
    print(out.round(4))
    df.to_csv("matched_fields.csv", index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception:
        logging.exception("Matching failed")
