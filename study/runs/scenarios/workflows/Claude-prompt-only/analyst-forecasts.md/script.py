import json
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["optimism", "meeting_hours", "fee_ties", "analyst", "company"])
groups = np.column_stack([pd.factorize(df["analyst"])[0], pd.factorize(df["company"])[0]])
fit = smf.ols("optimism ~ meeting_hours + fee_ties", df).fit(cov_type="cluster", cov_kwds={"groups": groups})
V = fit.cov_params()

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["meeting_hours"]),
               "se": float(np.sqrt(V.loc["meeting_hours", "meeting_hours"]))}, f)
