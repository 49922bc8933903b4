import json
import numpy as np
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["log_spending", "left_vote"])
df = df.reset_index(drop=True)
fit = rdrobust(y=df["log_spending"], x=df["left_vote"], c=50, p=1,
               kernel="triangular", bwselect="mserd")

# The rows are: conventional, bias-corrected, robust.
est = np.asarray(fit.coef).ravel()[2]
se = np.asarray(fit.se).ravel()[2]

with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
