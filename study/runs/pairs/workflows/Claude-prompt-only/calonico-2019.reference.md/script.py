import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["child_mortality", "poverty_1960"])
rd = rdrobust(
    y=df["child_mortality"].to_numpy(float),
    x=df["poverty_1960"].to_numpy(float),
    c=59.1984, p=1, kernel="triangular", bwselect="mserd", vce="nn",
)

# The first row is the conventional result
with open("result.json", "w") as f:
    json.dump({"estimate": float(rd.coef.iloc[0, 0]),
               "se": float(rd.se.iloc[0, 0])}, f)
