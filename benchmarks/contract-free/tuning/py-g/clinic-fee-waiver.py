import warnings

import pandas as pd
import statsmodels.formula.api as smf

warnings.filterwarnings("ignore")

needed = ["district", "intake_year", "delay_days", "no_fee", "remote", "travel_km"]
data = pd.read_csv("data.csv").dropna(subset=needed).reset_index(drop=True)
data["post"] = (data["intake_year"] == 2019).astype(int)


def run(formula):
    model = smf.ols(formula, data=data)
    try:
        return model.fit(cov_type="cluster", cov_kwds={"groups": data["district"]})
    except Exception:
        return model.fit(cov_type="HC1")


did = run("delay_days ~ no_fee + remote + post + travel_km")
unadjusted = run("delay_days ~ no_fee + remote + post")
district_fe = run("delay_days ~ no_fee + post + travel_km + C(district)")

print("Mean delay by group and year")
print(data.pivot_table(index="remote", columns="intake_year", values="delay_days").round(2))
print()
print(did.summary().tables[1])
print(f"\nDiD estimate: {did.params['no_fee']:.3f} days")
print(f"Clustered SE: {did.bse['no_fee']:.3f}  ({data['district'].nunique()} districts, N = {len(data)})")

print("\nFor comparison")
print(f"  without travel_km:     {unadjusted.params['no_fee']:.3f}")
print(f"  with district dummies: {district_fe.params['no_fee']:.3f}")

with open("did_summary.txt", "w") as fh:
    fh.write(did.summary().as_text())
