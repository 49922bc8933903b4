import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(
    subset=["score", "lagdemvoteshare", "lagdemocrat", "state"]
).reset_index(drop=True)

rd = rdrobust(
    y=df["score"], x=df["lagdemvoteshare"], c=0.5,
    p=1, kernel="triangular", bwselect="mserd",
    vce="hc1", cluster=df["state"],
)

# The first row is the conventional result
with open("result.json", "w") as f:
    json.dump({"estimate": float(rd.coef.iloc[0, 0]),
               "se": float(rd.se.iloc[0, 0])}, f)
