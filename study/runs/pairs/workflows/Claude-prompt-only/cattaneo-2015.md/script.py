import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["share_race_after_next", "margin"])
# An exact tie is not a win, so it belongs below the cutoff.
x = df["margin"].where(df["margin"] != 0, -1e-9)
fit = rdrobust(y=df["share_race_after_next"], x=x, c=0)
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.coef.iloc[0, 0]), "se": float(fit.se.iloc[0, 0])}, f)
print(fit.ci)
