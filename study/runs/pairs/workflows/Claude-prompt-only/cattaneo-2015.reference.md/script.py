import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["share_race_after_next", "margin"])
rd = rdrobust(
    y=df["share_race_after_next"].to_numpy(float),
    x=df["margin"].to_numpy(float),
    c=0.0, p=1, kernel="triangular", bwselect="mserd", vce="nn",
)

# Rows are Conventional, Bias-Corrected and Robust
with open("result.json", "w") as f:
    json.dump({"estimate": float(rd.coef.iloc[2, 0]),
               "se": float(rd.se.iloc[2, 0])}, f)
