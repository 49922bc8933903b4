import json
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures

cols = ["rainfall", "sand", "organic_matter"]
df = pd.read_csv("data.csv").dropna(subset=cols + ["nitrate", "nitrogen"])
X = df[cols].to_numpy(float)
X = PolynomialFeatures(2, include_bias=False).fit_transform((X - X.mean(0)) / X.std(0))
V = df[["nitrate", "nitrogen"]].to_numpy(float)

ests, variances = [], []
for seed in range(21):
    folds = KFold(5, shuffle=True, random_state=seed)
    y, d = (V - cross_val_predict(LinearRegression(), X, V, cv=folds)).T
    b = (d @ y) / (d @ d)
    ests.append(b)
    variances.append(np.sum((d * (y - b * d)) ** 2) / (d @ d) ** 2)

est = np.median(ests)
se = np.sqrt(np.median(np.array(variances) + (np.array(ests) - est) ** 2))
with open("result.json", "w") as f:
    json.dump({"estimate": float(est), "se": float(se)}, f)
