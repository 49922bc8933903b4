import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["hospital", "fined", "hours_to_call", "readmission_ratio"])
df["x"] = df["readmission_ratio"] - 1
df["w"] = 1 - df["x"].abs() / 0.11
df = df[df["w"] > 1e-12]
fit = smf.wls("hours_to_call ~ fined * x", df, weights=df["w"]).fit(
    cov_type="cluster", cov_kwds={"groups": pd.factorize(df["hospital"])[0]}
)

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["fined"]), "se": float(fit.bse["fined"])}, f)
