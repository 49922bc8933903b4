import json
import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv")
fit = rdrobust(y=df["Support"], x=df["Income_Centered"], c=0)
with open("result.json", "w") as f:
    json.dump({"estimate": -float(fit.coef.iloc[0, 0]), "se": float(fit.se.iloc[0, 0])}, f)
print(fit.ci.mul(-1).iloc[:, ::-1].set_axis(["lower", "upper"], axis=1))
