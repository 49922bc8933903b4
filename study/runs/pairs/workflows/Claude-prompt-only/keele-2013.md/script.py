import json
import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
df["law"] = ((df["limits_since"] > 0) & (df["year"] >= df["limits_since"])).astype(int)
df = df[df.groupby("fips")["law"].transform("min") == 0]

law = df["law"].to_numpy() == 1
y = df["log_spending"].to_numpy(float)
F = pd.get_dummies(df[["fips", "year"]].astype(str), drop_first=True).to_numpy(float)
F = np.column_stack([np.ones(len(df)), F])

P = np.linalg.pinv(F[~law])
resid = y - F @ (P @ y[~law])
att = resid[law].mean()

# Each observation's contribution to the error, first stage included.
contrib = np.empty(len(df))
contrib[law] = (resid[law] - att) / law.sum()
contrib[~law] = -(F[law].mean(axis=0) @ P) * resid[~law]
totals = np.bincount(pd.factorize(df["fips"])[0], weights=contrib)

with open("result.json", "w") as f:
    json.dump({"estimate": float(att), "se": float(np.sqrt(totals @ totals))}, f)
