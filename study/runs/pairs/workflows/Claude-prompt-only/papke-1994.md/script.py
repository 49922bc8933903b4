import json
import numpy as np
import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")
treated = df["has_zone"] == 1
df["cohort"] = df["city"].map(df[treated].groupby("city")["year"].min())

counts = {}
for (g, t), n in df[treated].groupby(["cohort", "year"]).size().items():
    name = f"zone_{int(g)}_{int(t)}"
    df[name] = ((df["cohort"] == g) & (df["year"] == t)).astype(float)
    counts[name] = n

fit = pf.feols(
    "luclms ~ " + " + ".join(counts) + " | city + year",
    data=df[["luclms", "city", "year"] + list(counts)],
    vcov={"CRV1": "city"},
)
b = fit.coef()
w = np.array([counts[name] for name in b.index], dtype=float)
w /= w.sum()

with open("result.json", "w") as f:
    json.dump({"estimate": float(w @ b.to_numpy()), "se": float(np.sqrt(w @ fit._vcov @ w))}, f)
