import logging

import numpy as np
import pandas as pd
import statsmodels.api as sm

logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
log = logging.getLogger(__name__)


def trimmed_ipw(data: pd.DataFrame) -> tuple[float, int]:
    """Normalised IPW estimate of the ATE among pupils with propensity in [0.1, 0.9]."""
    X = sm.add_constant(data[["entry_score", "absences"]].to_numpy())
    d = data["fast_stream"].to_numpy()
    y = data["final_mark"].to_numpy()
    p = sm.Logit(d, X).fit(disp=0).predict(X)

    keep = (p >= 0.1) & (p <= 0.9)
    d, y, p = d[keep], y[keep], p[keep]
    mu1 = np.average(y, weights=d / p)
    mu0 = np.average(y, weights=(1 - d) / (1 - p))
    return mu1 - mu0, int(keep.sum())


def main() -> None:
    df = pd.read_csv("data.csv")
    ate, kept = trimmed_ipw(df)
    log.info("Kept %d of %d pupils after trimming", kept, len(df))

    rng = np.random.default_rng(42)
    boot = [trimmed_ipw(df.iloc[rng.integers(len(df), size=len(df))])[0] for _ in range(200)]
    lower, upper = np.percentile(boot, [2.5, 97.5])

    print(f"ATE in the overlap sample : {ate:.4f}")
    print(f"Bootstrap standard error  : {np.std(boot, ddof=1):.4f}")
    print(f"95% percentile interval   : [{lower:.4f}, {upper:.4f}]")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        log.exception("Estimation failed")
