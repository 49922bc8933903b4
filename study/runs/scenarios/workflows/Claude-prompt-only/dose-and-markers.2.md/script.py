import json
import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("data.csv")
cols = [c for c in df.columns if c.startswith("assay_")]
df = df.dropna(subset=cols + ["cholesterol", "dose_mg"])
X = df[cols].to_numpy(float)
y = df["cholesterol"].to_numpy(float)
d = df["dose_mg"].to_numpy(float)
learner = make_pipeline(StandardScaler(), LassoCV(cv=5, max_iter=10000))

ests, variances = [], []
for seed in range(5):
    folds = KFold(5, shuffle=True, random_state=seed)
    u = y - cross_val_predict(learner, X, y, cv=folds)
    v = d - cross_val_predict(learner, X, d, cv=folds)
    b = (v @ u) / (v @ v)
    ests.append(b)
    variances.append(np.sum((v * (u - b * v)) ** 2) / (v @ v) ** 2)

est = np.median(ests)
se = np.sqrt(np.median(np.array(variances) + (np.array(ests) - est) ** 2))
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
