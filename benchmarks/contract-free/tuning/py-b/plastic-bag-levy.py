#!/usr/bin/env python3
"""Difference-in-differences estimate of the bag levy's effect on beach litter."""
import traceback

import pandas as pd
from linearmodels.panel import PanelOLS


def twfe(frame, regressor):
    panel = frame.set_index(["county", "year"])
    model = PanelOLS(panel["litter"], panel[[regressor]], entity_effects=True, time_effects=True)
    return model.fit(cov_type="clustered", cluster_entity=True)


def run(path="data.csv"):
    df = pd.read_csv(path)

    means = df.assign(post=df["year"] >= 2013).pivot_table(
        index="levy_county", columns="post", values="litter")
    print("Mean litter by group and period")
    print(means.round(1), "\n")

    main = twfe(df, "levy")
    ci = main.conf_int().loc["levy"]
    print("--- Main result ---")
    print(f"DiD estimate : {main.params['levy']:.3f} items per 100 m")
    print(f"Clustered SE : {main.std_errors['levy']:.3f}")
    print(f"95% CI       : {ci['lower']:.3f} to {ci['upper']:.3f}")

    print("\n--- Placebo dates (pre-2013 data only) ---")
    pre = df[df["year"] < 2013].copy()
    for start in (2010, 2011, 2012):
        pre["fake_levy"] = pre["levy_county"] * (pre["year"] >= start)
        placebo = twfe(pre, "fake_levy")
        print(f"{start}: {placebo.params['fake_levy']:.3f} (p = {placebo.pvalues['fake_levy']:.3f})")

    with open("did_summary.txt", "w") as fh:
        fh.write(str(main.summary))


if __name__ == "__main__":
    try:
        run()
    except Exception:
        traceback.print_exc()
