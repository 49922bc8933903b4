import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["post"] = (df["intake_year"] == 2019).astype(int)

cols = ["delay_days", "no_fee", "remote", "post", "travel_km", "satisfaction", "district"]
df = df.dropna(subset=cols)

# Difference-in-differences on repeated cross-sections, with patient covariates
did = smf.ols("delay_days ~ no_fee + remote + post + travel_km + satisfaction", data=df).fit(
    cov_type="cluster", cov_kwds={"groups": df["district"]}
)
print(did.summary())
