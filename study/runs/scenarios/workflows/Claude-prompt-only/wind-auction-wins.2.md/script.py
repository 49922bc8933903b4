import json
import numpy as np
import pandas as pd

unit, day, ret = "developer", "session", "developer_return"
factors = ["broad_index", "clean_energy"]
d = pd.read_csv("data.csv").dropna(subset=[unit, day, ret] + factors).assign(const=1.0)
xs = ["const"] + factors

cars = []
for _, g in d.groupby(unit):
    fit = g[g[day].between(-70, -11)]
    event = g[g[day].between(-1, 2)]
    if len(fit) < len(xs) or event.empty:
        continue
    b = np.linalg.lstsq(fit[xs].to_numpy(float), fit[ret].to_numpy(float), rcond=None)[0]
    cars.append((event[ret].to_numpy(float) - event[xs].to_numpy(float) @ b).sum())
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()),
               "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)
