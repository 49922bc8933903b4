import json
import numpy as np
import pandas as pd

factors = ["broad_index", "clean_energy"]
df = pd.read_csv("data.csv").dropna(subset=["developer", "session", "developer_return"] + factors)

cars = []
for _, r in df.groupby("developer"):
    X = np.column_stack([np.ones(len(r)), r[factors].to_numpy(float)])
    y = r["developer_return"].to_numpy(float)
    before = r["session"].between(-70, -11).to_numpy()
    event = r["session"].between(-1, 2).to_numpy()
    if before.sum() < X.shape[1] or not event.any():
        continue
    b = np.linalg.lstsq(X[before], y[before], rcond=None)[0]
    cars.append(np.sum(y[event] - X[event] @ b))
cars = np.array(cars)

with open("result.json", "w") as f:
    json.dump({"estimate": float(cars.mean()), "se": float(cars.std(ddof=1) / np.sqrt(len(cars)))}, f)
