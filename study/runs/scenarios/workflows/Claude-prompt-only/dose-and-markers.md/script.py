import json
import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("data.csv")
covs = [c for c in df.columns if c.startswith("assay_")]
df = df.dropna(subset=["cholesterol", "dose_mg"] + covs)
X = df[covs].to_numpy(float)
y = df["cholesterol"].to_numpy(float)
d = df["dose_mg"].to_numpy(float)

folds = list(KFold(5, shuffle=True, random_state=0).split(X))
learner = make_pipeline(StandardScaler(), LassoCV(cv=5, max_iter=20000))
ry = y - cross_val_predict(learner, X, y, cv=folds)
rd = d - cross_val_predict(learner, X, d, cv=folds)

b = (rd @ ry) / (rd @ rd)
se = np.sqrt(np.sum((rd * (ry - b * rd)) ** 2)) / (rd @ rd)

with open("result.json", "w") as f:
    json.dump({"estimate": float(b), "se": float(se)}, f)
