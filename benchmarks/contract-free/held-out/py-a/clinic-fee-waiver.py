import pandas as pd
import statsmodels.formula.api as smf

cols = ["district", "intake_year", "delay_days", "no_fee", "remote", "travel_km"]
patients = pd.read_csv("data.csv", usecols=cols).dropna()
patients["after"] = patients["intake_year"].eq(2019).astype(int)

# Repeated cross-section DiD, holding distance to the clinic fixed
did = smf.ols("delay_days ~ no_fee + remote + after + travel_km", patients).fit(
    cov_type="cluster", cov_kwds={"groups": patients["district"].astype(int)}
)

print(did.summary2().tables[1].round(4))

with open("did_summary.txt", "w") as f:
    f.write(did.summary().as_text())
