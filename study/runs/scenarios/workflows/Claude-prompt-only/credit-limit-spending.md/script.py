import json
import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

cols = [f"bureau_{i:02d}" for i in range(1, 25)]
df = pd.read_csv("data.csv").dropna(subset=cols + ["credit_limit", "spending"])
X = df[cols].to_numpy(float)
d = df["credit_limit"].to_numpy(float)
y = df["spending"].to_numpy(float)

estimates, variances = [], []
for seed in range(5):  # repeat the split so that no single one decides the answer
    folds = KFold(5, shuffle=True, random_state=seed)
    learner = make_pipeline(StandardScaler(), LassoCV(cv=5, max_iter=10000))
    v = d - cross_val_predict(learner, X, d, cv=folds)
    u = y - cross_val_predict(learner, X, y, cv=folds)
    theta = (v @ u) / (v @ v)
    estimates.append(theta)
    variances.append(np.sum((v * (u - theta * v)) ** 2) / (v @ v) ** 2)

estimates = np.array(estimates)
est = np.median(estimates)
se = np.sqrt(np.median(np.array(variances) + (estimates - est) ** 2))
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
