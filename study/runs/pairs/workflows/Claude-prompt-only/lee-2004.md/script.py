import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv")
# A share of exactly one half is not a win, but rdrobust would place it above the cutoff.
x = df["lagdemvoteshare"].copy()
x[(x == 0.5) & (df["lagdemocrat"] == 0)] -= 1e-9

fit = rdrobust(y=df["score"], x=x, c=0.5, cluster=df["state"])
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.coef.iloc[0, 0]), "se": float(fit.se.iloc[0, 0])}, f)
