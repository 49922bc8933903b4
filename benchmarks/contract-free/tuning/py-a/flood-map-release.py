import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

sales = pd.read_csv("data.csv")
sales["post"] = (sales["sale_year"] == 2021).astype(int)


def run(formula):
    return smf.ols(formula, data=sales).fit(cov_type="cluster", cov_kwds={"groups": sales["ward"]})


# Repeated cross-sections: floor area absorbs the shift in what was sold
preferred = run("log_price ~ map_public + estuary + post + floor_area")
unadjusted = run("log_price ~ map_public + estuary + post")
ward_fe = run("log_price ~ map_public + C(ward) + post + floor_area")
composition = run("floor_area ~ map_public + estuary + post")

print(preferred.summary().tables[1])

print("\nChecks")
for name, m in [("without floor area", unadjusted), ("ward fixed effects", ward_fe), ("floor area as outcome", composition)]:
    print(f"  {name:<24}{m.params['map_public']:>9.4f}  [{m.bse['map_public']:.4f}]")

b = preferred.params["map_public"]
print(f"\nPublishing the maps changed log prices by {b:.4f}, or roughly {100 * (np.exp(b) - 1):.1f}%.")
