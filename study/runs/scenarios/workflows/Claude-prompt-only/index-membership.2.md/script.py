import json
import numpy as np
import pandas as pd
from rdrobust import rdrobust

d = pd.read_csv("data.csv").dropna(subset=["institutional", "market_value"])
r = rdrobust(y=d["institutional"].to_numpy(float), x=d["market_value"].to_numpy(float),
             c=500, p=1, q=2, kernel="triangular", bwselect="mserd")

# Rows are: conventional, bias-corrected, robust
est = np.asarray(r.coef, dtype=float).ravel()[2]
se = np.asarray(r.se, dtype=float).ravel()[2]

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
