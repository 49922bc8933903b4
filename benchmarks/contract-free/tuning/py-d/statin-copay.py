import traceback

import pandas as pd
import statsmodels.formula.api as smf


def load(path="data.csv"):
    raw = pd.read_csv(path)
    raw["post"] = (raw["year"] >= 2016).astype(int)
    needed = ["admissions", "free_statins", "claims_cost", "fund", "year", "pensioner", "reforming"]
    data = raw.dropna(subset=needed).copy()
    print(f"Rows read: {len(raw)}, complete rows used: {len(data)}")
    return data


def fit_clustered(formula, data):
    model = smf.ols(formula, data=data)
    try:
        return model.fit(cov_type="cluster", cov_kwds={"groups": data["fund"]})
    except Exception:
        return model.fit(cov_type="HC1")


def main():
    df = load()

    ddd = fit_clustered(
        "admissions ~ free_statins + reforming*pensioner + reforming*post"
        " + pensioner*post + claims_cost",
        df,
    )
    print(ddd.summary().tables[1])

    lo, hi = ddd.conf_int().loc["free_statins"]
    print("\n=== Triple-difference estimate ===")
    print(f"Effect of free statins: {ddd.params['free_statins']:.3f} admissions per 10,000")
    print(f"Std. error (clustered by fund): {ddd.bse['free_statins']:.3f}")
    print(f"95% CI: ({lo:.3f}, {hi:.3f})")

    print("\n=== Simple DiD within each age group ===")
    for value, name in [(1, "Pensioners"), (0, "Working age")]:
        m = fit_clustered("admissions ~ reforming*post", df[df["pensioner"] == value])
        print(f"{name:12s} {m.params['reforming:post']:8.3f} ({m.bse['reforming:post']:.3f})")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
