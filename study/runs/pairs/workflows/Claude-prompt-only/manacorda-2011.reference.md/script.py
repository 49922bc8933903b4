import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(
    subset=["Support", "Income_Centered", "Participation"]
)
rd = rdrobust(
    y=df["Support"].to_numpy(float),
    x=df["Income_Centered"].to_numpy(float),
    c=0.0, p=1, h=0.02, kernel="uniform", vce="nn",
)

with open("result.json", "w") as f:
    json.dump({"estimate": -float(rd.coef.iloc[0, 0]),
               "se": float(rd.se.iloc[0, 0])}, f)
