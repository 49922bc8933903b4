import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
placed = df.loc[df["got_place"] == 1, "re78"]
control = df.loc[df["got_place"] == 0, "re78"]
se = np.sqrt(placed.var() / len(placed) + control.var() / len(control))
with open("result.json", "w") as f:
    json.dump({"estimate": float(placed.mean() - control.mean()), "se": float(se)}, f)
