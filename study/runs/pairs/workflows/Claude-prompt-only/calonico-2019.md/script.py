import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv")
fit = rdrobust(y=df["child_mortality"], x=df["poverty_1960"], c=59.1984)
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.coef.iloc[0, 0]), "se": float(fit.se.iloc[0, 0])}, f)
print(fit.ci)
