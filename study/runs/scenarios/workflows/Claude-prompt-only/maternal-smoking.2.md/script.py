import json
import numpy as np
import pandas as pd

cols = ["birth_weight", "cigarettes", "tax_relief", "course_cancelled",
        "deprivation", "represents"]
d = pd.read_csv("data.csv").dropna(subset=cols)
d = d[d["represents"] > 0].assign(const=1.0)

s = np.sqrt(d["represents"].to_numpy(float))
y = d["birth_weight"].to_numpy(float) * s
X = d[["cigarettes", "deprivation", "const"]].to_numpy(float) * s[:, None]
Z = d[["tax_relief", "course_cancelled", "deprivation", "const"]].to_numpy(float) * s[:, None]

Xh = Z @ np.linalg.lstsq(Z, X, rcond=None)[0]
A = np.linalg.pinv(Xh)
b = A @ y
u = y - X @ b
n, k = X.shape
se = np.sqrt(n / (n - k) * np.sum((A[0] * u) ** 2))

with open("result.json", "w") as f:
    json.dump({"estimate": float(b[0]), "se": float(se)}, f)
